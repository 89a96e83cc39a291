package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// Pin keeps works from merging or splitting until tx ends, and returns, in order, what each is called now. One that
// does not exist is returned as it is. A transaction pins a work before it writes any row about it.
//
// It waits only if one of these very works is being merged, and holds none of the others meanwhile,
// so one call cannot deadlock with a writer that merges several.
func Pin(ctx context.Context, tx pgx.Tx, works []WorkID) ([]WorkID, error) {
	for {
		attempt, err := tx.Begin(ctx)
		if err != nil {
			return nil, err
		}
		current, busy, err := tryToPin(ctx, attempt, works)
		if err != nil {
			return nil, fmt.Errorf("pin works: %w", err)
		}
		if busy == 0 {
			return current, attempt.Commit(ctx)
		}
		if err := attempt.Rollback(ctx); err != nil {
			return nil, err
		}
		if err := awaitWork(ctx, tx, busy); err != nil {
			return nil, fmt.Errorf("wait for work %d: %w", busy, err)
		}
	}
}

// tryToPin returns a work that it could not lock, if there is one.
func tryToPin(ctx context.Context, tx pgx.Tx, works []WorkID) (current []WorkID, busy WorkID, err error) {
	rows, err := postgres.All[struct {
		ID   WorkID
		Busy bool
	}](ctx, tx, `
		SELECT now.id, CASE WHEN EXISTS (SELECT FROM works WHERE id = now.id FOR KEY SHARE SKIP LOCKED) THEN false
		                    ELSE EXISTS (SELECT FROM works WHERE id = now.id) END AS busy
		FROM unnest($1::bigint[]) WITH ORDINALITY asked (id, place),
		     LATERAL (SELECT coalesce((SELECT work_id FROM work_redirects WHERE old_id = asked.id), asked.id) OFFSET 0) now (id)
		ORDER BY place`, works)
	for _, row := range rows {
		if current = append(current, row.ID); row.Busy {
			busy = row.ID
		}
	}
	return current, busy, err
}

func awaitWork(ctx context.Context, tx pgx.Tx, work WorkID) error {
	wait, err := tx.Begin(ctx)
	if err != nil {
		return err
	}
	if err := postgres.Exec(ctx, wait, `SELECT FROM works WHERE id = $1 FOR KEY SHARE`, work); err != nil {
		return err
	}
	return wait.Rollback(ctx)
}

// GetPinned is Get for a work that tx is going to write about.
func GetPinned(ctx context.Context, tx pgx.Tx, viewer account.UserID, work WorkID) (Paper, error) {
	current, err := Pin(ctx, tx, []WorkID{work})
	if err != nil {
		return Paper{}, err
	}
	return Get(ctx, tx, viewer, current[0])
}

// PinUnchanged is Pin for works that were read when the log ended at some event. It reports whether none has merged away or been split since.
func PinUnchanged(ctx context.Context, tx pgx.Tx, works []WorkID, since EventID) (bool, error) {
	current, err := Pin(ctx, tx, works)
	if err != nil || !slices.Equal(current, works) {
		return false, err
	}
	return postgres.Value[bool](ctx, tx, `SELECT NOT EXISTS (SELECT FROM events WHERE cause = 'split' AND id > $1 AND other_id = ANY ($2))`, since, works)
}

// CurrentIDs returns, in order, what each of the works is called after any merges.
func CurrentIDs(ctx context.Context, db postgres.DB, works []WorkID) ([]WorkID, error) {
	return postgres.Column[WorkID](ctx, db, `
		SELECT coalesce(r.work_id, w.id) FROM unnest($1::bigint[]) WITH ORDINALITY w (id, place)
		LEFT JOIN work_redirects r ON r.old_id = w.id ORDER BY place`, works)
}
