package web

import (
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"
)

// SessionCookie holds the token of whoever is signed in.
const SessionCookie = "citewatch_session"

// flashCookie carries the message of an action over its redirect.
const flashCookie = "citewatch_flash"

func cookie(c echo.Context, name string) string {
	found, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(found.Value) // a garbled cookie is as good as none
	return value
}

// setCookie deletes the cookie if value is empty.
func (s *server) setCookie(c echo.Context, name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	c.SetCookie(&http.Cookie{Name: name, Value: url.QueryEscape(value), Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: s.BaseURL.Scheme == "https", SameSite: http.SameSiteLaxMode})
}

// leaveCookie passes a message to the page that a redirect leads to.
func (s *server) leaveCookie(c echo.Context, name, message string) {
	s.setCookie(c, name, message, time.Minute)
}

// takeCookie returns what leaveCookie has left for this page, if anything, and deletes it.
func (s *server) takeCookie(c echo.Context, name string) string {
	message := cookie(c, name)
	if message != "" {
		s.setCookie(c, name, "", 0)
	}
	return message
}
