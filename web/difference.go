package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/profile"
	"citewatch/domain/profile/tryout"
	"citewatch/domain/search"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) countDifference(c echo.Context, compared tryout.Comparison) (d views.Difference, err error) {
	d.Version = compared.Version
	if d.Added, err = search.Count(ctx(c), s.Pool, me(c).ID, compared.Added); err == nil {
		d.Lost, err = search.Count(ctx(c), s.Pool, me(c).ID, compared.Lost)
	}
	return d, err
}

func (s *server) comparisonFor(c echo.Context, id profile.InterestID) (tryout.Comparison, error) {
	versions, err := profile.Versions(ctx(c), s.Pool, me(c).ID, id)
	if err != nil {
		return tryout.Comparison{}, err
	}
	return tryout.Compare(versions, number(c, "version"))
}

func (s *server) difference(c echo.Context) error {
	compared, err := s.comparisonFor(c, pathID[profile.InterestID](c))
	if err != nil {
		return err
	}
	page := views.DifferencePage{ShowsLost: field(c, "side") == route.Lost}
	if page.Difference, err = s.countDifference(c, compared); err != nil {
		return err
	}
	paging, wanted := askedPage(c, pageSize)
	results, total, err := search.Page(ctx(c), s.Pool, me(c).ID, compared.Side(page.ShowsLost), wanted)
	if err != nil {
		return err
	}
	paging.Total = total
	page.Entries, page.Paging = views.ResultEntries(results), paging
	return s.render(c, page.Page())
}
