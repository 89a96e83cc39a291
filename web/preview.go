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
	var page library.Page
	p.Paging, page = askedPage(c, size)
	switch q, mistake := interest.Query(); {
	case mistake != nil: // the page says that the query cannot be read
	case interest.FollowsName():
		err = s.previewName(c, interest, &p, page)
	case q != nil:
		err = s.previewQuery(c, interest, q, &p, page)
	case interest.Kind == profile.Description:
		if interest.ID != 0 {
			p.Seeds, size = &views.SeedChoice{Description: interest}, seedsOffered
		}
		p.Entries, err = s.closestToDescription(c, interest, size)
	case interest.Kind == profile.Seed:
		p.Entries, err = s.closestToSeed(c, interest.WorkID, size)
	case interest.Kind == profile.Citation:
		var citing []library.Paper
		citing, p.Paging.Total, err = library.Citing(ctx(c), s.Pool, me(c).ID, interest.WorkID, page)
		p.Entries = views.PaperEntries(citing)
	default:
		err = s.previewPoll(c, interest, &p, page)
	}
	return p, err
}

func (s *server) previewQuery(c echo.Context, interest profile.Interest, q query.Query, p *views.Preview, page library.Page) (err error) {
	if !interest.IsStrategy() {
		p.Reading = query.Explain(q)
	}
	if p.Share, err = search.RecentShare(ctx(c), s.Pool, me(c).ID, q); err != nil {
		return err
	}
	request := search.Request{Query: q, Order: search.Newest}
	if _, purpose := query.Topic(q); purpose != "" {
		request.Order = search.Best
	}
	results, total, err := search.Page(ctx(c), s.Pool, me(c).ID, request, page)
	if err != nil {
		return err
	}
	p.Entries, p.Paging.Total = views.ResultEntries(results), total
	if interest.Kind == profile.Keywords && !interest.IsStrategy() {
		p.Respelling.Of = interest
		p.Respelling.Query, err = s.respelled(c, views.SearchForm{Query: interest.Value}, total)
	}
	return err
}

func (s *server) closestToSeed(c echo.Context, work library.WorkID, limit int) ([]views.Entry, error) {
	seed, err := library.Papers(ctx(c), s.Pool, me(c).ID, []library.WorkID{work})
	if err != nil {
		return nil, err
	}
	related, err := relevance.Related(ctx(c), s.Pool, me(c).ID, seed[work].ID, limit, recentPapers)
	return views.NeighbourEntries(related), err
}

// previewPoll lists what a watched page, or an author at OpenAlex, has shown so far.
func (s *server) previewPoll(c echo.Context, interest profile.Interest, p *views.Preview, page library.Page) (err error) {
	if p.Links, err = poll.Unsettled(ctx(c), s.Pool, interest.ID); err != nil {
		return err
	}
	seen, total, err := poll.Seen(ctx(c), s.Pool, interest, page)
	p.Entries, p.Paging.Total = views.PaperEntries(seen), total
	return err
}
