package lab

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// An Entry is a paper on a list.
type Entry struct {
	library.Paper
	AddedAt time.Time
	// AddedBy is the address of the member who first added it, or empty once they have left the lab.
	AddedBy string
	Notes   []Note
}

// A Note is what one member has written about an entry.
type Note struct {
	// Author is their address, or empty once they have left the lab.
	Author string
	Text   string
}

// Signed returns the note with its author, as one text.
func (n Note) Signed() string { return MemberName(n.Author) + ": " + n.Text }

// MemberName returns what to call the Author of a note.
func MemberName(address string) string { return cmp.Or(address, "A former member") }

// MaxEntries is how many papers a list can have.
const MaxEntries = 5000

// Entries returns a page of a list, the latest first, with the papers as the viewer sees them. A page of size 0 is all of it.
func (l List) Entries(ctx context.Context, db postgres.DB, viewer account.UserID, page library.Page) ([]Entry, error) {
	entries, err := postgres.All[Entry](ctx, db, `
		SELECT work_id, min(added_at) AS added_at, (array_agg(author ORDER BY added_at))[1] AS added_by,
		       json_agg(json_build_object('Author', author, 'Text', note) ORDER BY added_at) FILTER (WHERE note <> '') AS notes
		FROM (
			SELECT work_id, user_id, min(added_at) AS added_at, string_agg(nullif(note, ''), E'\n\n' ORDER BY added_at) AS note
			FROM listed_works WHERE list_id = $1 AND NOT removed GROUP BY work_id, user_id, CASE WHEN user_id IS NULL THEN id END) e,
		LATERAL (SELECT coalesce((
			SELECT email FROM lab_members m JOIN users u ON u.id = m.user_id WHERE (m.lab_id, m.user_id) = ($2, e.user_id)), '') AS author) a
		GROUP BY work_id ORDER BY 2 DESC, 1 LIMIT nullif($3::int, 0) OFFSET $4`, l.ID, l.LabID, page.Size, page.Offset)
	if err != nil {
		return nil, fmt.Errorf("read a list: %w", err)
	}
	papers, err := library.Papers(ctx, db, viewer, worksOf(entries))
	if err != nil {
		return nil, err
	}
	// A work may have merged in between.
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return papers[e.WorkID].WorkID == 0 })
	for i, e := range entries {
		entries[i].Paper = papers[e.WorkID]
	}
	return entries, nil
}

func worksOf(entries []Entry) []library.WorkID {
	works := make([]library.WorkID, len(entries))
	for i, e := range entries {
		works[i] = e.WorkID
	}
	return works
}

// Bibliography returns a list's public records for a reference manager, with the lab's notes. It ends with its first error.
func (l List) Bibliography(ctx context.Context, db postgres.DB) iter.Seq2[paper.Record, error] {
	return func(yield func(paper.Record, error) bool) {
		entries, err := l.Entries(ctx, db, library.Public, library.Page{})
		if err != nil {
			yield(paper.Record{}, err)
			return
		}
		next := 0
		for record, err := range library.EachOfBibliography(ctx, db, library.Public, worksOf(entries)) {
			if err == nil {
				record.Note = entries[next].SignedNotes()
				next++
			}
			if !yield(record, err) {
				return
			}
		}
	}
}

// SignedNotes returns all of an entry's notes as one text.
func (e Entry) SignedNotes() string {
	notes := make([]string, len(e.Notes))
	for i, n := range e.Notes {
		notes[i] = n.Signed()
	}
	return strings.Join(notes, "\n\n")
}
