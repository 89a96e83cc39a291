// Package library keeps records, groups them into works, and finds them again.
package library

import (
	"context"
	"crypto/sha256"
	"encoding/json"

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

// RefreshStatistics refreshes the planner's statistics if the library has doubled since they were taken.
// Postgres would get to it in a minute or two, but a large import is slow by then.
func RefreshStatistics(ctx context.Context, db postgres.DB) error {
	outgrown, err := postgres.Value[bool](ctx, db, `
		SELECT papers > 2 * greatest(reltuples, 250) FROM library_size, pg_class WHERE oid = 'papers'::regclass`)
	if err != nil || !outgrown {
		return err
	}
	return postgres.Exec(ctx, db, `ANALYZE (SKIP_LOCKED) works, work_keys, records, papers, paper_words (paper_id), paper_terms (paper_id), paper_sentences (paper_id), terms, citations, arrivals, events`)
}
