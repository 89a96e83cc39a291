package search

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
)

// ErrNoModel means that this process cannot search by meaning.
var ErrNoModel = errors.New("no text model is at hand")

const (
	// MostByMeaning ends a list that would otherwise be the whole library, since every paper is a little like any text.
	MostByMeaning = 100
	// leastCosine is about what a phrase has with an abstract on another subject.
	leastCosine = 0.2
)

// Closest is what a search by meaning found.
type Closest struct {
	Works   []library.WorkID
	Cosines map[library.WorkID]float32
	// Unencoded counts the papers that pass the filters but were not compared, because they have no vector yet.
	Unencoded int
}

// ByMeaning finds the papers that are closest in meaning to a text, in the request's order.
// The request only filters, and its Query may be nil. Works that are only cited have no vectors, so CitedOnly must not be set.
func ByMeaning(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, viewer account.UserID, text string, r Request) (Closest, error) {
	vectors, err := encoder.Texts(ctx, db, text)
	if err != nil {
		return Closest{}, err
	}
	if len(vectors) == 0 {
		return Closest{}, ErrNoModel
	}
	scope, err := r.scope(ctx, db, viewer)
	if err != nil {
		return Closest{}, err
	}
	matches, err := meaning.Nearest(ctx, db, vectors[0], scope, MostByMeaning)
	if err != nil {
		return Closest{}, err
	}
	found, err := sortClosest(ctx, db, matches, r)
	if err != nil {
		return Closest{}, fmt.Errorf("sort what is closest in meaning: %w", err)
	}
	closest := Closest{Works: worksOf(found), Cosines: make(map[library.WorkID]float32, len(found))}
	for _, m := range found {
		closest.Cosines[m.WorkID] = float32(m.Score)
	}
	closest.Unencoded, err = meaning.Unencoded(ctx, db, scope)
	return closest, err
}

// scope lists the papers that pass the filters before any is compared, so that a narrow filter still gives a full list.
func (r Request) scope(ctx context.Context, db postgres.DB, viewer account.UserID) (scope meaning.Scope, err error) {
	scope.Viewer = viewer
	var passing *library.Condition
	switch {
	case r.Query != nil:
		if passing, err = r.condition(ctx, db, viewer); err != nil {
			return scope, err
		}
	case r.From != "" || r.Until != "" || r.Origin != "":
		passing = r.filtered(&library.Condition{SQL: "true", Args: []any{viewer}})
	default:
		return scope, nil
	}
	sql := `SELECT ARRAY (SELECT paper_id FROM paper_words w WHERE ` + passing.SQL + `)`
	lists, err := throughIndex(ctx, db, pgx.RowTo[[]library.PaperID], sql, passing.Args...)
	if err != nil {
		return scope, fmt.Errorf("filter the library: %w", err)
	}
	scope.Among = lists[0]
	return scope, nil
}

func sortClosest(ctx context.Context, db postgres.DB, matches []meaning.Match, r Request) ([]match, error) {
	papers := make([]library.PaperID, len(matches))
	cosines := make([]float32, len(matches))
	for i, m := range matches {
		papers[i], cosines[i] = m.PaperID, m.Cosine
	}
	return postgres.All[match](ctx, db, `
		SELECT work_id, score FROM unnest($1::bigint[], $2::float8[]) found (id, score) JOIN papers USING (id)
		WHERE score >= $3 ORDER BY `+r.sorting(), papers, cosines, leastCosine)
}
