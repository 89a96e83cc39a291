package web

import (
	"context"
	"errors"
	"regexp"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/views"
	"citewatch/views/route"
)

// SignOn is an installation's single sign-on. The zero value is none.
type SignOn struct {
	account.SignOn
	Provider SignOnProvider
}

// A SignOnProvider is the one outside service that handlers call. It is jobs/openid, which web may not import.
// Its errors are fit for the log.
type SignOnProvider interface {
	AuthorizeURL(context.Context, account.SignOnRequest) (string, error)
	Identify(ctx context.Context, request account.SignOnRequest, code string) (account.SignOnIdentity, error)
}

// signOnProblemCookie carries the reason for a refusal to the page on which the person can try again.
const signOnProblemCookie = "citewatch_sign_on_problem"

// signOnCookie names the cookie with a request's secret. Each request has its own, so that two tabs do not undo each other.
func signOnCookie(state string) string {
	const enough = 12
	return "citewatch_sign_on_" + state[:min(len(state), enough)]
}

// withSignOn hides a route from an installation that has no single sign-on.
func (s *server) withSignOn(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !s.SignOn.Enabled() {
			return echo.ErrNotFound
		}
		return next(c)
	}
}

func (s *server) signOn(c echo.Context) error {
	request := account.SignOnRequest{Purpose: account.SignOnToEnter, Next: localAddress(field(c, "next")), TimeZone: field(c, "time_zone")}
	if token := field(c, "invitation"); token != "" {
		request.Invitation = account.LinkIDOf(token)
	}
	return s.leaveForProvider(c, request)
}

func (s *server) connectSignOn(c echo.Context) error {
	if err := s.checkProof(c); err != nil {
		return s.showSettings(c, ownSettings(c), err)
	}
	return s.leaveForProvider(c, account.SignOnRequest{Purpose: account.SignOnToConnect, Session: cookie(c, SessionCookie), Next: "/settings"})
}

func (s *server) proveBySignOn(c echo.Context) error {
	return s.leaveForProvider(c, account.SignOnRequest{Purpose: account.SignOnToProve, Session: cookie(c, SessionCookie), Next: localAddress(field(c, "next"))})
}

// leaveForProvider answers with a page that moves on by itself. A redirect would count as the form's
// target, which form-action holds to this site, and so would every further one among the provider's hosts.
func (s *server) leaveForProvider(c echo.Context, request account.SignOnRequest) error {
	request, err := account.StartSignOn(ctx(c), s.Pool, request, c.RealIP())
	if err != nil {
		return s.signOnFailed(c, request, err)
	}
	address, err := s.SignOn.Provider.AuthorizeURL(ctx(c), request)
	if err != nil {
		s.Log.Error("a sign-on could not start", "error", err)
		return s.signOnFailed(c, request, invalid.Input("citewatch cannot reach %s just now. Try again later, and tell an admin if it lasts.", s.SignOn.Name))
	}
	s.setCookie(c, signOnCookie(request.Secret.State()), string(request.Secret), account.SignOnLife)
	c.Response().Header().Set("Refresh", "0; url="+address)
	return s.render(c, views.LeavingFor(s.SignOn.Name, address))
}

func (s *server) signOnCallback(c echo.Context) error {
	c.Set(addressKey, route.SignOnCallback) // the real one holds the code
	state := c.QueryParam("state")
	secret := account.SignOnSecret(cookie(c, signOnCookie(state)))
	request, err := account.TakeSignOn(ctx(c), s.Pool, account.SignOnReturn{State: state, Secret: secret, Session: cookie(c, SessionCookie)})
	if err != nil {
		return s.signOnFailed(c, request, err)
	}
	s.setCookie(c, signOnCookie(state), "", 0)
	who, err := s.identify(c, request)
	if err != nil {
		return s.signOnFailed(c, request, err)
	}
	outcome, err := s.SignOn.Finish(ctx(c), s.Pool, request, who, c.RealIP())
	if err != nil {
		return s.signOnFailed(c, request, err)
	}
	return s.signedOn(c, request, outcome)
}

// errorCode matches OAuth's names for errors, and no prose or token.
var errorCode = regexp.MustCompile(`^[a-z_]{1,40}$`)

// identify reads the provider's answer. What is wrong with one is for the log, since only an admin can mend it.
func (s *server) identify(c echo.Context, request account.SignOnRequest) (who account.SignOnIdentity, err error) {
	switch refusal, code := c.QueryParam("error"), c.QueryParam("code"); {
	case refusal == "access_denied":
		return who, invalid.Input("The sign-in was cancelled or refused at %s.", s.SignOn.Name)
	case refusal != "" || code == "":
		err = errors.New("the provider sent no code: " + errorCode.FindString(refusal))
	default:
		who, err = s.SignOn.Provider.Identify(ctx(c), request, code)
	}
	if err != nil {
		s.Log.Error("a sign-on failed", "error", err)
		return who, invalid.Input("citewatch did not get a valid answer from %s. Try again, and tell an admin if it happens again: the log says why.", s.SignOn.Name)
	}
	return who, nil
}

func (s *server) signedOn(c echo.Context, request account.SignOnRequest, outcome account.SignedOn) error {
	if request.Purpose == account.SignOnToEnter {
		if _, err := s.completeSignIn(c, outcome.User, request.TimeZone); err != nil {
			return err
		}
	}
	if flash := views.AfterSignOn(s.SignOn.Name, request.Purpose, outcome); flash != "" {
		s.leaveCookie(c, flashCookie, flash)
	}
	if firstTime := outcome.Change == account.AccountCreated || outcome.Change == account.AccountConnected; firstTime && request.Next == "/" {
		return s.redirectHome(c, outcome.User.ID)
	}
	return redirect(c, request.Next)
}

// signOnFailed leads back to where the person can try again, away from an address that may hold a code.
func (s *server) signOnFailed(c echo.Context, request account.SignOnRequest, failure error) error {
	message, mendable := invalid.Message(failure)
	fromSettings := request.Purpose == account.SignOnToConnect || request.Purpose == account.SignOnToProve
	signedIn := me(c).ID != 0
	if !mendable || signedIn && !fromSettings { // the sign-in page would send them on without a word
		return failure
	}
	s.leaveCookie(c, signOnProblemCookie, message)
	switch {
	case signedIn:
		return redirect(c, "/settings")
	case request.Next == "/":
		return redirect(c, "/sign-in")
	}
	return redirect(c, route.With("/sign-in", "next", request.Next))
}

func (s *server) disconnectSignOn(c echo.Context) error {
	err := s.checkProof(c)
	if err == nil {
		err = s.SignOn.DisconnectSelf(ctx(c), s.Pool, me(c), cookie(c, SessionCookie))
	}
	if err != nil {
		return s.showSettings(c, ownSettings(c), err)
	}
	return s.done(c, "/settings", "Your account is no longer connected to "+s.SignOn.Name+".")
}

func (s *server) disconnectUser(c echo.Context) error {
	user, err := account.Get(ctx(c), s.Pool, pathID[account.UserID](c))
	if err == nil {
		err = s.SignOn.Disconnect(ctx(c), s.Pool, user.ID)
	}
	if err != nil {
		return s.showUsers(c, views.Users{}, err)
	}
	return s.done(c, "/admin/users", "Disconnected. Whoever next signs in with "+s.SignOn.Name+" as "+user.Email+" gets this account.")
}
