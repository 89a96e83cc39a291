// Package search finds papers in three ways: by a query (Page), by meaning (ByMeaning), and as the likely sources
// of a passage of prose (Sources). The files whose names start with "passage" belong to the last.
package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// An Order is a way to sort what was found.
type Order string

// The orders. Any other value stands for Best.
const (
	Best      Order = ""
	Newest    Order = "newest"
	Oldest    Order = "oldest"
	MostCited Order = "cited"
)

// A Request is a query, with where to look and how to sort.
type Request struct {
	Query query.Query
	Order Order
	// CitedOnly looks among the works that are known only from references, instead of among the papers.
	CitedOnly bool
	// From and Until, if set, keep the papers of those years, months or days and all between.
	From, Until paper.Date
	// Origin, if set, keeps the papers that this source has served.
	Origin string

	// among, if set, keeps these works.
	among []library.WorkID
}

// A Result is a work that a search found, with the words that it was found by.
type Result struct {
	library.Paper
	Evidence []query.Evidence
}

// PapersOf returns results without their evidence.
func PapersOf(results []Result) []library.Paper {
	papers := make([]library.Paper, len(results))
	for i, result := range results {
		papers[i] = result.Paper
	}
	return papers
}

// rereadForPurpose is how many of the best matches are read for what they say. The rest follow them in order.
const rereadForPurpose = 200

// Page returns a page of what a request finds, and how many works there are in all.
func Page(ctx context.Context, db postgres.DB, viewer account.UserID, r Request, page library.Page) ([]Result, int, error) {
	found, total, err := ordered(ctx, db, viewer, r, page)
	if err != nil {
		return nil, 0, err
	}
	results, err := explain(ctx, db, viewer, r.Query, worksOf(found))
	return results, total, err
}

// Works returns all the works that a request finds, in the order of its pages.
func Works(ctx context.Context, db postgres.DB, viewer account.UserID, r Request) ([]library.WorkID, error) {
	found, _, err := ordered(ctx, db, viewer, r, library.Page{})
	return worksOf(found), err
}

// Count returns how many works a request finds.
func Count(ctx context.Context, db postgres.DB, viewer account.UserID, r Request) (int, error) {
	matches, err := r.condition(ctx, db, viewer)
	if err != nil {
		return 0, err
	}
	counts, err := throughIndex(ctx, db, pgx.RowTo[int], `SELECT count(*) FROM `+r.table()+` w WHERE `+matches.SQL, matches.Args...)
	if err != nil {
		return 0, fmt.Errorf("count what a search finds: %w", err)
	}
	return counts[0], nil
}

// ordered returns a page of the matches, or all of them for a page of size 0.
func ordered(ctx context.Context, db postgres.DB, viewer account.UserID, r Request, page library.Page) ([]match, int, error) {
	_, purpose := query.Topic(r.Query)
	if purpose == "" || r.sorting() != sortings[Best] || page.Offset >= rereadForPurpose {
		return rank(ctx, db, viewer, r, page)
	}
	var fromTop library.Page
	if page.Size > 0 {
		fromTop.Size = max(rereadForPurpose, page.Offset+page.Size)
	}
	found, total, err := rank(ctx, db, viewer, r, fromTop)
	if err != nil {
		return nil, 0, err
	}
	if err := sortByPurpose(ctx, db, viewer, r.Query, found[:min(len(found), rereadForPurpose)]); err != nil {
		return nil, 0, err
	}
	return library.Cut(found, page), total, nil
}

// sortByPurpose multiplies each score by the paper's aptness. Those that have none keep their order, after the others.
func sortByPurpose(ctx context.Context, db postgres.DB, viewer account.UserID, q query.Query, found []match) error {
	results, err := explain(ctx, db, viewer, q, worksOf(found))
	if err != nil {
		return err
	}
	aptness := make(map[library.WorkID]float64, len(results))
	for _, result := range results {
		aptness[result.WorkID] = query.Aptness(result.Evidence)
	}
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(b.Score*aptness[b.WorkID], a.Score*aptness[a.WorkID]) })
	return nil
}

// explain returns the works' papers, each with what q finds in it. It reads whole records only if q looks beyond what a paper shows.
func explain(ctx context.Context, db postgres.DB, viewer account.UserID, q query.Query, works []library.WorkID) ([]Result, error) {
	papers, err := library.InOrder(ctx, db, viewer, works)
	if err != nil {
		return nil, err
	}
	var whole map[library.PaperID]paper.Record
	if needsWholeRecords(q) {
		ids := make([]library.PaperID, len(papers))
		for i, p := range papers {
			ids[i] = p.ID
		}
		if whole, err = library.Records(ctx, db, ids); err != nil {
			return nil, fmt.Errorf("read what was found: %w", err)
		}
	}
	results := make([]Result, len(papers))
	for i, p := range papers {
		record, ok := whole[p.ID]
		if !ok {
			record = p.Record()
		}
		results[i] = Result{p, query.Why(q, query.Analyse(record))}
	}
	return results, nil
}

func needsWholeRecords(q query.Query) bool {
	_, purpose := query.Topic(q)
	return purpose != "" || looksBeyondSummary(q)
}

// looksBeyondSummary reports whether a query looks in the body or the affiliations, which the table of papers lacks.
func looksBeyondSummary(q query.Query) bool {
	return query.SectionsOf(q)&(query.InBody|query.InByline) != 0
}
