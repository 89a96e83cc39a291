package web

import (
	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/views"
	"citewatch/views/email"
	"citewatch/views/words"
)

// mailWarning is for the top of an admin's every page. If it cannot be had, the page is still worth showing.
func (s *server) mailWarning(c echo.Context) string {
	if c.Path() == "/admin/mail" {
		return ""
	}
	if stuck, err := delivery.Stuck(ctx(c), s.Pool); err == nil && stuck > 0 {
		return "The mail server has not accepted " + words.Count(stuck, "message") + "."
	}
	if bouncing, err := account.Bouncing(ctx(c), s.Pool); err == nil && bouncing > 0 && c.Path() == "/admin" {
		return "Digests to " + words.Count(bouncing, "user") + " are paused."
	}
	return ""
}

func (s *server) mail(c echo.Context) error {
	messages, err := delivery.Outbox(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	bouncing, err := account.Bouncing(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	return s.render(c, views.Mail(messages, bouncing, field(c, "tested") != ""))
}

func (s *server) testMail(c echo.Context) error {
	message, err := email.Test(ctx(c), me(c).Email, s.BaseURL.String())
	if err == nil {
		err = pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) error { return delivery.AddAccountMail(ctx(c), tx, message) })
	}
	if err != nil {
		return err
	}
	return redirect(c, "/admin/mail?tested=yes")
}

func (s *server) retryMail(c echo.Context) error {
	if err := pgx.BeginFunc(ctx(c), s.Pool, func(tx pgx.Tx) error { return delivery.EnqueueOutbox(ctx(c), tx, true) }); err != nil {
		return err
	}
	return s.done(c, "/admin/mail", "They are being tried now.")
}
