package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/novelty"
	"citewatch/domain/text"
	"citewatch/views"
	"citewatch/views/route"
)

const savedForNews = "Saved. This applies to the papers that arrive from now on."

func (s *server) filters(c echo.Context) (err error) {
	var page views.Filters
	if page.Point, err = novelty.PointOf(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	if page.Languages, err = account.Languages(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

func (s *server) saveNoveltyLevel(c echo.Context) error {
	if err := novelty.SetLevel(ctx(c), s.Pool, me(c).ID, novelty.Level(field(c, "level"))); err != nil {
		return err
	}
	return s.done(c, route.Filters, savedForNews)
}

func (s *server) forgetVerdicts(c echo.Context) error {
	if err := novelty.ForgetVerdicts(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	return s.done(c, route.Filters, "Your answers are forgotten.")
}

func (s *server) saveLanguages(c echo.Context) error {
	form, err := c.FormParams()
	if err != nil {
		return echo.ErrBadRequest
	}
	var languages []text.Language
	for _, code := range form["language"] {
		languages = append(languages, text.Language(code))
	}
	if err := account.SetLanguages(ctx(c), s.Pool, me(c).ID, languages); err != nil {
		return err
	}
	return s.done(c, route.Filters, savedForNews)
}
