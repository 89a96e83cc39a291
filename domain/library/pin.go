package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// Pin keeps works from merging or splitting until tx ends, and returns, in order, the present id of each. One that
// does not exist is returned as it is. A transaction pins a work before it writes any row about it.
//
// It waits only if one of these very works is being merged, and holds none of the others meanwhile,
// so one call cannot deadlock with a writer that merges several.
func Pin(ctx context.Context, tx pgx.Tx, works []WorkID) ([]WorkID, error) {
	current, err := postgres.Value[[]WorkID](ctx, tx, `SELECT pin_works($1)`, works)
	if err != nil {
		return nil, fmt.Errorf("pin works: %w", err)
	}
	return current, nil
}

// GetPinned is Get for a work that tx is going to write about.
func GetPinned(ctx context.Context, tx pgx.Tx, viewer account.UserID, work WorkID) (Paper, error) {
	current, err := Pin(ctx, tx, []WorkID{work})
	if err != nil {
		return Paper{}, err
	}
	return getCurrent(ctx, tx, viewer, current[0])
}

// PinUnchanged is Pin for works that were read when the log ended at some event.
// It reports whether none has merged away or been split since.
func PinUnchanged(ctx context.Context, tx pgx.Tx, works []WorkID, since EventID) (bool, error) {
	current, err := Pin(ctx, tx, works)
	if err != nil || !slices.Equal(current, works) {
		return false, err
	}
	return postgres.Value[bool](ctx, tx, `
		SELECT NOT EXISTS (SELECT FROM events WHERE cause = 'split' AND id > $1 AND other_id = ANY ($2))`, since, works)
}

// CurrentIDs returns, in order, the id that each of the works has after any merges.
func CurrentIDs(ctx context.Context, db postgres.DB, works []WorkID) ([]WorkID, error) {
	return postgres.Column[WorkID](ctx, db, `
		SELECT coalesce(r.work_id, w.id) FROM unnest($1::bigint[]) WITH ORDINALITY w (id, place)
		LEFT JOIN work_redirects r ON r.old_id = w.id ORDER BY place`, works)
}
