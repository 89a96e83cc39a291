package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/source/poll"
	"citewatch/jobs/jobstest"
)

func watching(addresses ...string) profile.Document {
	return profile.Document{Name: "Labs", URLs: addresses}
}

// pollsOf returns the polls of a profile's interests, in the order in which they were added.
func pollsOf(t *testing.T, w *jobstest.World, user account.User, id profile.ID) (polls []poll.Poll) {
	t.Helper()
	interests, err := profile.Interests(t.Context(), w.Pool, user.ID, id)
	w.Must(err)
	byInterest, err := poll.ByInterest(t.Context(), w.Pool, interests)
	w.Must(err)
	for _, interest := range interests {
		polls = append(polls, byInterest[interest.ID])
	}
	return polls
}

func TestAWatchedPageDeliversEachNewlyLinkedPaper(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	old := paper.Record{Title: "Tide tables of Selkie Sound", Authors: []string{"Rowan Vale"}}
	w.Internet.Fail("/lab", http.StatusInternalServerError)
	w.Reader(reader, watching(w.Internet.URL+"/lab"))
	w.Run()
	// The first poll that succeeds is history, however many failed before it.
	w.Internet.List("/lab", w.Internet.Landing("/p/7", old)+"?utm_source=a", "Tides", "https://arxiv.org/abs/2001.00001", "An old preprint on waves")
	w.Run()
	w.Mail.None()

	fresh := preprint(1, "Waves as arXiv has them")
	w.Internet.ArXiv(fresh)
	w.Internet.Fail("/p/8", http.StatusServiceUnavailable)
	links := []string{
		w.Internet.Landing("/redesigned/tides", old), "Our tide tables",
		"https://arxiv.org/pdf/2001.00001v3", "An old preprint on waves",
		"https://arxiv.org/abs/" + fresh.ArXiv, "arXiv",
		"https://doi.org/10.5555/unknown", "A paper that no service knows yet",
		w.Internet.Put("/people", "<title>People</title><p>We are four."), "People",
		w.Internet.URL + "/p/8", "Buoys",
	}
	w.Internet.List("/lab", links...)
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.Subject, "2 new papers")
	says(t, digest.Prose(), fresh.Title, "A paper that no service knows yet", "New on “The Vale lab”")

	// The link that could not be read is not forgotten, even when the page has not changed.
	w.Internet.Landing("/p/8", paper.Record{Title: "A new buoy for the outer reef", Authors: []string{"Rowan Vale"}})
	w.Run()
	says(t, w.Mail.Next().Subject, "New paper: A new buoy")
	w.Run()
	w.Mail.None()
}

func TestOnePaperAtTwoAddressesIsOneEntryWithBothReasons(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, watching(w.Internet.List("/a")))
	w.Profile(user, profile.Document{Name: "Other", URLs: []string{w.Internet.List("/b")}})
	w.Run()
	address := w.Internet.Landing("/p/7", paper.Record{Title: "Tide tables of Selkie Sound", Authors: []string{"Rowan Vale"}})
	w.Internet.List("/a", address+"?via=a", "Tides")
	w.Internet.List("/b", address+"?via=b", "Tides")
	w.Run()

	says(t, w.Mail.Next().Subject, "New paper: Tide tables")
	if reasons := w.Alerts(user)["Tide tables of Selkie Sound"].Reasons; len(reasons) != 2 {
		t.Errorf("the reasons are %+v", reasons)
	}
}

