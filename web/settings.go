package web

import (
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/views"
	"citewatch/views/words"
)

func (s *server) settings(c echo.Context) error {
	page := ownSettings(c)
	page.Problem, page.Deleting = s.takeCookie(c, signOnProblemCookie), field(c, "open") == "delete"
	return s.showSettings(c, page, nil)
}

func ownSettings(c echo.Context) views.Settings {
	return views.Settings{Schedule: me(c).Schedule, Email: me(c).Email}
}

// showSettings shows the page, with the reason if a change was refused.
func (s *server) showSettings(c echo.Context, page views.Settings, failure error) (err error) {
	if failure != nil {
		var ok bool
		if page.Problem, ok = refused(c, failure); !ok {
			return failure
		}
	}
	page.SignOn = s.SignOn.SignOn
	if page.Credentials, err = s.SignOn.Credentials(ctx(c), s.Pool, cookie(c, SessionCookie)); err != nil {
		return err
	}
	if page.TimeZones, err = s.timeZones(c); err != nil {
		return err
	}
	return s.render(c, page.Page())
}

// timeZones includes the user's own, which a browser may have given under an older name.
func (s *server) timeZones(c echo.Context) ([]string, error) {
	zones, err := account.TimeZones(ctx(c), s.Pool)
	if !slices.Contains(zones, me(c).TimeZone) {
		zones = append(zones, me(c).TimeZone)
	}
	return zones, err
}

func scheduleOf(c echo.Context) account.Schedule {
	return account.Schedule{Cadence: account.Cadence(field(c, "cadence")), Hour: number(c, "hour"),
		Weekday: time.Weekday(number(c, "weekday")), TimeZone: field(c, "time_zone")}
}

func (s *server) saveSchedule(c echo.Context) error {
	schedule := scheduleOf(c)
	if err := account.SetSchedule(ctx(c), s.Pool, me(c).ID, schedule); err != nil {
		return s.showSettings(c, views.Settings{Schedule: schedule, Email: me(c).Email}, err)
	}
	return s.done(c, "/settings", "Saved. You get email "+words.Cadence(schedule)+".")
}

// checkProof asks for the current password, or the fresh sign-on that stands in for it.
func (s *server) checkProof(c echo.Context) error {
	return s.SignOn.CheckProof(ctx(c), s.Pool, me(c), cookie(c, SessionCookie), c.FormValue("current"), c.RealIP())
}

func (s *server) changeEmail(c echo.Context) error {
	email, err := account.ParseEmail(field(c, "email"))
	if err == nil {
		err = s.checkProof(c)
	}
	if err != nil {
		return s.showSettings(c, views.Settings{Schedule: me(c).Schedule, Email: field(c, "email")}, err)
	}
	return s.askToConfirm(c, email)
}

func (s *server) keepAddress(c echo.Context) error {
	if err := account.CancelAddressChange(ctx(c), s.Pool, me(c)); err != nil {
		return err
	}
	return s.done(c, "/settings", "Your address stays "+me(c).Email+".")
}

func (s *server) resendConfirmation(c echo.Context) error { return s.askToConfirm(c, me(c).Email) }

func (s *server) askToConfirm(c echo.Context, email string) error {
	var link string
	err := account.CountMailRequest(ctx(c), s.Pool, email, c.RealIP())
	if err == nil {
		link, err = s.mailLink(c, account.Link{Purpose: account.Confirm, UserID: me(c).ID, Email: email, AccountEmail: me(c).Email})
	}
	switch {
	case err != nil:
		return s.showSettings(c, views.Settings{Schedule: me(c).Schedule, Email: email}, err)
	case s.MailFolder != "" && me(c).Admin:
		return redirect(c, strings.TrimPrefix(link, s.BaseURL.String())) // rather than have them dig it out of a file
	}
	return s.done(c, "/settings", "A link is on its way to "+email+".")
}

func (s *server) changePassword(c echo.Context) error {
	if s.SignOn.Only {
		return s.showSettings(c, ownSettings(c), account.ErrSignOnOnly)
	}
	err := s.checkProof(c)
	if err == nil {
		err = account.SetPassword(ctx(c), s.Pool, me(c).ID, c.FormValue("password"))
	}
	if err == nil {
		_, err = s.startSession(c, me(c).ID)
	}
	if err != nil {
		return s.showSettings(c, ownSettings(c), err)
	}
	return s.done(c, "/settings", "Your password is changed, and you are signed out everywhere else.")
}

func (s *server) resumeMail(c echo.Context) error {
	if err := account.ResumeMail(ctx(c), s.Pool, me(c).ID); err != nil {
		return err
	}
	return s.done(c, "/settings", "Your next digest goes to "+me(c).Email+" again.")
}
