package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// citedAuthor adds a user with invented papers: two that are tracked and cited three times, one of these by herself in a third that is not tracked.
func citedAuthor(site *webtest.Site) (account.User, profile.ID) {
	team := []string{"Ida Mörk", "Bodil Tarnow", "Cyrus Pellow"}
	site.History(paper.Record{DOI: "10.5555/roots", Title: "Roots of tree ferns", Authors: team, Date: "2020"},
		paper.Record{DOI: "10.5555/spores", Title: "Spores in storms", Authors: team[:1], Date: "2021"},
		paper.Record{DOI: "10.5555/fronds", Title: "Frond growth over ten years", Authors: team, Date: "2024-02-01",
			References: []paper.Reference{{DOI: "10.5555/roots"}}},
		paper.Record{DOI: "10.5555/canopy", Title: "Canopy soils hold water", Authors: []string{"Lena Voss"}, Date: "2022-03-05", Venue: "Moss Letters",
			References: []paper.Reference{{DOI: "10.5555/roots", Contexts: []string{"Tree ferns root in their own trunks [1]."}}, {DOI: "10.5555/spores"}}})
	user := site.User("ida@example.org")
	return user, site.Profile(user, profile.Document{Name: "Citations of my papers", Citations: []string{"10.5555/roots", "10.5555/spores"}})
}

func TestTheCitationReportWithoutJavaScript(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user, id := citedAuthor(site)
	site.Profile(user, profile.Document{Name: "A rival", Citations: []string{"10.5555/canopy"}})
	ida, report := site.As(user), route.CitationReport(id)

	page := ida.Get(route.Citations)
	says(t, page.Path+" "+page.Prose(), report+" ", "3 citations", "2 without self-citations",
		"OpenAlex is still being read for 2 papers", "1 more paper may be yours",
		"Lena Voss", "Moss Letters", "Tree ferns root in their own trunks")
	page = ida.Get(report + "?from=2022&until=2023&without_self=yes")
	says(t, page.Prose(), "from 1 Jan 2022 to 31 Dec 2023, without self-citations", "2 citations")
	says(t, page.Prose(), "Citations of 2 papers by Ida Mörk")
	says(t, ida.Get(page.Find(".by-paper a:contains('Roots')").AttrOr("href", "")).Prose(), "1 citation, in papers published from", "Canopy soils", "!Frond")
	file := ida.Get(page.Find("a:contains('Download')").AttrOr("href", "")).Body
	says(t, file, "Cited Paper,Cited DOI,Cited Year,Self-citation", "Spores in storms,10.5555/spores,2021,no", "!Frond")
	says(t, ida.Get(report+"?format=csv&table=papers").Body, "Without Self-citations", "10.5555/roots,2,1")
	says(t, ida.Get(report+"?from=2031&format=csv").Prose(), "No citations fit this choice")
	says(t, ida.Get(route.CitingSentences(id)).Prose(), "known for 1 of 3 citations", "On Roots of tree ferns")
	says(t, ida.Get(route.NotCiting(id)).Prose(), "None found")
	for _, address := range []string{report, route.CitingSentences(id), route.NotCiting(id)} {
		page = ida.Get(address + "?from=2024&until=2023&format=csv")
		if said := page.Find("details[open] [role=alert]").Text(); page.Status != http.StatusUnprocessableEntity || said != "The first date is after the second." {
			t.Errorf("%s answers %d and %q to dates in the wrong order", address, page.Status, said)
		}
	}

	fronds := fmt.Sprint(site.WorkOf(0, "10.5555/fronds"))
	says(t, ida.Post(route.OwnPapers(id), "work", fronds, "mine", "yes", "back", route.OwnPapers(id)).Prose(),
		"is yours, and its citations are now tracked", "No paper is waiting", "Take that back")
	says(t, ida.Get(report).Prose(), "Citations of 3 papers", "!may be yours")
	says(t, ida.Post(route.OwnPapers(id), "work", fronds, "mine", "", "back", route.OwnPapers(id)).Prose(),
		"1 paper by Ida Mörk is not in this report", "!Your answers")

	newcomer := site.User("new@example.org")
	other := site.As(newcomer)
	says(t, other.Get(route.Citations).Prose(), "See who cites you", "Add my papers")
	keywords := site.Profile(newcomer, profile.Document{Name: "Ferns", Keywords: []string{"fern"}})
	for _, address := range []func(profile.ID) string{route.CitationReport, route.CitingSentences, route.OwnPapers, route.NotCiting} {
		says(t, other.Get(address(keywords)).Prose(), "This profile tracks no citations")
		if status := other.Get(address(id) + "?format=csv").Status; status != http.StatusNotFound {
			t.Errorf("another user's %s answers %d", address(id), status)
		}
	}
}

