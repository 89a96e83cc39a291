package jobs_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/source"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// All papers here are invented.

func daysAgo(days int) string { return source.Today().AddDate(0, 0, -days).Format(time.DateOnly) }

func TestABioRxivSpanThatOvercountsBlocksNoLaterDay(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	serve := func(from, until, total int, title string) {
		w.Internet.Put(fmt.Sprintf("/services/biorxiv/details/biorxiv/%s/%s/0/json", daysAgo(from), daysAgo(until)), fmt.Sprintf(
			`{"messages":[{"status":"ok","total":%d}],"collection":[{"doi":"10.1101/00000%d","title":%q,"date":%q,"version":1}]}`, total, from, title, daysAgo(from)))
	}
	serve(7, 4, 3, "Wrens of the short span")
	w.Internet.Put(fmt.Sprintf("/services/biorxiv/details/biorxiv/%s/%s/1/json", daysAgo(7), daysAgo(4)), `{"messages":[{"status":"no posts found"}],"collection":[]}`)
	serve(3, 0, 1, "Wrens of a later day")
	w.Reader(reader, keywords("wren"))
	id := w.Source("biorxiv", "all")
	w.Exec(`UPDATE sources SET watermark = $1, full_text = false`, daysAgo(4))
	w.Run()
	says(t, w.Mail.Next().Text, "short span", "!later day")

	w.Run()
	w.Run()
	w.Mail.None()
	w.Exec(`UPDATE sources SET failing_since = failing_since - interval '15 minutes'`)
	w.Run()
	says(t, w.Mail.Next().Text, "later day", "!short span")
	s, run := sourceOf(t, w, id)
	if says(t, run.Message, daysAgo(7), "after 1 of the 3"); run.Outcome != source.Partial || s.Failing() || !s.Watermark.Equal(source.Today()) {
		t.Errorf("the run is %s, and the source stands at %+v", run.Outcome, s)
	}
}

func feedOf(titlesAndDays ...string) string {
	feed := "<rss><channel><title>Birds</title>"
	for at := 0; at < len(titlesAndDays); at += 2 {
		feed += fmt.Sprintf("<item><guid>%s</guid><title>%[1]s</title><pubDate>%s</pubDate></item>", titlesAndDays[at], titlesAndDays[at+1])
	}
	return feed + "</channel></rss>"
}

func TestWhatAFeedPublishedWhileItsFirstReadFailedIsNews(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Internet.Fail("/source", http.StatusBadGateway)
	w.Internet.Fail("/watched", http.StatusBadGateway)
	w.Source("feed", w.Internet.URL+"/source")
	w.Source("feed", w.Internet.Put("/sound", feedOf("Wrens that were there at once", daysAgo(0))))
	w.Reader(reader, keywords("wren"))
	w.Reader("watcher@example.org", watching(w.Internet.URL+"/watched"))
	w.Run()
	w.Mail.None()

	w.Internet.Put("/source", feedOf("Wrens of before", daysAgo(5), "Wrens since then", daysAgo(0)))
	w.Internet.Put("/watched", feedOf("Owls of before", daysAgo(5), "Owls since then", daysAgo(0)))
	w.Run()
	digests := w.Mail.Take()
	for _, digest := range digests {
		says(t, digest.Subject+digest.Text, "New paper:", "since then", "!of before")
	}
	if len(digests) != 2 {
		t.Errorf("%d digests were sent", len(digests))
	}
}

func TestAFeedThatTurnsOverIsReportedAndReadMoreOften(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	serve := func(first int) string {
		var items []string
		for i := range 4 {
			items = append(items, fmt.Sprint("Report number ", first+i), daysAgo(0))
		}
		return w.Internet.Put("/feed", feedOf(items...))
	}
	id := w.Source("feed", serve(1))
	w.Exec(`UPDATE sources SET schedule = '@every 12h'`)
	for _, step := range []struct {
		first   int
		outcome source.Outcome
		hurried int
	}{{1, source.Complete, 0}, {4, source.Complete, 0}, {20, source.Partial, 1}, {21, source.Complete, 1}} {
		serve(step.first)
		w.Run()
		if _, run := sourceOf(t, w, id); run.Outcome != step.outcome || w.Count(`sources WHERE next_at < now() + interval '2 hours'`) != step.hurried {
			t.Errorf("from item %d on, the run is %s: %s", step.first, run.Outcome, run.Message)
		}
	}
}

