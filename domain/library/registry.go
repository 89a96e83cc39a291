package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// A registry decides in memory which work each key of a batch stands for, and then
// saves its decisions at once. It needs the identity lock.
type registry struct {
	owner    account.UserID
	holders  map[string]WorkID // the work that has each key
	private  map[WorkID]bool
	recorded map[WorkID]bool // works that have a record, as opposed to being only cited

	// spareIDs are for the works that it creates.
	spareIDs, created []WorkID
	newKeys           []string
	survivors         map[WorkID]WorkID
	losers            []WorkID // in the order of their merges
}

func loadRegistry(ctx context.Context, tx pgx.Tx, owner account.UserID, keys []string) (*registry, error) {
	r := &registry{owner: owner, holders: map[string]WorkID{}, private: map[WorkID]bool{},
		recorded: map[WorkID]bool{}, survivors: map[WorkID]WorkID{}}
	var key string
	var work WorkID
	var private, recorded bool
	// A public key comes last, and so wins over the owner's own.
	rows, _ := tx.Query(ctx, `
		SELECT k.key, k.work_id, w.owner_id IS NOT NULL,
		       EXISTS (SELECT FROM records WHERE work_id = w.id AND (owner_id IS NULL OR owner_id = $2))
		FROM (SELECT DISTINCT unnest($1::text[]) COLLATE "C") asked (key)
		JOIN work_keys k USING (key) JOIN works w ON w.id = k.work_id
		WHERE k.owner_id IS NULL OR k.owner_id = $2 ORDER BY k.owner_id NULLS LAST`, keys, owner)
	if _, err := pgx.ForEachRow(rows, []any{&key, &work, &private, &recorded}, func() error {
		r.holders[key], r.private[work], r.recorded[work] = work, private, recorded
		return nil
	}); err != nil {
		return nil, fmt.Errorf("find works by key: %w", err)
	}
	return r, nil
}

// drawIDs readies the registry to create up to count works. Reserve draws from the same sequence without the lock.
func (r *registry) drawIDs(ctx context.Context, tx pgx.Tx, count int) (err error) {
	if r.spareIDs, err = postgres.Column[WorkID](ctx, tx, `SELECT nextval('work_ids') FROM generate_series(1, $1)`, count); err != nil {
		return fmt.Errorf("draw ids for works: %w", err)
	}
	return nil
}

// holder returns the work that has key, or 0.
func (r *registry) holder(key string) WorkID { return r.survivor(r.holders[key]) }

// holdersOf returns the works that have any of the keys.
func (r *registry) holdersOf(keys []string) []WorkID {
	var works []WorkID
	for _, key := range keys {
		if work := r.holder(key); work != 0 && !slices.Contains(works, work) {
			works = append(works, work)
		}
	}
	return works
}

// survivor returns the work that a work has been merged into in this batch, or the work itself.
func (r *registry) survivor(work WorkID) WorkID {
	for r.survivors[work] != 0 {
		work = r.survivors[work]
	}
	return work
}

func (r *registry) create() WorkID {
	work := r.spareIDs[0]
	r.spareIDs = r.spareIDs[1:]
	r.created = append(r.created, work)
	r.private[work] = r.owner != Public
	return work
}

// claim gives work those of the keys that are free.
func (r *registry) claim(work WorkID, keys []string) {
	for _, key := range keys {
		if r.holders[key] == 0 {
			r.holders[key] = work
			r.newKeys = append(r.newKeys, key)
		}
	}
}

// unite makes the works one and returns it. A private record moves its owner's works
// only: where it names several public ones, it joins the first and leaves the rest.
func (r *registry) unite(works []WorkID) WorkID {
	if len(works) == 0 {
		return r.create()
	}
	kept := works[0]
	for _, work := range works {
		if r.private[kept] && !r.private[work] {
			kept = work
		}
	}
	for _, work := range works {
		work = r.survivor(work)
		if work != kept && (r.owner == Public || r.private[work]) {
			r.survivors[work] = kept
			r.losers = append(r.losers, work)
			r.recorded[kept] = r.recorded[kept] || r.recorded[work]
		}
	}
	return kept
}

// save writes the new works, keys and merges, and returns the works that took others in.
func (r *registry) save(ctx context.Context, tx pgx.Tx) ([]WorkID, error) {
	holders := make([]WorkID, len(r.newKeys))
	for i, key := range r.newKeys {
		holders[i] = r.holders[key]
	}
	if err := postgres.Exec(ctx, tx, `
		WITH added AS (INSERT INTO works SELECT unnest($1::bigint[]), nullif($2::bigint, 0))
		INSERT INTO work_keys SELECT key, nullif($2::bigint, 0), work FROM unnest($3::text[], $4::bigint[]) k (key, work)`,
		r.created, r.owner, r.newKeys, holders); err != nil {
		return nil, fmt.Errorf("add works: %w", err)
	}
	if r.owner == Public {
		if err := r.absorbPrivateHolders(ctx, tx); err != nil {
			return nil, fmt.Errorf("find the private works with the new keys: %w", err)
		}
	}
	var grown []WorkID
	for _, loser := range r.losers {
		if err := mergeWorks(ctx, tx, loser, r.survivor(loser), byRule); err != nil {
			return nil, err
		}
		grown = append(grown, r.survivor(loser))
	}
	return grown, nil
}

// absorbPrivateHolders merges into each public work the private ones that already had one of its new keys.
func (r *registry) absorbPrivateHolders(ctx context.Context, tx pgx.Tx) error {
	var key string
	var work WorkID
	rows, _ := tx.Query(ctx, `
		SELECT k.key, w.id FROM works w JOIN work_keys k ON k.work_id = w.id
		WHERE w.owner_id IS NOT NULL AND k.key = ANY ($1)
		  AND (k.key NOT LIKE 'cited:%' OR NOT EXISTS (SELECT FROM records WHERE work_id = w.id))`, r.newKeys)
	_, err := pgx.ForEachRow(rows, []any{&key, &work}, func() error {
		r.absorb(work, r.holder(key))
		return nil
	})
	return err
}

// absorb merges one work into another, unless it has already joined a third.
func (r *registry) absorb(loser, survivor WorkID) {
	if r.survivors[loser] == 0 {
		r.survivors[loser] = survivor
		r.losers = append(r.losers, loser)
	}
}