func TestALongCitationReportTakesNoMoreQueriesAndPrintsWhole(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user, id := citedAuthor(site)
	ida := site.As(user)
	queries := func() (counts []int64) {
		for _, address := range []string{route.CitationReport(id), route.CitingSentences(id), route.OwnPapers(id), route.NotCiting(id)} {
			before := site.Pool.Stat().AcquireCount()
			if page := ida.Get(address); page.Status != http.StatusOK {
				t.Errorf("%s answers %d", address, page.Status)
			}
			counts = append(counts, site.Pool.Stat().AcquireCount()-before)
		}
		return counts
	}
	short := fmt.Sprint(queries())
	document := profile.Document{Name: "Citations of my papers"}
	var papers []paper.Record
	for i := range 80 {
		own := paper.Record{DOI: fmt.Sprint("10.5555/own.", i), Title: fmt.Sprint("Survey ", i), Authors: []string{"Ida Mörk"}, Date: "1940"}
		papers = append(papers, own, paper.Record{Title: fmt.Sprint("Comment ", i), Authors: []string{"Lena Voss"}, Date: paper.NewDate(1945+i, 0, 0),
			References: []paper.Reference{{DOI: own.DOI, Contexts: []string{"It was surveyed [1]."}}}})
		if i%2 == 0 {
			document.Citations = append(document.Citations, own.DOI)
		}
	}
	site.History(papers...)
	site.Profile(user, document)
	if long := fmt.Sprint(queries()); long != short {
		t.Errorf("the pages took %s queries, and then %s", short, long)
	}
	for address, want := range map[string]string{"": "20 3", "?whole=yes": "42 41"} {
		page := ida.Get(route.CitationReport(id) + address)
		if got := fmt.Sprint(page.Find(".by-paper tbody a").Length(), page.Find(".quoted > li").Length()); got != want {
			t.Errorf("%q has %s papers and sentences, want %s", address, got, want)
		}
		if years := page.Find(".plot-numbers tbody tr"); years.Length() != 80 || strings.Join(years.First().Children().Map(func(_ int, s *goquery.Selection) string { return s.Text() }), " ") != "1945 1 1" {
			t.Errorf("%q has %d years, starting with %q", address, years.Length(), years.First().Text())
		}
	}

	// What is answered in place must not push unseen papers onto the page before.
	first := ida.Get(route.OwnPapers(id))
	ida.Post(route.OwnPapers(id), "work", first.Find(".own-question [name=work]").AttrOr("value", ""), "mine", "no")
	if rest := ida.Get(first.Find("a[rel=next]").AttrOr("href", "")).Find(".paper .own-question").Length(); rest != 41-25 {
		t.Errorf("the second page asks about %d papers", rest)
	}
}

func TestTheCitationReportInABrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	browser := site.Browser()
	user, _ := citedAuthor(site)
	browser.SignIn(user)
	browser.Visit(route.Citations)
	browser.Tap("Choose dates", "")
	browser.Audit("citation-report")
	browser.Fill("Published from", "2024-01-01")
	browser.Press("Show")
	browser.See("since 1 Jan 2024", "1 citation")
	says(t, browser.Download("Download the citations"), "Frond growth", ",yes,", "!Canopy")

	browser.Press("Is this yours?")
	browser.Tap("Yes, it is mine", "")
	browser.See("You said that it is yours.", "You have answered for all of them.")
	if browser.Count(".own-question button:focus") != 1 {
		t.Error("the focus has left the answer")
	}
	browser.Audit("own-papers")
	browser.Tap("Take that back", "")
	browser.See("Yes, it is mine")
	browser.Type("I")
	browser.See("You said that it is not yours.")
	browser.Type("u")
	browser.See("Yes, it is mine")
}
