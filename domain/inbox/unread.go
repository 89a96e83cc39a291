package inbox

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// Unread says how many of a user's alerts wait for them. Only the latest are counted, as far as one beyond library.CountedAhead.
type Unread struct {
	All       int
	ByProfile map[profile.ID]int
	// Latest is when the newest of them was found, or nil if there is none.
	Latest *time.Time
}

// Capped reports whether there may be more than were counted.
func (u Unread) Capped() bool { return u.All > library.CountedAhead }

// CountUnread returns a user's Unread.
func CountUnread(ctx context.Context, db postgres.DB, user account.UserID) (Unread, error) {
	unread, err := postgres.One[Unread](ctx, db, `
		WITH unread AS (SELECT work_id, created_at FROM unread_alerts a WHERE user_id = $1 AND NOT `+isHeld+` ORDER BY created_at DESC LIMIT $2)
		SELECT count(*) AS "all", max(created_at) AS latest, (
			SELECT coalesce(json_object_agg(profile_id, papers), '{}') FROM (
				SELECT profile_id, count(*) AS papers
				FROM unread u, LATERAL (
					SELECT DISTINCT profile_id FROM reasons WHERE (user_id, work_id) = ($1, u.work_id) AND profile_id IS NOT NULL) found
				GROUP BY profile_id) counted) AS by_profile
		FROM unread`, user, library.CountedAhead+1)
	if err != nil {
		return unread, fmt.Errorf("count unread papers: %w", err)
	}
	return unread, nil
}

// A BatchID names one call of MarkAllRead.
type BatchID int64

// MarkAllRead marks as read the unread alerts that a filter picks. It returns the id that UnmarkBatch takes to undo that, and how many they were.
func MarkAllRead(ctx context.Context, db postgres.DB, user account.User, f Filter) (batch BatchID, marked int, err error) {
	f.Unread = true
	works, _, err := Works(ctx, db, user, f, library.Page{})
	if err != nil {
		return 0, 0, err
	}
	err = postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if batch, err = postgres.Value[BatchID](ctx, tx, `SELECT nextval('read_batches')`); err != nil {
			return err
		}
		current, err := library.Pin(ctx, tx, works)
		if err != nil {
			return err
		}
		// Two presses at once take the rows in the same order, and so cannot deadlock.
		current = library.Distinct(current)
		marked, err = postgres.Value[int](ctx, tx, `
			WITH marked AS (
				INSERT INTO marks (user_id, work_id, read, read_batch) SELECT $1, unnest($2::bigint[]), true, $3
				ON CONFLICT (user_id, work_id) DO UPDATE SET read = true, read_batch = $3, marked_at = now() WHERE NOT marks.read RETURNING 1)
			SELECT count(*) FROM marked`, user.ID, current, batch)
		return err
	})
	if err != nil {
		return 0, 0, fmt.Errorf("mark all as read: %w", err)
	}
	return batch, marked, nil
}

// UnmarkBatch makes unread again what one call of MarkAllRead marked, and returns how many papers that is.
func UnmarkBatch(ctx context.Context, db postgres.DB, user account.UserID, batch BatchID) (int, error) {
	unmarked, err := postgres.Transact(ctx, db, func(tx pgx.Tx) (int, error) {
		works, err := pinFound(ctx, tx, `SELECT work_id FROM marks WHERE user_id = $1 AND read_batch = $2`, user, batch)
		if err != nil {
			return 0, err
		}
		return postgres.Value[int](ctx, tx, `
			WITH unmarked AS (UPDATE marks SET read = false, read_batch = NULL WHERE user_id = $1 AND read_batch = $2 AND work_id = ANY ($3) RETURNING 1)
			SELECT count(*) FROM unmarked`, user, batch, works)
	})
	if err != nil {
		return 0, fmt.Errorf("undo marking all as read: %w", err)
	}
	return unmarked, nil
}
