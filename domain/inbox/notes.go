package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// The limits on one paper's tags and note. The lengths are in characters.
const (
	MaxTags       = 30
	MaxTagLength  = 60
	MaxNoteLength = 10_000
)

// ParseNotes reads what a user has typed: tags between commas or semicolons, and a note of any number of lines.
func ParseNotes(tags, note string) (notes library.Notes) {
	for tag := range strings.FieldsFuncSeq(tags, func(r rune) bool { return r == ',' || r == ';' }) {
		if tag = text.Tidy(tag); tag != "" && !hasTag(notes.Tags, tag) {
			notes.Tags = append(notes.Tags, tag)
		}
	}
	var lines []string
	for line := range strings.Lines(note) {
		lines = append(lines, text.Tidy(line))
	}
	notes.Note = strings.TrimSpace(strings.Join(lines, "\n"))
	return notes
}

func hasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(other string) bool { return strings.EqualFold(other, tag) })
}

func checkNotes(notes library.Notes) error {
	tooLong := func(tag string) bool { return utf8.RuneCountInString(tag) > MaxTagLength }
	switch {
	case len(notes.Tags) > MaxTags:
		return invalid.Input("A paper can have %d tags, and these are %d.", MaxTags, len(notes.Tags))
	case slices.ContainsFunc(notes.Tags, tooLong):
		return invalid.Input("A tag can have %d characters. Put commas between tags.", MaxTagLength)
	case utf8.RuneCountInString(notes.Note) > MaxNoteLength:
		return invalid.Input("A note can have %d characters, and this has %d.", MaxNoteLength, utf8.RuneCountInString(notes.Note))
	}
	return nil
}

// WriteNotes changes a work's tags and note from what the user was shown to what they typed, and saves the work unless both are empty.
// What has been written meanwhile, as in another tab, is kept beside it. It returns the work as it then is.
func WriteNotes(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID, shown, typed library.Notes) (library.Paper, error) {
	if err := checkNotes(typed); err != nil {
		return library.Paper{}, err
	}
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (library.Paper, error) {
		p, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return p, err
		}
		// The update changes nothing. It locks the row, whether or not there was one.
		stored, err := postgres.One[library.Notes](ctx, tx, `
			INSERT INTO marks (user_id, work_id) VALUES ($1, $2)
			ON CONFLICT (user_id, work_id) DO UPDATE SET note = marks.note RETURNING tags, note`, user, p.WorkID)
		if err != nil {
			return p, fmt.Errorf("read a note: %w", err)
		}
		notes := withChangesMeanwhile(typed, shown, stored)
		if err := postgres.Exec(ctx, tx, `
			UPDATE marks SET tags = coalesce($3::text[], '{}'), note = $4, saved = saved OR $5,
			marked_at = CASE WHEN $5 AND NOT saved THEN now() ELSE marked_at END,
				saved_at = CASE WHEN saved THEN saved_at ELSE now() END
			WHERE user_id = $1 AND work_id = $2`, user, p.WorkID, notes.Tags, notes.Note, !notes.Empty()); err != nil {
			return p, fmt.Errorf("write a note: %w", err)
		}
		return library.Get(ctx, tx, user, p.WorkID)
	})
}

// withChangesMeanwhile merges two edits of the same notes: the one from shown to typed, and the one from shown to stored.
// A tag that the other edit removed stays removed. If both changed the note, both texts are kept.
func withChangesMeanwhile(typed, shown, stored library.Notes) library.Notes {
	removedMeanwhile := func(tag string) bool { return hasTag(shown.Tags, tag) && !hasTag(stored.Tags, tag) }
	typed.Tags = slices.DeleteFunc(slices.Clone(typed.Tags), removedMeanwhile)
	for _, tag := range stored.Tags {
		if !hasTag(shown.Tags, tag) && !hasTag(typed.Tags, tag) {
			typed.Tags = append(typed.Tags, tag)
		}
	}
	changedMeanwhile := stored.Note != shown.Note
	switch {
	case typed.Note == shown.Note, changedMeanwhile && strings.Contains(stored.Note, typed.Note):
		typed.Note = stored.Note
	case changedMeanwhile && !strings.Contains(typed.Note, stored.Note):
		typed.Note = strings.TrimSpace(stored.Note + "\n\n" + typed.Note)
	}
	return typed
}

// A Tag is one that a user has given, with the number of saved papers that have it.
type Tag struct {
	Name   string
	Papers int
}

// Tags returns those of a user's saved papers, by name. Tags that differ only in letter case are one.
func Tags(ctx context.Context, db postgres.DB, user account.UserID) ([]Tag, error) {
	tags, err := postgres.All[Tag](ctx, db, `
		SELECT min(tag) AS name, count(DISTINCT work_id) AS papers FROM marks, unnest(tags) tag
		WHERE user_id = $1 AND saved AND tags <> '{}' GROUP BY lower(tag) ORDER BY lower(tag)`, user)
	if err != nil {
		return nil, fmt.Errorf("list tags: %w", err)
	}
	return tags, nil
}
