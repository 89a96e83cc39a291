package zotero

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/zotero/seeding"
)

// seedsAtOnce keeps each step short, since it holds the user's lock and some of their clicks wait for that.
const seedsAtOnce = 250

// addedBySync holds for a seed i that the upload $1 added, and that the user has not moved, edited or added again by hand.
const addedBySync = `i.upload_id = $1 AND i.version = 1
	AND NOT EXISTS (SELECT FROM zotero_seeds WHERE interest_id = i.id AND home_id IS DISTINCT FROM i.profile_id OFFSET 0)`

// UpdateSeeds gives each profile the papers of its collections, and takes away the seeds that it added for papers that have left them.
func (s *Sync) UpdateSeeds(ctx context.Context, db postgres.DB) error {
	collections, err := s.Collections(ctx, db)
	if err != nil {
		return err
	}
	seedings, err := seeding.List(ctx, db, int64(s.UploadID))
	if err != nil {
		return err
	}
	seeded, err := postgres.Column[profile.ID](ctx, db, `
		SELECT DISTINCT profile_id FROM interests WHERE upload_id = $1 AND user_id = $2`, s.UploadID, s.UserID)
	if err != nil {
		return fmt.Errorf("find the profiles with seeds from Zotero: %w", err)
	}
	sources := map[profile.ID][]zoteroapi.Key{}
	for _, id := range seeded {
		sources[id] = nil
	}
	for _, one := range seedings {
		sources[one.ProfileID] = append(sources[one.ProfileID], collections.within(one.CollectionKey)...)
		if c := collections.Find(one.CollectionKey); c.Gone {
			s.Advise("The collection “" + c.Name + "” was deleted in Zotero, so “" + one.ProfileName + "” no longer has its papers as seeds.")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(sources)) {
		err := s.updateProfile(ctx, db, id, sources[id])
		if message, refused := invalid.Message(err); refused {
			s.Advise("Some papers from Zotero have not become seeds. " + message)
		} else if err != nil && !errors.Is(err, postgres.ErrNotFound) { // the profile may just have been deleted
			return fmt.Errorf("update the seeds of profile %d: %w", id, err)
		}
	}
	return nil
}

func (s *Sync) updateProfile(ctx context.Context, db postgres.DB, id profile.ID, collections []zoteroapi.Key) error {
	// One statement sees both sides of any merge of works.
	change, err := postgres.One[struct {
		Lacking []library.WorkID
		Stale   []profile.InterestID
	}](ctx, db, `
		WITH wanted AS MATERIALIZED (
			SELECT work_id FROM zotero_items i,
			LATERAL (SELECT work_id FROM upload_entries WHERE upload_id = $1 AND file_id = i.number AND NOT withdrawn OFFSET 0) e
			WHERE i.upload_id = $1 AND i.collections && $3::text[]),
		seeds AS MATERIALIZED (SELECT id, work_id, `+addedBySync+` AS own FROM interests i WHERE profile_id = $2 AND kind = 'seed')
		SELECT ARRAY (TABLE wanted EXCEPT SELECT work_id FROM seeds) AS lacking,
		       ARRAY (SELECT id FROM seeds WHERE own AND work_id NOT IN (TABLE wanted)) AS stale`, s.UploadID, id, collections)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(change.Stale, seedsAtOnce) {
		if err := s.withUserLock(ctx, db, func(tx pgx.Tx) error { return s.removeSeeds(ctx, tx, id, some) }); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(library.Distinct(change.Lacking), seedsAtOnce) {
		if err := s.withUserLock(ctx, db, func(tx pgx.Tx) error { return s.addSeeds(ctx, tx, id, some) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sync) withUserLock(ctx context.Context, db postgres.DB, do func(pgx.Tx) error) error {
	return account.WithLock(ctx, db, s.UserID, func(tx pgx.Tx) error {
		if err := s.Upload().KeepSyncing(ctx, tx); err != nil {
			return err
		}
		return do(tx)
	})
}

// removeSeeds erases even those that the user has removed already, so that a paper which returns to its collection is a seed again.
func (s *Sync) removeSeeds(ctx context.Context, tx pgx.Tx, id profile.ID, stale []profile.InterestID) error {
	stale, err := postgres.Column[profile.InterestID](ctx, tx, `
		SELECT id FROM interests i WHERE id = ANY ($3) AND profile_id = $2 AND `+addedBySync, s.UploadID, id, stale)
	if err != nil || len(stale) == 0 {
		return err
	}
	return edit.Erase(ctx, tx, s.UserID, stale)
}

// addSeeds leaves out the works that the user has removed from the profile, moved to another, or changed into another paper.
func (s *Sync) addSeeds(ctx context.Context, tx pgx.Tx, id profile.ID, works []library.WorkID) error {
	works, err := library.Pin(ctx, tx, works)
	if err != nil {
		return err
	}
	works, err = postgres.Column[library.WorkID](ctx, tx, `
		SELECT w.id FROM unnest($3::bigint[]) work, LATERAL (SELECT id FROM works WHERE id = work OFFSET 0) w WHERE NOT EXISTS (
			SELECT FROM (SELECT id, user_id, profile_id, kind FROM interest_versions WHERE work_id = w.id OFFSET 0) v
			WHERE (v.user_id, v.kind) = ($1, 'seed') AND $2 IN (v.profile_id, (SELECT home_id FROM zotero_seeds WHERE interest_id = v.id)))`,
		s.UserID, id, works)
	if err != nil || len(works) == 0 {
		return err
	}
	if err := edit.AddImported(ctx, tx, s.UserID, id, profile.Seed, works, int64(s.UploadID), ""); err != nil {
		return err
	}
	return seeding.NoteSeeds(ctx, tx, id, works)
}
