package library

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/invalid"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A Scope says what to reindex: the works of one origin, one work, or everything if it is zero.
type Scope struct {
	Origin string
	WorkID WorkID
}

// A Reindex rebuilds papers, citation links and statistics from the stored records.
type Reindex struct {
	ID int64
	Scope
	Total, Done int
	LastWorkID  WorkID
	Cancelled   bool
	StartedAt   time.Time
	FinishedAt  *time.Time
}

// TimeLeft guesses from the pace so far. It is 0 until there is one.
func (r Reindex) TimeLeft() time.Duration {
	if r.Done == 0 {
		return 0
	}
	return time.Since(r.StartedAt) / time.Duration(r.Done) * time.Duration(r.Total-r.Done)
}

const (
	reindexColumns = `id, origin, work_id, total, done, last_work_id, cancelled, started_at, finished_at`
	inScope        = `FROM records WHERE $1 IN ('', origin) AND $2::bigint IN (0, work_id)`
)

// StartReindex begins a reindex, or nudges on the same one if it is under way.
func StartReindex(ctx context.Context, db postgres.DB, scope Scope) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO reindexes (origin, work_id, total) SELECT $1::text, $2, count(DISTINCT work_id) `+inScope+`
			ON CONFLICT DO NOTHING`, scope.Origin, scope.WorkID); err != nil {
			return fmt.Errorf("start a reindex: %w", err)
		}
		current, err := LastReindex(ctx, tx)
		if err != nil {
			return err
		}
		if current.Scope != scope {
			return invalid.Input("Another reindex is under way. Wait for it, or cancel it.")
		}
		return task.Enqueue(ctx, tx, task.Reindex{})
	})
}

// CancelReindex stops the reindex that is under way. What it has rebuilt stays, and the rest is as it was.
func CancelReindex(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `UPDATE reindexes SET cancelled = true, finished_at = now() WHERE finished_at IS NULL`)
}

// LastReindex returns the reindex that is under way or finished last, or postgres.ErrNotFound.
func LastReindex(ctx context.Context, db postgres.DB) (Reindex, error) {
	return postgres.One[Reindex](ctx, db, `SELECT `+reindexColumns+` FROM reindexes ORDER BY id DESC LIMIT 1`)
}

// AwaitsUpgradeReindex reports whether some papers are still indexed as they were before an upgrade.
func AwaitsUpgradeReindex(ctx context.Context, db postgres.DB) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM reindexes WHERE after_upgrade AND finished_at IS NULL)`)
}

// ReindexSome rebuilds the next few works and reports whether more remain. Each step
// commits, so search and alerts work throughout. It makes no news, and so no email,
// but for a paper that earlier rules had hidden in another.
func ReindexSome(ctx context.Context, db postgres.DB) (more bool, err error) {
	r, err := postgres.One[Reindex](ctx, db, `SELECT `+reindexColumns+` FROM reindexes WHERE finished_at IS NULL`)
	if errors.Is(err, postgres.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("read the reindex that is under way: %w", err)
	}
	works, prepared, err := r.prepareStep(ctx, db)
	if err != nil {
		return false, fmt.Errorf("read the works to reindex: %w", err)
	}
	if len(works) == 0 {
		return false, r.finish(ctx, db)
	}
	return true, write(ctx, db, prepared, func(w *writer) error {
		// It may have been cancelled meanwhile, or another process may have taken this step.
		stepped, err := w.Exec(ctx, `
			UPDATE reindexes SET stepped_at = now(), last_work_id = $3, done = done + $4, total = greatest(total, done + $4)
			WHERE finished_at IS NULL AND id = $1 AND last_work_id = $2`, r.ID, r.LastWorkID, works[len(works)-1], len(works))
		if err != nil || stepped.RowsAffected() == 0 {
			return err
		}
		if err := refreshBlocks(ctx, w, works); err != nil {
			return fmt.Errorf("refresh the records' blocks: %w", err)
		}
		if err := w.splitRivals(ctx, works); err != nil {
			return err
		}
		return w.rebuild(ctx, works)
	})
}

