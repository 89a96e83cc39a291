package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/views"
)

// unsubscribe acts only on a POST, and never redirects, as RFC 8058 asks.
func (s *server) unsubscribe(c echo.Context) error {
	user, err := account.ByUnsubscribeToken(ctx(c), s.Pool, pathToken(c))
	if err == nil && posted(c) {
		user.Cadence = account.Off
		err = account.StopDigests(ctx(c), s.Pool, user.ID)
	}
	if err != nil {
		return err
	}
	return s.render(c, views.Unsubscribe(user))
}