func TestWhatAWatchedPageSaysIsPrivate(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.OneShare()
	watcher := w.Reader(reader, watching(w.Internet.List("/lab")))
	other := w.Reader("other@example.org", keywords("manuscript", "buoy"))
	w.Run()
	secret := paper.Record{Title: "A secret manuscript on buoys", DOI: "10.5555/buoy", Authors: []string{"Rowan Vale"}}
	w.Internet.List("/lab", w.Internet.Landing("/p/1", secret), "Draft")
	w.Run()
	if to := w.Mail.Next().To; to != watcher.Email || librarySize(t, w) != 0 {
		t.Fatalf("the email went to %s, and the public library has %d papers", to, librarySize(t, w))
	}
	if _, err := library.Get(t.Context(), w.Pool, other.ID, w.WorkOf(watcher.ID, secret.DOI)); err == nil {
		t.Error("another user can open the private work")
	}

	// Once a source serves it, it is news to the other user under its public title, and not again to the watcher.
	w.Profile(watcher, keywords("buoy"))
	w.News(paper.Record{Title: "Buoys that last", DOI: secret.DOI})
	w.Run()
	digest := w.Mail.Next()
	if digest.To != other.Email {
		t.Errorf("the second email went to %s", digest.To)
	}
	says(t, digest.Text, "Buoys that last", "!secret", "!Rowan Vale")
}

func TestAWatchedFeed(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	item := func(guid, title, link string) string {
		return fmt.Sprintf("<item><guid>%s</guid><title>%s</title><link>https://example.org/%s</link></item>", guid, title, link)
	}
	serve := func(items ...string) string {
		return w.Internet.Put("/feed", "<rss><channel><title>Birds</title>"+strings.Join(items, "")+"</channel></rss>")
	}
	w.Reader(reader, watching(serve(item("a", "Wrens", "first"))))
	w.Run()
	later := []string{item("a", "Wrens", "moved"), item("0", "Owls", "owls"), item("0", "Terns", "terns"), item("0", "Rooks", "rooks")}
	serve(later...)
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.Subject, "3 new papers")
	says(t, digest.Text, "Owls", "Terns", "Rooks", "!Wrens")
	w.Run()
	w.Mail.None()
}

func TestAPageThatAdvertisesAFeed(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	item := func(title string) string {
		return fmt.Sprintf("<item><title>%s</title><link>https://doi.org/10.5555/%[1]s</link></item>", title)
	}
	w.Reader(reader, watching(w.Internet.Put("/journal", `<html><title>Birds</title><link rel="alternate" type="application/rss+xml" href="/feed">`)))
	w.Run()
	w.Internet.Put("/feed", "<rss><channel>"+item("Wrens")+"</channel></rss>")
	w.Run()
	w.Internet.Put("/feed", "<rss><channel>"+item("Owls")+item("Wrens")+"</channel></rss>")
	w.Run()
	says(t, w.Mail.Next().Subject, "New paper: Owls")
}

func TestAnUnchangedPageIsAskedForConditionally(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	statuses := make(chan int, 10)
	w.Internet.Handle("/lab", func(rw http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") == `"v1"` {
			statuses <- http.StatusNotModified
			rw.WriteHeader(http.StatusNotModified)
			return
		}
		statuses <- http.StatusOK
		rw.Header().Set("ETag", `"v1"`)
		_, _ = fmt.Fprint(rw, "<html><title>Lab</title>")
	})
	user := w.User(reader)
	id := w.Profile(user, watching(w.Internet.URL+"/lab"))
	for range 3 {
		w.Must(w.Crawler.Poll(t.Context(), pollsOf(t, w, user, id)[0].InterestID))
	}
	if got := fmt.Sprint(<-statuses, <-statuses, <-statuses); got != "200 304 304" {
		t.Errorf("the page answered %s", got)
	}
}

func TestAPageThatCannotBeWatchedSaysWhy(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Internet.Put("/robots.txt", "User-agent: *\nDisallow: /closed")
	w.Internet.Handle("/wall", func(rw http.ResponseWriter, _ *http.Request) {
		rw.WriteHeader(http.StatusForbidden)
		_, _ = fmt.Fprint(rw, "<html><title>Just a moment...</title>Enable JavaScript and cookies to continue")
	})
	user := w.User(reader)
	id := w.Profile(user, watching(w.Internet.URL+"/gone", w.Internet.List("/closed"), w.Internet.URL+"/wall"))
	w.Run()
	for i, cause := range []string{"404", "robots.txt", "bot check"} {
		says(t, pollsOf(t, w, user, id)[i].Error, cause)
	}
}
