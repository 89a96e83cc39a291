// Package lookback finds what a profile would have found among the papers that were in the library before it.
package lookback

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/relevance"
	"citewatch/domain/search"
	"citewatch/domain/source/poll"
)

// How many interests of a kind are tried. Works are looked up together, and each of the others costs a search.
const worksTried, othersTried = 200, 3

// Best returns a few of the earlier papers that a profile would have found, with the matcher's own reasons,
// those with the most reasons first. Nothing is stored.
func Best(ctx context.Context, db postgres.DB, user account.UserID, p profile.Sized, limit int) ([]inbox.Alert, error) {
	works, err := candidates(ctx, db, user, p, limit)
	if err != nil || len(works) == 0 {
		return nil, err
	}
	findings, err := match.Findings(ctx, db, user, p.ID, works)
	if err != nil {
		return nil, fmt.Errorf("match earlier papers: %w", err)
	}
	reasons := map[library.WorkID][]inbox.Reason{}
	for _, f := range findings {
		reasons[f.WorkID] = append(reasons[f.WorkID], f.Reason)
	}
	slices.SortStableFunc(works, func(a, b library.WorkID) int { return cmp.Compare(len(reasons[b]), len(reasons[a])) })
	papers, err := library.InOrder(ctx, db, user, works)
	if err != nil {
		return nil, err
	}
	var best []inbox.Alert
	for _, paper := range papers {
		if len(best) == limit || len(reasons[paper.WorkID]) == 0 || paper.Marks.Dismissed {
			continue
		}
		rating, err := relevance.RatingOf(ctx, db, user, paper.WorkID)
		if err != nil {
			return nil, err
		}
		if rating != relevance.NotForMe {
			best = append(best, inbox.Alert{Paper: paper, Reasons: reasons[paper.WorkID], Rating: rating})
		}
	}
	return best, nil
}

// candidates takes the first of each interest's papers, then the second, and so on, so that no interest crowds out the rest.
func candidates(ctx context.Context, db postgres.DB, user account.UserID, p profile.Sized, limit int) ([]library.WorkID, error) {
	suggested, err := relevance.BestRecent(ctx, db, user, p.ID, limit)
	if err != nil {
		return nil, fmt.Errorf("find the best recent papers: %w", err)
	}
	lists := make([][]library.Paper, 1)
	for _, candidate := range suggested {
		lists[0] = append(lists[0], candidate.Paper)
	}
	for _, kind := range profile.Kinds {
		if kind.Suggests() || p.OfKind[kind] == 0 {
			continue
		}
		hits, err := hitsOfKind(ctx, db, user, p.ID, kind, library.Page{Size: limit})
		if err != nil {
			return nil, fmt.Errorf("find earlier papers for the kind %s: %w", kind, err)
		}
		lists = append(lists, hits...)
	}
	var works []library.WorkID
	for place := range limit {
		for _, list := range lists {
			if place < len(list) && !slices.Contains(works, list[place].WorkID) {
				works = append(works, list[place].WorkID)
			}
		}
	}
	return works, nil
}

func hitsOfKind(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, kind profile.Kind, page library.Page) ([][]library.Paper, error) {
	interests, _, err := profile.PageOfInterests(ctx, db, user, id, []profile.Kind{kind}, library.Page{Size: worksTried})
	if err != nil {
		return nil, err
	}
	if kind == profile.Citation {
		cited := make([]library.WorkID, len(interests))
		for at, i := range interests {
			cited[at] = i.WorkID
		}
		citing, _, err := library.CitingAny(ctx, db, user, cited, page)
		return [][]library.Paper{citing}, err
	}
	lists := make([][]library.Paper, min(len(interests), othersTried))
	for at := range lists {
		if lists[at], err = hits(ctx, db, interests[at], page); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

func hits(ctx context.Context, db postgres.DB, i profile.Interest, page library.Page) ([]library.Paper, error) {
	if i.Kind == profile.Citers && i.FollowsName() {
		return citingName(ctx, db, i, page)
	}
	if q, err := i.Query(); err == nil && q != nil {
		results, _, err := search.Page(ctx, db, i.UserID, search.Request{Query: q, Order: search.Newest}, page)
		return search.PapersOf(results), err
	}
	seen, _, err := poll.Seen(ctx, db, i, page)
	return seen, err
}

func citingName(ctx context.Context, db postgres.DB, i profile.Interest, page library.Page) ([]library.Paper, error) {
	name, err := query.ByAuthor(i.Value)
	if err != nil {
		return nil, err
	}
	own, err := search.Works(ctx, db, i.UserID, search.Request{Query: name, Order: search.Newest})
	if err != nil {
		return nil, err
	}
	citing, _, err := library.CitingAny(ctx, db, i.UserID, own[:min(len(own), worksTried)], page)
	return citing, err
}
