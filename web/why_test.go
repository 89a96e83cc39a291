package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// These papers are invented.
var (
	ottersRetold = paper.Record{Title: "The reef that otters gave back", DOI: "10.5555/retold", References: returningOtters.References,
		Abstract: "Sea otters came back to a bay of urchin barrens. In five years their predation drove urchins into crevices, and kelp covered the reef with a canopy. Abalone divers lost their livelihood."}
	germanOtters = paper.Record{Title: "Sea otter predation und der Rand vom kelp forest", DOI: "10.5555/german", References: returningOtters.References,
		Abstract: "Wir haben die Otter an der Küste gezählt und festgestellt, dass sich ihre Zahl verdoppelt hat. Die Otter halten die Seeigel (urchins, predation) von dem Kelp fern, der sich deshalb schnell erholt."}
)

// An asker is a reader with one seed and one keyword, who wonders about papers.
type asker struct {
	*webtest.Site
	webtest.Visitor
	t       *testing.T
	user    account.User
	profile profile.ID
}

func newAsker(t *testing.T) asker {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.Admin("reader@example.org")
	id := site.Profile(user, profile.Document{Name: "Coast", Seeds: []string{"10.5555/invented.2"}, Keywords: []string{"puffin"}})
	return asker{site, site.As(user), t, user, id}
}

// ask checks the answer about a DOI.
func (a asker) ask(doi string, phrases ...string) webtest.Page {
	a.t.Helper()
	page := a.Get(route.AskWhy("https://doi.org/" + doi))
	says(a.t, page.Prose(), phrases...)
	return page
}

