// Package library keeps records, groups them into works, and finds them again.
package library

import (
	"context"
	"crypto/sha256"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// WorkID identifies a work. It is also the PaperID of the work's public paper.
type WorkID int64

// PaperID identifies a work as somebody sees it: everyone, or one user who has records of their own.
type PaperID int64

// Public stands in for an owner where there is none.
const Public account.UserID = 0

// Lock is held by whoever changes which works there are. Writers take turns, so that
// two of them never create the same work, and readers are not held up.
func Lock(ctx context.Context, tx pgx.Tx) error { return postgres.Lock(ctx, tx, "library") }

// Hold keeps works from merging until tx ends. A transaction that stores a WorkID calls it first.
func Hold(ctx context.Context, tx pgx.Tx) error { return postgres.LockShared(ctx, tx, "library") }

// nullable writes Public as NULL in rows that are copied.
func nullable(owner account.UserID) *account.UserID {
	if owner == Public {
		return nil
	}
	return &owner
}

func digestOf(r paper.Record, facts ...Fact) []byte {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	_, _ = encoder.Encode(r), encoder.Encode(facts) // plain data always encodes
	return hash.Sum(nil)[:16]
}

// copyRows is COPY for rows that are already in memory.
func copyRows(ctx context.Context, tx pgx.Tx, table string, columns []string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := tx.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromRows(rows))
	return err
}

// RefreshStatistics refreshes the planner's statistics if the library has doubled since they were taken.
// Postgres would get to it in a minute or two, but a large import is slow by then.
func RefreshStatistics(ctx context.Context, db postgres.DB) error {
	outgrown, err := postgres.Value[bool](ctx, db, `
		SELECT papers > 2 * greatest(reltuples, 250) FROM library_size, pg_class WHERE oid = 'papers'::regclass`)
	if err != nil || !outgrown {
		return err
	}
	return postgres.Exec(ctx, db, `ANALYZE (SKIP_LOCKED) works, work_keys, records, papers, paper_words (paper_id), paper_terms (paper_id), paper_sentences (paper_id), terms, citations, arrivals`)
}
