package inbox

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// A MarkChange is several changes to what a user has done with one work. Whatever is nil stays as it is.
type MarkChange struct {
	Saved, Read, Dismissed *bool
	Tags                   *[]string
	Note                   *string
}

// Apply makes all of the change or none, and returns the work as it then is. Writing tags or a note saves the work, unless Saved says otherwise.
func (c MarkChange) Apply(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (library.Paper, error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (library.Paper, error) {
		before, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return before, err
		}
		if c.Tags != nil || c.Note != nil {
			notes, err := c.notesAfter(before.Marks.Notes)
			if err == nil {
				_, err = WriteNotes(ctx, tx, user, before.WorkID, before.Marks.Notes, notes)
			}
			if err != nil {
				return before, err
			}
		}
		for _, asked := range []struct {
			mark Mark
			on   *bool
		}{{Saved, c.Saved}, {Read, c.Read}, {Dismissed, c.Dismissed}} {
			if asked.on == nil {
				continue
			}
			if _, _, err := SetMarks(ctx, tx, user, []library.WorkID{before.WorkID}, asked.mark, *asked.on); err != nil {
				return before, err
			}
		}
		return library.Get(ctx, tx, user, before.WorkID)
	})
}

func (c MarkChange) notesAfter(notes library.Notes) (library.Notes, error) {
	if c.Note != nil {
		notes.Note = ParseNotes("", *c.Note).Note
	}
	if c.Tags == nil {
		return notes, nil
	}
	for _, tag := range *c.Tags {
		// The form for tags would read it back as several, or as none.
		if read := ParseNotes(tag, "").Tags; len(read) != 1 || read[0] != text.Tidy(tag) {
			return notes, invalid.Input("“%s” cannot be a tag. A tag is not blank, and has no comma or semicolon.",
				text.Shorten(text.Tidy(tag), MaxTagLength))
		}
	}
	notes.Tags = ParseNotes(strings.Join(*c.Tags, ","), "").Tags
	return notes, nil
}
