package search

import (
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// SnapshotID identifies a snapshot that has been kept.
type SnapshotID int64

// A Snapshot is what a search found at one moment. Every paper that arrives changes the scores of the others,
// so only pages that are cut from one snapshot are sure to miss and repeat nothing.
type Snapshot struct {
	// Works are the first SnapshotSize of Total.
	Works []library.WorkID
	Total int
}

// The limits of snapshots: their length, how long they are kept, and how many of one user's.
const (
	SnapshotSize  = 10_000
	SnapshotLife  = 24 * time.Hour
	SnapshotsKept = 50
)

// TakeSnapshot runs a request.
func TakeSnapshot(ctx context.Context, db postgres.DB, viewer account.UserID, r Request) (Snapshot, error) {
	found, total, err := ordered(ctx, db, viewer, r, library.Page{Size: SnapshotSize})
	return Snapshot{worksOf(found), total}, err
}

// Keep stores a snapshot for its later pages, and deletes those that are beyond the limits.
func (s Snapshot) Keep(ctx context.Context, db postgres.DB, viewer account.UserID) (SnapshotID, error) {
	id, err := postgres.Value[SnapshotID](ctx, db, `
		WITH pruned AS (
			DELETE FROM search_snapshots WHERE id = ANY (ARRAY (
				SELECT id FROM search_snapshots
				WHERE created_at < now() - $4::interval
				   OR id = ANY (ARRAY (SELECT id FROM search_snapshots WHERE user_id = $1 ORDER BY id DESC OFFSET $5))
				FOR UPDATE SKIP LOCKED)))
		INSERT INTO search_snapshots (user_id, work_ids, total) VALUES ($1, $2, $3) RETURNING id`,
		viewer, s.Works, s.Total, SnapshotLife, SnapshotsKept-1)
	if err != nil {
		return 0, fmt.Errorf("keep what a search found: %w", err)
	}
	return id, nil
}

// KeptSnapshot returns one of the viewer's, or postgres.ErrNotFound if it has expired.
func KeptSnapshot(ctx context.Context, db postgres.DB, viewer account.UserID, id SnapshotID) (Snapshot, error) {
	s, err := postgres.One[Snapshot](ctx, db, `
		SELECT work_ids AS works, total FROM search_snapshots WHERE user_id = $1 AND id = $2 AND created_at >= now() - $3::interval`,
		viewer, id, SnapshotLife)
	if err != nil {
		return s, fmt.Errorf("read what a search found: %w", err)
	}
	return s, nil
}

// Page returns some of the works as they are now, with what q finds in them unless it is nil.
// Of works that have merged since, the first stands for all.
func (s Snapshot) Page(ctx context.Context, db postgres.DB, viewer account.UserID, q query.Query, page library.Page) ([]Result, error) {
	current, err := library.CurrentIDs(ctx, db, s.Works[:min(len(s.Works), page.Offset+page.Size)])
	if err != nil {
		return nil, fmt.Errorf("follow the merges since a search: %w", err)
	}
	var works []library.WorkID
	for place := page.Offset; place < len(current); place++ {
		if !slices.Contains(current[:place], current[place]) {
			works = append(works, current[place])
		}
	}
	if q != nil {
		return explain(ctx, db, viewer, q, works)
	}
	papers, err := library.InOrder(ctx, db, viewer, works)
	results := make([]Result, len(papers))
	for i, p := range papers {
		results[i].Paper = p
	}
	return results, err
}
