package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/meaning"
	"citewatch/views"
	"citewatch/views/route"
)

func (s *server) textModel(c echo.Context) error {
	status, err := s.Encoder.Status(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	return s.render(c, views.TextModel(status))
}

func (s *server) downloadModel(c echo.Context) error {
	if err := meaning.StartDownload(ctx(c), s.Pool); err != nil {
		return err
	}
	return redirect(c, route.TextModel)
}

func (s *server) cancelModelDownload(c echo.Context) error {
	if err := meaning.CancelDownload(ctx(c), s.Pool); err != nil {
		return err
	}
	return redirect(c, route.TextModel)
}
