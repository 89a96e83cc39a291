// Package listing holds what the clients of the scholarly services do alike:
// walking a paged list without a gap, and turning replies into results and errors.
package listing

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"citewatch/domain/format/reply"
	"citewatch/jobs/crawl/harvest"
)

// A Position is how far a list has been read. The zero Position is its start.
type Position struct {
	Token string `json:"token,omitempty"`
	Seen  int    `json:"seen,omitempty"`
	// Total is the lowest total that any page announced. A higher one may count records that joined the part already read.
	Total int `json:"total,omitempty"`
}

// After returns the position that follows list, which was read at p, and whether there is more to read.
// A list that ends before its total is an error.
func (p Position) After(list reply.List) (next Position, more bool, err error) {
	next = Position{Token: list.Next, Seen: p.Seen + list.Received, Total: cmp.Or(min(p.Total, list.Total), p.Total, list.Total)}
	ended := list.Received == 0 || list.Next == ""
	switch {
	case ended && next.Seen < next.Total:
		return p, false, ShortError(next.Seen, next.Total)
	case list.Total > 0 && p.Seen > 2*max(p.Total, list.Total):
		return p, false, errors.New("the service keeps sending pages long after the total that it announced")
	}
	// Results shift during a walk, so reaching the total proves the end only on the first page.
	whole := p.Seen == 0 && next.Seen == list.Total
	return next, !ended && !whole, nil
}

// ErrShort is wrapped by every ShortError.
var ErrShort = errors.New("the list ended")

// ShortError reports a list that ended early.
func ShortError(seen, total int) error {
	return fmt.Errorf("%w after %d of the %d records announced", ErrShort, seen, total)
}

// Cursor encodes a client's state as a harvest cursor.
func Cursor[T any](state T) (string, error) {
	cursor, err := json.Marshal(state)
	return string(cursor), err
}

// State decodes a cursor. The empty cursor gives the zero state, and a damaged one harvest.ErrCursorExpired.
func State[T any](cursor string) (state T, err error) {
	if cursor != "" && json.Unmarshal([]byte(cursor), &state) != nil {
		err = harvest.ErrCursorExpired
	}
	return state, err
}
