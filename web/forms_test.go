package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

func TestBadInputIsNamedAndKeptInTheForm(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.Admin("admin@example.org")
	id := fmt.Sprint(site.Profile(admin, profile.Document{Name: "Coast"}))
	visitor := site.As(admin)
	for _, c := range []struct {
		path, field, typed, message string
		rest                        []string
	}{
		{"/track", "value", "otter AND (kelp", "at character 11, this bracket is never closed", []string{"kind", "keywords", "in", "title", "profile", id}},
		{"/track", "value", "-otter", "exclusion stands alone", []string{"kind", "keywords", "profile", id}},
		{"/track", "value", "10.55/nonsense", "is not a DOI", []string{"kind", "seed", "profile", id}},
		{"/track", "value", "ftp://example.org/papers", "is not a web address", []string{"kind", "url", "profile", id}},
		{"/track", "value", "0000-0002-18", "not one person's name or an ORCID", []string{"kind", "author", "profile", id}},
		{"/profiles", "name", "COAST", "already have a profile called", nil},
		{"/admin/sources", "schedule", "TZ=UTC", "is not a schedule", []string{"kind", "arxiv", "target", "cs.AI", "backfill", "30"}},
		{"/admin/sources", "target", "not an address", "cannot be a source", []string{"kind", "feed", "schedule", "@daily", "backfill", "30"}},
		{"/admin/users/invite", "email", "nobody", "is not an email address", nil},
	} {
		page := visitor.Post(c.path, append(c.rest, c.field, c.typed)...)
		says(t, page.Prose(), c.message)
		box := page.Find("[name=" + c.field + "]").First()
		if kept := box.AttrOr("value", box.Text()); page.Status != http.StatusUnprocessableEntity || kept != c.typed {
			t.Errorf("%s answers %d and keeps %q of %q", c.path, page.Status, kept, c.typed)
		}
	}
}

func TestAMistakeStandsBesideItsFieldWhichHasTheFocus(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	id := site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"otter"}})
	site.Profile(user, profile.Document{Name: "Ice", Authors: []string{"Ida Mörk"}})
	visitor, at, tooLong := site.As(user), route.Profile(id), strings.Repeat("x", 101)
	for _, c := range []struct {
		path, field, typed, message string
		rest                        []string
	}{
		{"/profiles", "name", "ice", "already have a profile", []string{"description", "Glaciers"}},
		{"/profiles", "description", "about all of it", "Say what the papers", []string{"name", "Sea"}},
		{at + "/add", "typed", "otter AND (kelp", "never closed", nil},
		{at + "/add", "typed", "10.55/nonsense", "not a whole DOI", nil},
		{at + "/rename", "name", "ICE", "already have a profile", nil},
		{at + "/rename", "name", "", "needs a name", nil},
		{at + "/suggestions", "amount", "501", "between 1 and 500", []string{"method", "default", "appetite", "best"}},
		{at + "/move", "new_profile", tooLong, "at most 100", []string{"interest", "1"}},
		{"/track", "new_profile", tooLong, "at most 100", []string{"kind", "keywords", "value", "kelp"}},
		{"/track", "must_find", strings.Repeat("10.5555/x\n", 100) + "10.5555/y", "At most 100",
			[]string{"kind", "keywords", "value", "kelp", "profile", fmt.Sprint(id)}},
		{"/track", "value", "10.55/x", "not a DOI", []string{"kind", "seed", "profile", fmt.Sprint(id)}},
		{"/interests/1", "value", "(otter", "never closed", nil},
		{"/interests/2", "value", "Ida Mörk and Bo Tarn", "several people", nil},
		{"/search?", "q", "(otter", "never closed", nil},
		{"/search?q=otter&", "until", "soon", "cannot be read", nil},
		{"/search?q=otter&", "from", "soon", "cannot be read", nil},
		{"/why?", "id", "otter", "not a DOI", nil},
	} {
		var page webtest.Page
		if strings.Contains(c.path, "?") {
			page = visitor.Get(c.path + c.field + "=" + url.QueryEscape(c.typed))
		} else {
			page = visitor.Post(c.path, append(c.rest, c.field, c.typed)...)
		}
		field := page.Find("[autofocus][aria-invalid=true][aria-describedby=mistake]")
		if field.Length() != 1 || field.AttrOr("name", "") != c.field || field.AttrOr("value", field.Text()) != c.typed || field.Closest("details:not([open])").Length() > 0 {
			t.Errorf("%s does not lead to %s with what was typed:\n%s", c.path, c.field, page.Prose())
		}
		says(t, field.Closest("label").SiblingsFiltered("#mistake").Text(), c.message)
	}
}

func TestAFormThatIsSubmittedTwiceIsSentOnce(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	b := site.Browser()
	b.SignIn(user)
	b.Visit("/profiles")
	b.Fill("Name of a new profile", "Coast")
	if sent := b.SubmitTwice("Create", ""); sent != 1 {
		t.Errorf("the new profile is sent %d times", sent)
	}
	b.SeeLoaded("follows nothing yet")

	// This form has a field named "method".
	b.PressIn("Settings", "Overview")
	b.Fill("About this many a week", "15")
	if sent := b.SubmitTwice("Save", "About this many"); sent != 1 {
		t.Errorf("the amount is sent %d times", sent)
	}
	jobstest.Eventually(t, "the amount is saved", func() bool { return site.Count(`profiles WHERE amount = 15`) == 1 })
}

