package web

import (
	"errors"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/email"
	"citewatch/views/route"
)

// mailLink makes a one-time link, queues it for its address, and returns it.
func (s *server) mailLink(c echo.Context, link account.Link) (string, error) {
	return postgres.Transact(ctx(c), s.Pool, func(tx pgx.Tx) (string, error) {
		path, err := link.Issue(ctx(c), tx)
		if err != nil {
			return "", err
		}
		address := s.BaseURL.String() + path
		message, err := s.linkMessage(c, link, address)
		if err != nil {
			return "", err
		}
		message.Link = account.LinkIDOf(path)
		return address, delivery.AddAccountMail(ctx(c), tx, message)
	})
}

func (s *server) linkMessage(c echo.Context, link account.Link, address string) (delivery.Message, error) {
	if s.SignOn.Only && link.Purpose.IsInvitation() {
		return email.SignOnInvitation(ctx(c), link, address, s.SignOn.Name)
	}
	return email.Link(ctx(c), link, address)
}

// withLink calls handle with the link in the address, if that still works and this browser may use it.
func (s *server) withLink(c echo.Context, handle func(account.Link) error) error {
	link, err := account.FindLink(ctx(c), s.Pool, c.Param("token"))
	switch gone := errors.Is(err, postgres.ErrNotFound); {
	case gone && me(c).Confirmed:
		c.Set(statusKey, http.StatusGone)
		return s.render(c, views.SpentLink(me(c)))
	case gone:
		return echo.ErrGone
	case err != nil:
		return err
	case link.CheckHolder(me(c).ID) == nil:
		return handle(link)
	case me(c).ID == 0:
		return s.done(c, route.With("/sign-in", "next", c.Request().URL.Path), "To confirm your new address, first sign in with the old one.")
	}
	c.Set(statusKey, http.StatusForbidden)
	return s.render(c, views.LinkOfAnotherAccount(me(c)))
}

func (s *server) linkForm(c echo.Context) error {
	return s.withLink(c, func(link account.Link) error { return s.showLink(c, link, views.AccountForm{WantsModel: true}) })
}

func (s *server) showLink(c echo.Context, link account.Link, form views.AccountForm) (err error) {
	if link.Purpose == account.SetUp {
		if form.HasModel, err = s.Encoder.Available(ctx(c), s.Pool); err != nil {
			return err
		}
	}
	form.SignOn, form.LinkToken = s.SignOn.SignOn, c.Param("token")
	return s.render(c, views.UseLink(link, form))
}

// saveSetUpChoices applies the choices that the first admin makes for the whole installation.
func saveSetUpChoices(c echo.Context, tx pgx.Tx, form views.AccountForm) error {
	if err := (account.Settings{Contact: form.Contact}).Save(ctx(c), tx); err != nil || !form.WantsModel {
		return err
	}
	return meaning.StartDownload(ctx(c), tx)
}

// tellFormerAddress skips one that was never confirmed, since that may be a stranger's.
func (s *server) tellFormerAddress(c echo.Context, tx pgx.Tx, link account.Link) error {
	if !me(c).Confirmed {
		return nil
	}
	message, err := email.AddressChanged(ctx(c), link, s.BaseURL.String())
	if err != nil {
		return err
	}
	return delivery.AddAccountMail(ctx(c), tx, message)
}

func (s *server) useLink(c echo.Context) error {
	return s.withLink(c, func(link account.Link) error { return s.applyLink(c, link) })
}

func (s *server) applyLink(c echo.Context, link account.Link) error {
	form := views.AccountForm{Email: field(c, "email"), Contact: field(c, "contact"), WantsModel: field(c, "model") != ""}
	answers := account.Answers{Email: form.Email, Password: c.FormValue("password"), TimeZone: field(c, "time_zone"),
		SignOnOnly: s.SignOn.Only, SignedIn: me(c).ID}
	user, err := postgres.Transact(ctx(c), s.Pool, func(tx pgx.Tx) (account.User, error) {
		user, err := account.UseLink(ctx(c), tx, c.Param("token"), answers)
		switch {
		case err != nil:
		case link.Purpose == account.SetUp:
			err = saveSetUpChoices(c, tx, form)
		case link.ChangesAddress():
			err = s.tellFormerAddress(c, tx, link)
		}
		return user, err
	})
	if message, ok := refused(c, err); ok {
		form.Problem = message
		return s.showLink(c, link, form)
	}
	if err != nil {
		return err
	}
	// A link to confirm an address may have gone to a mistyped one, so it signs nobody in.
	if link.Purpose == account.Confirm {
		next, err := s.startAddressOr(c, "/")
		if err != nil {
			return err
		}
		if link.ChangesAddress() {
			return s.done(c, next, "You now sign in with "+user.Email+", and your digests go there.")
		}
		return s.done(c, next, "Your digests now go to "+user.Email+".")
	}
	session, err := s.completeSignIn(c, user, answers.TimeZone)
	if err == nil && s.SignOn.Only {
		// The link stands in for the password that it would otherwise have set, since the provider may be down.
		err = account.MarkProved(ctx(c), s.Pool, session)
	}
	if err != nil {
		return err
	}
	if link.Purpose != account.SetUp {
		return s.redirectHome(c, user.ID)
	}
	if _, err := s.mailLink(c, account.Link{Purpose: account.Confirm, UserID: user.ID, Email: user.Email}); err != nil {
		return err
	}
	return redirect(c, route.Start)
}

// redirectHome leads someone who has no profile yet to the guided start.
func (s *server) redirectHome(c echo.Context, user account.UserID) error {
	profiles, err := profile.ListWithFollowed(ctx(c), s.Pool, user)
	if err != nil {
		return err
	}
	if len(profiles) == 0 {
		return redirect(c, route.Start)
	}
	return redirect(c, "/")
}
