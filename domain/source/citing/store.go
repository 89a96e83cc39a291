package citing

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

const listColumns = `cited, count, known_from, unfound, shortfall, span, searched_at, review_at`

// TakeCounts notes OpenAlex's count of citations for some works, nil where it gave none, and marks the lists that need reading.
// The lists in urgent are brought wholly up to date at once, because a first poll is about to take what they hold for history.
// A list that is being read keeps its count, so that a change meanwhile is noticed afterwards.
func TakeCounts(ctx context.Context, db postgres.DB, counts map[paper.ID]*int, urgent map[paper.ID]bool) error {
	works := slices.Sorted(maps.Keys(counts))
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO citation_lists (cited, review_at) SELECT unnest($1::text[]), $2 ON CONFLICT (cited) DO UPDATE SET counted_at = now()`,
			works, time.Now()); err != nil {
			return fmt.Errorf("note which works were counted: %w", err)
		}
		lists, err := postgres.All[list](ctx, tx, `SELECT `+listColumns+` FROM citation_lists WHERE cited = ANY ($1) AND read_id IS NULL`, works)
		if err != nil {
			return fmt.Errorf("read the lists of citations: %w", err)
		}
		for i, l := range lists {
			lists[i].takeCount(counts[l.Cited], urgent[l.Cited], time.Now())
		}
		return save(ctx, tx, lists)
	})
}

func save(ctx context.Context, tx pgx.Tx, lists []list) error {
	var updates pgx.Batch
	for _, l := range lists {
		updates.Queue(`UPDATE citation_lists SET (`+listColumns+`) = ($1, $2, $3, $4, $5, $6, $7, $8) WHERE cited = $1`,
			l.Cited, l.Count, l.KnownFrom, l.Unfound, l.Shortfall, l.Span, l.SearchedAt, l.ReviewAt)
	}
	return tx.SendBatch(ctx, &updates).Close()
}

// Unread returns those of the works whose lists are still to be read.
func Unread(ctx context.Context, db postgres.DB, works []paper.ID) ([]paper.ID, error) {
	return postgres.Column[paper.ID](ctx, db, `SELECT cited FROM citation_lists WHERE cited = ANY ($1) AND span > 0`, works)
}

// A Work is a paper in the library that one of the lists holds.
type Work struct {
	ID        library.WorkID
	Published paper.Date
	// AppearedAt is when it was found to have joined a list, or nil if it was there at the first read.
	AppearedAt *time.Time
}

// Works returns the papers that cite any of some works, but for those that an interest's version has seen.
func Works(ctx context.Context, db postgres.DB, cited []paper.ID, interest profile.Interest) ([]Work, error) {
	return postgres.All[Work](ctx, db, `
		SELECT k.work_id AS id, coalesce(min(c.published)::text, '') AS published,
		       CASE WHEN bool_and(c.appeared) THEN min(c.found_at) END AS appeared_at
		FROM citing_works c JOIN work_keys k ON k.key = c.citing AND k.owner_id IS NULL
		WHERE c.cited = ANY ($1) AND c.appeared IS NOT NULL AND EXISTS (SELECT FROM papers WHERE work_id = k.work_id AND owner_id IS NULL)
		  AND NOT EXISTS (SELECT FROM sightings WHERE (interest_id, version, work_id) = ($2, $3, k.work_id))
		GROUP BY k.work_id ORDER BY 2 DESC, 1`, cited, interest.ID, interest.Version)
}

// Prune deletes the lists that nobody has asked after for half a year.
func Prune(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `
		WITH lists AS (DELETE FROM citation_lists WHERE counted_at < now() - interval '180 days')
		DELETE FROM citation_reads r WHERE NOT EXISTS (SELECT FROM citation_lists WHERE read_id = r.id)`)
}
