package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

func citingHandbook(sentence string) []paper.Reference {
	return []paper.Reference{{Raw: "I. Mörk. The telemetry handbook for cold coasts. Weir Press, 1988.", Contexts: []string{sentence}}}
}

var telemetryPapers = []paper.Record{
	{Title: "Telemetry of sea otters by telemetry buoys", Authors: []string{"Rhea Vale"}, Date: "1998-04", Venue: "Wet Mammals",
		Abstract:   "Telemetry shows that otters forage at night in kelp.",
		References: citingHandbook("Unlike our approach, the handbook tracks animals from boats [1].")},
	{Title: "Seals under ice", Authors: []string{"Una Pell"}, Date: "2021-02-03", Venue: "Polar Notes", DOI: "10.5555/seals",
		Abstract:   "We followed forty seals by telemetry. However, it cannot reach animals under thick ice.",
		References: citingHandbook("However, the handbook's method could not follow diving animals [4].")},
	{Title: "Otters forage at night", Authors: []string{"Bo Tarn"}, Date: "2015", Abstract: "Cameras show that otters forage at night in kelp.",
		References: citingHandbook("Telemetry on cold coasts needs heated batteries [2].")},
}

func TestASearchIsFilteredOrRefusedWithItsReason(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(telemetryPapers...)
	feed := site.Source("arxiv", "q-bio.PE")
	reader := site.As(site.User("reader@example.org"))
	for _, c := range []struct {
		form   string
		status int
		says   []string
	}{
		{"q=telemetry&author=R+Vale", http.StatusOK, []string{"1 paper", "sea otters"}},
		{"venue=polar", http.StatusOK, []string{"1 paper", "Seals under ice"}},
		{"q=telemetry&from=2000&until=Feb+2021", http.StatusOK, []string{"1 paper", "Seals under ice"}},
		{"q=telemetry&source=" + strings.TrimPrefix(route.Source(feed), "/admin/sources/"), http.StatusOK, []string{"No paper matches"}},
		{"q=telemetry&order=sideways&purpose=fun", http.StatusOK, []string{"2 papers"}},
		{"q=telemetry&page=9", http.StatusOK, []string{"2 papers", "The results end before this page"}},
		{"q=telemtery", http.StatusOK, []string{"Did you mean telemetry?"}},
		{"q=telemtery+walrus", http.StatusOK, []string{"!Did you mean", "look among the cited works"}},
		{"q=doi:10.5555/SEALS", http.StatusOK, []string{"Track new citations"}},
		{"in=cited", http.StatusOK, []string{"Type words of a title"}},
		{"q=telemetry&from=soon", http.StatusUnprocessableEntity, []string{"no four-digit year"}},
		{"from=2000", http.StatusUnprocessableEntity, []string{"no words to look for"}},
		{"q=" + url.QueryEscape("a (b") + "&venue=polar", http.StatusUnprocessableEntity, []string{"at character 3"}},
		{"q=" + strings.Repeat("a+", 10_001), http.StatusUnprocessableEntity, []string{"more than 10000 words"}},
		{"q=telemetry&from=2021&until=2010", http.StatusUnprocessableEntity, []string{"from 2021 until 2010 is reversed"}},
		{"q=telemetry&from=2021-02&until=2021", http.StatusOK, []string{"1 paper", "Tracking leaves out the dates"}},
		{"q=telemetry&from=1990-2020", http.StatusOK, []string{"1 paper", "sea otters", "!Seals under ice"}},
		{"q=telemetry&until=Jan+2021+to+March+2022", http.StatusOK, []string{"1 paper", "Seals under ice"}},
		{"q=telemetry&from=1990-2020&until=2021", http.StatusUnprocessableEntity, []string{"has more than one year"}},
		{"q=telemetry&author=Mun*", http.StatusUnprocessableEntity, []string{"Under Author, a name cannot have a *", "!at character", `!author:"Mun`}},
		{"q=" + url.QueryEscape("TS=(telemetry NEAR/9 seal$)") + "&venue=polar", http.StatusOK,
			[]string{"1 paper", "syntax of Web of Science", "Tracking leaves out any author, venue"}},
		{"q=" + url.QueryEscape("telemetry.zz,ti."), http.StatusUnprocessableEntity, []string{"field tag"}},
	} {
		page := reader.Get("/search?" + c.form)
		if says(t, page.Prose(), c.says...); page.Status != c.status {
			t.Errorf("%.60s: got status %d", c.form, page.Status)
		}
	}
	says(t, reader.Post(route.FindSource, "passage", "Walruses sing.").Prose(), "No paper fits")
	says(t, reader.Get("/track?kind=citation&value=telemetry+handbook").Prose(), "Which paper do you mean?", "handbook for cold coasts")
}

