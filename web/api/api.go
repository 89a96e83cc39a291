// Package api serves the JSON API. Like a page's handler, an operation reads a request, calls the domain and answers.
// The OpenAPI document is made from the operations and their types, so the tags on those are its text.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/account/token"
	"citewatch/domain/meaning"
	"citewatch/views/route"
)

// Config is all that the API needs.
type Config struct {
	Pool    *pgxpool.Pool
	Log     *slog.Logger
	BaseURL string
	// Encoder is nil in a process that works on words alone.
	Encoder *meaning.Encoder
}

type server struct {
	Config
	api     huma.API
	limiter userLimiter
}

// Mount has the API answer for all addresses under /api, behind the given middleware. It has a router of its own,
// so a session's cookie is never read for it, a token never for a page, and its errors are never pages.
func Mount(site *echo.Echo, config Config, middleware ...echo.MiddlewareFunc) {
	s, router := &server{Config: config}, echo.New()
	router.HTTPErrorHandler = s.showFailure
	router.Use(middleware...)
	s.api = humaecho.NewV4(router, describe(config.BaseURL))
	s.api.UseMiddleware(s.guard(s.authenticate), s.guard(checkParameters), s.guard(checkBody), s.limitConcurrency)
	s.routes()
	router.GET(route.OpenAPI, serveDocument(s.api.OpenAPI()))

	site.Pre(func(pages echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if !strings.HasPrefix(c.Request().URL.Path+"/", "/api/") {
				return pages(c)
			}
			router.ServeHTTP(c.Response().Writer, c.Request())
			return nil
		}
	})
}

func (s *server) routes() {
	const get, post, put, patch, remove = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

	handle(s, "account", get, "/me", "get-me", s.me, "Say whose token this is, and what it may do")

	handle(s, "profiles", get, "/profiles", "list-profiles", s.listProfiles, "List your profiles and those that you follow, by name")
	handle(s, "profiles", post, "/profiles", "create-profile", s.createProfile, "Create a profile", creates)
	handle(s, "profiles", get, "/profiles/{profile}", "get-profile", s.getProfile, "Get a profile")
	handle(s, "profiles", patch, "/profiles/{profile}", "change-profile", s.changeProfile, "Rename, pause or tune a profile")
	handle(s, "profiles", remove, "/profiles/{profile}", "delete-profile", s.deleteProfile, "Delete a profile and its interests for good")

	handle(s, "interests", get, "/profiles/{profile}/interests", "list-interests", s.listInterests, "List a profile's interests, oldest first")
	handle(s, "interests", post, "/profiles/{profile}/interests", "add-interest", s.addInterest, "Add an interest, unless the profile has it", creates)
	handle(s, "interests", get, "/interests/{interest}", "get-interest", s.getInterest, "Get an interest")
	handle(s, "interests", patch, "/interests/{interest}", "change-interest", s.changeInterest, "Make the next version of an interest")
	handle(s, "interests", remove, "/interests/{interest}", "remove-interest", s.removeInterest, "Remove an interest")
	handle(s, "interests", post, "/interests/{interest}/restore", "restore-interest", s.restoreInterest, "Undo a removal of the last 30 days")

	handle(s, "alerts", get, "/alerts", "list-alerts", s.listAlerts, "List your alerts, or poll for new ones")
	handle(s, "alerts", get, "/alerts/{paper}", "get-alert", s.getAlert, "Get your alert for a paper")

	handle(s, "marks", get, "/marks", "list-marked", s.listMarked, "List the papers that have a mark, by id")
	handle(s, "marks", patch, "/papers/{paper}/marks", "change-marks", s.changeMarks, "Change a paper's marks, tags or note")
	handle(s, "marks", get, "/tags", "list-tags", s.listTags, "List the tags of your saved papers")

	handle(s, "ratings", get, "/ratings", "list-ratings", s.listRatings, "List your ratings, by paper")
	handle(s, "ratings", put, "/papers/{paper}/rating", "rate", s.rate, "Rate a paper")
	handle(s, "ratings", remove, "/papers/{paper}/rating", "unrate", s.unrate, "Take a rating back")

	handle(s, "papers", get, "/search", "search", s.search, "Search the library")
	handle(s, "papers", get, "/papers/lookup", "find-paper", s.findPaper, "Find a paper in the library by its identifier")
	handle(s, "papers", get, "/papers/{paper}", "get-paper", s.getPaper, "Get a paper")

	alsoAnswers200(s.api.OpenAPI().Paths[route.API+"/profiles/{profile}/interests"].Post, "The profile had it already")
}

// handle adds an operation. Only one that answers GET is open to a read-only token.
func handle[In, Out any](s *server, tag, method, path, id string, do func(context.Context, *In) (*Out, error),
	summary string, options ...func(*huma.Operation)) {
	operation := huma.Operation{Tags: []string{tag}, Method: method, Path: route.API + path, OperationID: id, Summary: summary}
	operation.Errors = failuresOf(operation)
	for _, option := range options {
		option(&operation)
	}
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := do(ctx, in)
		if err != nil {
			return nil, s.problemOf(ctx, method, operation.Path, err)
		}
		return out, nil
	})
}

func creates(operation *huma.Operation) { operation.DefaultStatus = http.StatusCreated }

// An answer is a response with a body, and nothing is a request without parameters or a response without a body.
type (
	answer[T any] struct{ Body T }
	nothing       struct{}
)

type callerKey struct{}

func callerOf(ctx context.Context) token.Caller {
	caller, _ := ctx.Value(callerKey{}).(token.Caller)
	return caller
}

// user returns the one whose token the request has.
func user(ctx context.Context) account.UserID { return callerOf(ctx).User.ID }

// Me is whose token a request has.
type Me struct {
	Email     string `json:"email"`
	TokenName string `json:"token_name"`
	ReadOnly  bool   `json:"read_only"`
}

func (s *server) me(ctx context.Context, _ *nothing) (*answer[Me], error) {
	caller := callerOf(ctx)
	return &answer[Me]{Me{Email: caller.User.Email, TokenName: caller.Token.Name, ReadOnly: caller.Token.ReadOnly}}, nil
}

// convertEach converts a list. The result is never nil, which JSON would give as null.
func convertEach[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// valueOr returns the value of a field of a change or, if the field was left out, the present one.
func valueOr[T any](field *T, present T) T {
	if field == nil {
		return present
	}
	return *field
}
