package web

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/search/citesummary"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) work(c echo.Context) (err error) {
	user, id := me(c), pathID[library.WorkID](c)
	var page views.Work
	if page.Paper, err = library.Get(ctx(c), s.Pool, user.ID, id); err != nil {
		return err
	}
	if page.WorkID != id {
		return c.Redirect(http.StatusFound, route.Work(page.WorkID))
	}
	if page.Interests, err = profile.InterestsIn(ctx(c), s.Pool, user.ID, id); err != nil {
		return err
	}
	alerts, _, err := inbox.List(ctx(c), s.Pool, user, inbox.Filter{Work: id}, library.Page{})
	if err != nil {
		return err
	}
	if len(alerts) > 0 {
		page.Alert = &alerts[0]
	}
	if page.Rating, page.RatedIn, err = relevance.RatingIn(ctx(c), s.Pool, user.ID, 0, id); err != nil {
		return err
	}
	if !page.IsRatable() {
		if page.Profiles, err = profile.List(ctx(c), s.Pool, user.ID); err != nil {
			return err
		}
	}
	if page.Remarks, err = citesummary.Of(ctx(c), s.Pool, user.ID, page.Paper); err != nil {
		return err
	}
	if page.Versions, err = library.Publications(ctx(c), s.Pool, user.ID, id); err != nil {
		return err
	}
	if user.Admin {
		if page.Merges, err = library.AdminMerges(ctx(c), s.Pool, id); err != nil {
			return err
		}
	}
	citation, err := library.Bibliography(ctx(c), s.Pool, user.ID, []library.WorkID{id})
	if err != nil {
		return err
	}
	page.Citation = paper.Combine(citation)
	if page.PDF, err = library.PDF(ctx(c), s.Pool, user.ID, id); err != nil {
		return err
	}
	paging, wanted := askedPageOf(c, "references", 2*rowsOnAPage)
	if page.References, paging.Total, err = library.References(ctx(c), s.Pool, user.ID, page.ID, wanted); err != nil {
		return err
	}
	page.ReferencePaging = paging
	if err := s.addCiting(c, &page); err != nil {
		return err
	}
	if err := s.addRelated(c, &page); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) addCiting(c echo.Context, page *views.Work) error {
	const shown = 10
	paging, wanted := askedPageOf(c, views.CitingList, shown)
	citing, total, err := library.Citing(ctx(c), s.Pool, me(c).ID, page.WorkID, wanted)
	if err != nil {
		return err
	}
	sentences, err := library.CitingSentences(ctx(c), s.Pool, page.WorkID, citing)
	if err != nil {
		return err
	}
	paging.Total = total
	page.Citing, page.Paging = views.CitingEntries(page.Paper, citing, sentences), paging
	page.Years, err = library.CitationsByYear(ctx(c), s.Pool, me(c).ID, page.Paper)
	return err
}

func (s *server) addRelated(c echo.Context, page *views.Work) error {
	const shown = 5
	if page.RelatedBy = field(c, "related"); page.ID == 0 {
		page.RelatedBy = cmp.Or(page.RelatedBy, views.ByCoCitation) // nothing else is known of it
	}
	switch page.RelatedBy {
	case views.ByReferences:
		coupled, err := relevance.BySharedReferences(ctx(c), s.Pool, me(c).ID, page.Paper, shown)
		page.Related = views.SharingEntries(coupled)
		return err
	case views.ByCoCitation:
		coupled, err := relevance.ByCoCitation(ctx(c), s.Pool, me(c).ID, page.Paper, shown)
		page.Related = views.CoCitedEntries(coupled)
		return err
	}
	related, err := relevance.Related(ctx(c), s.Pool, me(c).ID, page.ID, shown, 0)
	page.Related, page.RelatedBy = views.NeighbourEntries(related), views.ByLikeness
	return err
}
