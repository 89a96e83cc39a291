package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/web/webtest"
)

// All papers and people here are invented.

func byTeam(title, team string, cited ...paper.Reference) paper.Record {
	return paper.Record{Title: title, DOI: "10.5555/" + strings.ToLower(strings.ReplaceAll(title, " ", "-")),
		Authors: strings.Split(team, ", "), References: cited}
}

const (
	divers    = "Wei Fen, Ida Mörk, Rhea Vale"
	engineers = "Wei Fen, Per Annen, Bo Tarn"
)

func TestNotThisPersonLeavesOutTheNamesakeAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	visitor := site.As(site.Reader("reader@example.org", profile.Document{Name: "People", Authors: []string{"Wei Fen"}}))
	site.News(byTeam("Kelp after urchins", divers), byTeam("Turbine blade fatigue", engineers))
	site.Run()
	says(t, site.Mail.Next().Text, "Kelp after urchins", "Turbine blade fatigue", "!doubtful")
	says(t, visitor.Get("/").Prose(), "Not this person")

	turbine := fmt.Sprint("/works/", site.WorkOf(0, "10.5555/turbine-blade-fatigue"), "/person")
	says(t, visitor.Post(turbine, "name", "Wei Fen", "theirs", "no", "back", "/").Prose(), "another Wei Fen", "Kelp after urchins", "!Turbine blade fatigue")
	site.News(byTeam("Gearbox noise", engineers), byTeam("Otter diets", divers), byTeam("Rope splices", "Wei Fen, Bo Tarn"))
	site.Run()
	mail := site.Mail.Next().Text
	if says(t, mail, "Otter diets", "Rope splices", "!Gearbox noise"); strings.Count(mail, "doubtful") != 1 {
		t.Errorf("just one paper is doubtful in: %s", mail)
	}
	says(t, visitor.Get("/interests/1").Prose(), "2 of them count as someone else's", "It is this person", "!Gearbox noise")

	visitor.Post(turbine, "name", "Wei Fen", "theirs", "")
	says(t, visitor.Get("/").Prose(), "Turbine blade fatigue")
	says(t, visitor.Get("/interests/1").Prose(), "Gearbox noise", "!doubtful")

	other := site.As(site.Reader("other@example.org", profile.Document{Name: "Kelp", Keywords: []string{"kelp"}}))
	says(t, other.Post(turbine, "name", "Wei Fen", "theirs", "no").Prose(), "no longer follow")
	if page := other.Get("/interests/1/people"); page.Status != http.StatusNotFound {
		t.Errorf("another user's groups have the status %d", page.Status)
	}
}

func TestTheUserTicksTheGroupsThatAreMeant(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(byTeam("Kelp after urchins", divers), byTeam("Otter diets", divers), byTeam("Seal counts", divers),
		byTeam("Turbine blade fatigue", engineers), byTeam("Gearbox noise", engineers))
	visitor := site.As(site.Reader("reader@example.org", profile.Document{Name: "People", Authors: []string{"Wei Fen"}}))
	page := visitor.Get("/interests/1/people")
	says(t, page.Prose(), "3 papers by Wei Fen", "With Ida Mörk and Rhea Vale", "2 papers by Wei Fen")
	fields := page.Find("input[type=radio][value=yes]").Map(func(_ int, s *goquery.Selection) string { return s.AttrOr("name", "") })
	says(t, visitor.Post("/interests/1/people", fields[0], "yes", fields[1], "no").Prose(), "Otter diets", "!Gearbox noise")
	if checked := valuesOf(visitor.Get("/interests/1/people").Find("input[checked]")); fmt.Sprint(checked) != "[yes no]" {
		t.Errorf("the page then shows %v", checked)
	}

	site.News(byTeam("Tower sway", engineers), byTeam("Sonnets of the north", "Wei Fen, Al New"))
	site.Run()
	says(t, site.Mail.Next().Text, "Sonnets of the north", "doubtful", "!Tower sway")
}

