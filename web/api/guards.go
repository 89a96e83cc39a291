package api

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account/token"
	"citewatch/views/route"
)

// guard makes middleware of a check that comes before an operation.
func (s *server) guard(check func(echo.Context, *huma.Operation) error) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c := humaecho.UnwrapV4(ctx)
		if err := check(c, ctx.Operation()); err != nil {
			s.showFailure(err, c)
			return
		}
		next(ctx)
	}
}

// authenticate lets in a token that works, is within its user's limit, and may do what is asked.
func (s *server) authenticate(c echo.Context, operation *huma.Operation) error {
	request, header := c.Request(), c.Response().Header()
	unauthorized := func(detail string) error {
		header.Set(echo.HeaderWWWAuthenticate, `Bearer realm="citewatch"`)
		return problem(http.StatusUnauthorized, "%s", detail)
	}
	page := s.BaseURL + route.Tokens
	scheme, secret, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return unauthorized("Send a token in the header “Authorization: Bearer TOKEN”. You can make one at " + page)
	}
	caller, err := token.Use(request.Context(), s.Pool, strings.TrimSpace(secret))
	switch {
	case errors.Is(err, token.ErrUnknown):
		return unauthorized("This token is mistyped, or has been revoked. You can make one at " + page)
	case errors.Is(err, token.ErrStopped):
		return unauthorized("This token stopped when the account's password was changed. Make a new one at " + page)
	case errors.Is(err, token.ErrDisabled):
		return unauthorized("An admin has disabled this account.")
	case err != nil:
		return err
	}

	seconds := strconv.Itoa(int(math.Ceil(caller.Usage.ResetsIn.Seconds())))
	header.Set("RateLimit-Limit", strconv.Itoa(token.RequestsPerMinute))
	header.Set("RateLimit-Remaining", strconv.Itoa(caller.Usage.Remaining()))
	header.Set("RateLimit-Reset", seconds)
	if caller.Usage.Exceeded() {
		header.Set(echo.HeaderRetryAfter, seconds)
		return problem(http.StatusTooManyRequests, "An account may make %d requests a minute. Try again in %s s.", token.RequestsPerMinute, seconds)
	}
	if caller.Token.ReadOnly && operation.Method != http.MethodGet {
		return problem(http.StatusForbidden, "This token is read-only. Make one that may change things at %s", page)
	}
	c.SetRequest(request.WithContext(context.WithValue(request.Context(), callerKey{}, caller)))
	return nil
}

// limitConcurrency has a request wait while its user has too many under way.
func (s *server) limitConcurrency(ctx huma.Context, next func(huma.Context)) {
	if err := s.limiter.run(ctx.Context(), user(ctx.Context()), func() { next(ctx) }); err != nil {
		s.showFailure(err, humaecho.UnwrapV4(ctx))
	}
}
