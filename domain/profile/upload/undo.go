package upload

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/task"
)

// Taking an import back has two halves. Its interests and marks go at the click. Its records need the identity lock, and so a job.

// Undo takes back one of a user's imports, however far it has come. What another of their imports brought too stays.
func Undo(ctx context.Context, db postgres.DB, user account.UserID, id ID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		u, err := Get(ctx, tx, user, id)
		if err != nil || u.Undone() {
			return err
		}
		if err := postgres.Exec(ctx, tx, `
			WITH unread AS (DELETE FROM upload_files WHERE upload_id = $1)
			UPDATE uploads SET stage = $2, stepped_at = now() WHERE id = $1`, id, Undoing); err != nil {
			return fmt.Errorf("start to undo an import: %w", err)
		}
		if err := u.withdrawAll(ctx, tx); err != nil {
			return err
		}
		return task.EnqueueAfresh(ctx, tx, task.Upload{UploadID: int64(id)})
	})
}

// RemovePaper takes one work out of all of a user's imports. It does nothing to one that is in none.
func RemovePaper(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		p, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return err
		}
		// An import that is still being read counts its entries to know where it is.
		imports, err := postgres.One[struct{ Busy, Synced bool }](ctx, tx, `
			SELECT bool_or(finished_at IS NULL) IS TRUE AS busy, bool_or(purpose = $3) IS TRUE AS synced
			FROM imported_works WHERE user_id = $1 AND work_id = $2`, user, p.WorkID, Synced)
		if err != nil {
			return fmt.Errorf("find the imports of work %d: %w", p.WorkID, err)
		}
		if imports.Synced {
			return invalid.Input("This paper is in your Zotero library, and counts as yours for as long as it is there. Remove it in Zotero.")
		}
		if imports.Busy {
			return invalid.Input("An import that has this paper is not finished. Wait for it, or undo all of it.")
		}
		uploads, err := postgres.Column[int64](ctx, tx, `
			WITH taken AS (UPDATE upload_entries e SET withdrawn = true FROM uploads u
			WHERE u.id = upload_id AND user_id = $1 AND work_id = $2 RETURNING u.id)
			SELECT DISTINCT id FROM taken`, user, p.WorkID)
		if err != nil {
			return fmt.Errorf("take work %d out of imports: %w", p.WorkID, err)
		}
		if err := takeBack(ctx, tx, user, []library.WorkID{p.WorkID}); err != nil {
			return err
		}
		tasks := make([]task.Task, len(uploads))
		for i, id := range uploads {
			tasks[i] = task.Upload{UploadID: id}
		}
		return task.Enqueue(ctx, tx, tasks...)
	})
}

func (u Upload) withdrawAll(ctx context.Context, tx pgx.Tx) error {
	works, err := postgres.Column[library.WorkID](ctx, tx, `
		SELECT DISTINCT work_id FROM upload_entries WHERE upload_id = $1 AND work_id IS NOT NULL`, u.ID)
	if err != nil {
		return fmt.Errorf("list what an import brought: %w", err)
	}
	if works, err = library.Pin(ctx, tx, works); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `UPDATE upload_entries SET withdrawn = true WHERE upload_id = $1 AND NOT withdrawn`, u.ID); err != nil {
		return fmt.Errorf("withdraw an import's entries: %w", err)
	}
	if err := takeBack(ctx, tx, u.UserID, works); err != nil {
		return err
	}
	// A split can leave an interest on another work than its entry.
	strays, err := postgres.Column[profile.InterestID](ctx, tx, `SELECT id FROM interests i WHERE upload_id = $1 AND `+withoutImport, u.ID)
	if err != nil {
		return fmt.Errorf("list what an import added: %w", err)
	}
	return edit.Erase(ctx, tx, u.UserID, strays)
}

// withoutImport holds for an imported interest i whose work is in no import any more. Only an import that added the interest or found it
// there counts, and not one that ended before it was added, as when a topic that was dropped is offered again.
// The seeds of a synced import are left to its sync.
const withoutImport = `i.upload_id IN (SELECT id FROM uploads WHERE user_id = i.user_id AND purpose <> 'synced') AND i.version = 1 AND NOT EXISTS (
	SELECT FROM imported_works w WHERE (w.user_id, w.work_id) = (i.user_id, i.work_id)
	AND w.purpose = CASE i.kind WHEN 'seed' THEN 'seeds' ELSE 'mine' END AND coalesce(w.finished_at >= i.created_at, true))`

// takeBack removes the interests and marks that works have only through entries which are withdrawn.
func takeBack(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID) error {
	lost, err := postgres.One[struct {
		Interests          []profile.InterestID
		Unimported, Unread []library.WorkID
	}](ctx, tx, `
		SELECT ARRAY (SELECT id FROM interests i WHERE user_id = $1 AND work_id = ANY ($2) AND `+withoutImport+`) AS interests,
		       ARRAY (SELECT unnest($2::bigint[]) EXCEPT SELECT work_id FROM imported_works WHERE user_id = $1 AND work_id = ANY ($2)) AS unimported,
		       ARRAY (SELECT work_id FROM upload_entries JOIN uploads u ON u.id = upload_id
		              WHERE user_id = $1 AND work_id = ANY ($2) AND purpose = $3 AND withdrawn GROUP BY work_id HAVING NOT bool_or(read_before)
		              EXCEPT SELECT work_id FROM imported_works WHERE user_id = $1 AND work_id = ANY ($2) AND purpose = $3) AS unread`, user, works, Read)
	if err != nil {
		return fmt.Errorf("find what only withdrawn entries brought: %w", err)
	}
	if err := edit.Erase(ctx, tx, user, lost.Interests); err != nil {
		return err
	}
	return inbox.UnmarkImported(ctx, tx, user, lost.Unimported, lost.Unread)
}
