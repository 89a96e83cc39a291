// Package library keeps records, groups them into works, indexes them, and logs what happens to them.
//
// A record is what one origin said about a paper. A work is all the records, and all the references, that mean the
// same paper. A paper is a work's records put together: one for the public, and one for each user whose own
// records add to it. Papers and their index are derived from the records, and can always be rebuilt.
//
// To follow a record in, start at Store. A recordPlacer finds its work, writer.index builds the work's papers,
// and a referencePlacer finds the works that those cite. Each such step holds the identity lock: see write.
package library

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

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

// digestOf is a hash of all that a record says, by which an unchanged one is recognised.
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
	return postgres.Exec(ctx, db, `
		ANALYZE (SKIP_LOCKED) works, work_keys, records, papers, paper_words (paper_id), paper_terms (paper_id),
			paper_sentences (paper_id), terms, citations, arrivals, events`)
}

// Distinct returns ids in ascending order, each once.
func Distinct[ID WorkID | PaperID](ids []ID) []ID {
	sorted := slices.Clone(ids)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}
