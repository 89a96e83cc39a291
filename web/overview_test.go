package web_test

import (
	"fmt"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/views/route"
)

func TestAProfileOpensWithWhatItHasFoundOrWouldHave(t *testing.T) {
	a := newAdder(t)
	overview := route.Profile(a.profile)
	says(t, a.Get(overview).Prose(), "follows nothing yet", "!What it follows")
	a.Profile(a.user, profile.Document{Name: "Coast", Keywords: []string{"title:phrase"},
		Seeds: []string{"10.5555/invented.2"}, Citations: []string{"10.5555/invented.3"}})

	page := a.Get(overview)
	says(t, earlierOf(a.Visitor, overview).Prose(), "While you wait", "not emailed", "A compact index", "Rockfall from thawing permafrost", "close to your seed")
	says(t, page.Find("main .note").First().Text(), "No source is being crawled")
	says(t, page.Prose(), "What it follows", "title:phrase", "!Rename", "!CCIDF)", "!CiteSeer")
	if page.Find(fmt.Sprintf(`a[href="%s/citations"]`, overview)).Length() == 0 || a.Count("alerts") != 0 {
		t.Errorf("there is no link to the citation report, or looking back made %d alerts", a.Count("alerts"))
	}

	a.News(paper.Record{Title: "A phrase for each tide", DOI: "10.5555/tides"})
	a.Run()
	page = a.Get(overview)
	says(t, page.Find("#found").Text(), "A phrase for each tide", "!A compact index")
	says(t, page.Prose(), "1 paper in 30 days", "!No new papers so far")
	says(t, a.Get("/profiles").Prose(), "Follows 1 search · 1 seed paper · citations of 1 paper", "Latest A phrase for each tide", "No source is being crawled")
}

func TestAProfileSaysFirstWhatIsNotWorking(t *testing.T) {
	a := newAdder(t)
	a.Internet.Fail("/gone", 503)
	a.Profile(a.user, profile.Document{Name: "Coast", URLs: []string{a.Internet.URL + "/gone"}})
	a.Run()
	a.Source("arxiv", "q-bio.PE")
	a.Source("arxiv", "cs.IR")
	a.Exec(`UPDATE sources SET paused = true WHERE id = 1`)
	says(t, strings.Join(strings.Fields(a.Get(route.Profile(a.profile)).Find("main > .note").Text()), " "),
		"1 of the 2 sources is not delivering", "1 interest is not working", "/gone")
	says(t, a.Get("/profiles").Prose(), "1 interest not working")
}

func TestWhatItHasLearnedNamesNoReferenceByABareDOI(t *testing.T) {
	a := newAdder(t)
	references := []paper.Reference{{DOI: "10.5555/invented.3"}, {DOI: "10.5555/untitled"}}
	a.History(paper.Record{Title: "Lichens on young moraines", DOI: "10.5555/lichens.1", References: references},
		paper.Record{Title: "Lichens on old moraines", DOI: "10.5555/lichens.2", References: references})
	a.Profile(a.user, profile.Document{Name: "Coast", Seeds: []string{"10.5555/lichens.1", "10.5555/lichens.2"}})
	const untitled = "Reference 2 of “Lichens on young moraines”"
	says(t, a.Get(route.Learned(a.profile)).Prose(), "Dating glacier retreat", "Papers that cite"+untitled, "!10.5555")

	// An earlier release stored the DOI as the label of an ignored reference.
	struck := a.Post(route.Profile(a.profile)+"/strike", "feature", fmt.Sprint("#", a.WorkOf(0, "10.5555/untitled")), "label", "doi:10.5555/untitled")
	says(t, struck.Find("#struck").Text(), untitled, "!10.5555")
}
