package fetch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/fetch/fetchtest"
)

type routes map[string]http.HandlerFunc

func serve(t *testing.T, routes routes) *httptest.Server {
	mux := http.NewServeMux()
	for path, handler := range routes {
		mux.Handle(path, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func unreachable(t *testing.T) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }
}

var catalogue = fetch.Service{Name: "catalogue", BaseURL: "https://catalogue.invalid", Interval: 2 * time.Second}

func catalogueAt(t *testing.T, server *httptest.Server) (*fetch.Client, *fetchtest.Pacer) {
	return fetchtest.PacedClient(t, map[string]string{catalogue.Name: server.URL + "/api/?site=1"})
}

func TestCallBuildsTheRequestAndReturnsFailuresWithTheirBody(t *testing.T) {
	client, _ := catalogueAt(t, serve(t, routes{"/robots.txt": unreachable(t), "/": func(w http.ResponseWriter, r *http.Request) {
		reply(http.StatusBadRequest, r.RequestURI+" "+r.UserAgent())(w, r)
	}}))
	response, err := client.Call(t.Context(), catalogue, fetch.Request{
		Path:  "/works/" + url.PathEscape("10.5555/a?b"),
		Query: url.Values{"key": {"secret%3D"}},
	})
	want := "/api/works/10.5555%2Fa%3Fb?key=secret%253D&site=1 citewatch (literature alerts; mailto:operator@example.org)"
	if err != nil || string(response.Body) != want {
		t.Fatalf("got %q, %v", response.Body, err)
	}
	var status *fetch.StatusError
	if !errors.As(response.Err(), &status) || status.Status != http.StatusBadRequest || strings.Contains(status.Error(), "secret") {
		t.Errorf("Err() = %v", response.Err())
	}
}

func TestRetryAfter(t *testing.T) {
	const interval, asked = 2 * time.Second, 90 * time.Second
	for name, c := range map[string]struct {
		status, failures int
		header           string
		wantStatus       int
		wantRests        []time.Duration
	}{
		"waits and resumes":    {429, 1, "90", 200, []time.Duration{asked, interval}},
		"gives up":             {503, 9, "90", 503, []time.Duration{asked, asked, asked}},
		"a date in the past":   {503, 1, "Mon, 01 Jan 2001 00:00:00 GMT", 200, []time.Duration{interval, interval}},
		"a date far ahead":     {503, 1, "Fri, 01 Jan 2100 00:00:00 GMT", 0, []time.Duration{24 * time.Hour}},
		"no header, no retry":  {503, 1, "", 503, []time.Duration{interval}},
		"ignored on a success": {200, 1, "90", 200, []time.Duration{interval}},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			client, pacer := catalogueAt(t, serve(t, routes{"/": func(w http.ResponseWriter, _ *http.Request) {
				if requests.Add(1) <= int64(c.failures) {
					w.Header().Set("Retry-After", c.header)
					w.WriteHeader(c.status)
				}
			}}))
			response, err := client.Call(t.Context(), catalogue, fetch.Request{})
			_, busy := errors.AsType[*fetch.BusyError](err)
			if rests := pacer.Rests(catalogue.Name); response.Status != c.wantStatus || busy != (c.wantStatus == 0) || !slices.Equal(rests, c.wantRests) {
				t.Errorf("status %d, error %v, rests %v", response.Status, err, rests)
			}
		})
	}
}

func TestAReplyCanLengthenTheRestToADayAtMost(t *testing.T) {
	client, pacer := catalogueAt(t, serve(t, routes{"/": reply(200, "the last of today's budget")}))
	request := fetch.Request{Rest: func(fetch.Response) time.Duration { return 1000 * time.Hour }}
	if _, err := client.Call(t.Context(), catalogue, request); err != nil {
		t.Fatal(err)
	}
	_, err := client.Call(t.Context(), catalogue, request)
	if _, busy := errors.AsType[*fetch.BusyError](err); !busy {
		t.Errorf("got %v, want a BusyError", err)
	}
	if rests := pacer.Rests(catalogue.Name); !slices.Equal(rests, []time.Duration{24 * time.Hour}) {
		t.Errorf("rests %v", rests)
	}
}

func TestAuthorizationStaysWithItsHost(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Authorization")) }
	other := serve(t, routes{"/": echo})
	client, _ := catalogueAt(t, serve(t, routes{"/api/near": redirect("/echo"), "/api/far": redirect(other.URL), "/echo": echo}))
	for path, want := range map[string]string{"near": "Bearer secret", "far": ""} {
		response, err := client.Call(t.Context(), catalogue, fetch.Request{Path: path, Header: http.Header{"Authorization": {"Bearer secret"}}})
		if err != nil || string(response.Body) != want {
			t.Errorf("%s: got %q, %v", path, response.Body, err)
		}
	}
}

