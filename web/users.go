package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/views"
)

func (s *server) users(c echo.Context) error { return s.showUsers(c, views.Users{}, nil) }

func (s *server) showUsers(c echo.Context, page views.Users, failure error) (err error) {
	var ok bool
	if page.Problem, ok = refused(c, failure); failure != nil && !ok {
		return failure
	}
	page.Filter = field(c, "q")
	setPageAddress(c, "/admin/users")
	if page.Users, page.Paging, err = loadPage(c, "", rowsOnAPage, func(wanted library.Page) ([]account.User, error) {
		return account.List(ctx(c), s.Pool, page.Filter, wanted.Offset, wanted.Size)
	}); err != nil {
		return err
	}
	page.SignOn = s.SignOn.SignOn
	if page.Connected, err = s.SignOn.Connected(ctx(c), s.Pool, page.Users); err != nil {
		return err
	}
	if page.Invitations, page.InvitationPaging, err = loadPage(c, "invitations", rowsOnAPage, func(wanted library.Page) ([]account.Invitation, error) {
		return account.Invitations(ctx(c), s.Pool, page.Filter, wanted.Offset, wanted.Size)
	}); err != nil {
		return err
	}
	if page.Settings == (account.Settings{}) {
		if page.Settings, err = account.LoadSettings(ctx(c), s.Pool); err != nil {
			return err
		}
	}
	return s.render(c, page.Page())
}

func (s *server) invite(c echo.Context) error {
	user, err := account.ByEmail(ctx(c), s.Pool, field(c, "email"))
	if err == nil {
		err = invalid.Input("%s already has an account.", user.Email)
	}
	if !errors.Is(err, postgres.ErrNotFound) {
		return s.showUsers(c, views.Users{Email: field(c, "email")}, err)
	}
	email, err := account.ParseEmail(field(c, "email"))
	if err != nil {
		return err
	}
	link, err := s.mailLink(c, account.Link{Purpose: account.Invite, Email: email, Inviter: me(c).ID})
	return s.showUsers(c, views.Users{Link: link, LinkFor: email}, err)
}

func (s *server) withdrawInvitation(c echo.Context) error {
	found, err := account.WithdrawInvitations(ctx(c), s.Pool, field(c, "email"))
	if err == nil && !found {
		err = invalid.Input("%s has no invitation. It may have been used or withdrawn meanwhile.", field(c, "email"))
	}
	if err != nil {
		return s.showUsers(c, views.Users{}, err)
	}
	return s.done(c, "/admin/users", "The invitation to "+field(c, "email")+" is withdrawn.")
}

func (s *server) resumeUser(c echo.Context) error {
	if err := account.ResumeMail(ctx(c), s.Pool, pathID[account.UserID](c)); err != nil {
		return err
	}
	return s.done(c, "/admin/users", "The address is no longer paused.")
}

func (s *server) passwordLink(c echo.Context) error {
	if s.SignOn.Only {
		return s.showUsers(c, views.Users{}, account.ErrSignOnOnly)
	}
	user, err := account.Get(ctx(c), s.Pool, pathID[account.UserID](c))
	if err != nil {
		return err
	}
	link, err := s.mailLink(c, account.Link{Purpose: account.Reset, UserID: user.ID, Email: user.Email})
	return s.showUsers(c, views.Users{Link: link, LinkFor: user.Email}, err)
}

func (s *server) saveRules(c echo.Context) error {
	settings := account.Settings{OpenSignup: field(c, "open_signup") != "", SignOnSignup: field(c, "sign_on_signup") != "",
		UsersAddSources: field(c, "users_add_sources") != "", Contact: field(c, "contact")}
	if err := settings.Save(ctx(c), s.Pool); err != nil {
		return s.showUsers(c, views.Users{Settings: settings}, err)
	}
	return s.done(c, "/admin/users", "Saved.")
}

func (s *server) changeAccess(c echo.Context) error {
	if err := account.ChangeAccess(ctx(c), s.Pool, pathID[account.UserID](c), account.AccessChange(field(c, "change"))); err != nil {
		return s.showUsers(c, views.Users{}, err)
	}
	if pathID[account.UserID](c) == me(c).ID {
		return redirect(c, "/")
	}
	return s.done(c, "/admin/users", "Saved.")
}
