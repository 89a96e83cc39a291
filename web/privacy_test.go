package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// openToAll are the starts of the routes that need no sign-in.
var openToAll = []string{"/healthz", "/static/", "/sign-", "/forgot", "/link/", "/unsubscribe/", "/rate/", "/feeds/", "/help"}

func isOpen(r *echo.Route) bool {
	return slices.ContainsFunc(openToAll, func(start string) bool { return strings.HasPrefix(r.Path, start) })
}

// try asks for a route, with fields that would do harm if it took them.
func try(v webtest.Visitor, method, path string) webtest.Page {
	if method == http.MethodPost {
		return v.Post(path, "name", "Taken over", "author", "Bo Tarn", "mark", "saved")
	}
	return v.Get(path)
}

// The routes come from the router, so a new one is tried without anyone having to remember it.
func TestAnotherUserGetsNothingFromAnyRoute(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	owner := site.User("owner@example.org")
	ownProfile := site.Profile(owner, profile.Document{Name: "Zygote plans", URLs: []string{site.Internet.List("/lab")}})
	sourceID := site.Source("arxiv", "q-bio.PE")
	site.Run()
	site.Internet.Put("/draft", `<html><meta name="citation_title" content="Zygote manuscript on the kelp forest"><meta name="citation_author" content="Ida Mörk">
		<meta name="citation_doi" content="10.5555/draft"><meta name="citation_abstract" content="Sea otter predation and urchins in the kelp forest.">
		<meta name="citation_reference" content="citation_doi=10.5555/invented.2"><meta name="citation_reference" content="citation_title=Zygote notes never published">`)
	site.Internet.List("/lab", site.Internet.URL+"/draft", "Draft")
	intruder := site.As(site.User("intruder@example.org"))
	cited := fmt.Sprint("/works/", site.WorkOf(0, "10.5555/invented.2"))
	before := intruder.Get(cited).Prose()
	site.Run()
	site.Mail.Next()

	site.As(owner).Post("/import", "purpose", "read", "pasted", "@article{z, title={Zygote papers that I have read}}")
	site.As(owner).Post("/settings/tokens", "name", "Zygote script")
	group := site.As(owner).Post("/labs", "name", "Zygote lab").Path
	site.As(owner).Post(group+"/lists", "list", "Zygote club")
	site.As(owner).Post(fmt.Sprint("/profiles/", ownProfile, "/share"), "lab", lastPart(group))
	first := func(table string) int64 {
		id, err := postgres.Value[int64](t.Context(), site.Pool, `SELECT min(id) FROM `+table)
		site.Must(err)
		return id
	}
	secret := site.WorkOf(owner.ID, "10.5555/draft")
	ids := map[string]int64{
		"/profiles": int64(ownProfile), "/interests": first("interests"), "/digests": first("digests"), "/works": int64(secret), "/imports": first("uploads"),
		"/admin/sources": int64(sourceID), "/admin/users": int64(owner.ID), "/settings/tokens": first("api_tokens"),
		"/labs": first("labs"), "/shared": first("shared_profiles"), "/lists": first("lab_lists"),
	}
	// Without this, the other user's 404s could be for ids that nobody has.
	asOwner := site.As(owner)
	for _, noun := range []string{"/profiles", "/interests", "/digests", "/works", "/imports", "/labs", "/shared", "/lists"} {
		if page := asOwner.Get(fmt.Sprint(noun, "/", ids[noun])); page.Status != http.StatusOK {
			t.Errorf("%s answers %d to its owner", page.Path, page.Status)
		}
	}
	for _, r := range site.Handler.(*echo.Echo).Routes() {
		if isOpen(r) || r.Method == http.MethodHead {
			continue
		}
		noun, _, takesID := strings.Cut(r.Path, "/:id")
		path := strings.Replace(r.Path, ":id", fmt.Sprint(ids[noun]), 1)
		if page := try(site.Stranger(), r.Method, path); !strings.HasPrefix(page.Path, "/sign-in") {
			t.Errorf("%s %s needs no sign-in", r.Method, path)
		}
		want := http.StatusNotFound
		switch {
		case strings.HasPrefix(path, "/admin"):
			want = http.StatusForbidden
		case !takesID:
			continue
		case ids[noun] == 0:
			t.Errorf("this test needs an id of the owner's for %s", r.Path)
		}
		if page := try(intruder, r.Method, path); page.Status != want || strings.Contains(page.Body, "Zygote") {
			t.Errorf("%s %s answers %d to another user", r.Method, path, page.Status)
		}
	}

	// Ids also come in forms and query strings.
	for _, page := range []webtest.Page{
		intruder.Post("/track", "kind", "keywords", "value", "eel", "profile", fmt.Sprint(ownProfile)),
		intruder.Post("/track", "kind", "seed", "work", fmt.Sprint(secret), "new_profile", "Mine"),
		intruder.Get(fmt.Sprint("/export?list=alerts&format=ris&profile=", ownProfile)),
		intruder.Get(fmt.Sprint("/track?kind=citation&work=", secret)),
	} {
		if page.Status != http.StatusNotFound {
			t.Errorf("%s answers %d to another user's id", page.Path, page.Status)
		}
	}
	for _, path := range []string{"/search?q=kelp", "/search?q=10.5555/draft", "/authors?name=Ida+M%C3%B6rk", "/track?kind=seed&value=manuscript"} {
		says(t, intruder.Get(path).Body, "!Zygote")
		says(t, asOwner.Get(path).Body, "Zygote")
	}
	if after := intruder.Get(cited).Prose(); after != before {
		t.Errorf("a private citation changed a public page from\n%s\nto\n%s", before, after)
	}
	says(t, site.As(owner).Get(cited).Prose(), "Zygote manuscript")
	says(t, site.As(owner).Get(fmt.Sprint("/profiles/", ownProfile)).Prose(), "Zygote plans", "The Vale lab", "!paused")
}

