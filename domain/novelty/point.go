package novelty

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

const pointColumns = `novelty_level AS level, novelty_shift AS shift`

// PointOf returns a user's decision point.
func PointOf(ctx context.Context, db postgres.DB, user account.UserID) (Point, error) {
	return postgres.One[Point](ctx, db, `SELECT `+pointColumns+` FROM users WHERE id = $1`, user)
}

// SetLevel changes a user's level for the papers to come. Their verdicts count at the new level too.
func SetLevel(ctx context.Context, db postgres.DB, user account.UserID, level Level) error {
	if _, known := levels[level]; !known {
		return invalid.Input("Choose one of the three levels.")
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := account.SetNoveltyLevel(ctx, tx, user, string(level)); err != nil {
			return err
		}
		return replayVerdicts(ctx, tx, user)
	})
}

// A Point is one user's threshold for repeats: their level, and how far their verdicts have moved it.
type Point struct {
	Level Level
	// Shift is added to the reach of each of the level's rules. Above 0 more is held back, and below 0 less.
	Shift float64
}

// Repeats reports whether a paper with this score is a repeat.
func (p Point) Repeats(s Score) bool { return p.Shift >= p.Level.shortfall(s) }

// Repeated returns the paper that one with this score repeats, or 0. Shared words are the better evidence, so they come first.
func (p Point) Repeated(s Score) library.PaperID {
	switch {
	case p.repeatsWords(s):
		return s.ClosestID
	case p.Repeats(s):
		return s.MostSimilarID
	}
	return 0
}

func (p Point) repeatsWords(s Score) bool { return p.Shift >= p.Level.shortfallInWords(s) }

// minRepetition is the repetition under which nothing is a repeat by its words.
func (p Point) minRepetition() float64 { return p.Level.shortfallInWords(Score{}) - p.Shift }

// minSimilarity is the similarity from which a paper is a paraphrase. Over 1, none is.
func (p Point) minSimilarity() float64 { return levels[p.Level].similarity - similarityStep*p.Shift }
