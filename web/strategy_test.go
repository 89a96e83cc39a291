package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

var heronPapers = []paper.Record{
	{Title: "Winter diet of the grey heron", DOI: "10.5555/heron.1", Date: "2030"},
	{Title: "Egret diets in fish farms", DOI: "10.5555/heron.2", Date: "2030"},
	{Title: "What storks eat", DOI: "10.5555/heron.3", Date: "2030", Abstract: "The diet of an animal that nests on roofs."},
	{Title: "Heron calls at dusk", DOI: "10.5555/heron.4", Date: "2030"},
}

const heronStrategy = "1 exp Herons/ (812)\n2 egret*.tw.\n3 or/1-2\n4 diet.tw.\n5 (fish adj2 farm*).ti.\n6 exp animals/ not humans.sh.\n7 (3 and 4) not (5 or 6)"

func TestALibrarianKeepsALivingReview(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	site.History(heronPapers...)
	user := site.User("librarian@example.org")
	browser := site.Browser()
	browser.SignIn(user)

	browser.Visit("/track?kind=keywords")
	browser.Fill("Words to look for", heronStrategy)
	browser.Tap("Check it against", "")
	browser.Fill("Papers that it must find", "https://doi.org/10.5555/heron.1\n10.5555/heron.2\nwhat storks eat\n10.5555/unknown")
	browser.Press("Preview")
	browser.See("In the syntax of Ovid", "count as their words", "so it excludes nothing", "Found Winter diet", "fish farms Line 5 excludes it",
		"What storks eat Line 3 does not find it", "Not in the library 10.5555/unknown")
	browser.Audit("strategy")
	browser.Fill("Name your first profile", "Review")
	browser.Press("Start tracking")
	site.News(paper.Record{Title: "Heron diet in cities", DOI: "10.5555/heron.5"})
	site.Run()
	says(t, site.Mail.Next().Subject, "Heron diet in cities")

	browser.Press("Ovid strategy")
	browser.See("Line 3 does not find it")
	browser.Fill("Words to look for", strings.NewReplacer("egret*", "stork*", "4 diet.tw.", "4 diet.tw. not cities.ti.").Replace(heronStrategy))
	browser.Press("Save the change")
	browser.See("version 2 adds 1 paper and loses 1", "Found What storks eat", "− 2 egret*.tw.", "+ 2 stork*.tw.")
	browser.Audit("strategy-edited")
	browser.Press("adds 1 paper")
	says(t, browser.Text(), "What storks eat", "!in cities")
	browser.Audit("difference")
	browser.Press("Loses 1")
	browser.Press("Export this list")
	says(t, browser.Download("RIS"), "Heron diet in cities", "!storks")
	site.Run()
	site.Mail.None()

	id := site.Profile(user, profile.Document{Name: "Review", Citations: []string{"10.5555/heron.4"}, Authors: []string{"Ida Mörk"}})
	site.Source("arxiv", "q-bio.PE")
	site.Exec(`UPDATE sources SET paused = true`)
	site.Run()
	browser.Visit(route.Profile(id) + "/log")
	says(t, browser.Text(), "(version 1, ovid syntax)", "(version 2, ovid syntax)",
		"citation: Heron calls at dusk, doi:10.5555/heron.4", "author: Ida Mörk", "!of them")
	browser.Audit("log")
	browser.Visit(route.ProfileSettings(id))
	browser.PressIn("Turn on", "Tell me when it ran")
	browser.See("Your digests will say")
	browser.Press("For a methods section")
	browser.See("from files that an admin imported and arXiv", "Files that an admin imported 1 paper checked", "It checked 1 new paper and found 1",
		"Version 1, in the syntax of Ovid", "found 1 paper", "egret*.tw.", "Version 2", "stork*.tw.", "found 0 papers",
		"Line 6: Indexing is not known", "Heron calls at dusk", "q-bio.PE (Populations and Evolution) was not read")
	browser.Audit("methods")
}

func TestEachLineOfAStrategyHasItsCount(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(heronPapers...)
	visitor := site.As(site.User("librarian@example.org"))
	page := visitor.Post("/track", "kind", "keywords", "value", heronStrategy, "preview", "yes")
	var counts []string
	for _, cell := range page.Find(".strategy .number").EachIter() {
		counts = append(counts, strings.TrimSpace(cell.Text()))
	}
	if want := []string{"2", "1", "3", "3", "1", "", "1"}; !slices.Equal(counts, want) || site.Count("interests") != 0 {
		t.Errorf("the counts are %q, want %q", counts, want)
	}

	const mixed = "TITLE(heron OR egret AND diet)"
	says(t, visitor.Post("/track", "kind", "keywords", "value", mixed, "preview", "yes").Prose(), "Recognised as Scopus", "matches 2 of the 4")
	says(t, visitor.Post("/track", "kind", "keywords", "value", "heron OR egret AND diet", "dialect", "wos", "preview", "yes").Prose(),
		"syntax of Web of Science", "matches 3 of the 4")
	says(t, visitor.Post("/track", "kind", "keywords", "value", mixed, "in", "title", "new_profile", "P").Prose(), "names its own fields")
}

func TestTrackingSavesWhatWasTypedAfterThePreview(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(heronPapers...)
	user := site.User("reader@example.org")
	id := site.Profile(user, profile.Document{Name: "Birds"})
	browser := site.Browser()
	browser.SignIn(user)
	for _, c := range [][4]string{{"keywords", "Words to look for", "uncertanty", "uncertainty"}, {"author", "Author", "Ida Mrök", "Ida Mörk"}} { //nolint:misspell // the typo is the case
		browser.Visit("/track?kind=" + c[0])
		browser.Fill(c[1], c[2])
		browser.Press("Preview")
		// The button stands below the reading, and above the sample papers, which may be many.
		above, below, _ := strings.Cut(browser.Text(), "Start tracking")
		if says(t, below, "Nothing so far"); c[0] == "keywords" {
			says(t, above, "Read as", "It matches 0 of")
		}
		browser.Fill(c[1], c[3])
		browser.Press("Start tracking")
		says(t, browser.Text(), "Added: "+c[3], "!"+c[2])
	}

	browser.Visit("/search?q=heron&from=2010-2031")
	browser.Press("Track this search")
	browser.See("dates and other filters are left out")

	visitor := site.As(user)
	add := func(typed string) webtest.Page {
		return visitor.Post("/track", "kind", "keywords", "value", typed, "in", "title", "profile", fmt.Sprint(id))
	}
	says(t, add("What do grey herons eat in the winter months?").Prose(), "reads as a sentence", "!Start tracking", "!Read as")
	says(t, add("heron diet\n(egret\n\"sea otter\"").Prose(), "in line 2", "never closed")
	says(t, add("1. heron diet\r\n\r\n2. intitle:egret\r\n3. \"sea otter\"\r\n4. heron diet").Prose(),
		"Added 3 interests", "title:(heron diet)", `title:"sea otter"`)
	if got := site.Count("active_interests WHERE kind = 'keywords'"); got != 4 {
		t.Errorf("there are %d queries, want 4", got)
	}
}
