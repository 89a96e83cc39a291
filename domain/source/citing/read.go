package citing

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
)

// A Read asks for what cites any of some works. It lasts until it is finished, for days if need be.
type Read struct {
	ID    int64
	Cited []paper.ID
	// From is the first day of publication, or zero for all.
	From   time.Time `db:"published_from"`
	Cursor string
}

// NextRead returns the cheapest read that any of the works needs, other than the failed ones, or postgres.ErrNotFound.
// Lists that need the same span share a read, up to size of them. A read that was begun goes before a new one of its span.
// One that has been failing goes last, so that its failures cannot make a round give up on OpenAlex before the others are read.
func NextRead(ctx context.Context, db postgres.DB, works []paper.ID, size int, failed []int64) (Read, error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (Read, error) {
		next, err := postgres.One[struct {
			Span   Span
			ReadID *int64
		}](ctx, tx, `
			SELECT span, read_id FROM citation_lists LEFT JOIN citation_reads r ON r.id = read_id
			WHERE cited = ANY ($1) AND span > 0 AND array_position($2::bigint[], read_id) IS NULL
			ORDER BY coalesce(r.failures, 0), span, read_id LIMIT 1`, works, failed)
		if err != nil {
			return Read{}, err
		}
		if next.ReadID == nil {
			if next.ReadID, err = postgres.Value[*int64](ctx, tx, `
				WITH read AS (INSERT INTO citation_reads (published_from) VALUES ($4) RETURNING id)
				UPDATE citation_lists SET read_id = (SELECT id FROM read)
				WHERE cited IN (SELECT cited FROM citation_lists WHERE cited = ANY ($1) AND span = $2 AND read_id IS NULL ORDER BY cited LIMIT $3)
				RETURNING read_id`, works, next.Span, size, next.Span.From(source.Today())); err != nil {
				return Read{}, fmt.Errorf("begin a read of citations: %w", err)
			}
		}
		return postgres.One[Read](ctx, tx, `
			SELECT id, published_from, cursor, ARRAY (SELECT cited FROM citation_lists WHERE read_id = r.id ORDER BY cited) AS cited
			FROM citation_reads r WHERE id = $1`, next.ReadID)
	})
}

// citations returns the arguments of citationRows: each reference from one of the records to one of the read's works.
func (r Read) citations(records []paper.Record) pgx.StrictNamedArgs {
	var cited, citing []paper.ID
	var published []paper.Date
	for _, record := range records {
		for _, reference := range record.References {
			if id := paper.ParseAs(paper.OpenAlex, reference.OpenAlex); slices.Contains(r.Cited, id) {
				cited = append(cited, id)
				citing = append(citing, paper.ParseAs(paper.OpenAlex, record.OpenAlex))
				published = append(published, record.Date)
			}
		}
	}
	return pgx.StrictNamedArgs{"cited": cited, "citing": citing, "published": published}
}

const citationRows = `(
	SELECT cited COLLATE "C", citing COLLATE "C", to_date(nullif(published, ''), 'YYYY-MM-DD') AS published
	FROM unnest(@cited::text[], @citing::text[], @published::text[]) found (cited, citing, published)) found`

// WorthStoring returns those of a page's records that are new to a list, or whose citation the library lacks.
// Old ones are stored too, since only the library can tell a self-citation, or that two entries are one paper.
func (r Read) WorthStoring(ctx context.Context, db postgres.DB, records []paper.Record) ([]paper.Record, error) {
	wanted, err := postgres.Column[paper.ID](ctx, db, `
		SELECT citing FROM `+citationRows+`
		WHERE NOT EXISTS (SELECT FROM citing_works c WHERE (c.cited, c.citing) = (found.cited, found.citing))
		   OR NOT EXISTS (SELECT FROM citations WHERE paper_id = work_named(found.citing, NULL) AND cited_id = work_named(found.cited, NULL))`,
		r.citations(records))
	return slices.DeleteFunc(slices.Clone(records), func(record paper.Record) bool {
		return !slices.Contains(wanted, paper.ParseAs(paper.OpenAlex, record.OpenAlex))
	}), err
}

// Advance adds a page's records to the lists, and moves the read to the cursor next. An empty one finishes it.
func (r Read) Advance(ctx context.Context, db postgres.DB, records []paper.Record, next string) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO citing_works (cited, citing, published, appeared)
			SELECT cited, citing, published, CASE WHEN published >= l.known_from THEN NULL ELSE false END
			FROM `+citationRows+` JOIN citation_lists l USING (cited) ON CONFLICT DO NOTHING`, r.citations(records)); err != nil {
			return fmt.Errorf("note citing works: %w", err)
		}
		if next == "" {
			return r.finish(ctx, tx)
		}
		return postgres.Exec(ctx, tx, `UPDATE citation_reads SET cursor = $2, failures = 0 WHERE id = $1`, r.ID, next)
	})
}

func (r Read) finish(ctx context.Context, tx pgx.Tx) error {
	tallied, err := postgres.All[struct {
		list
		tally
	}](ctx, tx, `
		SELECT `+listColumns+`, unseen, total FROM citation_lists l,
		LATERAL (SELECT count(*) FILTER (WHERE appeared IS NULL) AS unseen, count(*) AS total FROM citing_works WHERE cited = l.cited) works
		WHERE read_id = $1`, r.ID)
	if err != nil {
		return fmt.Errorf("count what a read of citations found: %w", err)
	}
	var lists []list
	for _, l := range tallied {
		history := l.finishRead(r.From, l.tally, time.Now())
		lists = append(lists, l.list)
		if l.Unseen == 0 {
			continue
		}
		// The oldest of the unseen works are taken for the history that was left out, and the others for new citations.
		if err := postgres.Exec(ctx, tx, `
			UPDATE citing_works SET appeared = citing NOT IN (
				SELECT citing FROM citing_works WHERE cited = $1 AND appeared IS NULL ORDER BY published LIMIT $2)
			WHERE cited = $1 AND appeared IS NULL`, l.Cited, history); err != nil {
			return fmt.Errorf("tell new citations from history: %w", err)
		}
	}
	if err := save(ctx, tx, lists); err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `DELETE FROM citation_reads WHERE id = $1`, r.ID)
}

// Fail notes that the read got no further. After three such attempts its cursor or one of its works may be at fault.
// It then starts again in ten parts, so that a list that cannot be read ends up by itself and holds up no other.
func (r Read) Fail(ctx context.Context, db postgres.DB) error {
	const attempts, parts = 3, 10
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		failures, err := postgres.Value[int](ctx, tx, `UPDATE citation_reads SET failures = failures + 1 WHERE id = $1 RETURNING failures`, r.ID)
		if err != nil || failures < attempts {
			return err
		}
		if len(r.Cited) == 1 {
			return postgres.Exec(ctx, tx, `UPDATE citation_reads SET cursor = '' WHERE id = $1`, r.ID)
		}
		for part := range slices.Chunk(r.Cited, (len(r.Cited)+parts-1)/parts) {
			if err := postgres.Exec(ctx, tx, `
				WITH read AS (INSERT INTO citation_reads (published_from, failures) VALUES ($2, $3) RETURNING id)
				UPDATE citation_lists SET read_id = (SELECT id FROM read) WHERE cited = ANY ($1)`, part, r.From, attempts-1); err != nil {
				return fmt.Errorf("divide a read of citations: %w", err)
			}
		}
		return postgres.Exec(ctx, tx, `DELETE FROM citation_reads WHERE id = $1`, r.ID)
	})
}
