package web

import (
	"fmt"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/lab"
	"citewatch/domain/task"
	"citewatch/views"
)

// The keys under which a handler leaves, for render, the page's status and its address.
const (
	statusKey  = "status"
	addressKey = "address"
)

// setPageAddress names the page that a refused form shows again.
// Without it, the page's links to its further pages would lead to the address that the form was sent to.
func setPageAddress(c echo.Context, address string) {
	if posted(c) {
		c.Set(addressKey, address)
	}
}

// render writes a page into a buffer first, so that a failure halfway can still become an error page.
func (s *server) render(c echo.Context, page templ.Component) error {
	html := templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	if err := page.Render(views.WithFrame(ctx(c), s.frame(c)), html); err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	status, ok := c.Get(statusKey).(int)
	if !ok {
		status = http.StatusOK
	}
	return c.HTMLBlob(status, html.Bytes())
}

// frame gathers what stands around every page. A part that cannot be loaded is left out,
// since the page, which may be the one that reports a failure of the database, is worth showing without it.
func (s *server) frame(c echo.Context) views.Frame {
	user := me(c)
	frame := views.Frame{
		User:       user,
		Address:    c.Request().URL.RequestURI(),
		MailFolder: s.MailFolder,
		BaseURL:    s.BaseURL.String(),
		Assets:     s.assets,
	}
	if address, ok := c.Get(addressKey).(string); ok {
		frame.Address = address
	}
	if user.ID != 0 {
		frame.Labs, _ = lab.InvolvementOf(ctx(c), s.Pool, user)
	}
	if isHTMX(c) {
		return frame // only a part of the page is used, so its messages wait for a whole one
	}
	frame.Flash, frame.Outcome = s.takeCookie(c, flashCookie), s.takeOutcome(c)
	if user.ID != 0 {
		frame.RefusedLinks, _ = account.RefusedLinks(ctx(c), s.Pool, user)
	}
	if user.Admin {
		setAside, _ := task.ListSetAside(ctx(c), s.Pool)
		frame.MailWarning, frame.JobsSetAside = s.mailWarning(c), len(setAside)
	}
	return frame
}

func redirect(c echo.Context, address string) error { return c.Redirect(http.StatusSeeOther, address) }

// done redirects after an action, and has the next page say what happened.
func (s *server) done(c echo.Context, address, flash string) error {
	s.leaveCookie(c, flashCookie, flash)
	return redirect(c, address)
}
