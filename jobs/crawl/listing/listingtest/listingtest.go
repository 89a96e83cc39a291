// Package listingtest runs a service's client against a local server.
package listingtest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"citewatch/domain/format/reply/replytest"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/fetch/fetchtest"
	"citewatch/jobs/crawl/harvest"
)

// Serve returns a client for which handler is the named service.
func Serve(t *testing.T, service string, handler http.HandlerFunc) (*fetch.Client, *fetchtest.Pacer) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return fetchtest.PacedClient(t, map[string]string{service: server.URL})
}

// A Reply is a scripted answer. Its status is 200 unless set.
type Reply struct {
	Status int
	Header map[string]string
	Body   string
}

// Send writes the reply.
func (reply Reply) Send(w http.ResponseWriter) {
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(max(reply.Status, http.StatusOK))
	fmt.Fprint(w, reply.Body)
}

// Recorded is a real reply, such as "pubmed/esearch.json". It skips the test if that is not installed.
func Recorded(t *testing.T, status int, name string) Reply {
	return Reply{Status: status, Body: string(replytest.Recorded(t, name))}
}

// Script sends replies in turn, and fails the test unless exactly that many are asked for.
func Script(t *testing.T, replies ...Reply) http.HandlerFunc {
	t.Cleanup(func() {
		if len(replies) > 0 {
			t.Errorf("%d replies were never asked for", len(replies))
		}
	})
	return func(w http.ResponseWriter, r *http.Request) {
		if len(replies) == 0 {
			t.Errorf("unexpected request %s", r.URL)
			return
		}
		next := replies[0]
		replies = replies[1:]
		next.Send(w)
	}
}

// Require fails the test unless r has these parameters. An empty value must be absent.
func Require(t *testing.T, r *http.Request, parameters map[string]string) {
	t.Helper()
	for name, want := range parameters {
		if got := r.URL.Query().Get(name); got != want {
			t.Errorf("%s has %s=%q, want %q", r.URL.Path, name, got, want)
		}
	}
}

// Join puts what spell makes of each number from first up to end between commas.
func Join(first, end int, spell func(int) string) string {
	var parts []string
	for n := first; n < end; n++ {
		parts = append(parts, spell(n))
	}
	return strings.Join(parts, ",")
}

// Day returns a day of March 2031.
func Day(day int) time.Time { return time.Date(2031, time.March, day, 0, 0, 0, 0, time.UTC) }

// Window asks for target from the first of March 2031 to a later day.
func Window(target string, until int) harvest.Request {
	return harvest.Request{Target: target, From: Day(1), Until: Day(until)}
}

// A Run is what a crawler keeps of a window.
type Run struct {
	First    harvest.Page
	Items    []harvest.Item
	Problems []string
	// Err joins the errors of the pages that had to be asked for again.
	Err error
}

const maxFailures = 3

// Walk reads a window as the crawler does, asking again for a page that fails.
// It fails the test if the window is never finished.
func Walk(t *testing.T, read func(context.Context, harvest.Request) (harvest.Page, error), request harvest.Request) Run {
	t.Helper()
	var run Run
	for failures := 0; failures < maxFailures; {
		page, err := read(t.Context(), request)
		if err != nil {
			run.Err = errors.Join(run.Err, err)
			failures++
			continue
		}
		if request.Cursor == "" {
			run.First = page
		}
		run.Items = append(run.Items, page.Items...)
		run.Problems = append(run.Problems, page.Problems...)
		request.Cursor = page.Next
		if page.Next == "" {
			return run
		}
	}
	t.Fatalf("the window was not finished: %v", run.Err)
	return run
}

// Served fails the test unless the run has this many items, each with an id of its own.
func (run Run) Served(t *testing.T, want int) {
	t.Helper()
	ids := map[string]bool{}
	for _, item := range run.Items {
		ids[item.Record.ID] = true
	}
	if len(run.Items) != want || len(ids) != want {
		t.Fatalf("got %d items with %d ids, want %d", len(run.Items), len(ids), want)
	}
}

// Is fails the test unless err wraps want, or both are nil.
func Is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}
