package upload

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/edit"
)

// Origin is the origin of the records that uploads store.
const Origin = "upload"

// worksErasedAtOnce keeps a step under the identity lock short.
const worksErasedAtOnce = 100

// EraseWithdrawn deletes the entries that the user has taken back, with their records. It is for the upload's own job.
func (u Upload) EraseWithdrawn(ctx context.Context, db postgres.DB) error {
	if u.Stage == Undoing {
		// It may have been reading when it was undone, and have brought more since.
		if err := account.WithLock(ctx, db, u.UserID, func(tx pgx.Tx) error { return u.withdrawAll(ctx, tx) }); err != nil {
			return err
		}
	}
	for {
		left, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM upload_entries WHERE upload_id = $1 AND withdrawn)`, u.ID)
		if err != nil {
			return fmt.Errorf("look for withdrawn entries: %w", err)
		}
		if !left {
			break
		}
		if err := library.Erase(ctx, db, u.UserID, func(e library.Eraser) error { return u.eraseSome(ctx, e) }); err != nil {
			return fmt.Errorf("delete what an import brought: %w", err)
		}
	}
	if u.Stage != Undoing {
		return nil
	}
	return postgres.Exec(ctx, db, `UPDATE uploads SET stage = $2 WHERE id = $1`, u.ID, Undone)
}

// eraseSome deletes a few withdrawn entries, and then the marks, records and private works that only they needed.
func (u Upload) eraseSome(ctx context.Context, e library.Eraser) error {
	erased, err := postgres.One[erasedEntries](ctx, e, `
		WITH erased AS (
			DELETE FROM upload_entries WHERE (upload_id, file_id, position) IN (
				SELECT upload_id, file_id, position FROM upload_entries WHERE upload_id = $1 AND withdrawn LIMIT $2)
			RETURNING work_id, record_key)
		SELECT ARRAY (SELECT DISTINCT work_id FROM erased WHERE work_id IS NOT NULL) AS works,
		       ARRAY (SELECT record_key FROM erased WHERE record_key <> '') AS keys`, u.ID, worksErasedAtOnce)
	if err != nil {
		return fmt.Errorf("delete entries: %w", err)
	}
	if err := u.markAgain(ctx, e, erased.Works); err != nil {
		return err
	}
	// An undo has taken the marks off already, but nothing has for a paper that has left a synced library.
	unimported, err := postgres.Column[library.WorkID](ctx, e, `
		SELECT unnest($2::bigint[]) EXCEPT SELECT work_id FROM imported_works WHERE user_id = $1 AND work_id = ANY ($2)`, u.UserID, erased.Works)
	if err != nil {
		return fmt.Errorf("find the works that no import has any more: %w", err)
	}
	if err := inbox.UnmarkImported(ctx, e, u.UserID, unimported, nil); err != nil {
		return err
	}
	keys, err := u.unneededRecords(ctx, e, erased, unimported)
	if err != nil {
		return fmt.Errorf("find the records that no import has any more: %w", err)
	}
	touched, err := e.Records(ctx, Origin, keys)
	if err != nil {
		return err
	}
	unused, err := e.Unused(ctx, slices.Concat(erased.Works, touched))
	if err != nil {
		return err
	}
	if err := edit.ForgetWorks(ctx, e, u.UserID, unused); err != nil {
		return err
	}
	if err := e.Works(ctx, unused); err != nil {
		return err
	}
	return edit.ReleaseUnimported(ctx, e, u.UserID, erased.Works)
}

// erasedEntries has the works and the records' keys of some entries that have been deleted.
type erasedEntries struct {
	Works []library.WorkID
	Keys  []string
}

// unneededRecords returns the keys of the records that can go with some entries.
func (u Upload) unneededRecords(ctx context.Context, db postgres.DB, erased erasedEntries, unimported []library.WorkID) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT key FROM records r WHERE owner_id = @user AND origin = @origin AND (key = ANY (@keys) OR work_id = ANY (@works))
		-- The same entry in two files is one record. An entry that did not note its record keeps all of its work's.
		AND NOT EXISTS (SELECT FROM imported_works WHERE user_id = @user AND record_key = r.key AND record_key <> '')
		AND NOT EXISTS (SELECT FROM imported_works WHERE user_id = @user AND work_id = r.work_id AND record_key IS NULL)
		-- A private paper with tags or a note stays, since those would go with it.
		AND NOT EXISTS (SELECT FROM marks m JOIN works w ON w.id = m.work_id
		                WHERE (m.user_id, m.work_id, w.owner_id) = (@user, r.work_id, @user) AND (tags <> '{}' OR note <> ''))
		-- Nobody is asked before a paper leaves a synced library, so it also stays if it is saved or still an interest.
		AND NOT (work_id = ANY (@unimported) AND @synced AND EXISTS (SELECT FROM works WHERE (id, owner_id) = (r.work_id, @user)) AND (
			EXISTS (SELECT FROM marks WHERE (user_id, work_id) = (@user, r.work_id) AND saved)
			OR EXISTS (SELECT FROM active_interests WHERE (work_id, user_id) = (r.work_id, @user))))`,
		pgx.StrictNamedArgs{
			"user": u.UserID, "origin": Origin, "keys": erased.Keys, "works": erased.Works, "unimported": unimported, "synced": u.Purpose == Synced,
		})
}

// markAgain restores the marks that the undo took off works which another import was storing at that very moment.
func (u Upload) markAgain(ctx context.Context, tx pgx.Tx, works []library.WorkID) error {
	for _, read := range []bool{true, false} {
		unmarked, err := postgres.Column[library.WorkID](ctx, tx, `
			SELECT work_id FROM imported_works w WHERE user_id = $1 AND work_id = ANY ($2) AND (purpose = $3) = $4
			AND NOT EXISTS (SELECT FROM marks m WHERE m.user_id = $1 AND m.work_id = w.work_id AND imported)`, u.UserID, works, Read, read)
		if err == nil {
			err = inbox.MarkImported(ctx, tx, u.UserID, unmarked, read)
		}
		if err != nil {
			return fmt.Errorf("keep the marks of other imports: %w", err)
		}
	}
	return nil
}
