package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/views"
)

// refused reports whether err is the user's to mend. If so, it returns the message for the form, and sets the status of the page.
func refused(c echo.Context, err error) (string, bool) {
	message, ok := invalid.Message(err)
	switch {
	case errors.Is(err, account.ErrTooManyAttempts):
		c.Set(statusKey, http.StatusTooManyRequests)
	case ok:
		c.Set(statusKey, http.StatusUnprocessableEntity)
	}
	return message, ok
}

// refusedAt is refused for a form that shows the message beside one of its fields.
func refusedAt(c echo.Context, field string, err error) (views.Mistake, bool) {
	message, ok := refused(c, err)
	return views.MistakeIn(field, message), ok
}

// showFailure is the one place that turns a handler's error into a page.
func (s *server) showFailure(err error, c echo.Context) {
	canceled := errors.Is(ctx(c).Err(), context.Canceled)
	if c.Response().Committed {
		if !canceled {
			s.Log.Error("a download failed", "route", c.Path(), "error", err)
		}
		// Only a broken connection tells the client that the part of a file which it has is not the whole.
		panic(http.ErrAbortHandler)
	}
	if canceled {
		return
	}
	status := http.StatusInternalServerError
	if httpError, ok := errors.AsType[*echo.HTTPError](err); ok {
		status = httpError.Code
	} else if errors.Is(err, postgres.ErrNotFound) {
		status = http.StatusNotFound
	}
	c.Set(statusKey, status)

	heading, advice := "Something went wrong", "It has been logged, and nothing of yours was lost. Please try again."
	switch message, mendable := refused(c, err); {
	case mendable:
		heading, advice = "That did not work", message
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		heading, advice = "There is no such page", "It may have been deleted, or the address may be mistyped."
	case status == http.StatusGone:
		heading, advice = "This link no longer works", "It has been used, or has expired. You can ask for a new one on the sign-in page, or from an admin."
	case status == http.StatusForbidden:
		heading, advice = "That is not allowed", "The page is for admins, or the request came from another site."
	case status == http.StatusRequestEntityTooLarge:
		heading, advice = "That is too large", fmt.Sprintf(
			"An import may be up to %d MB, and any other form %sB. Send it in smaller parts.", upload.MaxBytes>>20, formLimit)
	default:
		// The route stands in for the address, which may hold a token or someone's query.
		s.Log.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if err := s.render(c, views.Failure(heading, advice)); err != nil {
		s.Log.Error("an error page could not be sent", "error", err)
	}
}

func withStack(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}