func TestAnUnknownDOIShowsThatItIsLookedUpAndThenWhyNot(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	visitor := site.As(site.User("reader@example.org"))
	page := visitor.Post("/track", "kind", "seed", "value", "doi:10.5555/typo", "new_profile", "Coast")
	says(t, page.Prose(), "Looking up")
	site.Run()
	says(t, visitor.Get(page.Path).Prose(), "Not found", "10.5555/typo is not known to Crossref or OpenAlex")
}

func TestTheFormShowsHowAQueryIsReadBeforeItIsSaved(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	var papers []paper.Record
	for i := range 100 {
		papers = append(papers, paper.Record{Title: fmt.Sprint(map[bool]string{true: "Models ", false: "Mosses "}[i < 70], i), DOI: fmt.Sprint("10.5555/", i)})
	}
	site.History(papers...)
	visitor := site.As(site.User("reader@example.org"))
	preview := func(query string) string {
		return visitor.Get("/track?kind=keywords&value=" + url.QueryEscape(query)).Prose()
	}
	says(t, preview("model"), "matches 70 of the 100", "narrow it")
	says(t, preview("model not moss"), "“model” and “not” and “moss”", "model NOT moss")
}

func TestAMistypedKeywordIsOfferedItsSpelling(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	for i := range 5 {
		site.History(paper.Record{Title: fmt.Sprint("Kleptoparasitism in colony ", i), DOI: fmt.Sprint("10.5555/", i)})
	}
	visitor := site.As(site.User("reader@example.org"))
	says(t, visitor.Get("/track?kind=keywords&value=kleptoparasitsm").Prose(), "Did you mean kleptoparasitism?")
	added := visitor.Post("/track", "kind", "keywords", "value", "kleptoparasitsm", "new_profile", "Birds")
	says(t, visitor.Post(added.Find("#add").AttrOr("action", ""), "typed", "kleptoparasitsm colony").Prose(), "Did you mean kleptoparasitism colony?")
	offer := added.Find(".addition .note form")
	corrected := visitor.Post(offer.AttrOr("action", ""), "value", offer.Find("[name=value]").AttrOr("value", ""))
	says(t, corrected.Prose(), "version 2 adds 5 papers", "!Did you mean")
}

func TestAProfileOffersToCrawlWhereItsSeedsComeFrom(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.History(paper.Record{Title: "Wrens", ArXiv: "3101.00001", Venue: "arXiv q-bio.PE"})
	user := site.User("reader@example.org")
	path := fmt.Sprint("/profiles/", site.Profile(user, profile.Document{Name: "Birds", Seeds: []string{"3101.00001"}}))
	visitor, admin := site.As(user), site.As(site.Admin("admin@example.org"))
	says(t, visitor.Get(path).Prose(), "arXiv q-bio.PE", "Ask an admin")
	if page := visitor.Post(path+"/follow", "kind", "arxiv", "target", "q-bio.PE"); page.Status != http.StatusForbidden {
		t.Errorf("without leave, following answers %d", page.Status)
	}

	admin.Post("/admin/settings", "users_add_sources", "on")
	visitor.Post(path+"/follow", "kind", "folder", "target", t.TempDir())
	says(t, visitor.Post(path+"/follow", "kind", "arxiv", "target", "q-bio.PE").Prose(), "is now being crawled", "!Nobody crawls")
	if sources := admin.Get("/admin").Find("#sources li"); sources.Length() != 1 {
		t.Errorf("the sources are: %s", sources.Text())
	}
}

func TestTheUserSaysWhichOfTwoNamesakesIsMeant(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	person := func(id, institution string) string {
		return fmt.Sprintf(`{"id": "https://openalex.org/%s", "display_name": "R. Vale", "works_count": 3, "last_known_institutions": [{"display_name": %q}]}`, id, institution)
	}
	marine := person("A5000000001", "Selkie Marine Station")
	site.Internet.Put("/services/openalex/authors", `{"meta": {"count": 2}, "results": [`+marine+`,`+person("A5000000002", "School of Rope")+`]}`)
	site.Internet.Put("/services/openalex/authors/A5000000001", marine)
	site.Internet.Put("/services/openalex/works", `{"meta": {"count": 0}, "results": []}`)
	visitor := site.As(site.Reader("reader@example.org", profile.Document{Name: "People", Authors: []string{"R. Vale"}}))
	site.Run()
	if asked := site.Internet.Requests(); len(asked) > 0 {
		t.Fatalf("the name was sent out unasked: %v", asked)
	}
	visitor.Post("/interests/1/check")
	site.Run()
	says(t, visitor.Get("/interests/1").Prose(), "Selkie Marine Station", "School of Rope")
	visitor.Post("/interests/1/choose", "author", "A5000000001")

	by := func(title string, id paper.ID) paper.Record {
		return paper.Record{Title: title, Authors: []string{"R. Vale"}, AuthorIDs: []paper.ID{id}}
	}
	site.News(by("On tides", "openalex-author:A5000000001"), by("On knots", "openalex-author:A5000000002"))
	site.Run()
	says(t, site.Mail.Next().Text, "On tides", "!On knots")
}
