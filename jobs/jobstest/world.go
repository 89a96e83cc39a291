// Package jobstest runs a whole installation for a test: real Postgres, the real
// workers, a real SMTP server, and a crawler that reaches only a local server.
package jobstest

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/format/jsonl"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/source"
	"citewatch/jobs"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/deliver"
	"citewatch/jobs/index"
	"citewatch/testdata/demo"
)

// A World is an installation. Its methods fail the test when anything goes wrong.
type World struct {
	jobs.Workers
	Mail     *MailServer
	Internet *Internet
	// ModelDir is the Encoder's folder. It holds no model at first.
	ModelDir string

	t       testing.TB
	working sync.Mutex
	// stop is set while the workers run.
	stop func() error
}

// New returns an empty installation whose workers have not started.
func New(t testing.TB) *World {
	t.Helper()
	w := &World{Mail: NewMailServer(t), Internet: NewInternet(t), t: t}
	w.Pool, w.Log, w.BaseURL = pgtest.New(t), slog.New(slog.NewTextHandler(t.Output(), nil)), "http://citewatch.test"
	w.UseCrawler(w.CrawlOptions())
	w.withoutModel()
	var err error
	w.Mailer, err = deliver.NewMailer(w.Mail.URL, "alerts@citewatch.test", "")
	w.Must(err)
	return w
}

// UseCrawler replaces the crawler with one that never waits between requests.
func (w *World) UseCrawler(options crawl.Options) {
	options.Fetch.Pace = func(_ context.Context, _ string, request func() time.Duration) error {
		request()
		return nil
	}
	w.Crawler = crawl.New(w.Pool, w.Log, options)
}

// CrawlOptions keeps a crawler to the world's Internet. It leaves the real pace in force.
func (w *World) CrawlOptions() crawl.Options {
	services := map[string]*url.URL{}
	for _, name := range crawl.Services {
		services[name] = &url.URL{Scheme: "http", Host: strings.TrimPrefix(w.Internet.URL, "http://"), Path: "/services/" + name}
	}
	return crawl.Options{Fetch: fetch.Options{Offline: true, Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, ServiceURLs: services}}
}

// Must fails the test if there is an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Work starts the workers, if they have not been started. They stop with the test.
func (w *World) Work() {
	w.working.Lock()
	defer w.working.Unlock()
	if w.stop == nil {
		var err error
		w.stop, err = w.Start(w.t.Context())
		w.Must(err)
		w.t.Cleanup(w.StopWork)
	}
}

// StopWork stops the workers until the next Work or Run, so that a test can act while jobs wait.
func (w *World) StopWork() {
	w.working.Lock()
	defer w.working.Unlock()
	if stop := w.stop; stop != nil {
		w.stop = nil
		w.Must(stop())
	}
}

// WorkElsewhere starts workers with connections of their own, as another process would.
func (w *World) WorkElsewhere() {
	other := w.Workers
	var err error
	other.Pool, err = postgres.Open(w.t.Context(), w.Pool.Config().ConnString())
	w.Must(err)
	w.t.Cleanup(other.Pool.Close)
	stop, err := other.Start(w.t.Context())
	w.Must(err)
	w.t.Cleanup(func() { w.Must(stop()) })
}

// Run does what "citewatch run" does.
func (w *World) Run() {
	w.t.Helper()
	w.Must(w.EncodeForScoring(w.t.Context()))
	w.Work()
	w.Must(w.Cycle(w.t.Context()))
}

// Exec runs SQL, which is how a test makes time pass.
func (w *World) Exec(sql string, args ...any) {
	w.t.Helper()
	w.Must(postgres.Exec(w.t.Context(), w.Pool, sql, args...))
}

// OneShare has all readers matched in the same batches. A new installation has two shares, and two users who are added
// one after the other are in different ones, so a test that a batch keeps its readers apart needs this. Call it first.
func (w *World) OneShare() {
	w.t.Helper()
	w.Exec(`DELETE FROM shares WHERE remainder <> 0; UPDATE shares SET modulus = 1`)
}

