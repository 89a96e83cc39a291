package lab

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// entriesOfWork picks those of the list $1 that are for the work $2.
const entriesOfWork = `id IN (SELECT id FROM listed_works WHERE list_id = $1 AND work_id = $2)`

// PartID identifies what one member has added to an entry at one time.
type PartID int64

// An Addition is what AddToList has done.
type Addition struct {
	// Had is set if the paper was on the list already.
	Had bool
	// Part is 0 if the paper was only put back, or nothing has changed.
	Part PartID
}

// A noteChange is a note that a user has typed for a paper on a list, with how things stood before.
type noteChange struct {
	list   List
	work   library.WorkID
	note   string
	before entryState
}

// withNote runs do under the lab's lock, once the note is checked and the paper is pinned and known to be public.
func withNote(ctx context.Context, db postgres.DB, user account.UserID, id ListID, work library.WorkID, typedNote string,
	do func(pgx.Tx, noteChange) error) error {
	return withList(ctx, db, user, id, func(tx pgx.Tx, list List) error {
		note, err := parseNote(typedNote)
		if err != nil {
			return err
		}
		p, err := pinPublic(ctx, tx, user, work)
		if err != nil {
			return err
		}
		before, err := entryStateOf(ctx, tx, user, id, p.WorkID)
		if err != nil {
			return fmt.Errorf("read a list's entry: %w", err)
		}
		return do(tx, noteChange{list: list, work: p.WorkID, note: note, before: before})
	})
}

// putBack lists the paper again with its notes if it was taken off. It refuses a paper for which the list has no room.
func (c noteChange) putBack(ctx context.Context, tx pgx.Tx) error {
	if !c.before.IsListed && c.list.Papers >= MaxEntries {
		return invalid.Input("A list can have %d papers. Start another.", MaxEntries)
	}
	if err := postgres.Exec(ctx, tx, `UPDATE list_entries SET removed = false WHERE `+entriesOfWork, c.list.ID, c.work); err != nil {
		return fmt.Errorf("put a paper back on a list: %w", err)
	}
	return nil
}

// saysNothingNew reports whether the note is empty, or the user has written the same paragraphs before, as by pressing twice.
func (c noteChange) saysNothingNew() bool {
	return c.note == "" || strings.Contains(paragraphBreak+c.before.Note+paragraphBreak, paragraphBreak+c.note+paragraphBreak)
}

const paragraphBreak = "\n\n"

// AddToList puts a paper on a list. A note is added to what the user has written about it. A paper that had been taken off comes back with its notes.
func AddToList(ctx context.Context, db postgres.DB, user account.UserID, id ListID, work library.WorkID, note string) (added Addition, err error) {
	err = withNote(ctx, db, user, id, work, note, func(tx pgx.Tx, c noteChange) (err error) {
		added = Addition{Had: c.before.IsListed}
		if err := c.putBack(ctx, tx); err != nil {
			return err
		}
		if c.before.WasEverListed && c.saysNothingNew() {
			return nil
		}
		if _, err := parseNote(c.before.Note + paragraphBreak + c.note); err != nil {
			return err // together they are too long
		}
		added.Part, err = addPart(ctx, tx, user, id, c.work, c.note)
		return err
	})
	return added, err
}

// addPart names the paper by the public record that has its title, so that the entry follows that record through merges and splits.
func addPart(ctx context.Context, tx pgx.Tx, user account.UserID, id ListID, work library.WorkID, note string) (PartID, error) {
	return postgres.Value[PartID](ctx, tx, `
		INSERT INTO list_entries (list_id, origin, record_key, user_id, note)
		SELECT $1, origin, key, $3, $4 FROM records WHERE work_id = $2 AND owner_id IS NULL
		ORDER BY head->>'title' IS DISTINCT FROM (SELECT title FROM papers WHERE id = $2), id LIMIT 1 RETURNING id`, id, work, user, note)
}

// UndoAddition takes back what AddToList has done for a user, with their note.
func UndoAddition(ctx context.Context, db postgres.DB, user account.UserID, id ListID, work library.WorkID, added Addition) error {
	return withList(ctx, db, user, id, func(tx pgx.Tx, _ List) error {
		err := postgres.Exec(ctx, tx, `DELETE FROM list_entries WHERE (id, list_id, user_id) = ($1, $2, $3)`, added.Part, id, user)
		if err != nil || added.Had {
			return err
		}
		return RemoveFromList(ctx, tx, user, id, work)
	})
}

// An entryState says how a work stands on a list, and what one user has written about it there.
type entryState struct {
	IsListed, WasEverListed bool
	Note                    string
}

func entryStateOf(ctx context.Context, db postgres.DB, user account.UserID, id ListID, work library.WorkID) (entryState, error) {
	return postgres.One[entryState](ctx, db, `
		SELECT count(*) FILTER (WHERE NOT removed) > 0 AS is_listed, count(*) > 0 AS was_ever_listed,
		       coalesce(string_agg(nullif(note, ''), E'\n\n' ORDER BY added_at) FILTER (WHERE user_id = $3), '') AS note
		FROM list_entries WHERE `+entriesOfWork, id, work, user)
}

// NoteOf returns what a member has written about a paper on the list.
func (l List) NoteOf(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (string, error) {
	state, err := entryStateOf(ctx, db, user, l.ID, work)
	return state.Note, err
}

// WriteNote replaces what a user has written about a paper on a list. If someone has taken the paper off meanwhile,
// it comes back, and putBack is set.
func WriteNote(ctx context.Context, db postgres.DB, user account.UserID, id ListID, work library.WorkID, note string) (putBack bool, err error) {
	err = withNote(ctx, db, user, id, work, note, func(tx pgx.Tx, c noteChange) error {
		putBack = !c.before.IsListed
		if err := c.putBack(ctx, tx); err != nil {
			return err
		}
		// The note goes into the user's first part, and any others are emptied.
		rewritten, err := tx.Exec(ctx, `
			WITH own AS (SELECT id FROM list_entries WHERE `+entriesOfWork+` AND user_id = $3)
			UPDATE list_entries SET note = CASE id WHEN (SELECT min(id) FROM own) THEN $4 ELSE '' END
			WHERE id IN (TABLE own)`, id, c.work, user, c.note)
		if err == nil && rewritten.RowsAffected() == 0 {
			_, err = addPart(ctx, tx, user, id, c.work, c.note)
		}
		if err != nil {
			return fmt.Errorf("write a note on a list: %w", err)
		}
		return nil
	})
	return putBack, err
}

// RemoveFromList takes a paper off a list. AddToList undoes that.
func RemoveFromList(ctx context.Context, db postgres.DB, user account.UserID, id ListID, work library.WorkID) error {
	return withList(ctx, db, user, id, func(tx pgx.Tx, _ List) error {
		p, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return err
		}
		return postgres.Exec(ctx, tx, `UPDATE list_entries SET removed = true WHERE `+entriesOfWork, id, p.WorkID)
	})
}
