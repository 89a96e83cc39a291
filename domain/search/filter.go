package search

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// These say which rows w the viewer, $1, sees. They spell out visible_papers, since a join with it would double the cost of a search.
const (
	visiblePaper = `(w.owner_id = $1 OR w.owner_id IS NULL AND w.work_id NOT IN (SELECT work_id FROM papers WHERE owner_id = $1))`
	visibleCited = `(w.owner_id IS NULL OR w.owner_id = $1 AND NOT EXISTS (SELECT FROM cited_words WHERE work_id = w.work_id AND owner_id IS NULL))
		AND NOT EXISTS (SELECT FROM papers WHERE work_id = w.work_id AND (owner_id IS NULL OR owner_id = $1))`
)

func (r Request) table() string {
	if r.CitedOnly {
		return "cited_words"
	}
	return "paper_words"
}

// condition returns the SQL that is true of just those rows w of the request's table that it finds for a viewer.
func (r Request) condition(ctx context.Context, db postgres.DB, viewer account.UserID) (*library.Condition, error) {
	plan := library.PlanFor(r.Query)
	var verdicts library.Verdicts
	if doubtful := plan.Doubtful(viewer); doubtful != nil {
		var err error
		if verdicts, err = r.matchDoubtful(ctx, db, viewer, r.filtered(doubtful)); err != nil {
			return nil, fmt.Errorf("search: %w", err)
		}
	}
	return r.filtered(plan.Matching(verdicts, viewer)), nil
}

// filtered adds the request's filters to a condition whose first parameter is the viewer.
func (r Request) filtered(c *library.Condition) *library.Condition {
	if r.CitedOnly {
		c.SQL += ` AND ` + visibleCited
	} else {
		c.SQL += ` AND ` + visiblePaper
	}
	// A paper dated only by year or month is kept if that overlaps the range. As text, "2020" sorts before
	// every day of that year, and "2020~" after them.
	if r.From != "" {
		c.SQL += ` AND w.date <> '' AND w.date || '~' > ` + c.Parameter(r.From)
	}
	if r.Until != "" {
		c.SQL += ` AND w.date <> '' AND w.date < ` + c.Parameter(r.Until+"~")
	}
	if r.Origin != "" {
		c.SQL += ` AND w.work_id IN (
			SELECT work_id FROM records WHERE origin = ` + c.Parameter(r.Origin) + ` AND (owner_id IS NULL OR owner_id = $1))`
	}
	if r.among != nil {
		c.SQL += ` AND w.work_id = ANY (` + c.Parameter(r.among) + `)`
	}
	return c
}

// A Share says how many of the newest papers a query matches.
type Share struct{ Matching, Of int }

// RecentShare tries a query on the newest papers, to show how much it would bring.
func RecentShare(ctx context.Context, db postgres.DB, viewer account.UserID, q query.Query) (Share, error) {
	const recent = 1000
	newest, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM visible_papers($1) ORDER BY date DESC, id DESC LIMIT $2`, viewer, recent)
	if err != nil || len(newest) == 0 {
		return Share{}, err
	}
	matching, err := Count(ctx, db, viewer, Request{Query: q, among: newest})
	return Share{matching, len(newest)}, err
}