// User adds a confirmed account with a daily digest.
func (w *World) User(email string) account.User {
	w.t.Helper()
	user, err := account.Create(w.t.Context(), w.Pool, account.NewUser{Email: email, Confirmed: true})
	w.Must(err)
	return user
}

// Profile adds a document's interests to the user's profile of that name.
func (w *World) Profile(user account.User, d profile.Document) profile.ID {
	w.t.Helper()
	_, remarks, err := edit.Import(w.t.Context(), w.Pool, user.ID, d)
	w.Must(err)
	if at := slices.IndexFunc(remarks, func(r edit.Remark) bool { return r.Refused }); at >= 0 {
		w.t.Fatal(remarks[at].Message)
	}
	id, err := profile.FindOrCreate(w.t.Context(), w.Pool, user.ID, d.Name)
	w.Must(err)
	return id
}

// Reader adds a user with one profile.
func (w *World) Reader(email string, d profile.Document) account.User {
	w.t.Helper()
	user := w.User(email)
	w.Profile(user, d)
	return user
}

// History imports papers that are never emailed.
func (w *World) History(records ...paper.Record) { w.t.Helper(); w.importRecords(records, true) }

// News imports papers as news.
func (w *World) News(records ...paper.Record) { w.t.Helper(); w.importRecords(records, false) }

// Background imports the demo's thirty papers, whose DOIs are 10.5555/invented.1 and so on, as history.
func (w *World) Background() { w.t.Helper(); w.importFile(demo.Library, true) }

func (w *World) importRecords(records []paper.Record, backfill bool) {
	w.t.Helper()
	var file bytes.Buffer
	for _, record := range records {
		w.Must(jsonl.Write(&file, record))
	}
	w.importFile(file.Bytes(), backfill)
}

func (w *World) importFile(file []byte, backfill bool) {
	w.t.Helper()
	papers := index.Import{DB: w.Pool, Backfill: backfill, Problem: func(problem error) { w.t.Error(problem) }}
	w.Must(papers.File(w.t.Context(), bytes.NewReader(file), io.Discard))
}

// Source adds a source with the default backfill period.
func (w *World) Source(kindName, target string) source.ID {
	w.t.Helper()
	kinds := w.Crawler.Kinds()
	kind := kinds[slices.IndexFunc(kinds, func(k source.Kind) bool { return k.Name == kindName })]
	id, err := source.Add(w.t.Context(), w.Pool, kind, target, kind.Defaults())
	w.Must(err)
	return id
}

// WorkOf returns the work with an identifier, as the user or library.Public knows it.
func (w *World) WorkOf(viewer account.UserID, id string) library.WorkID {
	w.t.Helper()
	work, err := library.Find(w.t.Context(), w.Pool, viewer, paper.ParseID(id))
	w.Must(err)
	return work
}

// Alerts returns all that is in a user's lists, by title.
func (w *World) Alerts(user account.User) map[string]inbox.Alert {
	w.t.Helper()
	alerts, _, err := inbox.List(w.t.Context(), w.Pool, user, inbox.Filter{}, library.Page{})
	w.Must(err)
	byTitle := map[string]inbox.Alert{}
	for _, a := range alerts {
		if _, twice := byTitle[a.Title]; twice {
			w.t.Errorf("“%s” is listed twice", a.Title)
		}
		byTitle[a.Title] = a
	}
	return byTitle
}

// DigestAlerts returns the whole list behind a digest's email, which may have had room for only some of it.
func (w *World) DigestAlerts(user account.User, m Message) []inbox.Alert {
	w.t.Helper()
	alerts, _, err := inbox.List(w.t.Context(), w.Pool, user, inbox.Filter{Digest: m.Digest()}, library.Page{})
	w.Must(err)
	return alerts
}

// Says fails the test unless text has each of the phrases. One that starts with "!" must be absent.
func Says(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if absent, negated := strings.CutPrefix(phrase, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("expected %q in:\n%s", phrase, text)
		}
	}
}

// Count counts the rows of a table, which may be followed by a condition.
func (w *World) Count(from string, args ...any) int {
	w.t.Helper()
	count, err := postgres.Value[int](w.t.Context(), w.Pool, `SELECT count(*) FROM `+from, args...)
	w.Must(err)
	return count
}
