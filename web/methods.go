package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/views"
)

func (s *server) methods(c echo.Context) (err error) {
	var page views.Methods
	if page.Profile, err = profile.Get(ctx(c), s.Pool, me(c).ID, pathID[profile.ID](c)); err != nil {
		return err
	}
	paging, wanted := askedPageOf(c, "papers", rowsOnAPage)
	if page.Methods, err = profile.MethodsOf(ctx(c), s.Pool, me(c).ID, page.Profile.ID, wanted); err != nil {
		return err
	}
	page.Paging = paging.Counted(page.AllOfWorks)
	if page.Sources, err = source.List(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.Arrivals, err = library.ArrivalsByOrigin(ctx(c), s.Pool, page.Started); err != nil {
		return err
	}
	ids := make([]library.WorkID, len(page.OfWorks))
	for i, v := range page.OfWorks {
		ids[i] = v.WorkID
	}
	if page.Works, err = library.Papers(ctx(c), s.Pool, me(c).ID, ids); err != nil {
		return err
	}
	return s.render(c, page.Page())
}