// press sends the form of the first button whose label starts so, and lets the workers finish.
func (a asker) press(page webtest.Page, label string) webtest.Page {
	a.t.Helper()
	form := page.Find("form").FilterFunction(func(_ int, f *goquery.Selection) bool { return strings.HasPrefix(f.Find("button").Text(), label) }).First()
	if form.Length() == 0 {
		a.t.Fatalf("there is no button %q in:\n%s", label, page.Prose())
	}
	var fields []string
	for _, input := range form.Find("input").EachIter() {
		fields = append(fields, input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	next := a.Post(form.AttrOr("action", ""), fields...)
	a.Run()
	return next
}

func TestWhyAPaperCameTooEarly(t *testing.T) {
	a := newAsker(t)
	a.History(puffinBurrows)
	a.News(paper.Record{Title: "Gannets dive in pairs", DOI: "10.5555/gannets"})
	a.ask("10.5555/gannets", "It is being matched")
	a.Run()
	a.Profile(a.user, profile.Document{Name: "Coast", Keywords: []string{"gannet"}})

	a.ask("10.5555/invented.2", "You already have it")
	a.press(a.ask(puffinBurrows.DOI, "It was there before you asked", "It matches puffin in Coast"), "Treat it as news")
	says(t, a.Mail.Next().Prose(), puffinBurrows.Title, "Has “Puffin” in the title")
	stale := a.ask("10.5555/gannets", "It arrived before your interest")
	a.press(stale, "Treat it as news")
	says(t, a.Mail.Next().Prose(), "Gannets dive")
	a.ask("10.5555/gannets", "It was sent", "your digest of")

	if again := a.press(stale, "Treat it as news"); again.Status != http.StatusUnprocessableEntity {
		t.Errorf("mending twice answers %d", again.Status)
	}
	a.Mail.None()
}

func TestWhyAPausedProfileSentNothing(t *testing.T) {
	a := newAsker(t)
	a.Post(route.Profile(a.profile) + "/pause")
	a.News(puffinBurrows, returningOtters)
	a.Run()
	a.Mail.None()
	a.press(a.ask(puffinBurrows.DOI, "Its profile is paused"), "Resume the profile")
	says(t, a.Mail.Next().Prose(), puffinBurrows.Title, "!"+returningOtters.Title)

	a.ask(returningOtters.DOI, "Its profile was paused")
	why := route.Work(a.WorkOf(0, returningOtters.DOI))
	a.Exec(`UPDATE users SET cadence = 'off'`)
	says(t, a.Post(why+"/mend", "remedy", "send").Prose(), "You get no email")
	a.Exec(`UPDATE users SET cadence = 'weekly', next_digest_at = now() + interval '3 days'`)
	a.ask(returningOtters.DOI, "It is waiting for your next digest")
	a.Post(why+"/mend", "remedy", "mail-now")
	says(t, a.Mail.Next().Prose(), returningOtters.Title)
}

func TestWhyASuggestionWasLeftOut(t *testing.T) {
	slowtest.Mark(t)
	a := newAsker(t)
	says(t, a.Post(route.Filters+"/languages", "language", "eng").Prose(), "in English only")
	a.News(returningOtters)
	a.Run()
	a.Mail.Next()
	a.News(ottersRetold, germanOtters, paper.Record{Title: "Moraines of a shrinking glacier", DOI: "10.5555/moraines"})
	a.Run()
	a.Mail.None()

	held := a.ask(ottersRetold.DOI, "It was held back as a repeat", "Largely repeats "+returningOtters.Title)
	if marked := held.Find(".sentences mark").Text(); marked != "Abalone divers lost their livelihood." {
		t.Errorf("the new sentences are %q", marked)
	}
	a.press(a.Get("/held"), "This was new to me")
	says(t, a.Mail.Next().Prose(), ottersRetold.Title, "but this is new: > Abalone divers")
	filters := a.Get(route.Filters)
	says(t, filters.Prose(), "your answers, less is held back")
	says(t, a.press(filters, "Forget my answers").Prose(), "!less is held back")

	a.press(a.ask(germanOtters.DOI, "It is in German", "which passes"), "I read this language too")
	says(t, a.Mail.Next().Prose(), germanOtters.Title)
	says(t, a.Get(route.Filters).Prose(), "German and English only")

	a.press(a.ask("10.5555/moraines", "It is not close enough to your profiles", "short of the threshold"), "More like this")
	a.ask("10.5555/moraines", "!short of the threshold")
}

func TestWhyAPaperWasNeverCrawled(t *testing.T) {
	a := newAsker(t)
	a.Internet.Put("/services/crossref/works/10.5555/eels", `{"status": "ok", "message-type": "work", "message": {"DOI": "10.5555/eels",
		"type": "journal-article", "title": ["Puffins eat sand eels"], "container-title": ["Invented Seabirds"], "ISSN": ["0000-0019"]}}`)
	a.press(a.ask("10.5555/eels", "No source has brought it"), "Look it up")
	crawling := a.press(a.ask("10.5555/eels", "Puffins eat sand eels", "No source has brought it", "It matches puffin"), "Crawl Invented Seabirds")
	says(t, crawling.Prose(), "Invented Seabirds is now being crawled", "!Crawl Invented")

	a.press(a.ask("10.5555/typo"), "Look it up")
	if failed := a.ask("10.5555/typo", "No source has brought it"); failed.Find("[role=alert]").Length() != 1 {
		t.Errorf("a failed look-up is not reported:\n%s", failed.Prose())
	}
	says(t, a.Get("/why?id="+url.QueryEscape("puffins eat sand eels")).Prose(), "It matches puffin")
	says(t, a.Get("/why?id="+url.QueryEscape("sand martins")).Prose(), "Search the library for it")
}

func TestFiltersRefuseWhatIsNotOffered(t *testing.T) {
	a := newAsker(t)
	for path, field := range map[string]string{"/level": "level", "/languages": "language"} {
		if page := a.Post(route.Filters+path, field, "\x00elvish"); page.Status != http.StatusUnprocessableEntity {
			t.Errorf("%s answers %d", path, page.Status)
		}
	}
	if chosen := a.Post(route.Filters+"/level", "level", "strict").Find("[name=level][checked]").AttrOr("value", ""); chosen != "strict" {
		t.Errorf("the level is %q", chosen)
	}
	if a.Post(route.Profile(a.profile)+"/details", "details", "on").Find("#details .badge").Text() != "On" {
		t.Error("the profile's option was not saved")
	}
}

func TestTheNoveltyPagesInABrowser(t *testing.T) {
	slowtest.Mark(t)
	a := newAsker(t)
	a.News(returningOtters, ottersRetold)
	a.Run()
	a.Mail.Next()
	b := a.Browser()
	b.SignIn(a.user)
	b.Visit(route.AskWhy(ottersRetold.DOI))
	b.Audit("why")
	b.Visit(route.Filters)
	b.Audit("filters")
}

var moraines = paper.Record{Title: "Moraines of a shrinking glacier", DOI: "10.5555/moraines"}

func TestWhyLikingAPaperAndTreatingItAsNewsSendsIt(t *testing.T) {
	for _, method := range []string{"default", "classic"} {
		t.Run(method, func(t *testing.T) {
			a := newAsker(t)
			a.Exec(`UPDATE profiles SET method = $1`, method)
			a.wait(moraines)
			liked := a.press(a.ask(moraines.DOI, "It is not close enough to your profiles"), "More like this")
			says(t, liked.Prose(), "It fits only since you rated a paper", "!before your interest")
			a.press(liked, "Treat it as news")
			says(t, a.Mail.Next().Prose(), moraines.Title, "You asked for more like this one")
			says(t, a.Get(route.ProfilePapers(a.profile)).Prose(), moraines.Title)
			a.ask(moraines.DOI, "It was sent", "!Treat it as news")
		})
	}
}

func TestWhyAPaperPassesOnlySinceAnotherWasLiked(t *testing.T) {
	a := newAsker(t)
	a.wait(moraines)
	a.Post(route.Work(a.WorkOf(0, "10.5555/invented.3"))+"/rate", "rating", "more", "profile", fmt.Sprint(a.profile))
	a.ask(moraines.DOI, "It fits only since you rated a paper", "a paper like it", "!before your interest")
}

func TestWhyAPaperWasASeedForAWhile(t *testing.T) {
	for name, r := range map[string]paper.Record{"a hit": puffinBurrows, "a suggestion": returningOtters} {
		t.Run(name, func(t *testing.T) {
			a := newAsker(t)
			a.track("seed", r.DOI)
			a.wait(r)
			a.Post(route.Interest(a.interest(r.DOI)) + "/remove")
			a.Run()
			a.Mail.None()
			a.press(a.ask(r.DOI, "It was one of your seeds", "!paused", "!did not when it came"), "Treat it as news")
			says(t, a.Mail.Next().Prose(), r.Title)
		})
	}
}

func TestWhyAPaperWasRatedDown(t *testing.T) {
	a := newAsker(t)
	rate := func(r paper.Record, rating string) {
		a.Post(route.Work(a.WorkOf(0, r.DOI))+"/rate", "rating", rating, "profile", fmt.Sprint(a.profile))
	}
	a.News(returningOtters)
	rate(returningOtters, "less")
	a.wait(moraines)
	rate(moraines, "less")
	a.ask(returningOtters.DOI, "You had said that it is not for you", "!not close enough")
	a.ask(moraines.DOI, "You said that it is not for you", "!not close enough")

	rate(returningOtters, "")
	a.press(a.ask(returningOtters.DOI, "You had said that it is not for you", "which passes"), "Treat it as news")
	says(t, a.Mail.Next().Prose(), returningOtters.Title)
}

func TestWhyNamesThePauseAndNotALaterRemoval(t *testing.T) {
	a := newAsker(t)
	a.Post(route.Profile(a.profile) + "/pause")
	a.wait(puffinBurrows)
	a.Post(route.Interest(a.interest("puffin")) + "/remove")
	a.ask(puffinBurrows.DOI, "Its profile was paused", "!It was dropped")
}