func TestWhateverCitesAPersonsPapersIsSent(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	kelp, turbine, otters := byTeam("Kelp after urchins", divers), byTeam("Turbine blade fatigue", engineers), byTeam("Otter diets", divers)
	site.History(kelp, turbine)
	visitor := site.As(site.Reader("reader@example.org", profile.Document{Name: "Me", Citers: []string{"Fen, Wei"}}))
	visitor.Post(fmt.Sprint("/works/", site.WorkOf(0, turbine.DOI), "/person"), "name", "Wei Fen", "theirs", "no")
	site.News(otters)
	site.News(byTeam("First remark", "Al New", paper.Reference{DOI: kelp.DOI}), byTeam("Second remark", "Al New", paper.Reference{DOI: otters.DOI}),
		byTeam("Third remark", "Al New", paper.Reference{Title: "Tide tables for divers and sailors", Authors: []string{"Fen W"}, Year: 2020}),
		byTeam("Fourth remark", "Al New", paper.Reference{DOI: turbine.DOI}))
	site.Run()
	says(t, site.Mail.Next().Text, "First remark", "Cites “Kelp after urchins” by “Wei Fen”, whom you follow", "Second remark", "Third remark", "!Fourth remark")
	says(t, visitor.Get("/interests/1").Prose(), "What cites them so far", "Third remark", "!Fourth remark")
}

