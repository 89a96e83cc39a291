package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/views"
)

func (s *server) signInForm(c echo.Context) error {
	if me(c).ID != 0 {
		return redirect(c, localAddress(field(c, "next")))
	}
	anyone, err := account.List(ctx(c), s.Pool, "", 0, 1)
	if err != nil {
		return err
	}
	if len(anyone) == 0 {
		return s.render(c, views.NotSetUp())
	}
	return s.showSignIn(c, views.AccountForm{Problem: s.takeCookie(c, signOnProblemCookie)})
}

func (s *server) showSignIn(c echo.Context, form views.AccountForm) error {
	settings, err := account.LoadSettings(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	form.SignOn, form.Next = s.SignOn.SignOn, field(c, "next")
	return s.render(c, views.SignIn(form, settings.OpenSignup))
}

func (s *server) signIn(c echo.Context) error {
	user, err := s.authenticate(c)
	if message, ok := refused(c, err); ok {
		return s.showSignIn(c, views.AccountForm{Email: field(c, "email"), Problem: message})
	}
	if err == nil {
		_, err = s.completeSignIn(c, user, field(c, "time_zone"))
	}
	if err != nil {
		return err
	}
	return redirect(c, localAddress(field(c, "next")))
}

func (s *server) authenticate(c echo.Context) (account.User, error) {
	if s.SignOn.Only {
		return account.User{}, account.ErrSignOnOnly
	}
	return account.Authenticate(ctx(c), s.Pool, field(c, "email"), c.FormValue("password"), c.RealIP())
}

// completeSignIn signs in someone who has just proved who they are, from a browser in a time zone.
func (s *server) completeSignIn(c echo.Context, user account.User, zone string) (session string, err error) {
	if err := account.GuessTimeZone(ctx(c), s.Pool, user, zone); err != nil {
		return "", err
	}
	return s.startSession(c, user.ID)
}

func (s *server) startSession(c echo.Context, user account.UserID) (string, error) {
	token, err := account.StartSession(ctx(c), s.Pool, user)
	if err == nil {
		s.setCookie(c, SessionCookie, token, account.SessionLife)
	}
	return token, err
}

func (s *server) signOut(c echo.Context) error {
	if err := account.EndSession(ctx(c), s.Pool, cookie(c, SessionCookie)); err != nil {
		return err
	}
	s.setCookie(c, SessionCookie, "", 0)
	return redirect(c, "/sign-in")
}

// signUp asks only for an address. The account is made by whoever opens the link, so none exists for an address that is not theirs.
func (s *server) signUp(c echo.Context) error {
	settings, err := account.LoadSettings(ctx(c), s.Pool)
	if err != nil {
		return err
	}
	if !settings.OpenSignup {
		return echo.ErrNotFound
	}
	return s.askForLink(c, "Create an account", "You will get a link with which to choose a password.", true)
}

func (s *server) forgot(c echo.Context) error {
	return s.askForLink(c, "Forgot your password?", "You will get a link with which to set a new one.", false)
}

// askForLink answers alike whether or not the address has an account.
func (s *server) askForLink(c echo.Context, title, lead string, inviteStrangers bool) error {
	if s.SignOn.Only {
		return echo.ErrNotFound
	}
	if !posted(c) {
		return s.render(c, views.AskForLink(title, lead, views.AccountForm{}))
	}
	email, err := account.ParseEmail(field(c, "email"))
	if err == nil {
		err = account.CountMailRequest(ctx(c), s.Pool, email, c.RealIP())
	}
	if message, ok := refused(c, err); ok {
		return s.render(c, views.AskForLink(title, lead, views.AccountForm{Email: field(c, "email"), Problem: message}))
	}
	if err != nil {
		return err
	}
	switch user, findErr := account.ByEmail(ctx(c), s.Pool, email); {
	case findErr == nil:
		_, err = s.mailLink(c, account.Link{Purpose: account.Reset, UserID: user.ID, Email: email})
	case !errors.Is(findErr, postgres.ErrNotFound):
		err = findErr
	case inviteStrangers:
		_, err = s.mailLink(c, account.Link{Purpose: account.SignUp, Email: email})
	}
	if err != nil {
		return err
	}
	return s.render(c, views.LinkSent(email))
}
