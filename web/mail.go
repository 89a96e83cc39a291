package web

import (
	"errors"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/views"
	"citewatch/views/email"
	"citewatch/views/words"
)

// mailWarning is for the top of an admin's every page. If it cannot be had, the page is still worth showing.
func (s *server) mailWarning(c echo.Context) string {
	if c.Path() == "/admin/mail" {
		return ""
	}
	if stuck, err := delivery.FailingEmails(ctx(c), s.Pool); err == nil && stuck > 0 {
		return "The mail server has not accepted " + words.Count(stuck, "message") + "."
	}
	if bouncing, err := account.CountBouncing(ctx(c), s.Pool); err == nil && bouncing > 0 && c.Path() == "/admin" {
		return "Digests to " + words.Count(bouncing, "user") + " are paused."
	}
	return ""
}

func (s *server) mail(c echo.Context) (err error) {
	var page views.Mail
	if page.Outbox, page.Paging, err = loadPage(c, "", rowsOnAPage, func(wanted library.Page) ([]delivery.Delivery, error) {
		return delivery.Outbox(ctx(c), s.Pool, wanted)
	}); err != nil {
		return err
	}
	if page.Bouncing, err = account.CountBouncing(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.FailingChannels, err = delivery.FailingChannels(ctx(c), s.Pool); err != nil {
		return err
	}
	if page.TestMessage, err = delivery.LastTestMessage(ctx(c), s.Pool, me(c).ID); err != nil && !errors.Is(err, postgres.ErrNotFound) {
		return err
	}
	// Replacing a page with its like would lose the reader's selection, and be read aloud again.
	if isHTMX(c) && field(c, "shown") == page.Version() {
		return c.NoContent(http.StatusNoContent)
	}
	return s.render(c, page.Page())
}

func (s *server) testMail(c echo.Context) error {
	message, err := email.Test(ctx(c), me(c).Email, s.BaseURL.String())
	if err == nil {
		err = pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) error { return delivery.AddTestMessage(ctx(c), tx, me(c).ID, message) })
	}
	if err != nil {
		return err
	}
	return redirect(c, "/admin/mail")
}

func (s *server) retryMail(c echo.Context) error {
	if err := pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) error { return delivery.EnqueueOutbox(ctx(c), tx, true) }); err != nil {
		return err
	}
	return s.done(c, "/admin/mail", "They are being tried now.")
}
