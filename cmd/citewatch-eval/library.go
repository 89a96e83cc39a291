package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/format"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/jobs/index"
)

// withDatabase runs do on an empty database that is deleted afterwards.
func withDatabase(ctx context.Context, do func(*pgxpool.Pool) error) error {
	pool, closeAll, err := postgres.OpenThrowaway(ctx)
	if err != nil {
		return fmt.Errorf("starting a throwaway database: %w", err)
	}
	return errors.Join(do(pool), closeAll())
}

func warn(problem error) { fmt.Fprintln(os.Stderr, problem) }

// importPapers puts a file into the library as history, and returns the work of each of its ids.
func importPapers(ctx context.Context, pool *pgxpool.Pool, path string) (map[string]library.WorkID, error) {
	file, err := os.Open(plainOrGzipped(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var ids []string
	var works []library.WorkID
	papers := index.Import{DB: pool, Backfill: true, Problem: warn,
		Stored: func(r paper.Record, work library.WorkID) { ids, works = append(ids, r.ID), append(works, work) }}
	if err := papers.File(ctx, file, io.Discard); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	works, err = library.CurrentIDs(ctx, pool, works) // later records may have merged earlier works
	byID := make(map[string]library.WorkID, len(works))
	for i, work := range works {
		byID[ids[i]] = work
	}
	return byID, err
}

// importRecords puts records into the library, as history or as news, and returns their works in order.
func importRecords(ctx context.Context, pool *pgxpool.Pool, records []paper.Record, backfill bool) ([]library.WorkID, error) {
	var works []library.WorkID
	papers := index.Import{DB: pool, Backfill: backfill, Problem: warn,
		Stored: func(_ paper.Record, work library.WorkID) { works = append(works, work) }}
	if err := papers.Records(ctx, "corpus", func(yield func(paper.Record, error) bool) {
		for _, r := range records {
			if !yield(r, nil) {
				return
			}
		}
	}); err != nil {
		return nil, fmt.Errorf("importing %d papers: %w", len(records), err)
	}
	if len(works) != len(records) {
		return nil, fmt.Errorf("the library took %d of %d papers", len(works), len(records))
	}
	return library.CurrentIDs(ctx, pool, works)
}

// readPapers returns the records of a file.
func readPapers(path string) ([]paper.Record, error) {
	file, err := os.Open(plainOrGzipped(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var records []paper.Record
	for record, err := range format.Read(file) {
		if _, ok := errors.AsType[*paper.Problem](err); ok {
			warn(err)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		records = append(records, record)
	}
	return records, nil
}
