package web

import (
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"citewatch/domain/inbox"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/route"
)

// outcomeCookie carries an outcome over a redirect: its address for undoing, a space, and its message.
const outcomeCookie = "citewatch_outcome"

// respondInPlace ends an action on papers. A script is sent the parts of the page that changed. A plain form goes back to where it was.
func (s *server) respondInPlace(c echo.Context, outcome views.Outcome, changed ...templ.Component) error {
	if field(c, "undoing") != "" {
		outcome = views.Outcome{Message: "Undone. " + outcome.Message}
	}
	if !isHTMX(c) {
		return s.doneWithToast(c, localAddress(field(c, "back")), outcome)
	}
	if field(c, "counts") != "" {
		counts, err := s.updatedCounts(c)
		if err != nil {
			return err
		}
		changed = append(changed, counts)
	}
	return s.render(c, outcome.InPlace(changed...))
}

// doneWithToast redirects as done does, but the message shows at the foot of the window, with its Undo.
// That suits a page that may be scrolled, and an action that can be undone.
func (s *server) doneWithToast(c echo.Context, address string, outcome views.Outcome) error {
	if outcome.Undo != "" {
		outcome.Undo = route.With(outcome.Undo, "back", address)
	}
	s.leaveOutcome(c, outcome)
	return redirect(c, address)
}

func (s *server) leaveOutcome(c echo.Context, outcome views.Outcome) {
	s.leaveCookie(c, outcomeCookie, outcome.Undo+" "+outcome.Message)
}

// takeOutcome returns what leaveOutcome has left for this page, if anything.
func (s *server) takeOutcome(c echo.Context) (outcome views.Outcome) {
	outcome.Undo, outcome.Message, _ = strings.Cut(s.takeCookie(c, outcomeCookie), " ")
	if outcome.Undo != localAddress(outcome.Undo) {
		outcome.Undo = ""
	}
	return outcome
}

func (s *server) updatedCounts(c echo.Context) (templ.Component, error) {
	unread, err := inbox.CountUnread(ctx(c), s.Pool, me(c).ID)
	if err != nil {
		return nil, err
	}
	profiles, err := profile.ListWithFollowed(ctx(c), s.Pool, me(c).ID)
	return views.UpdatedCounts(unread, profiles), err
}
