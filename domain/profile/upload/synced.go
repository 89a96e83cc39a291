package upload

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// Synced is the purpose of an import that mirrors a library elsewhere. Each item of that library counts as a file with one entry.
// Such an import is in no list and cannot be undone, and whoever syncs it sees to its seeds.
const Synced Purpose = "synced"

// StartSync adds an empty import for a library.
func StartSync(ctx context.Context, tx pgx.Tx, user account.UserID, name string) (ID, error) {
	return postgres.Value[ID](ctx, tx, `
		INSERT INTO uploads (user_id, name, purpose, author, stage, finished_at) VALUES ($1, $2, $3, '', $4, now()) RETURNING id`,
		user, name, Synced, Done)
}

// EndSync makes a synced import an ordinary one. Its papers and seeds stay until it is undone.
func EndSync(ctx context.Context, tx pgx.Tx, user account.UserID, id ID) error {
	return postgres.Change(ctx, tx, `UPDATE uploads SET purpose = $3, finished_at = clock_timestamp() WHERE user_id = $1 AND id = $2`, user, id, Seeds)
}

// ResumeSync takes EndSync back.
func ResumeSync(ctx context.Context, tx pgx.Tx, user account.UserID, id ID) error {
	return postgres.Change(ctx, tx, `UPDATE uploads SET purpose = $3 WHERE user_id = $1 AND id = $2 AND stage = $4`, user, id, Synced, Done)
}

// KeepSyncing fails with ErrStopped unless the import is still synced, and keeps it so until tx ends.
func (u Upload) KeepSyncing(ctx context.Context, tx pgx.Tx) error {
	// A fresh stepped_at keeps the scheduler from taking it for an import that a crash has left.
	err := postgres.Change(ctx, tx, `UPDATE uploads SET stepped_at = now() WHERE id = $1 AND purpose = $2`, u.ID, Synced)
	if errors.Is(err, postgres.ErrNotFound) {
		return ErrStopped
	}
	return err
}

// A SyncedItem is what an item of a library is now.
type SyncedItem struct {
	Number int64
	// WorkID is 0 if the item is gone, or is no paper.
	WorkID    library.WorkID
	RecordKey string
}

// Mirror gives items new entries where they have changed, and withdraws their old ones for EraseWithdrawn.
// The caller holds the identity lock, unless no item has a work.
func (u Upload) Mirror(ctx context.Context, tx pgx.Tx, items []SyncedItem) error {
	works, err := postgres.Column[library.WorkID](ctx, tx, `
		WITH changed AS MATERIALIZED (
			SELECT item.*, old.position FROM jsonb_to_recordset($2) item ("Number" bigint, "WorkID" bigint, "RecordKey" text)
			LEFT JOIN LATERAL (SELECT * FROM upload_entries WHERE upload_id = $1 AND file_id = "Number" ORDER BY position DESC LIMIT 1) old ON true
			WHERE (old.work_id, old.record_key, old.withdrawn) IS DISTINCT FROM ("WorkID", "RecordKey", false)),
		outdated AS (
			UPDATE upload_entries SET withdrawn = true
			WHERE upload_id = $1 AND file_id = ANY (ARRAY (SELECT "Number" FROM changed WHERE position IS NOT NULL)) AND NOT withdrawn)
		INSERT INTO upload_entries (upload_id, file_id, position, outcome, work_id, remark, collections, record_key)
		SELECT $1, "Number", coalesce(position, 0) + 1, $3, "WorkID", '', '{}', "RecordKey" FROM changed WHERE "WorkID" <> 0
		RETURNING work_id`, u.ID, append([]SyncedItem{}, items...), Added)
	if err != nil {
		return fmt.Errorf("note the items of a library: %w", err)
	}
	return inbox.MarkImported(ctx, tx, u.UserID, works, false)
}

// IsSynced reports whether a user has a work through a synced import.
func IsSynced(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM imported_works WHERE (user_id, work_id, purpose) = ($1, $2, $3))`, user, work, Synced)
}
