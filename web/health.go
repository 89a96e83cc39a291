package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// health answers monitors and load balancers.
func (s *server) health(c echo.Context) error {
	if s.Pool.Ping(ctx(c)) != nil {
		return c.String(http.StatusServiceUnavailable, "the database does not answer\n")
	}
	return c.String(http.StatusOK, "ok\n")
}
