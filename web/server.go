// Package web serves the pages. Its handlers read a request, call the domain, and render or redirect.
package web

import (
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"runtime"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"citewatch/domain/meaning"
	"citewatch/domain/metrics"
	"citewatch/domain/source"
	"citewatch/web/api"
)

// Config is all that the pages need.
type Config struct {
	Pool    *pgxpool.Pool
	Log     *slog.Logger
	BaseURL *url.URL
	Kinds   []source.Kind
	// MailFolder is set if email is written to files instead of being sent.
	MailFolder string
	// TrustedProxies may say, in X-Forwarded-For, whom they are forwarding.
	TrustedProxies []netip.Prefix
	// Metrics, if set, is told how long each request took.
	Metrics *metrics.Process
	// Encoder is nil in a process that works on words alone.
	Encoder *meaning.Encoder
	SignOn  SignOn
}

type server struct {
	Config
	assets string
}

// New returns the whole site.
func New(config Config) (http.Handler, error) {
	allowSpareThreads()
	s := &server{Config: config}
	e := echo.New()
	e.HTTPErrorHandler = s.showFailure
	e.IPExtractor = s.clientAddress()
	sameOrigin, err := s.sameOrigin()
	if err != nil {
		return nil, err
	}
	recoverPanics := middleware.RecoverWithConfig(middleware.RecoverConfig{DisableErrorHandler: true, LogErrorFunc: withStack})
	always := guards{recoverPanics, s.secureHeaders, middleware.Gzip()}
	if s.Metrics != nil {
		always = append(guards{s.timeRequests}, always...)
	}
	api.Mount(e, api.Config{Pool: s.Pool, Log: s.Log, BaseURL: s.BaseURL.String(), Encoder: s.Encoder}, always...)
	e.Use(always...)
	e.Use(sameOrigin, s.loadUser)
	if err := s.serveStatic(e); err != nil {
		return nil, err
	}
	s.routes(e)
	return e, nil
}

// allowSpareThreads lets Go run more threads than there are cores. While jobs keep all of them
// busy, it notices an answer from Postgres only every 10 ms, and a click waits for several.
var allowSpareThreads = sync.OnceFunc(func() {
	const spare = 4
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spare)
})
