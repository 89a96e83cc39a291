package web

import (
	"errors"
	"io/fs"

	"github.com/labstack/echo/v4"

	"citewatch/docs"
	"citewatch/views"
	"citewatch/views/manual"
	"citewatch/views/route"
)

func helpIndex(c echo.Context) error { return redirect(c, route.HelpPage(manual.Index)) }

func (s *server) helpPage(c echo.Context) error {
	page, err := manual.Load(c.Param("page"))
	if errors.Is(err, fs.ErrNotExist) {
		return echo.ErrNotFound
	}
	if err != nil {
		return err
	}
	return s.render(c, views.Help(page, c.Param("page") == manual.Index))
}

func helpPicture(c echo.Context) error {
	return echo.StaticFileHandler("images/"+c.Param("name"), docs.Files)(c)
}
