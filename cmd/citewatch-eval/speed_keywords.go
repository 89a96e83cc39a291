package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
)

// timeKeywords times stored queries, each of a different user, from the papers' arrival until their alerts are committed.
// citewatch and the percolator each get the best of a few rounds.
func (t speedTask) timeKeywords(ctx context.Context, corpus []paper.Record) error {
	folder := filepath.Join(t.Path, "..", "..", "keywords")
	stored, err := readPairs(filepath.Join(folder, "queries.tsv"))
	if err != nil {
		return err
	}
	_, queries, err := readQueries(filepath.Join(folder, "queries.tsv"))
	if err != nil {
		return err
	}
	papers, err := readPapers(filepath.Join(folder, "papers.jsonl"))
	if err != nil {
		return err
	}
	history, _, err := t.historyAndNews(corpus, smallLibrary)
	if err != nil {
		return err
	}
	var ours float64
	var alerts int
	if err := withDatabase(ctx, func(pool *pgxpool.Pool) (err error) {
		b := matchBench{testbed: testbed{pool: pool}}
		if _, err := importRecords(ctx, pool, history, true); err != nil {
			return err
		}
		if err := addKeywordReaders(ctx, pool, stored); err != nil {
			return err
		}
		if b.news, err = importRecords(ctx, pool, papers, false); err != nil {
			return err
		}
		if ours, err = fastest(len(papers), func() (float64, error) { return b.match(ctx, b.news) }); err != nil {
			return err
		}
		alerts, err = postgres.Value[int](ctx, pool, `SELECT count(*) FROM alerts WHERE listed`)
		return err
	}); err != nil {
		return err
	}
	work := fmt.Sprintf("%d stored queries against %d papers, until %d alerts are committed", len(queries), len(papers), alerts)
	if t.OpenSearch == "" {
		report(work+"; give --opensearch for the percolator", inPapersPerSecond, ours)
		return nil
	}
	theirs, matches, err := timePercolator(ctx, t.OpenSearch, queries, papers)
	if err != nil {
		return fmt.Errorf("timing the percolator: %w", err)
	}
	reportBeside(fmt.Sprintf("%s, beside the percolator's %d matches, which it does not write", work, matches), inPapersPerSecond, ours, theirs)
	return nil
}

// addKeywordReaders adds a reader for each of the stored queries that can be read.
func addKeywordReaders(ctx context.Context, pool *pgxpool.Pool, stored [][2]string) error {
	readers, err := addReaders(ctx, pool, make([][]library.WorkID, len(stored)))
	if err != nil {
		return err
	}
	for i, r := range readers {
		draft, err := profile.ParseDraft(profile.Keywords, stored[i][1])
		if err != nil {
			continue // readQueries has warned of it
		}
		if _, err := edit.Add(ctx, pool, r.user, r.profile, draft); err != nil {
			return fmt.Errorf("adding query %s: %w", stored[i][0], err)
		}
	}
	return postgres.Exec(ctx, pool, `VACUUM ANALYZE`)
}

// fastest returns the papers a second in the best of a few rounds, each of which returns its seconds.
func fastest(papers int, round func() (float64, error)) (float64, error) {
	const rounds = 5
	best := 0.0
	for range rounds {
		seconds, err := round()
		if err != nil {
			return 0, err
		}
		best = max(best, float64(papers)/seconds)
	}
	return best, nil
}
