package library

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// Headings is Papers for a long table: each work once, newest first, without abstracts, marks or counts.
func Headings(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) ([]Paper, error) {
	papers, err := postgres.All[Paper](ctx, db, `
		SELECT id, work_id, title, authors, date, venue, link, doi, arxiv, pmid, facts
		FROM visible_papers($1) WHERE work_id = ANY ($2)`, viewer, works)
	if err != nil {
		return nil, fmt.Errorf("read the headings of papers: %w", err)
	}
	recorded := make(map[WorkID]bool, len(papers))
	for _, p := range papers {
		recorded[p.WorkID] = true
	}
	if rest := slices.DeleteFunc(slices.Clone(works), func(work WorkID) bool { return recorded[work] }); len(rest) > 0 {
		citedOnly, err := Papers(ctx, db, viewer, rest)
		if err != nil {
			return nil, err
		}
		papers = slices.AppendSeq(papers, maps.Values(citedOnly))
	}
	slices.SortFunc(papers, func(a, b Paper) int { return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.WorkID, a.WorkID)) })
	return papers, nil
}
