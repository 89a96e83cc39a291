// Package novelty finds the new papers that only repeat what a user already has. The
// measures themselves are SQL functions: see migrations/functions/novelty.
package novelty

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// Measures say how a paper's abstract stands to earlier ones. Each runs from 0 to 1.
type Measures struct {
	// Repetition is the cosine with the closest earlier abstract, which is that of ClosestID.
	ClosestID  library.PaperID
	Repetition float64
	// Distance is how far its sentences are from the closest earlier ones, and NewWords is its share of new words.
	// NewMeaning falls with each earlier paper of like meaning, and is 1 without vectors. Novelty is the mix of those three.
	Distance, NewWords, NewMeaning, Novelty float64
}

// A Score has all that decides whether a paper is a repeat.
type Score struct {
	Measures
	// Departure is its Distance from ClosestID alone.
	Departure float64
	// Similarity is the cosine with the closest earlier vector, which is that of MostSimilarID. Both are 0 without vectors.
	MostSimilarID library.PaperID
	Similarity    float64
}

// Measure compares each paper of a list, from the given index on, with all that come before it.
// A paper without an abstract is wholly new.
func Measure(ctx context.Context, db postgres.DB, reading []library.PaperID, from int) ([]Measures, error) {
	measures, err := postgres.All[Measures](ctx, db, `
		SELECT coalesce(closest_id, 0) AS closest_id, coalesce(repetition, 0) AS repetition, coalesce(distance, 1) AS distance,
		       coalesce(new_words, 1) AS new_words, coalesce(new_meaning, 1) AS new_meaning, coalesce(novelty, 1) AS novelty
		FROM generate_series($3::int + 1, cardinality($1::bigint[])) place
		LEFT JOIN closest_earlier($1, $2) USING (place) LEFT JOIN paper_novelty($1, $2) USING (place)
		ORDER BY place`, reading, reading[from:], from)
	if err != nil {
		return nil, fmt.Errorf("measure novelty: %w", err)
	}
	return measures, nil
}

// ScoreOf compares a paper with every paper of a history, with no shortlist.
func ScoreOf(ctx context.Context, db postgres.DB, paper library.PaperID, history []library.PaperID) (Score, error) {
	measures, err := Measure(ctx, db, append(slices.Clip(history), paper), len(history))
	if err != nil {
		return Score{}, err
	}
	s := Score{Measures: measures[0]}
	if err := db.QueryRow(ctx, `
		SELECT coalesce(departure, 1), coalesce(most_similar_id, 0), greatest(similarity, 0)
		FROM departure($1, $2) LEFT JOIN most_similar($1, $3) ON true`, paper, s.ClosestID, history).
		Scan(&s.Departure, &s.MostSimilarID, &s.Similarity); err != nil {
		return Score{}, fmt.Errorf("compare a paper with the closest: %w", err)
	}
	return s, nil
}

// noveltyOf is the Novelty of Measure for one paper that has an abstract, at half the cost.
func noveltyOf(ctx context.Context, db postgres.DB, paper library.PaperID, history ...library.PaperID) (float64, error) {
	return postgres.Value[float64](ctx, db, `SELECT novelty($1, $2)`, paper, history)
}