func TestOneAuthorFieldTakesOnePerson(t *testing.T) {
	t.Parallel()
	for typed, refused := range map[string]bool{"John Smithers and Kay Jones": true, "John Smithers, Kay Jones": true,
		"0000-0002-1825": true, "Pellow C 3rd": false, "ATLAS-2 Study Group": false} {
		if _, err := profile.ParseDraft(profile.Author, typed); (err != nil) != refused {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}

func TestNamesAndIdentifiersAreKnownHoweverTheyAreSpelled(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(paper.Record{Title: "Q³: query-driven quilts", DOI: "10.5555/quilts", Authors: []string{"Ansa Reed"}, Date: "2020"})
	visitor := site.As(site.Reader("reader@example.org", profile.Document{Name: "All",
		Authors: []string{"Nuria Olmedo", "Rosa Quiroga Telmo", "Inés Barrio-Luque", "Elio De Marzi", "Uwe Brückl",
			"Cyrus Pellow", "Heron Collaboration", "Puffin Study Group"},
		Citations: []string{"10.5555/rock.33", "https://doi-org.proxy.example.edu/10.5555/rock.32",
			"https://journals.example.org/doi/full/10.5555/rock.31", "1601.99997", "10.5555/quilts"}}))
	var news []paper.Record
	for i, name := range []string{"Olmedo Brañas, Nuria", "Rosa Quiroga-Telmo", "Barrio Luque, Inés", "Elio DeMarzi", "Uwe Brueckl", "Pellow C 3rd",
		"The Heron Collaboration", "Puffin Study Group Investigators"} {
		news = append(news, paper.Record{Title: fmt.Sprint("Signed paper ", i), Authors: []string{name}})
	}
	for i, raw := range []string{"A. Reed. Rocks. https://journals.example.org/doi/10.5555/rock.33/abstract", "A. Reed. Stones. doi:10.5555/rock.32",
		"A. Reed. Pebbles. doi:10.5555/rock.31", "B. Tarn, Strings, arXiv:hep-th/1601.99997", "A. Reed. Q3: Query-driven quilts. In Proc. Textiles, 2020."} {
		news = append(news, paper.Record{Title: fmt.Sprint("Citing paper ", i), References: []paper.Reference{{Raw: raw}, {DOI: "2"}}})
	}
	site.News(news...)
	site.Run()
	mail := site.Mail.Next().Text
	for _, r := range news {
		says(t, mail, r.Title)
	}
	says(t, visitor.Get("/most-cited").Prose(), "query-driven quilts", "!An unnamed work")
	says(t, visitor.Get("/search?author=pellow+c").Prose(), "Signed paper 5")
}

func TestPapersThatLookAlikeAreJoinedOnlyIfTheyAreOne(t *testing.T) {
	t.Parallel()
	record := func(title, doi, venue, abstract string) paper.Record {
		return paper.Record{Title: title, DOI: doi, Venue: venue, Abstract: abstract, Authors: []string{"Ida Mörk", "Rhea Vale"}, Date: "2031"}
	}
	const moss, pollen = "We sampled moss on forty stone walls over three winters and found that cover rises with shade and falls with salt spray.",
		"Pollen in lake mud records the clearing of upland forest, four centuries before any written source mentions farming there."
	for _, c := range []struct {
		first, second paper.Record
		alerts        int
	}{
		{record("Prevalence of hookworm among schoolchildren in Zambia", "10.5555/z", "Worms", moss),
			record("Prevalence of hookworm among schoolchildren in Gambia", "10.5555/g", "Tropics", pollen), 2},
		{record("Survival after surgery in HER2+ breast cancer", "10.5555/p", "Knife", moss),
			record("Survival after surgery in HER2- breast cancer", "10.5555/n", "Ward", pollen), 2},
		{record("Moss dressings for burns: protocol for a randomised trial", "10.1101/31.7", "medRxiv", ""),
			record("Moss dressings for burns: a randomised trial", "10.5555/t", "Burns", ""), 2},
		{record("Lichen growth on slate roofs [version 1; peer review: awaiting peer review]", "10.5555/openres.925.1", "Open Research", ""),
			record("Lichen growth on slate roofs [version 2; peer review: 2 approved]", "10.5555/openres.925.2", "Open Research", ""), 1},
		{record("TGF-β and IFN-γ in carp gills", "", "", ""), record("TGF-beta and IFN-gamma in carp gills", "10.5555/carp", "Fins", ""), 1},
	} {
		t.Run(c.second.DOI, func(t *testing.T) {
			t.Parallel()
			site := webtest.New(t)
			site.Reader("reader@example.org", profile.Document{Name: "People", Authors: []string{"Ida Mörk"}})
			for _, r := range []paper.Record{c.first, c.second} {
				site.News(r)
				site.Run()
			}
			if works, sent := site.Count(`papers`), site.Count(`listed_alerts WHERE status = 'sent'`); works != c.alerts || sent != c.alerts {
				t.Errorf("got %d works and %d alerts, want %d", works, sent, c.alerts)
			}
		})
	}
}

func TestAReportLeadsToAMergeThatAsksFirstAndIsUndone(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(byTeam("Kelp after urchins", divers), byTeam("Turbine blade fatigue", engineers))
	kelp, turbine := fmt.Sprint("/works/", site.WorkOf(0, "10.5555/kelp-after-urchins")), fmt.Sprint("/works/", site.WorkOf(0, "10.5555/turbine-blade-fatigue"))
	admin, reader := site.As(site.Admin("admin@example.org")), site.As(site.Reader("reader@example.org",
		profile.Document{Name: "Kelp", Citations: []string{"10.5555/kelp-after-urchins"}}))
	says(t, reader.Post(kelp+"/report", "other", kelp).Prose(), "this very paper")
	for range 2 {
		says(t, reader.Post(kelp+"/report", "other", site.BaseURL+turbine).Prose(), "The admins will see")
	}
	says(t, admin.Get("/admin").Prose(), "1 report of")
	compare := admin.Get("/admin/reports").Find("main a.button").AttrOr("href", "")
	says(t, admin.Get(compare).Prose(), "Are these one paper?", "Kelp after urchins", "Turbine blade fatigue", "followed by 1 user", "You can undo it")
	if admin.Get(turbine).Path != turbine {
		t.Fatal("comparing them has merged them")
	}

	merged := admin.Post("/admin"+kelp+"/merge", "other", turbine)
	says(t, admin.Get("/admin/reports").Prose(), "Nothing is waiting")
	reader.Post(kelp+"/report", "note", "One is on <b>turbines</b>.")
	says(t, admin.Get("/admin/reports").Prose(), "Not the same paper", "One is on <b>turbines</b>.")
	undo := merged.Find(`form[action^="/admin/merges/"]`).AttrOr("action", "")
	if page := reader.Post(undo); page.Status != http.StatusForbidden {
		t.Errorf("a reader's undo of a merge answers %d", page.Status)
	}
	says(t, admin.Post(undo).Prose(), "The merge is undone", "Turbine blade fatigue")
	says(t, admin.Post(undo).Prose(), "undone already")
	says(t, admin.Get("/admin/reports").Prose(), "Nothing is waiting")

	reader.Post(turbine+"/report", "other", "10.5555/kelp-after-urchins")
	says(t, admin.Post("/admin/reports/dismiss", "work", strings.TrimPrefix(kelp, "/works/"), "other",
		strings.TrimPrefix(turbine, "/works/")).Prose(), "Nothing is waiting")
}
