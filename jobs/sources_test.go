package jobs_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/jobs/crawl"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/sharedtest"
	"citewatch/testdata/slowtest"
)

func preprint(number int, title string, categories ...string) jobstest.Preprint {
	return jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(number), Title: title, Authors: []string{"Una Pell"}, Abstract: "See the title.", Categories: categories}}
}

func sourceOf(t *testing.T, w *jobstest.World, id source.ID) (source.Source, source.Run) {
	t.Helper()
	s, err := source.Get(t.Context(), w.Pool, id)
	w.Must(err)
	runs, err := source.Runs(t.Context(), w.Pool, id, 1)
	w.Must(err)
	return s, runs[0]
}

func librarySize(t *testing.T, w *jobstest.World) int {
	t.Helper()
	size, err := library.Size(t.Context(), w.Pool)
	w.Must(err)
	return size
}

func TestNewsBelongsToAnArrival(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	daysAgo := func(days int) time.Time { return time.Now().AddDate(0, 0, -days) }
	backfilled := preprint(1, "Wrens of the backfill", "q-bio.PE", "q-bio.NC")
	w.Internet.ArXiv(backfilled)
	w.Reader(reader, keywords("wren"))
	w.Source("arxiv", "q-bio.PE")
	w.Source("arxiv", "q-bio.NC")
	w.Run()
	w.Mail.None()

	late := preprint(2, "Wrens served four days late")
	late.Submitted = []time.Time{daysAgo(4)}
	crossListed := preprint(3, "Wrens only cross-listed", "cs.AI", "q-bio.PE", "q-bio.NC")
	alreadyRevised := preprint(4, "Wrens that are new yet revised")
	alreadyRevised.Submitted = []time.Time{daysAgo(2), daysAgo(1)}
	old := preprint(5, "Wrens of years ago, revised")
	old.Submitted = []time.Time{daysAgo(900), daysAgo(1)}
	stored := preprint(6, "Wrens that an import stored earlier")
	w.History(stored.Record)
	w.Internet.ArXiv(backfilled, late, crossListed, alreadyRevised, old, stored)
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.Subject, "4 new papers")
	says(t, digest.Text, late.Title, crossListed.Title, alreadyRevised.Title, stored.Title, "!"+old.Title, "!"+backfilled.Title)

	late.Submitted, late.Title = append(late.Submitted, daysAgo(0)), "Wrens, second version"
	w.Internet.ArXiv(late)
	w.Run()
	w.Mail.None()
}

func TestOneDeadSourceStopsNoOtherAndCatchesUp(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	item := func(number int) string {
		return fmt.Sprintf("<item><title>Wren number %d</title><guid>w%[1]d</guid><link>https://example.org/%[1]d</link></item>", number)
	}
	feed := func(items string) string {
		return w.Internet.Put("/feed", "<rss><channel><title>Birds</title>"+items+"</channel></rss>")
	}
	w.Reader(reader, keywords("wren"))
	quiet, flaky := w.Source("arxiv", "q-bio.PE"), w.Source("feed", feed(item(1)))
	w.Run()

	w.Internet.Fail("/feed", http.StatusServiceUnavailable)
	var waits []time.Duration
	for range 6 {
		w.Run()
		s, _ := sourceOf(t, w, flaky)
		waits = append(waits, time.Until(s.NextAt))
	}
	if s, run := sourceOf(t, w, flaky); !s.Failing() || s.LastSuccessAt == nil || !strings.Contains(s.Error, "503") || run.Outcome != source.Failed || waits[5] < 16*waits[0] {
		t.Errorf("the dead source should show its error and last success, and back off: %+v, %v", s, waits)
	}
	if s, run := sourceOf(t, w, quiet); s.Failing() || run.Outcome != source.Complete || run.New != 0 {
		t.Errorf("the quiet source should be checked with nothing new: %+v", run)
	}

	feed(item(3) + item(2) + "<item><guid>untitled</guid></item>" + item(1))
	w.Run()
	says(t, w.Mail.Next().Text, "Wren number 2", "Wren number 3", "!Wren number 1")
	if s, run := sourceOf(t, w, flaky); s.Failing() || run.Unreadable != 1 {
		t.Errorf("after recovering, with one bad item: %+v", run)
	}
}

