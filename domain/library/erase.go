package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// An Eraser is a transaction that deletes what one user has brought. It holds the identity lock and that user's.
// Nothing public is ever deleted through it.
type Eraser struct {
	pgx.Tx
	writer *writer
	owner  account.UserID
}

// Erase runs one short step of deleting. It takes the identity lock, so it is for jobs only. step may be run again.
func Erase(ctx context.Context, db postgres.DB, owner account.UserID, step func(Eraser) error) error {
	return write(ctx, db, newAnalyses(), func(w *writer) error {
		if err := account.Lock(ctx, w, owner); err != nil {
			return err
		}
		return step(Eraser{w, w, owner})
	})
}

// Records deletes the owner's records with these keys from an origin, and all that was derived from them.
// It returns the works that they described or cited.
func (e Eraser) Records(ctx context.Context, origin string, keys []string) ([]WorkID, error) {
	deleted, err := postgres.All[describedWork](ctx, e, `
		DELETE FROM records WHERE owner_id = $1 AND origin = $2 AND key = ANY ($3) RETURNING work_id, head`, e.owner, origin, keys)
	if err != nil {
		return nil, fmt.Errorf("delete records: %w", err)
	}
	var works []WorkID
	for _, record := range deleted {
		works = append(works, record.WorkID)
	}
	cited, err := postgres.Column[WorkID](ctx, e, `
		SELECT DISTINCT cited_id FROM citations JOIN papers p ON p.id = paper_id WHERE p.owner_id = $1 AND p.work_id = ANY ($2)`, e.owner, works)
	if err != nil {
		return nil, fmt.Errorf("find what deleted records cited: %w", err)
	}
	if err := e.releaseKeys(ctx, works, deleted); err != nil {
		return nil, fmt.Errorf("delete the identifiers of deleted records: %w", err)
	}
	if err := e.writer.index(ctx, works); err != nil {
		return nil, err
	}
	if err := postgres.Exec(ctx, e, `
		WITH uncited AS (
			SELECT work FROM unnest($2::bigint[]) work
			WHERE NOT EXISTS (SELECT FROM citations JOIN papers p ON p.id = paper_id WHERE cited_id = work AND p.owner_id = $1)),
		wordings AS (DELETE FROM work_keys WHERE owner_id = $1 AND work_id IN (TABLE uncited) AND starts_with(key, $3))
		DELETE FROM sketches WHERE owner_id = $1 AND work_id IN (TABLE uncited) AND paper_id IS NULL`,
		e.owner, cited, wordingKeyPrefix); err != nil {
		return nil, fmt.Errorf("delete the wording of deleted references: %w", err)
	}
	return append(works, cited...), nil
}

type describedWork struct {
	WorkID WorkID
	Head   paper.Record
}

// releaseKeys deletes the keys that only the deleted records gave to their works. Otherwise a wrong DOI in an
// import that has been undone would go on leading its owner to the wrong paper.
func (e Eraser) releaseKeys(ctx context.Context, works []WorkID, deleted []describedWork) error {
	remaining, err := postgres.All[describedWork](ctx, e, `
		SELECT work_id, head FROM records WHERE owner_id = $1 AND work_id = ANY ($2)`, e.owner, works)
	if err != nil {
		return err
	}
	var keys []string
	for _, record := range deleted {
		keys = append(keys, recordKeys(record.Head)...)
	}
	for _, record := range remaining {
		given := recordKeys(record.Head)
		keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(given, key) })
	}
	// A work that has no record left is known by its keys alone, and keeps them for as long as it is there.
	return postgres.Exec(ctx, e, `
		DELETE FROM work_keys k WHERE owner_id = $1 AND work_id = ANY ($2) AND key = ANY ($3)
		AND EXISTS (SELECT FROM records WHERE work_id = k.work_id AND coalesce(owner_id, $1) = $1)`, e.owner, works, keys)
}

// Unused returns those of the works that are the owner's and have no more use: nothing describes, cites, imported or
// has sighted them. One with an identifier is still of use while an interest or a mark names it, since it may yet arrive.
func (e Eraser) Unused(ctx context.Context, works []WorkID) ([]WorkID, error) {
	unused, err := postgres.Column[WorkID](ctx, e, `
		SELECT id FROM works w WHERE owner_id = $1 AND id = ANY ($2)
		AND NOT EXISTS (SELECT FROM records WHERE work_id = w.id)
		AND NOT EXISTS (SELECT FROM citations WHERE cited_id = w.id)
		AND NOT EXISTS (SELECT FROM upload_entries WHERE work_id = w.id)
		AND NOT EXISTS (SELECT FROM sightings WHERE work_id = w.id)
		AND NOT (
			EXISTS (SELECT FROM work_keys WHERE work_id = w.id AND NOT starts_with(key, $3) AND NOT starts_with(key, $4))
			AND (EXISTS (SELECT FROM interest_versions WHERE work_id = w.id) OR EXISTS (SELECT FROM marks WHERE work_id = w.id)))
		ORDER BY id FOR UPDATE`, e.owner, works, localKeyPrefix, wordingKeyPrefix)
	if err != nil {
		return nil, fmt.Errorf("find the works that have no more use: %w", err)
	}
	return unused, nil
}

// Works deletes unused works, once the owners of other tables have deleted their rows about them.
func (e Eraser) Works(ctx context.Context, unused []WorkID) error {
	if err := postgres.Exec(ctx, e, `DELETE FROM works WHERE owner_id = $1 AND id = ANY ($2)`, e.owner, unused); err != nil {
		return fmt.Errorf("delete private works: %w", err)
	}
	return nil
}
