package jobs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/jobs/crawl/openalex/openalextest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// All works in this file are invented.

type openAlexPaper = openalextest.Work

var roots = openAlexPaper{ID: "W1", DOI: "10.5555/roots", Title: "Roots of tree ferns", Author: "Ida Mörk", Published: "2015-06-01"}

// newYear returns the date that OpenAlex gives a paper that has only its year.
func newYear(yearsAgo int) string { return fmt.Sprint(source.Today().Year()-yearsAgo, "-01-01") }

func citer(number int, title, published string, cited ...string) openAlexPaper {
	return openAlexPaper{ID: fmt.Sprint("W", number), DOI: fmt.Sprint("10.5555/citer.", number), Title: title, Published: published, Cites: cited}
}

// oldCiters cite W1 at intervals of some days, starting the day before yesterday.
func oldCiters(count, every int) (works []openAlexPaper) {
	for n := range count {
		works = append(works, citer(100+n, fmt.Sprint("Old citer ", 100+n), daysAgo(2+n*every), "W1"))
	}
	return works
}

func tracking(works ...string) profile.Document {
	return profile.Document{Name: "Mine", Citations: works}
}

// nextDay moves a day into the past all that the polls remember, renews the allowance, and returns what was spent of it.
func nextDay(w *jobstest.World, catalogue *openalextest.Catalogue) int {
	w.Exec(`UPDATE citation_lists SET counted_at = counted_at - $1::interval, searched_at = searched_at - $1, review_at = review_at - $1`, 24*time.Hour)
	w.Exec(`UPDATE polls SET next_at = next_at - $1::interval, works_listed_at = works_listed_at - $1`, 24*time.Hour)
	w.UseCrawler(w.CrawlOptions())
	return catalogue.NewDay()
}

func requestsWith(w *jobstest.World, part string) int {
	return strings.Count(strings.Join(w.Internet.Requests(), " "), part)
}

func TestTrackedWorksArePolledTogetherInAllTheirVersions(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.History(paper.Record{Title: roots.Title, Authors: []string{roots.Author}, DOI: roots.DOI, ArXiv: "2001.00001"})
	catalogue := w.Internet.OpenAlex(roots, openAlexPaper{ID: "W2", DOI: "10.48550/arxiv.2001.00001", Title: roots.Title, Author: roots.Author},
		openAlexPaper{ID: "W3", DOI: "10.5555/spores", Title: "Spores in storms", Author: "Bo Tarn"}, citer(10, "An old citer", daysAgo(3), "W1"))
	user := w.Reader(reader, tracking(roots.DOI))
	w.Reader("other@example.org", keywords("citer"))
	w.Run()
	w.Exec(`UPDATE polls SET last_success_at = last_success_at - interval '3 days'`)
	w.Profile(user, tracking("10.5555/spores"))
	w.Run()
	w.Mail.None()

	own := citer(11, "A new citer", daysAgo(1), "W2", "W3")
	own.Author = "I. Mörk"
	catalogue.Add(own)
	catalogue.NewDay()
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.To+digest.Subject, reader, "New paper: A new citer")
	says(t, digest.Prose(), "Cites 2 of your papers (a self-citation)")
	if spent := catalogue.NewDay(); spent != 2 || requestsWith(w, "cites%3AW2%7CW3") != 1 {
		t.Errorf("one count and one list should do, but %d were asked for: %v", spent, w.Internet.Requests())
	}
	w.Run()
	w.Mail.None()
	if spent := catalogue.NewDay(); spent != 1 {
		t.Errorf("%d requests were made although no count had changed", spent)
	}
}

func TestACitationIsNewsWhateverItsDate(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex(append(oldCiters(150, 20), roots, citer(10, "Old citer of last year", newYear(1), "W1"))...)
	w.Reader(reader, tracking(roots.DOI))
	w.Run()
	w.Mail.None()
	for n, published := range []string{newYear(0), daysAgo(300), newYear(1), newYear(6), daysAgo(-200)} {
		title := "A late citer " + strings.Repeat("x", n+1)
		catalogue.Add(citer(11+n, title, published, "W1"))
		w.Run()
		says(t, w.Mail.Next().Prose(), title, "!Old citer")
	}
	w.Run()
	w.Mail.None()
}