// prepareStep returns as many of the next works as one step takes, analysed.
func (r Reindex) prepareStep(ctx context.Context, db postgres.DB) ([]WorkID, *analyses, error) {
	const mostWorks, worksReadAtOnce = 200, 20
	works, err := postgres.Column[WorkID](ctx, db, `
		SELECT DISTINCT work_id `+inScope+` AND work_id > $3 ORDER BY work_id LIMIT $4`,
		r.Origin, r.WorkID, r.LastWorkID, mostWorks)
	if err != nil {
		return nil, nil, err
	}
	prepared, effort := newAnalyses(), 0
	for some := range slices.Chunk(works, worksReadAtOnce) {
		views, err := loadViews(ctx, db, some)
		if err != nil {
			return nil, nil, err
		}
		for _, v := range views {
			taken := slices.Index(works, v.Work)
			effort += effortOf(v.record)
			if effort > stepEffort && taken > 0 {
				return works[:taken], prepared, nil
			}
			prepared.add([]view{v})
		}
	}
	return works, prepared, nil
}

// refreshBlocks works out again, by today's rules, the title keys and blocks by which later records find the works' records.
func refreshBlocks(ctx context.Context, tx pgx.Tx, works []WorkID) error {
	type filing struct {
		ID     RecordID
		Head   paper.Record `json:"-"`
		Title  string
		Blocks []paper.Block
	}
	records, err := postgres.All[filing](ctx, tx, `SELECT id, head FROM records WHERE work_id = ANY ($1)`, works)
	if err != nil {
		return err
	}
	for i, r := range records {
		records[i].Title = paper.TitleKey(r.Head.Title)
		records[i].Blocks, _ = paper.TraitsOf(r.Head).Blocks()
	}
	return postgres.Exec(ctx, tx, `
		UPDATE records SET title_key = "Title", blocks = "Blocks" FROM json_to_recordset($1) r ("ID" bigint, "Title" text, "Blocks" bigint[])
		WHERE id = "ID" AND (title_key, blocks) <> ("Title", "Blocks")`, records)
}

// finish ends a reindex. After a whole one it corrects the statistics. Counting them takes long, so that is done
// without the lock, and only the differences are applied: what writers add meanwhile does not change those.
func (r Reindex) finish(ctx context.Context, db postgres.DB) error {
	var stems []string
	var excess []int
	var excessPapers int
	if r.Scope == (Scope{}) {
		if err := db.QueryRow(ctx, `
			SELECT coalesce(array_agg(stem), '{}'), coalesce(array_agg(excess), '{}'),
			       (SELECT papers FROM library_size) - (SELECT count(*) FROM paper_terms WHERE public)
			FROM (SELECT stem, coalesce(terms.papers, 0) - coalesce(counted.papers, 0) AS excess
			      FROM terms FULL JOIN (
			          SELECT stem, count(*) AS papers FROM paper_terms, unnest(stems) stem WHERE public GROUP BY stem
			      ) counted USING (stem)) compared
			WHERE excess <> 0`).Scan(&stems, &excess, &excessPapers); err != nil {
			return fmt.Errorf("count the statistics: %w", err)
		}
	}
	return write(ctx, db, newAnalyses(), func(w *writer) error {
		return postgres.Exec(ctx, w, `
			WITH finished AS (UPDATE reindexes SET finished_at = now(), done = total WHERE finished_at IS NULL AND id = $1 RETURNING id),
			size AS (UPDATE library_size SET papers = papers - $4 FROM finished)
			INSERT INTO terms SELECT stem, -excess FROM unnest($2::text[], $3::int[]) wrong (stem, excess), finished
			ON CONFLICT (stem) DO UPDATE SET papers = terms.papers + excluded.papers`, r.ID, stems, excess, excessPapers)
	})
}
