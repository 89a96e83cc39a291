package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// timeImport times the import of the corpus's file, until it is searchable, beside the least that Postgres could do with its records.
func (t speedTask) timeImport(ctx context.Context, corpus []paper.Record) error {
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		bare, err := timed(func() error { return bareCopy(ctx, pool, corpus) })
		if err != nil {
			return err
		}
		ours, err := timed(func() error {
			_, err := importPapers(ctx, pool, filepath.Join(t.Path, "papers.jsonl"))
			return err
		})
		if err != nil {
			return err
		}
		reportBeside(fmt.Sprintf("importing %d papers, beside a COPY with a tsvector GIN index", len(corpus)), inSeconds, ours, bare)
		return nil
	})
}

func bareCopy(ctx context.Context, pool *pgxpool.Pool, corpus []paper.Record) error {
	if err := postgres.Exec(ctx, pool, `
		CREATE TABLE bare (id text, title text, authors text[], date text, venue text, abstract text,
			words tsvector GENERATED ALWAYS AS (to_tsvector('english', title || ' ' || abstract)) STORED);
		CREATE INDEX ON bare USING gin (words)`); err != nil {
		return err
	}
	_, err := pool.CopyFrom(ctx, pgx.Identifier{"bare"}, []string{"id", "title", "authors", "date", "venue", "abstract"},
		pgx.CopyFromSlice(len(corpus), func(i int) ([]any, error) {
			r := corpus[i]
			return []any{r.ID, r.Title, r.Authors, r.Date, r.Venue, r.Abstract}, nil
		}))
	return err
}