func TestAWatchedFeedThatTurnsOverIsReportedAndReadMoreOften(t *testing.T) {
	t.Parallel()
	for _, watched := range []string{"/feed", "/home"} {
		t.Run(watched, func(t *testing.T) {
			t.Parallel()
			w := jobstest.New(t)
			w.Internet.Put("/home", `<!doctype html><title>Birds</title><link rel="alternate" type="application/rss+xml" href="/feed">`)
			user := w.User(reader)
			id := w.Profile(user, watching(w.Internet.URL+watched))
			read := func(first int, hurried bool) {
				t.Helper()
				var items []string
				for i := range 4 {
					items = append(items, fmt.Sprint("Report number ", first+i), daysAgo(0))
				}
				w.Internet.Put("/feed", feedOf(items...))
				interest := pollsOf(t, w, user, id)[0].InterestID
				w.Must(w.Crawler.Poll(t.Context(), interest))
				p := pollsOf(t, w, user, id)[0]
				if p.Failing() || strings.Count(p.Note, "come and gone") > 1 || strings.Contains(p.Note, "come and gone") != hurried || (time.Until(p.NextAt) < 2*time.Hour) != hurried {
					t.Errorf("from item %d on, the poll is %+v", first, p)
				}
			}
			read(1, false)
			read(4, false)
			read(20, true)
			read(20, true)
			read(21, true)
			w.Exec(`UPDATE polls SET turned_over_at = turned_over_at - interval '8 days'`)
			read(22, false)
		})
	}
}

func TestAWatchedArXivListingIsReadWhole(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	const listed = 2030
	w.Internet.Handle("/list/q-bio.PE/recent", func(out http.ResponseWriter, r *http.Request) {
		skip, _ := strconv.Atoi(r.FormValue("skip"))
		show, err := strconv.Atoi(r.FormValue("show"))
		if err != nil {
			show = 50
		}
		var page strings.Builder
		for i := skip; i < min(listed, skip+min(show, 2000)); i++ {
			fmt.Fprintf(&page, `<dt><a href="https://arxiv.org/abs/%s">arXiv</a></dt>`, jobstest.ArXivID(i+1))
		}
		_, _ = io.WriteString(out, "<!doctype html><title>Recent</title><dl>"+page.String()+"</dl>")
	})
	w.Internet.Fail("/services/arxiv", http.StatusTooManyRequests)
	w.Reader(reader, watching(w.Internet.URL+"/list/q-bio.PE/recent?show=25"))
	w.Run()
	if links := w.Count(`poll_links WHERE key LIKE 'arxiv:%'`); links != listed {
		t.Errorf("%d of the %d papers were noted", links, listed)
	}
}

func TestThrottlingCostsAnOpenCopyNoTry(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Source("arxiv", "q-bio.PE")
	w.Run()
	throttled := preprint(1, "Wrens behind a throttle")
	w.Internet.ArXiv(throttled)
	for _, status := range []int{http.StatusNotAcceptable, http.StatusTooManyRequests} {
		w.Internet.Handle("/services/arxiv-pdf/"+throttled.ArXiv, func(out http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Accept") == "" {
				t.Error("the request does not say what it accepts")
			}
			out.WriteHeader(status)
		})
		w.Exec(`UPDATE full_texts SET next_at = now()`)
		w.Run()
		if w.Count(`full_texts WHERE attempts = 0 AND next_at > now() AND strpos(error, $1) > 0`, strconv.Itoa(status)) != 1 {
			t.Errorf("after %d the copy is not simply put off", status)
		}
	}
}

func TestAPublicationThatBioRxivLinksWeeksLateIsTold(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, keywords("wren"))
	w.Internet.Handle("/services/biorxiv/", func(out http.ResponseWriter, r *http.Request) {
		reply, published := `{"messages":[{"status":"no posts found"}],"collection":[]}`, daysAgo(51)
		if parts := strings.Split(r.URL.Path, "/"); parts[4] == "biorxiv" && parts[5] <= published && published <= parts[6] {
			reply = `{"messages":[{"status":"ok","total":1}],"collection":[{"preprint_doi":"10.1101/000008","published_doi":"10.5555/jx.31",
				"preprint_title":"Wrens in winter","preprint_platform":"bioRxiv","published_date":"` + published + `"}]}`
		}
		_, _ = io.WriteString(out, reply)
	})
	w.News(paper.Record{Title: "Wrens in winter", DOI: "10.1101/000008", Venue: "bioRxiv", Type: paper.Preprint})
	w.Run()
	w.Run()
	if w.Count(`notices WHERE kind = 'published'`) != 1 {
		t.Error("the reader is not told")
	}
}