func TestGuardRefusesWhatIsNotAllowed(t *testing.T) {
	server := serve(t, routes{"/": unreachable(t)})
	pace := new(fetchtest.Pacer).Pace
	if _, err := fetch.New(fetch.Options{Pace: pace}).Page(t.Context(), server.URL, fetch.Validators{}); !errors.Is(err, fetch.ErrNotPublic) {
		t.Errorf("by default: got %v", err)
	}
	if _, err := fetch.New(fetch.Options{Pace: pace, Offline: true}).Page(t.Context(), server.URL, fetch.Validators{}); !errors.Is(err, fetch.ErrOffline) {
		t.Errorf("offline: got %v", err)
	}
	byName := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	client, _ := catalogueAt(t, serve(t, routes{"/": redirect(byName)}))
	if _, err := client.Call(t.Context(), catalogue, fetch.Request{}); !errors.Is(err, fetch.ErrOffline) {
		t.Errorf("offline, redirected to a name: got %v", err)
	}
}

func TestPageIsConditionalPacedAndAsksForRobotsOnce(t *testing.T) {
	server := serve(t, routes{"/old": redirect("/papers"), "/papers": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"v1"`)
		http.ServeContent(w, r, "papers.html", time.Time{}, strings.NewReader("<p>Papers"))
	}})
	client, pacer := fetchtest.PacedClient(t, nil)
	first, err := client.Page(t.Context(), server.URL+"/old", fetch.Validators{})
	if err != nil || string(first.Body) != "<p>Papers" || first.URL.Path != "/papers" {
		t.Fatalf("got %+v, %v", first, err)
	}
	if second, err := client.Page(t.Context(), server.URL+"/old", first.Validators()); err != nil || second.Status != http.StatusNotModified {
		t.Errorf("got %+v, %v", second, err)
	}
	if rests := pacer.Rests(first.URL.Host); !slices.Equal(rests, slices.Repeat([]time.Duration{time.Second}, 5)) {
		t.Errorf("rests %v, want one for robots.txt and four for the pages", rests)
	}
}

func TestPageLeavesAPDFUnread(t *testing.T) {
	server := serve(t, routes{"/a.pdf": reply(200, "%PDF-1.7 invented")})
	response, err := fetchtest.Client(t, nil).Page(t.Context(), server.URL+"/a.pdf", fetch.Validators{})
	if err != nil || response.Body != nil || response.Header.Get("Content-Type") != "application/pdf" {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestPageFailures(t *testing.T) {
	const wall = "<html><title>Just a moment...</title>"
	closed := serve(t, routes{"/robots.txt": reply(200, "User-agent: *\nDisallow: /"), "/": unreachable(t)})
	failing := serve(t, routes{"/robots.txt": reply(500, ""), "/": unreachable(t)})
	limiting := serve(t, routes{"/robots.txt": reply(429, ""), "/": unreachable(t)})
	walled := serve(t, routes{"/": reply(503, wall)})
	site := serve(t, routes{
		"/moved":   redirect(closed.URL + "/papers"),
		"/loop":    redirect("/loop"),
		"/file":    redirect("file:///papers"),
		"/wall200": reply(200, wall),
		"/wall403": reply(403, wall),
		"/cut": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "<p>")
		},
		"/huge": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			defer packed.Close()
			_, _ = packed.Write(bytes.Repeat([]byte(" "), 17<<20))
		},
	})
	untrusted := httptest.NewTLSServer(unreachable(t))
	defer untrusted.Close()

	for address, want := range map[string]string{
		closed.URL + "/papers": fetch.ErrRobots.Error(),
		site.URL + "/moved":    fetch.ErrRobots.Error(),
		failing.URL + "/":      "robots.txt, which must come before any page",
		limiting.URL + "/":     "too many requests",
		walled.URL + "/":       fetch.ErrBotWall.Error(),
		site.URL + "/wall200":  fetch.ErrBotWall.Error(),
		site.URL + "/wall403":  fetch.ErrBotWall.Error(),
		site.URL + "/huge":     fetch.ErrTooLarge.Error() + " (over 16 MB)",
		site.URL + "/gone":     "has nothing at this address (HTTP 404)",
		site.URL + "/loop":     "redirects more than 10 times",
		site.URL + "/file":     "not a web address",
		site.URL + "/cut":      "before its reply was complete",
		untrusted.URL + "/":    "certificate",
		"ida's papers":         "not a web address",
	} {
		_, err := fetchtest.Client(t, nil).Page(t.Context(), address+"?key=secret", fetch.Validators{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	server := serve(t, routes{"/": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }})
	client := fetch.New(fetch.Options{
		Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, Offline: true,
		Pace: new(fetchtest.Pacer).Pace, Timeout: time.Millisecond,
	})
	silent := fetch.Service{BaseURL: server.URL}
	if _, err := client.Call(t.Context(), silent, fetch.Request{}); err == nil || !strings.Contains(err.Error(), "did not answer within") {
		t.Errorf("got %v", err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := client.Call(stopped, silent, fetch.Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
}
