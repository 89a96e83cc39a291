package lab

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source/poll"
)

// What a watched page says of a paper is a private record of whoever watches it. Sharing the profile shares that too,
// so each follower gets the same record as their own.

// hasNoPublicPaper holds for a record o whose work has only private records.
const hasNoPublicPaper = `NOT EXISTS (SELECT FROM papers WHERE id = o.work_id AND owner_id IS NULL)`

// sightedRecords selects the page records of @owner behind the sightings s, for the works that have no public paper. Of a work's
// records it takes only the one that came when the shared page showed the work, since the owner may watch other pages too.
const sightedRecords = `
	SELECT DISTINCT ON (o.work_id) o.*
	FROM s JOIN records o ON (o.work_id, o.owner_id, o.origin) = (s.work_id, @owner, '` + poll.PageOrigin + `')
	WHERE ` + hasNoPublicPaper + `
	ORDER BY o.work_id, abs(extract(epoch FROM o.came_at - s.seen_at))`

// A pageRecord is what a watched page has said of a paper.
type pageRecord struct {
	Key      string
	Head     paper.Record
	Sections []paper.Section
	Refs     []paper.Reference
}

// storeCopies gives a user some records as their own, and returns the works that they describe for that user.
// A copy has the key of its original, by which pageCopies finds it.
func storeCopies(ctx context.Context, db postgres.DB, user account.UserID, records []pageRecord) ([]library.WorkID, error) {
	if len(records) == 0 {
		return nil, nil
	}
	copies := library.Batch{Origin: poll.PageOrigin, Owner: user, OnRequest: true}
	for _, r := range records {
		r.Head.ID, r.Head.Sections, r.Head.References = r.Key, r.Sections, r.Refs
		copies.Items = append(copies.Items, library.Item{Record: r.Head})
	}
	outcomes, err := library.Store(ctx, db, copies, nil)
	if err != nil {
		return nil, fmt.Errorf("copy what a watched page says: %w", err)
	}
	works := make([]library.WorkID, len(outcomes))
	for i, outcome := range outcomes {
		works[i] = outcome.Work
	}
	return works, nil
}

// copyPageRecords gives a follower the page records of some works, unless they have them.
func (f follower) copyPageRecords(ctx context.Context, db postgres.DB, works []library.WorkID) error {
	works, err := library.CurrentIDs(ctx, db, works)
	if err != nil {
		return err
	}
	lacking, err := postgres.All[pageRecord](ctx, db, `
		WITH s AS (
			SELECT sightings.* FROM (SELECT r.* FROM `+relayedReasons+` AND r.kind = 'url') r JOIN sightings USING (interest_id, work_id))
		SELECT key, head, sections, refs FROM (`+sightedRecords+`) o
		WHERE NOT EXISTS (SELECT FROM records WHERE (origin, key, owner_id) = (o.origin, o.key, @user))`, f.arguments(works))
	if err != nil {
		return fmt.Errorf("read what a watched page says: %w", err)
	}
	_, err = storeCopies(ctx, db, f.UserID, lacking)
	return err
}

// pageCopies maps those of the owner's works that have been copied to the follower's copies, which it pins.
func (f follower) pageCopies(ctx context.Context, tx pgx.Tx, works []library.WorkID) (map[library.WorkID]library.WorkID, error) {
	pairs, err := postgres.One[struct{ Originals, Copies []library.WorkID }](ctx, tx, `
		SELECT array_agg(o.work_id) AS originals, array_agg(c.work_id) AS copies FROM records o JOIN records c USING (origin, key)
		WHERE o.work_id = ANY ($1) AND origin = $2 AND o.owner_id = $3 AND c.owner_id = $4 AND `+hasNoPublicPaper,
		works, poll.PageOrigin, f.Owner, f.UserID)
	if err != nil || len(pairs.Copies) == 0 {
		return nil, err
	}
	pinned, err := library.Pin(ctx, tx, pairs.Copies)
	copies := map[library.WorkID]library.WorkID{}
	for i, work := range pinned {
		copies[pairs.Originals[i]] = work
	}
	return copies, err
}