func TestABusyFeedThatStopsChangingIsStale(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	items := ""
	for i := range 40 {
		items += fmt.Sprintf("<item><title>Article %d</title><guid>a%[1]d</guid></item>", i)
	}
	serve := func() string {
		return w.Internet.Put("/feed", "<rss><channel><lastBuildDate>"+time.Now().Format(time.RFC1123)+"</lastBuildDate>"+items+"</channel></rss>")
	}
	id := w.Source("feed", serve())
	w.Run()
	if s, _ := sourceOf(t, w, id); s.Stale {
		t.Fatal("a feed is stale on its first day")
	}
	w.Exec(`UPDATE sources SET last_new_at = now() - interval '5 days'`)
	serve()
	w.Run()
	if s, _ := sourceOf(t, w, id); !s.Stale {
		t.Error("five days of the same 40 items are not flagged")
	}
}

func TestACrawlThatIsKilledAtAnyPageLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, keywords("wren"))
	id := w.Source("arxiv", "q-bio.PE")
	w.Must(w.Crawler.Harvest(t.Context(), id))
	w.Exec(`UPDATE sources SET watermark = watermark - 20`)
	before, _ := sourceOf(t, w, id)

	var papers []jobstest.Preprint
	for i := range 7 {
		papers = append(papers, preprint(i, fmt.Sprint("Wren study ", i)))
	}
	// Each life reads one page and dies while it asks for the next.
	for life := range 3 {
		ctx, kill := context.WithCancel(t.Context())
		var asked atomic.Int32
		w.Internet.Handle("/services/arxiv", func(rw http.ResponseWriter, r *http.Request) {
			if asked.Add(1) == 2 {
				kill()
				<-r.Context().Done()
				return
			}
			jobstest.Repository(papers...).ServeHTTP(rw, r)
		})
		if w.Crawler.Harvest(ctx, id) == nil {
			t.Fatal("the crawl was not killed")
		}
		if s, _ := sourceOf(t, w, id); !s.Watermark.Equal(*before.Watermark) || librarySize(t, w) != 2*(life+1) {
			t.Fatalf("after life %d the watermark is %v and the library has %d papers", life, s.Watermark, librarySize(t, w))
		}
	}
	w.Internet.ArXiv(papers...)
	w.Run()
	says(t, w.Mail.Next().Subject, "7 new papers")
	if s, _ := sourceOf(t, w, id); !s.Watermark.Equal(source.Today()) {
		t.Errorf("the watermark stayed at %v", s.Watermark)
	}
	says(t, strings.Join(w.Internet.Requests(), " "), "from="+before.Watermark.AddDate(0, 0, -3).Format(time.DateOnly))
}

func TestARunThatFailsMidwayIsPartialAndItsWatermarkStays(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	papers := []jobstest.Preprint{preprint(1, "One"), preprint(2, "Two"), preprint(3, "Three"), preprint(4, "Four"), preprint(5, "Five")}
	w.Internet.Handle("/services/arxiv", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("resumptionToken") != "" {
			rw.WriteHeader(http.StatusBadGateway)
			return
		}
		jobstest.Repository(papers...).ServeHTTP(rw, r)
	})
	id := w.Source("arxiv", "q-bio.PE")
	w.Must(w.Crawler.Harvest(t.Context(), id))
	if s, run := sourceOf(t, w, id); run.Outcome != source.Partial || run.Found != 2 || s.Watermark != nil {
		t.Fatalf("got %+v with the watermark %v", run, s.Watermark)
	}
	w.Internet.ArXiv(papers...)
	w.Must(w.Crawler.Harvest(t.Context(), id))
	if _, run := sourceOf(t, w, id); run.Outcome != source.Complete || librarySize(t, w) != 5 {
		t.Errorf("after the retry: %+v and %d papers", run, librarySize(t, w))
	}
}

