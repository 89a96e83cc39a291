package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"citewatch/domain/checkup"
	"citewatch/domain/postgres"
	"citewatch/views"
)

func (s *server) doctor(c echo.Context) error {
	last, err := checkup.Last(ctx(c), s.Pool)
	if errors.Is(err, postgres.ErrNotFound) {
		return s.render(c, views.Doctor(nil))
	}
	if err != nil {
		return err
	}
	return s.render(c, views.Doctor(&last))
}

func (s *server) runDoctor(c echo.Context) error {
	if err := checkup.Start(ctx(c), s.Pool); err != nil {
		return err
	}
	return redirect(c, "/admin/doctor")
}
