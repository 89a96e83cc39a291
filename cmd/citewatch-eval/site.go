package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch"
	"citewatch/web"
)

// A site serves the pages from a pool of its own, as it would beside a worker process.
type site struct {
	*echo.Echo
	pool *pgxpool.Pool
}

func openSite(ctx context.Context, beside *pgxpool.Pool) (s site, err error) {
	if s.pool, err = postgres.Open(ctx, beside.Config().ConnString()); err != nil {
		return s, err
	}
	address := &url.URL{Scheme: "http", Host: "localhost"}
	handler, err := web.New(web.Config{Pool: s.pool, Log: slog.Default(), BaseURL: address, Kinds: sourceKinds(s.pool)})
	if err != nil {
		s.pool.Close()
		return site{}, fmt.Errorf("setting up the site: %w", err)
	}
	s.Echo = handler.(*echo.Echo) // for its list of routes
	return s, nil
}

func sourceKinds(pool *pgxpool.Pool) []source.Kind {
	return crawl.New(pool, slog.Default(), crawl.Options{Fetch: fetch.Options{Offline: true}}).Kinds()
}

// A visitor is a signed-in reader with a profile.
type visitor struct {
	UserID    account.UserID
	ProfileID profile.ID
	site      site
	session   string
}

func (s site) signIn(ctx context.Context, count int) ([]visitor, error) {
	visitors, err := postgres.All[visitor](ctx, s.pool, `SELECT user_id, id AS profile_id FROM profiles ORDER BY id LIMIT $1`, count)
	for i := 0; i < len(visitors) && err == nil; i++ {
		visitors[i].site = s
		visitors[i].session, err = account.StartSession(ctx, s.pool, visitors[i].UserID)
	}
	return visitors, err
}

func (v visitor) get(ctx context.Context, path string) error {
	return v.send(httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil), http.StatusOK)
}

// post sends a form, and does not follow the redirect that answers it.
func (v visitor) post(ctx context.Context, path string, form url.Values) error {
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return v.send(request, http.StatusSeeOther)
}

func (v visitor) send(request *http.Request, status int) error {
	request.AddCookie(&http.Cookie{Name: web.SessionCookie, Value: v.session})
	response := httptest.NewRecorder()
	v.site.ServeHTTP(response, request)
	if response.Code != status {
		return fmt.Errorf("%s answers %d", request.URL.Path, response.Code)
	}
	return nil
}
