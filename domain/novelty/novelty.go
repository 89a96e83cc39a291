// Package novelty finds the new papers that only repeat what a user already has. The
// measures themselves are SQL functions: see migrations/functions/novelty.
package novelty

import (
	"context"
	"fmt"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Score says how a paper's abstract stands to earlier ones. Each measure runs from 0 to 1.
type Score struct {
	// Repetition is the cosine with the closest earlier abstract, which is that of ClosestID.
	ClosestID  library.PaperID
	Repetition float64
	// Distance is how far its sentences are from the closest earlier ones, NewWords is
	// its share of new words, and Novelty is the mix of those two.
	Distance, NewWords, Novelty float64
}

// Scores compares each paper of a list, from the given index on, with all that come before it.
// A paper without an abstract is wholly new.
func Scores(ctx context.Context, db postgres.DB, reading []library.PaperID, from int) ([]Score, error) {
	scores, err := postgres.All[Score](ctx, db, `
		SELECT coalesce(closest_id, 0) AS closest_id, coalesce(repetition, 0) AS repetition,
		       coalesce(distance, 1) AS distance, coalesce(new_words, 1) AS new_words, coalesce(novelty, 1) AS novelty
		FROM generate_series($3::int + 1, cardinality($1::bigint[])) place
		LEFT JOIN closest_earlier($1, $2) USING (place) LEFT JOIN paper_novelty($1, $2) USING (place)
		ORDER BY place`, reading, reading[from:], from)
	if err != nil {
		return nil, fmt.Errorf("score novelty: %w", err)
	}
	return scores, nil
}

// noveltyOf is the Novelty of Scores for one paper that has an abstract, at half the cost.
func noveltyOf(ctx context.Context, db postgres.DB, paper library.PaperID, history ...library.PaperID) (float64, error) {
	return postgres.Value[float64](ctx, db, `SELECT novelty($1, $2)`, paper, history)
}
