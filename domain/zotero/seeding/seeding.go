// Package seeding records which Zotero collections give seeds to which profiles, and where each seed was put.
// It stands apart from the package zotero so that merging profiles, which that package builds on, can call it.
package seeding

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Seeding has a profile take its seeds from a collection, and from those within it.
type Seeding struct {
	ProfileID     profile.ID
	ProfileName   string
	CollectionKey zoteroapi.Key
}

// List returns the seedings of the library that an upload mirrors. A profile that has passed to another user takes nothing from it.
func List(ctx context.Context, db postgres.DB, upload int64) ([]Seeding, error) {
	seedings, err := postgres.All[Seeding](ctx, db, `
		SELECT profile_id, p.name AS profile_name, collection_key
		FROM zotero_seedings JOIN zotero_libraries l USING (upload_id) JOIN profiles p ON p.id = profile_id AND p.user_id = l.user_id
		WHERE upload_id = $1 ORDER BY lower(p.name), collection_key`, upload)
	if err != nil {
		return nil, fmt.Errorf("list the collections that give seeds: %w", err)
	}
	return seedings, nil
}

// Add has a profile take seeds from a collection, unless it already does.
func Add(ctx context.Context, tx pgx.Tx, upload int64, id profile.ID, collection zoteroapi.Key) error {
	return postgres.Exec(ctx, tx, `INSERT INTO zotero_seedings VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, upload, id, collection)
}

// Remove undoes Add.
func Remove(ctx context.Context, tx pgx.Tx, upload int64, id profile.ID, collection zoteroapi.Key) error {
	return postgres.Exec(ctx, tx, `DELETE FROM zotero_seedings WHERE (upload_id, profile_id, collection_key) = ($1, $2, $3)`, upload, id, collection)
}

// NoteSeeds records that a sync has just put works into a profile.
func NoteSeeds(ctx context.Context, tx pgx.Tx, id profile.ID, works []library.WorkID) error {
	return postgres.Exec(ctx, tx, `
		INSERT INTO zotero_seeds SELECT i.id, $1 FROM unnest($2::bigint[]) work,
		LATERAL (SELECT id, profile_id, kind FROM active_interests WHERE work_id = work OFFSET 0) i WHERE (i.profile_id, i.kind) = ($1, 'seed')
		ON CONFLICT DO NOTHING`, id, works)
}

// FollowMerge hands a profile's collections to the one that it is merged into. It is a step of edit.Merge.
func FollowMerge(ctx context.Context, tx pgx.Tx, from, into profile.ID) error {
	if err := postgres.Exec(ctx, tx, `
		WITH seeds AS (UPDATE zotero_seeds SET home_id = $2 WHERE home_id = $1)
		INSERT INTO zotero_seedings SELECT upload_id, $2, collection_key FROM zotero_seedings WHERE profile_id = $1
		ON CONFLICT DO NOTHING`, from, into); err != nil {
		return fmt.Errorf("hand on a profile's Zotero collections: %w", err)
	}
	return nil
}
