// Package relevance finds the papers that a profile would want. The scores themselves are SQL functions, in migrations/functions/relevance.
// This package learns the weights that they use, sets the thresholds, and picks the pairs that are worth scoring.
//
// The classic method is CiteSeer's: a paper passes on its TFIDF or its CCIDF with one seed (classic.go). The default method has these parts:
//
//   - A profile's examples are its seeds, descriptions, and rated and saved papers (example.go).
//   - The background is the newest public papers, as they were when it was last renewed (background.go).
//   - A model is a weighted sum of the examples' vectors (fit.go). Its threshold is the score that would
//     have let the wanted amount of the background through (trial.go, threshold.go).
//   - A ceiling keeps a burst of papers from taking a week far beyond that amount (ceiling.go).
//   - A paper's score is its product with the model, in words, references, authors and meaning, and a share of its neighbours' scores.
//
// The matcher stores models with Refresh and scores news with a Suggester. Pages use Judge and Rank, which do not wait for it.
package relevance

import (
	"citewatch/domain/library"
	"citewatch/domain/profile"
)

// A Score says how close a paper is to a profile, or to one seed.
type Score struct {
	SeedID, PaperID library.PaperID
	// Relevance is what papers are ranked by. In the default method it is the sum of
	// the terms that follow. In the classic one it is the TFIDF.
	Relevance             float64
	TFIDF, CCIDF, Authors float64
	Meaning, Neighbours   float64
}

// A Verdict is what a profile makes of a paper.
type Verdict struct {
	Score
	ProfileID profile.ID
	WorkID    library.WorkID
	Method    Method
	// Threshold is the Relevance that passes. In the classic method enough CCIDF passes too.
	Threshold float64
	Passes    bool
	// Nearest is the seed, liked paper or description that this one is most like.
	Nearest Example
	// Itself is the paper as one of the profile's examples. It is zero if the paper is none.
	Itself Example
	Overlap

	arrival library.Arrival // zero unless the paper is being matched as news
}

// Wanted reports whether the profile would suggest the paper. What the user has said of this very paper outranks its score.
func (v Verdict) Wanted() bool {
	switch v.Itself.Kind {
	case Liked:
		return true
	case Seed, Disliked:
		return false
	}
	return v.Passes
}

// An Overlap is what a paper has in common with another, the most telling first.
type Overlap struct {
	// Stems has phrases too.
	Stems []string
	// SharedReferences has the title of each, or "" where none is known.
	SharedReferences []string
	// Cites is set if the paper cites the other, and SharesAuthor if one person wrote both.
	Cites, SharesAuthor bool
}