func TestAfterAnUpgradeOnlyTheLastYearsMissedCitationsAreSent(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex(append(oldCiters(12, 100), roots)...)
	w.Reader(reader, tracking(roots.DOI))
	w.Run()
	// An upgrade leaves the sightings of the last year, and a list that has only the day from which those are.
	w.Exec(`DELETE FROM citation_lists; INSERT INTO citation_lists (cited, known_from) VALUES ('openalex:W1', current_date - 365)`)
	catalogue.Add(citer(11, "Missed by the first release", daysAgo(250), "W1"))
	w.Run()
	says(t, w.Mail.Next().Subject, "New paper: Missed by the first release")
	nextDay(w, catalogue)
	w.Run()
	w.Mail.None()
}

func TestALaterTrackerGetsNoneOfWhatCameBefore(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex(append(oldCiters(450, 5), roots)...)
	w.Reader(reader, tracking(roots.DOI))
	w.Run()
	catalogue.Add(citer(11, "The first late citer", daysAgo(200), "W1"))
	w.Run()
	w.Mail.Next()

	// A list this long is searched only every other day, but not when someone is about to take it for history.
	catalogue.Add(citer(12, "Between the two", daysAgo(210), "W1"))
	w.Reader("later@example.org", tracking(roots.DOI))
	w.Run()
	says(t, w.Mail.Next().To, reader)
	catalogue.Add(citer(13, "For both", daysAgo(220), "W1"))
	w.Run()
	w.Mail.None()
	nextDay(w, catalogue)
	nextDay(w, catalogue)
	w.Run()
	if digests := w.Mail.Take(); len(digests) != 2 {
		t.Fatalf("%d digests were sent", len(digests))
	} else {
		says(t, digests[0].Subject+digests[1].Subject, "For both", "!Between")
	}
}

func TestCitationsThatTheCountDoesNotShowAreFoundLater(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex(append(oldCiters(5, 20), roots)...)
	w.Reader(reader, tracking(roots.DOI))
	w.Run()
	afterDays := func(days int) {
		w.Run()
		w.Mail.None()
		for range days {
			nextDay(w, catalogue)
		}
		w.Run()
	}

	catalogue.Miscount["W1"] = 1
	w.Run()
	catalogue.Miscount["W1"] = 0
	catalogue.Add(citer(11, "Counted before it was listed", daysAgo(100), "W1"))
	afterDays(3)
	says(t, w.Mail.Next().Subject, "Counted before it was listed")

	catalogue.Remove("W100")
	catalogue.Add(citer(12, "Hidden by a loss", daysAgo(100), "W1"))
	afterDays(30)
	says(t, w.Mail.Next().Subject, "Hidden by a loss")
}

func TestHistoryThatAShortListSkippedIsNeverNews(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func([]openAlexPaper) ([]openAlexPaper, int, int){
		"with the whole count": func(all []openAlexPaper) ([]openAlexPaper, int, int) { return all[:2], len(all), 40 },
		"out of time":          func(all []openAlexPaper) ([]openAlexPaper, int, int) { return all[:2], 2, 10_003 },
		"without a sign":       func(all []openAlexPaper) ([]openAlexPaper, int, int) { return all[:2], 2, 40 },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := jobstest.New(t)
			catalogue := w.Internet.OpenAlex(append(oldCiters(8, 30), roots)...)
			catalogue.Cut = cut
			user := w.User(reader)
			id := w.Profile(user, tracking(roots.DOI))
			w.Run()
			if failing := pollsOf(t, w, user, id)[0].Failing(); failing == (name == "without a sign") {
				t.Errorf("failing is %t", failing)
			}

			catalogue.Cut = nil
			w.Exec(`UPDATE interests SET since = since - interval '1 day'`)
			catalogue.Add(citer(11, "A new citer", daysAgo(0), "W1"))
			w.Run()
			says(t, w.Mail.Next().Prose(), "A new citer", "!Old citer")
			w.Run()
			w.Mail.None()
		})
	}
}

func TestAListThatCannotBeReadHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex(roots, openAlexPaper{ID: "W3", DOI: "10.5555/spores", Title: "Spores in storms"})
	w.Reader("unlucky@example.org", tracking(roots.DOI))
	user := w.User(reader)
	id := w.Profile(user, tracking("10.5555/spores"))
	w.Run()

	catalogue.Add(citer(11, "A citer that is never served", daysAgo(1), "W1"), citer(12, "A citer of the other", daysAgo(2), "W3"))
	catalogue.Cut = func(all []openAlexPaper) ([]openAlexPaper, int, int) {
		if len(all) > 0 && all[0].ID == "W11" {
			return nil, 0, 10_003
		}
		return all, len(all), 40
	}
	for range 3 {
		w.Run()
	}
	digest := w.Mail.Next()
	says(t, digest.To+digest.Subject, reader, "A citer of the other")
	if pollsOf(t, w, user, id)[0].Failing() || w.Count(`polls WHERE failing_since IS NOT NULL`) != 1 {
		t.Error("only the poll of the list that cannot be read should be failing")
	}

	catalogue.Cut = nil
	w.Run()
	says(t, w.Mail.Next().Subject, "never served")
}

func TestAMergedIDIsResolvedAgain(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	for _, tracked := range []string{roots.DOI, "https://openalex.org/W1"} {
		w := jobstest.New(t)
		catalogue := w.Internet.OpenAlex(append(oldCiters(5, 200), roots)...)
		w.Reader(reader, tracking(tracked))
		w.Run()

		catalogue.Merge("W1", "W2")
		catalogue.Add(citer(10, "Old citer of the survivor", daysAgo(90), "W2"))
		w.Run()
		w.Mail.None()
		catalogue.Add(citer(11, "A new citer", daysAgo(90), "W2"))
		w.Run()
		says(t, w.Mail.Next().Prose(), "A new citer", "Cites “Roots of tree ferns”", "!Old citer")
	}
}

func TestAReadThatOutlastsTheAllowanceGoesOnTheNextDay(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex(roots, openAlexPaper{ID: "W3", DOI: "10.5555/spores", Title: "Spores in storms"})
	for n := range 900 {
		catalogue.Add(citer(100+n, "Old citer", []string{newYear(3), daysAgo(400 + n)}[n%2], "W1"))
	}
	catalogue.Allowance = 5
	user := w.User(reader)
	id := w.Profile(user, tracking(roots.DOI))
	poll := func() { w.Must(w.Crawler.PollCitations(t.Context())) }
	poll()
	says(t, pollsOf(t, w, user, id)[0].Error, "allowance", "free key")

	seeds := w.Profile(user, profile.Document{Name: "Seeds", Seeds: []string{"10.5555/spores"}})
	w.Must(w.Crawler.LookUp(t.Context()))
	interests, err := profile.Interests(t.Context(), w.Pool, user.ID, seeds)
	w.Must(err)
	works, err := profile.WorksOf(t.Context(), w.Pool, user.ID, interests)
	w.Must(err)
	says(t, works[interests[0].WorkID].Title, "Spores in storms")

	for range 3 {
		nextDay(w, catalogue)
		poll()
	}
	if p := pollsOf(t, w, user, id)[0]; !p.FindsNews() || p.Failing() {
		t.Fatalf("after four days the poll is %+v", p)
	}
	nextDay(w, catalogue)
	catalogue.Add(citer(11, "A new citer", daysAgo(5), "W1"))
	w.Run()
	says(t, w.Mail.Next().Prose(), "A new citer", "!Old citer")
}

func TestWhatCitesAnORCIDsWorksIsPolledForNewWorksToo(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	const orcid = "0000-0002-1825-0097"
	own := func(id, title string) openAlexPaper {
		return openAlexPaper{ID: id, DOI: "10.5555/" + id, Title: title, Author: "Rowan Vale", AuthorID: "A5000000001", ORCID: orcid}
	}
	catalogue := w.Internet.OpenAlex(own("W1", "Early tides"), citer(10, "An old citer", "2031-01-02", "W1"))
	w.Reader(reader, profile.Document{Name: "Me", Citers: []string{orcid}})
	w.Run()
	w.Mail.None()

	catalogue.Add(own("W2", "Late tides"), citer(11, "A new citer", "2031-01-02", "W2"))
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.Subject+digest.Text, "New paper: A new citer", "Cites “Late tides” by “Rowan Vale”", "!An old citer")
	catalogue.NewDay()
	w.Run()
	w.Mail.None()
	if spent := catalogue.NewDay(); spent != 1 {
		t.Errorf("a quiet day cost %d requests", spent)
	}
}
