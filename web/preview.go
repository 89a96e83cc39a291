package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/relevance"
	"citewatch/domain/search"
	"citewatch/domain/source"
	"citewatch/domain/source/poll"
	"citewatch/views"
)

// recentPapers is how many of the newest papers count as "lately" for a seed.
const recentPapers = 1000

// preview finds what an interest, which need not be saved yet, would have brought.
func (s *server) preview(c echo.Context, interest profile.Interest, size int) (p views.Preview, err error) {
	if p.Sources, err = source.List(ctx(c), s.Pool); err != nil {
		return p, err
	}
	q, mistake := interest.Query()
	user := me(c).ID
	var page library.Page
	var papers []library.Paper
	switch p.Paging, page = askedPage(c, size); {
	case mistake != nil:
		return p, nil //nolint:nilerr // the page says that the query cannot be read
	case interest.FollowsName():
		err = s.previewName(c, interest, &p, page)
		return p, err
	case q != nil:
		if !interest.IsStrategy() {
			p.Reading = query.Explain(q)
		}
		if p.Share, err = search.RecentShare(ctx(c), s.Pool, user, q); err != nil {
			return p, err
		}
		request := search.Request{Query: q, Order: search.Newest}
		if _, purpose := query.Topic(q); purpose != "" {
			request.Order = search.Best
		}
		results, total, err := search.Page(ctx(c), s.Pool, user, request, page)
		p.Entries, p.Paging.Total = views.ResultEntries(results), total
		return p, err
	case interest.Kind == profile.Description:
		if interest.ID != 0 {
			p.Seeds, size = &views.SeedChoice{Description: interest}, seedsOffered
		}
		p.Entries, err = s.closestToDescription(c, interest, size)
		return p, err
	case interest.Kind == profile.Seed:
		seed, err := library.Papers(ctx(c), s.Pool, user, []library.WorkID{interest.WorkID})
		if err != nil {
			return p, err
		}
		related, err := relevance.Related(ctx(c), s.Pool, user, seed[interest.WorkID].ID, size, recentPapers)
		p.Entries = views.NeighbourEntries(related)
		return p, err
	case interest.Kind == profile.Citation:
		papers, p.Paging.Total, err = library.Citing(ctx(c), s.Pool, user, interest.WorkID, page)
	default:
		if p.Links, err = poll.Unsettled(ctx(c), s.Pool, interest.ID); err == nil {
			papers, p.Paging.Total, err = poll.Seen(ctx(c), s.Pool, interest, page)
		}
	}
	p.Entries = views.PaperEntries(papers)
	return p, err
}
