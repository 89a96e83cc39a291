package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/search"
	"citewatch/views"
)

// searchByMeaning fills in the library's page on its tab "By meaning".
func (s *server) searchByMeaning(c echo.Context, page views.Search) error {
	available, err := s.Encoder.Available(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	if page.NoModel = !available; page.NoModel || page.Query == "" {
		return s.render(c, page.Page())
	}
	filters, mistake := page.Typed().MeaningFilters()
	if mistake != nil {
		return s.refuseSearch(c, page, mistake)
	}
	closest, err := search.ByMeaning(ctx(c), s.Pool, s.Encoder, me(c).ID, page.Query, filters)
	if page.NoModel = errors.Is(err, search.ErrNoModel); err != nil && !page.NoModel {
		return err
	}
	paging, wanted := askedPage(c, pageSize)
	papers, err := library.InOrder(ctx(c), s.Pool, me(c).ID, library.Cut(closest.Works, wanted))
	if err != nil {
		return err
	}
	paging.Total = len(closest.Works)
	page.Entries, page.Paging, page.Unencoded = views.ClosestEntries(papers, closest), paging, closest.Unencoded
	return s.showResults(c, page)
}

func (s *server) worksByMeaning(c echo.Context, form views.SearchForm) ([]library.WorkID, error) {
	filters, err := form.Typed().MeaningFilters()
	if err != nil || form.Query == "" {
		return nil, err
	}
	closest, err := search.ByMeaning(ctx(c), s.Pool, s.Encoder, me(c).ID, form.Query, filters)
	if errors.Is(err, search.ErrNoModel) {
		return nil, invalid.Input("Search by meaning needs a text model, and none is working on this server.")
	}
	return closest.Works, err
}
