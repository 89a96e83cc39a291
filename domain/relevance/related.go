package relevance

import (
	"context"
	_ "embed" // for the long query
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
)

//go:embed related.sql
var relatedSQL string

const (
	// relatedByMeaning is how many of the papers closest in meaning are scored, beside those that share words or references.
	relatedByMeaning = 30
	// Beside the TFIDF, the cosine of two meanings counts for relatedMeaningWeight, and shared references for up to relatedReferencesWeight.
	relatedMeaningWeight, relatedReferencesWeight = 0.8, 0.4
	// relatedMeaningFloor makes two papers related with no word in common. Within one field, about one pair in twenty reaches it.
	relatedMeaningFloor = 0.5
)

// A Neighbour is a paper that is close to another.
type Neighbour struct {
	library.Paper
	// Its Meaning is the cosine of the two papers' vectors, or 0 if either has none.
	Score Score
}

// Related returns the papers closest to one in words, references and meaning, closest first.
// If newest is not 0, it looks only among that many of the latest.
func Related(ctx context.Context, db postgres.DB, viewer account.UserID, to library.PaperID, limit, newest int) ([]Neighbour, error) {
	byMeaning, err := closestInMeaning(ctx, db, viewer, to, newest)
	if err != nil {
		return nil, err
	}
	// On a page a weak likeness costs little, so the bar is lower than for email.
	scores, err := postgres.All[struct {
		Score
		WorkID library.WorkID
	}](ctx, db, relatedSQL, pgx.NamedArgs{"viewer": viewer, "paper": to, "limit": limit, "newest": newest, "by_meaning": byMeaning,
		"tfidf_floor": tfidfFloor / 2, "ccidf_floor": ccidfFloor / 2, "meaning_floor": relatedMeaningFloor,
		"meaning_weight": relatedMeaningWeight, "references_weight": relatedReferencesWeight})
	if err != nil {
		return nil, fmt.Errorf("find related papers: %w", err)
	}
	works := make([]library.WorkID, len(scores))
	for i, score := range scores {
		works[i] = score.WorkID
	}
	papers, err := library.Papers(ctx, db, viewer, works)
	neighbours := make([]Neighbour, len(scores))
	for i, score := range scores {
		neighbours[i] = Neighbour{papers[score.WorkID], score.Score}
	}
	return neighbours, err
}

// closestInMeaning uses stored vectors only, so it needs no model in this process. The paper itself is among those that it returns.
func closestInMeaning(ctx context.Context, db postgres.DB, viewer account.UserID, to library.PaperID, newest int) ([]library.PaperID, error) {
	vectors, err := meaning.Of(ctx, db, []library.PaperID{to})
	if err != nil || len(vectors) == 0 {
		return nil, err
	}
	scope := meaning.Scope{Viewer: viewer}
	if newest > 0 {
		if scope.Among, err = postgres.Column[library.PaperID](ctx, db, `
			SELECT id FROM visible_papers($1) ORDER BY date DESC, id DESC LIMIT $2`, viewer, newest); err != nil {
			return nil, fmt.Errorf("list the newest papers: %w", err)
		}
	}
	matches, err := meaning.Nearest(ctx, db, vectors[to], scope, relatedByMeaning)
	papers := make([]library.PaperID, len(matches))
	for i, match := range matches {
		papers[i] = match.PaperID
	}
	return papers, err
}
