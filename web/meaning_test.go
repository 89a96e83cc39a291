package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// The invented model takes the words of each list for the same. The papers are invented too.
var (
	otterWords  = [][]string{{"otter", "lutra"}, {"diet", "prey"}, {"winter", "frost"}}
	otterPapers = []paper.Record{
		{DOI: "10.5555/prey", Title: "Lutra prey", Authors: []string{"Ida Mörk"}, Date: "2029", Venue: "Mammal Notes"},
		{DOI: "10.5555/winter", Title: "Otter diet in winter", Authors: []string{"Rowan Vale"}, Date: "2031", Venue: "River Letters"},
		{DOI: "10.5555/glass", Title: "Annealing borosilicate glass", Authors: []string{"Ida Mörk"}, Date: "2030", Venue: "Kiln Notes"},
	}
)

const otterDiet = "/search?in=meaning&q=otter+diet"

func siteWithOtters(t *testing.T) *webtest.Site {
	t.Parallel()
	site := webtest.New(t)
	site.InstallModel(otterWords...)
	site.History(otterPapers...)
	encodeAll(t, site)
	return site
}

func encodeAll(t *testing.T, site *webtest.Site) {
	site.Must(site.Encoder.Backlog(t.Context(), site.Pool, 1000))
}

func listsInOrder(t *testing.T, v webtest.Visitor, address string, want ...string) string {
	t.Helper()
	page := v.Get(address)
	got := page.Find("article h3").Map(func(_ int, title *goquery.Selection) string { return title.Find("a").First().Text() })
	if page.Status != http.StatusOK || !slices.Equal(got, want) {
		t.Errorf("%s answers %d and lists %q, want %q", address, page.Status, got, want)
	}
	return page.Prose()
}

func storePrivately(t *testing.T, site *webtest.Site, owner account.User, r paper.Record) {
	_, err := library.Store(t.Context(), site.Pool, library.Batch{Origin: "test", Owner: owner.ID, Items: []library.Item{{Record: r}}}, nil)
	site.Must(err)
}

func TestSearchByMeaningFindsOtherWordsAndObeysTheFilters(t *testing.T) {
	site := siteWithOtters(t)
	v := site.As(site.User("reader@example.org"))
	listsInOrder(t, v, "/search?q=otter+diet", "Otter diet in winter")
	says(t, listsInOrder(t, v, otterDiet, "Lutra prey", "Otter diet in winter"), "The 2 papers closest in meaning", "100% alike in meaning", "!yet to read")
	listsInOrder(t, v, otterDiet+"&order=newest", "Otter diet in winter", "Lutra prey")
	listsInOrder(t, v, otterDiet+"&order=cited", "Otter diet in winter", "Lutra prey")
	listsInOrder(t, v, otterDiet+"&from=2030", "Otter diet in winter")
	listsInOrder(t, v, otterDiet+"&until=2030", "Lutra prey")
	listsInOrder(t, v, otterDiet+"&author=Mork", "Lutra prey")
	listsInOrder(t, v, otterDiet+"&venue=river&from=2031", "Otter diet in winter")
	for _, nothing := range []string{"&source=7", "&author=Nobody", "&from=2040"} {
		says(t, listsInOrder(t, v, otterDiet+nothing), "No paper comes close")
	}
	says(t, listsInOrder(t, v, otterDiet+"&page=9"), "The results end before this page")
	listsInOrder(t, v, otterDiet+`+("?`, "Lutra prey", "Otter diet in winter")
	says(t, listsInOrder(t, v, "/search?in=meaning&author=Mork"), "Say what you are looking for")
	says(t, v.Get(otterDiet+"&from=soon").Prose(), "The filter cannot be read")
	says(t, v.Get("/export?list=search&in=meaning&q=otter+diet&from=2030&format=ris").Body, "Otter diet in winter", "!Lutra prey")
	track, _ := v.Get(otterDiet).Find("a:contains('Track this subject')").Attr("href")
	says(t, v.Get(track).Prose(), "Track a subject", "The closest recent papers", "Lutra prey")
	says(t, v.Get("/search?q=lutra+frost").Prose(), "search by meaning")
}

func TestMeaningShowsPrivatePapersToTheirOwnerAndCountsWhatIsUnread(t *testing.T) {
	site := siteWithOtters(t)
	owner := site.User("owner@example.org")
	own, other := site.As(owner), site.As(site.User("other@example.org"))
	storePrivately(t, site, owner, paper.Record{Title: "Frost, lutra and prey: a draft", Date: "2031"})
	says(t, listsInOrder(t, own, otterDiet, "Lutra prey", "Otter diet in winter"), "yet to read 1 paper")
	says(t, own.Get(otterDiet+"&until=2030").Prose(), "Lutra prey", "!yet to read")
	says(t, other.Get(otterDiet).Prose(), "Lutra prey", "!yet to read")

	encodeAll(t, site)
	winter := route.Work(site.WorkOf(library.Public, "10.5555/winter"))
	for _, address := range []string{otterDiet, otterDiet + "&from=2031", winter} {
		says(t, own.Get(address).Prose(), "a draft", "!yet to read")
		says(t, other.Get(address).Prose(), "Otter diet in winter", "!a draft")
	}
}

func TestWithoutAModelSearchByMeaningIsExplained(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(otterPapers...)
	reader := site.As(site.User("reader@example.org"))
	says(t, listsInOrder(t, reader, otterDiet), "needs a text model", "An admin can set it up", "search by words")
	says(t, site.As(site.Admin("admin@example.org")).Get(otterDiet).Prose(), "Set it up")
	says(t, reader.Get("/export?list=search&in=meaning&q=otter&format=ris").Prose(), "needs a text model")
}

func TestRelatedPapersGoByWordsReferencesAndMeaning(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	var references []paper.Reference
	for i := range 4 {
		references = append(references, paper.Reference{DOI: fmt.Sprint("10.5555/cited.", i)})
	}
	site.History(
		paper.Record{DOI: "10.5555/own", Title: "Otter diet in winter", References: references},
		paper.Record{DOI: "10.5555/same", Title: "Lutra prey in frost"},
		paper.Record{DOI: "10.5555/words", Title: "Winter tyres on gravel roads and mountain passes"},
		paper.Record{DOI: "10.5555/citing", Title: "Spraint sampling", References: references},
		paper.Record{DOI: "10.5555/glass", Title: "Annealing borosilicate glass"})
	v, address := site.As(site.User("reader@example.org")), route.Work(site.WorkOf(library.Public, "10.5555/own"))
	const tyres = "Winter tyres on gravel roads and mountain passes"
	says(t, listsInOrder(t, v, address, "Spraint sampling", tyres), "with shared references", "!in meaning")

	site.InstallModel(otterWords...)
	encodeAll(t, site)
	says(t, listsInOrder(t, v, address, "Lutra prey in frost", tyres, "Spraint sampling"), "0% alike in wording and 100% in meaning")

	site.History(paper.Record{DOI: "10.5555/new", Title: "Otter diet across Selkie Sound"})
	says(t, v.Get(address).Prose(), "Selkie Sound")
}
