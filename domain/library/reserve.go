package library

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// Reserve returns, in order, the work that has each identifier. Where there is none it makes a
// private one, which joins the public work as soon as a record or a reference names it.
//
// It takes no lock, so a writer may be adding the public work at this very moment. The next writer looks for that.
func Reserve(ctx context.Context, tx pgx.Tx, user account.UserID, ids []paper.ID) ([]WorkID, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	reserved, err := tx.Exec(ctx, `
		WITH unknown AS (
			SELECT key, nextval('work_ids') AS id FROM (SELECT DISTINCT unnest($2::text[])) asked (key) WHERE work_named(key, $1) IS NULL),
		keyed AS (INSERT INTO work_keys SELECT key, $1, id FROM unknown ON CONFLICT DO NOTHING RETURNING work_id),
		added AS (INSERT INTO works SELECT work_id, $1 FROM keyed)
		INSERT INTO reservations TABLE keyed`, user, ids)
	if err != nil {
		return nil, fmt.Errorf("reserve works: %w", err)
	}
	if reserved.RowsAffected() > 0 {
		if err := task.Enqueue(ctx, tx, task.FinishIndexing{}); err != nil {
			return nil, err
		}
	}
	return postgres.Column[WorkID](ctx, tx, `
		SELECT work_named(key, $1) FROM unnest($2::text[]) WITH ORDINALITY asked (key, place) ORDER BY place`, user, ids)
}

// joinReserved merges the newly reserved works into any public ones that were added beside them.
func (w *writer) joinReserved(ctx context.Context) error {
	pairs, err := postgres.All[struct{ Reserved, Public WorkID }](ctx, w, `
		WITH checked AS (DELETE FROM reservations RETURNING work_id)
		SELECT DISTINCT ON (own.work_id) own.work_id AS reserved, public.work_id AS public
		FROM checked JOIN work_keys own USING (work_id) JOIN work_keys public ON public.key = own.key AND public.owner_id IS NULL`)
	if err != nil {
		return fmt.Errorf("compare reserved works with public ones: %w", err)
	}
	var grown []WorkID
	for _, pair := range pairs {
		if err := mergeWorks(ctx, w, pair.Reserved, pair.Public, byRule); err != nil {
			return err
		}
		grown = append(grown, pair.Public)
	}
	return w.index(ctx, grown)
}

// MergeReserved merges the work that a user has reserved under an identifier into the work that it turned out to be.
func MergeReserved(ctx context.Context, db postgres.DB, user account.UserID, id paper.ID, work WorkID) error {
	return write(ctx, db, newAnalyses(), func(w *writer) error {
		current, err := CurrentIDs(ctx, w, []WorkID{work})
		if err != nil {
			return err
		}
		if err := postgres.Exec(ctx, w, `
			SELECT merge_works(id, $3) FROM works WHERE id = work_named($2, $1) AND owner_id = $1 AND id <> $3`,
			user, id, current[0]); err != nil {
			return fmt.Errorf("join a reserved work: %w", err)
		}
		return w.index(ctx, current)
	})
}
