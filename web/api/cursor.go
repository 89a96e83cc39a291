package api

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
)

// Paging is the parameters of a list that comes in pages.
type Paging struct {
	Cursor string `query:"cursor" doc:"Where to go on from, as an earlier page gave it."`
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"200" doc:"The most items on the page."`
}

// Continued is the part of a page that leads to the next.
type Continued struct {
	NextCursor string `json:"next_cursor,omitempty" doc:"Repeat the request with this as its cursor for the next page. The last page has none."`
}

// A place says where in a list a page ended. Each list gives the two numbers its own meaning, and starts at zero.
type place [2]int64

// A list identifies what a cursor walks: the user, the list's name, and every parameter that changes what a place in it means.
type list string

func listOf(ctx context.Context, name string, parameters ...any) list {
	return list(fmt.Sprintf("%d %s %#v", user(ctx), name, parameters))
}

// cursor ends in a checksum, so that one which is cut short or belongs to another list is refused rather than misread.
// It is no secret: a place only ever leads to the caller's own rows.
func (l list) cursor(p place) string {
	numbers := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(p[0])), uint64(p[1]))
	sum := sha256.Sum256(slices.Concat([]byte(l), numbers))
	return base64.RawURLEncoding.EncodeToString(append(numbers, sum[:6]...))
}

func (l list) place(cursor string) (p place, err error) {
	if cursor == "" {
		return p, nil
	}
	rest, _ := base64.RawURLEncoding.DecodeString(cursor) // whatever is wrong with it shows in the comparison
	for i := range p {
		number, length := binary.Uvarint(rest)
		p[i], rest = max(0, int64(number)), rest[max(0, length):]
	}
	if l.cursor(p) != cursor {
		return place{}, mistakeAt("query.cursor", "This cursor is not from this list. "+
			"Give it just as it came, with the same parameters, or start again without one.")
	}
	return p, nil
}

// cut returns a page of items, which were read one beyond the limit to learn whether there are more.
func cut[T any](l list, items []T, limit int, placeOf func(T) place) ([]T, Continued) {
	if len(items) <= limit {
		return items, Continued{}
	}
	return items[:limit], Continued{l.cursor(placeOf(items[limit-1]))}
}