func TestSourcesBecomeSeeds(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(telemetryPapers...)
	user := site.User("reader@example.org")
	reader := site.As(user)
	const passage = "Otters forage in kelp at night. The weir closed in 2021."

	found := reader.Post(route.FindSource, "passage", passage)
	says(t, found.Prose(), "It mentions 2021 without a name or a finding")
	if kept := found.Header.Get("Cache-Control"); !strings.HasPrefix(kept, "private") || strings.Contains(found.Path, "Otters") {
		t.Errorf("the passage may be kept as %q, at %s", kept, found.Path)
	}
	boxes := found.Find("input[name=seed]")
	first, second := boxes.Eq(0).AttrOr("value", ""), boxes.Eq(1).AttrOr("value", "")

	none := reader.Post(route.SourceSeeds, "passage", passage, "new_profile", "Otters")
	if says(t, none.Prose(), "under at least one paper", "Otters forage at night"); none.Status != http.StatusUnprocessableEntity {
		t.Errorf("with nothing ticked, got status %d", none.Status)
	}
	others := site.Profile(site.User("other@example.org"), profile.Document{Name: "Theirs"})
	for _, c := range []struct {
		status int
		fields []string
	}{
		{http.StatusNotFound, []string{"new_profile", "Otters", "seed", "otter"}},
		{http.StatusNotFound, []string{"new_profile", "Otters", "seed", first, "seed", "999999"}},
		{http.StatusNotFound, []string{"profile", fmt.Sprint(others), "seed", first}},
	} {
		if page := reader.Post(route.SourceSeeds, c.fields...); page.Status != c.status || site.Count("interests") != 0 {
			t.Errorf("%q: got status %d and %d interests", c.fields, page.Status, site.Count("interests"))
		}
	}

	added := reader.Post(route.SourceSeeds, "passage", passage, "new_profile", "Otters", "seed", first, "seed", second)
	says(t, added.Prose(), "Added 2 interests", "Otters forage at night", "Telemetry of sea otters")
	if seeds := site.Count("interests WHERE kind = $1", profile.Seed); seeds != 2 {
		t.Errorf("got %d seeds", seeds)
	}
	if again := reader.Post(route.FindSource, "passage", passage); again.Find("input[name=seed]").Length() != boxes.Length()-2 {
		t.Errorf("the seeds are offered again in:\n%s", again.Prose())
	}
}

func TestFromSearchingToTracking(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(telemetryPapers...)
	browser := site.Browser()
	browser.SignIn(site.User("reader@example.org"))

	browser.Visit("/search")
	browser.Press("Find the source")
	browser.Fill("Passage", "In the late 1990s it was found that otters forage in kelp at night.")
	browser.Press("Find its sources")
	browser.See("It speaks of 1996 to 1999")
	browser.Audit("find-source")
	browser.Press("Track its citations")
	browser.See("Added: Telemetry of sea otters")
	browser.Back()
	browser.See("It speaks of 1996 to 1999", "Telemetry of sea otters")

	browser.Visit(route.FindSource)
	browser.Fill("Passage", "Seals were followed under the ice.")
	browser.Press("Find its sources")
	browser.Tap("Use as a seed", "")
	browser.Press("Add the ticked papers as seeds")
	browser.See("Added: Seals under ice", "Taken for a seed")

	browser.Visit("/search?q=telemetry&from=1990")
	browser.Fill("Prefer papers about", "Limitations")
	browser.Press("Search")
	browser.See("on limitations, the abstract says", "it cannot reach animals")
	browser.Audit("search-by-purpose")
	browser.Press("Track this search")
	browser.Audit("track-by-purpose")
	browser.Press("Start tracking")
	browser.See("telemetry purpose:limitations")

	browser.Visit("/search?q=telemetry")
	browser.Press("Cited works")
	browser.Audit("cited-works")
	browser.Press("The telemetry handbook")
	browser.See("How it is remembered", "Comparison", "Criticism", "heated batteries")
	browser.Audit("remembered")
}

func TestAPurposeOrdersADigestAndPicksItsQuotes(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Reader("reader@example.org", profile.Document{Name: "Tags", Keywords: profile.Entries{"telemetry purpose:limitations"}})
	site.News(telemetryPapers...)
	site.Run()
	digest := site.Mail.Next()
	first, _, _ := strings.Cut(digest.Prose(), "Telemetry of sea otters")
	says(t, digest.Prose(), "Telemetry of sea otters")
	says(t, first, "Seals under ice", "on limitations, the abstract says", "cannot reach animals")
}