func TestALongRetryAfterPutsOneSourceOffAndNoOther(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Crawler = crawl.New(w.Pool, w.Log, w.CrawlOptions())
	w.Internet.Handle("/services/arxiv", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Retry-After", "900")
		rw.WriteHeader(http.StatusTooManyRequests)
	})
	busy := w.Source("arxiv", "q-bio.PE")
	other := w.Source("feed", w.Internet.Put("/feed", "<rss><channel><item><title>A wren</title></item></channel></rss>"))
	w.Run()

	if s, _ := sourceOf(t, w, busy); time.Until(s.NextAt) < 10*time.Minute || time.Until(s.NextAt) > 15*time.Minute {
		t.Errorf("the source is next tried at %v", s.NextAt)
	}
	if asked := strings.Count(strings.Join(w.Internet.Requests(), " "), "/services/arxiv"); asked != 1 {
		t.Errorf("arXiv was asked %d times after it said to wait", asked)
	}
	if s, _ := sourceOf(t, w, other); s.Failing() || librarySize(t, w) != 1 {
		t.Errorf("the other source did not go on: %+v", s)
	}
}

// The two crawlers share nothing but the database, as two processes would. The test can only fail by being too fast.
func TestArXivsRateHoldsAcrossWorkers(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	var mutex sync.Mutex
	var times []time.Time
	w.Internet.Handle("/services/arxiv", func(rw http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		times = append(times, time.Now())
		mutex.Unlock()
		jobstest.Repository(preprint(1, "One", "q-bio.PE", "q-bio.NC", "cs.AI")).ServeHTTP(rw, r)
	})
	var crawlers sync.WaitGroup
	for _, category := range []string{"q-bio.PE", "q-bio.NC", "cs.AI"} {
		pool, err := postgres.Open(t.Context(), w.Pool.Config().ConnString())
		w.Must(err)
		t.Cleanup(pool.Close)
		id := w.Source("arxiv", category)
		w.Exec(`UPDATE sources SET watermark = $2 WHERE id = $1`, id, source.Today()) // a backfill takes several requests
		crawlers.Go(func() {
			if err := crawl.New(pool, w.Log, w.CrawlOptions()).Harvest(t.Context(), id); err != nil {
				t.Error(err)
			}
		})
	}
	crawlers.Wait()
	if len(times) != 3 || times[1].Sub(times[0]) < 3*time.Second || times[2].Sub(times[1]) < 3*time.Second {
		t.Errorf("arXiv was asked at %v", times)
	}
}

func TestANewInstallationCallsNobody(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	w.Reader(reader, keywords("eel"))
	w.Run()
	if asked := w.Internet.Requests(); len(asked) > 0 {
		t.Errorf("it asked for %v", asked)
	}
}

func TestCrawlingArXivsRecordedReplies(t *testing.T) {
	t.Parallel()
	first, last := sharedtest.Path(t, "wire/arxiv/oai-raw-page1.xml"), sharedtest.Path(t, "wire/arxiv/oai-raw-page2-last.xml")
	w := jobstest.New(t)
	w.Reader(reader, keywords("any:arxiv"))
	id := w.Source("arxiv", "q-bio.PE")
	w.Run()
	w.Exec(`UPDATE sources SET created_at = '2026-11-10'`)
	w.Internet.Handle("/services/arxiv", func(rw http.ResponseWriter, r *http.Request) {
		page, err := os.ReadFile(map[bool]string{true: first, false: last}[r.FormValue("resumptionToken") == ""])
		if err != nil {
			t.Error(err)
		}
		_, _ = rw.Write(page)
	})
	w.Run()

	if _, run := sourceOf(t, w, id); run.Found != 6 || librarySize(t, w) != 6 {
		t.Errorf("got %+v and %d papers", run, librarySize(t, w))
	}
	// The new paper that is already at its second version is news, and the revision of one from 2013 is not.
	says(t, w.Mail.Next().Text, "2611.11868", "López", "!1309.6045")
}