func TestNoRouteButUnsubscribingTakesAnotherSitesForm(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(site.Admin("admin@example.org"))
	for _, r := range site.Handler.(*echo.Echo).Routes() {
		if r.Method != http.MethodPost || strings.HasPrefix(r.Path, "/unsubscribe/") {
			continue
		}
		path := strings.NewReplacer(":id", "1", ":token", "invented").Replace(r.Path)
		if page := admin.Do(r.Method, path, http.Header{"Sec-Fetch-Site": {"cross-site"}}, nil); page.Status != http.StatusForbidden {
			t.Errorf("%s answers %d to another site's form", path, page.Status)
		}
	}
}

func TestAPageWithASecretIsNotKeptForTheBackButton(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.Admin("admin@example.org")
	admin, coast := site.As(user), route.Profile(site.Profile(user, profile.Document{Name: "Coast"}))
	says(t, admin.Post(coast+"/rename", "name", "").Header.Get("Cache-Control"), "private")
	list := admin.Post(admin.Post(route.Labs, "name", "Shore lab").Path+"/lists", "list", "Club").Path
	admin.Post(list+"/feed", "on", "yes")
	for _, page := range []webtest.Page{
		admin.Post(list+"/rename", "name", ""),
		admin.Post(route.Tokens, "name", "A script"),
		admin.Post("/admin/users/invite", "email", "guest@example.org"),
		admin.Post(fmt.Sprint("/admin/users/", site.User("reader@example.org").ID, "/reset")),
		admin.Post(coast+"/feed", "on", "yes"),
		admin.Post(coast+"/rename", "name", ""), // which shows the feed's address again
	} {
		if kept, secret := page.Header.Get("Cache-Control"), page.Find("input[readonly]").AttrOr("value", ""); kept != "no-store" || secret == "" {
			t.Errorf("%s shows %q, and is kept as %q", page.Path, secret, kept)
		}
	}
}

func TestTextFromOutsideStaysText(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	const odd = `"><img src=x onerror=alert(1) //`
	user := site.User("reader@example.org")
	id := site.Profile(user, profile.Document{Name: odd, Keywords: []string{"eel"}})
	site.News(paper.Record{Title: "Eels $" + odd + "$ " + odd, Abstract: "An eel " + odd, Authors: []string{"Bo " + odd}, Venue: odd, DOI: "10.5555/odd"})
	site.Run()
	says(t, site.Mail.Next().HTML, "onerror", "!<img")
	visitor, work := site.As(user), route.Work(site.WorkOf(0, "10.5555/odd"))
	for _, path := range []string{
		"/", "/search?q=eel", "/search?q=" + url.QueryEscape(odd), work, work + "/why", "/digests/1", "/profiles", route.Profile(id), "/interests/1",
	} {
		page := visitor.Get(path)
		if says(t, page.Body, "onerror"); page.Find("img").Length() > 0 {
			t.Errorf("%s takes the text for markup:\n%s", path, page.Body)
		}
	}
	if page := visitor.Get("/search?q=%00%ff'"); page.Find("[name=q]").Length() != 1 {
		t.Errorf("a query that is not text answers %d", page.Status)
	}
}
