package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/jobs/jobstest"
	"citewatch/web/api"
	"citewatch/web/api/apitest"
)

func TestProfilesAndInterests(t *testing.T) {
	r := newReader(t)
	coast := apitest.Decode[api.Profile](r.Send(post, "/profiles", `{"name": "Coast", "description": "How sea otters shape the kelp forest."}`).Is(created))
	address := fmt.Sprint("/profiles/", coast.ID)
	interests := address + "/interests"
	r.Send(post, "/profiles", `{"name": "coast"}`).Is(refused, "already have a profile")
	r.Send(patch, address, `{"name": "Shore", "paused": true, "amount": 501}`).Is(refused, "between 1 and 500")
	r.Get("%s", address).Is(ok, `"name":"Coast","paused":false`)
	r.Send(patch, address, `{"name": "Shore", "paused": true, "amount": 3}`).Is(ok, `"name":"Shore","paused":true,"amount":3,"appetite":"balanced"`)
	r.Send(patch, address, `{"paused": false}`).Is(ok, `"name":"Shore","paused":false,"amount":3`)
	r.Get("/profiles").Is(ok, `"name":"Shore","paused":false,"amount":3,"appetite":"balanced","method":"default"`)

	eel := apitest.Decode[api.Interest](r.Send(post, interests, `{"kind": "keywords", "value": "eel"}`).Is(created))
	one := fmt.Sprint("/interests/", eel.ID)
	r.Send(post, interests, `{"kind": "keywords", "value": " eel "}`).Is(ok, fmt.Sprintf(`"id":%d,`, eel.ID))
	r.Send(post, interests, `{"kind": "keywords", "value": "1. otter.ti.\n2. kelp.ab.\n3. 1 and 2"}`).Is(created, `"dialect":"ovid"`)
	r.Send(post, interests, `{"kind": "citation", "value": "https://doi.org/10.5555/Unknown"}`).Is(created, `"value":"10.5555/unknown"`)
	r.Send(post, interests, `{"kind": "url", "value": "`+r.Internet.URL+`/gone"}`).Is(created, "!problem")
	for body, message := range map[string]string{
		`{"kind": "keywords", "value": "(crab"}`:                      "never closed",
		`{"kind": "keywords", "value": "crab", "dialect": "klingon"}`: "no dialect called",
		`{"kind": "keywords"}`:                                        "needs a “value”",
		`{"kind": "keywords", "paper_id": 1}`:                         "Only a seed or a citation",
		`{"kind": "author", "value": "Ida Mörk", "pubmed": true}`:     "Only keywords",
		`{"kind": "seed", "value": "10.5555/a", "paper_id": 1}`:       "either",
		`{"kind": "seed", "value": "a title"}`:                        "is not a DOI",
	} {
		r.Send(post, interests, body).Is(refused, message)
	}

	r.News(paper.Record{Title: "Eels at dusk", DOI: "10.5555/dusk", Abstract: "We watched them."})
	r.Exec(`UPDATE users SET cadence = 'off'`)
	r.Run()
	r.Get("%s?kind=url", interests).Is(ok, `"problem":"Failing.`, "!eel")
	r.Get("/alerts").Is(ok, `"title":"Eels at dusk"`, `"doi":"10.5555/dusk"`, `"status":"pending"`, `"text":"Has “Eels” in the title"`, `"profile_name":"Shore"`, `"query":"eel"`)
	r.Send(patch, one, `{"value": "crab"}`).Is(ok, `"value":"crab"`, `"version":2`)
	r.Get("/alerts").Is(ok, "!Eels")
	r.Send(patch, one, `{"value": "eel"}`).Is(ok, `"version":3`)
	r.Send(patch, one, `{}`).Is(ok, `"version":3`)
	r.Send(patch, one, `{"pubmed": true}`).Is(ok, `"value":"eel"`, `"pubmed":true`)
	r.Send(patch, one, `{"value": "eel OR elver"}`).Is(ok, `"pubmed":true`)
	r.Send(remove, one, "").Is(noContent)
	r.Send(remove, one, "").Is(notFound)
	r.Get("/alerts").Is(ok, "!Eels")
	r.Send(post, one+"/restore", "").Is(ok)
	r.Get("/alerts").Is(ok, "Eels")

	var kinds []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := apitest.Decode[api.Interests](r.Get("%s?limit=2&cursor=%s", interests, cursor))
		for _, i := range page.Items {
			kinds = append(kinds, string(i.Kind))
		}
		r.Send(remove, fmt.Sprint("/interests/", page.Items[0].ID), "").Is(noContent)
		cursor = page.NextCursor
	}
	if got := strings.Join(kinds, " "); got != "description keywords keywords citation url" {
		t.Errorf("the walk gives %s", got)
	}
	r.Send(remove, address, "").Is(noContent)
	r.Get("/profiles").Is(ok, "Birds", "!Shore")
}

func TestMarksAndRatingsAreThoseOfThePages(t *testing.T) {
	r := newReader(t)
	r.History(puffins(1, 1)...)
	r.News(puffins(2, 4)...)
	r.Run()
	pages, marks := r.Site.As(r.user), r.at(2, "/marks")
	r.Send(patch, marks, `{"read": true, "tags": ["Thesis", "thesis", "to do"], "note": "Two\nlines"}`).Is(ok, `"saved":true,"read":true`, `"tags":["Thesis","to do"],"note":"Two\nlines"`)
	jobstest.Says(t, pages.Get("/saved?tag=thesis").Prose(), "Puffin colony 2", "Two")
	r.Send(patch, marks, `{"read": false, "tags": ["a,b"]}`).Is(refused, "no comma")
	r.Send(patch, marks, `{"read": false, "note": "`+strings.Repeat("x", 10_001)+`"}`).Is(refused, "10000 characters")
	r.Send(patch, marks, `{"note": ""}`).Is(ok, `"read":true`, `"tags":["Thesis","to do"],"note":""`)
	r.Send(patch, r.at(3, "/marks"), `{"saved": false, "note": "Kept unsaved"}`).Is(ok, `"saved":false`, "Kept unsaved")
	r.Get("/tags").Is(ok, `{"name":"Thesis","papers":1}`)
	r.Get("/marks?tag=THESIS").Is(ok, "colony 2", "!colony 3")
	r.Get("/marks?mark=dismissed").Is(ok, `"items":[]`)
	r.Get("/alerts?unread=true").Is(ok, "!colony 2", "colony 3")
	r.Get("/alerts").Is(ok, "colony 2", "colony 3", "colony 4", "!colony 1")
	r.Get("/alerts?status=pending").Is(ok, `"items":[]`)
	r.Get("/alerts?status=sent&profile=%d", r.profile).Is(ok, "colony 2")

	const more = `{"rating": "more"}`
	r.Send(put, r.at(3, "/rating"), `{"rating": "less"}`).Is(ok)
	r.Send(put, r.at(3, "/rating"), more).Is(ok)
	r.Send(put, r.at(1, "/rating"), more).Is(refused, "None of your profiles has found")
	r.Send(put, r.at(1, fmt.Sprint("/rating?profile=", r.profile)), more).Is(ok)
	jobstest.Says(t, pages.Get("/ratings").Prose(), "Puffin colony 1", "Puffin colony 3")
	first := apitest.Decode[api.Ratings](r.Get("/ratings?limit=1").Is(ok, "colony 1"))
	r.Send(remove, r.at(1, "/rating"), "").Is(noContent)
	r.Send(remove, r.at(1, "/rating"), "").Is(noContent)
	r.Get("/ratings?limit=1&cursor=%s", first.NextCursor).Is(ok, "colony 3", `"rating":"more"`, "!next_cursor")
	r.Get("%s", r.at(1, "")).Is(ok, "!rating")

	// Marking a paper again moves it in the page's list, and must not in this one.
	r.Send(patch, r.at(4, "/marks"), `{"saved": true}`).Is(ok)
	saved := apitest.Decode[api.Papers](r.Get("/marks?limit=1").Is(ok, "colony 2"))
	r.Send(patch, r.at(4, "/marks"), `{"read": true}`).Is(ok)
	r.Send(patch, marks, `{"saved": false}`).Is(ok)
	r.Get("/marks?cursor=%s", saved.NextCursor).Is(ok, "colony 4", "!colony 2")
	r.Get("/marks?mark=read&cursor=%s", saved.NextCursor).Is(refused, "not from this list")

	a, b := r.WorkOf(0, "10.5555/puffin.3"), r.WorkOf(0, "10.5555/puffin.4")
	survivor, err := library.Merge(t.Context(), r.Pool, a, b)
	r.Must(err)
	old, id := a+b-survivor, fmt.Sprintf(`id":%d,`, survivor)
	r.Get("/papers/%d", old).Is(ok, id, "doi:10.5555/puffin.3", "doi:10.5555/puffin.4")
	r.Get("/alerts/%d", old).Is(ok, id)
	r.Get("/papers/lookup?identifier=https://doi.org/10.5555/PUFFIN.4").Is(ok, id)
	r.Send(patch, fmt.Sprint("/papers/", old, "/marks"), `{"dismissed": true}`).Is(ok, id, `"dismissed":true`)
	r.Send(put, fmt.Sprint("/papers/", old, "/rating"), `{"rating": "less"}`).Is(ok, id)
	r.Send(post, fmt.Sprint("/profiles/", r.profile, "/interests"), fmt.Sprintf(`{"kind": "citation", "paper_id": %d}`, old)).Is(created, id)
}

func TestASearchIsPagedAsItWasAtItsFirstPage(t *testing.T) {
	r := newReader(t)
	r.History(puffins(1, 6)...)
	page := apitest.Decode[api.Results](r.Get("/search?q=puffin&limit=2").Is(ok, `"total":6`, "colony 6", "colony 5", "Has “Puffin” in the title"))
	first := page.NextCursor
	r.History(puffins(7, 9)...)
	_, err := library.Merge(t.Context(), r.Pool, page.Items[0].ID, r.WorkOf(0, "10.5555/puffin.1"))
	r.Must(err)
	page = apitest.Decode[api.Results](r.Get("/search?q=puffin&limit=2&cursor=%s", first).Is(ok, "colony 4", "colony 3"))
	if last := apitest.Decode[api.Results](r.Get("/search?q=puffin&cursor=%s", page.NextCursor).Is(ok, "colony 2", "!next_cursor")); len(last.Items) != 1 {
		t.Errorf("the last page has %v", last.Items)
	}
	r.Get("/search?q=colony&cursor=%s", first).Is(refused, "not from this list")

	r.Exec(`UPDATE search_snapshots SET total = 20000`)
	page = apitest.Decode[api.Results](r.Get("/search?q=puffin&cursor=%s", first))
	r.Get("/search?q=puffin&cursor=%s", page.NextCursor).Is(refused, "Only the first 10,000")
	r.Exec(`UPDATE search_snapshots SET created_at = now() - interval '25 hours'`)
	r.Get("/search?q=puffin&cursor=%s", first).Is(refused, "expired")
	r.Exec(`INSERT INTO search_snapshots (user_id, work_ids, total) SELECT $1, '{}', 0 FROM generate_series(1, 60)`, r.user.ID)
	r.Get("/search?q=puffin&limit=1").Is(ok)
	if kept := r.Count("search_snapshots"); kept != 50 {
		t.Errorf("%d searches are kept", kept)
	}

	r.Get("/search?q=puffin&from=2003&until=2004&order=oldest&limit=1").Is(ok, `"total":2`, "colony 3")
	r.Get("/search?author=Ida+Mörkc").Is(ok, `"total":1`, "colony 2")
	r.Get("/search?author=Ida+Mörkc&q=%s", url.QueryEscape("puffin\ngannet")).Is(ok, `"total":1`, "colony 2")
	r.Get("/search?q=%s", url.QueryEscape("1. puffin.ti.\n2. colony.ti.\n3. 1 and 2")).Is(ok, `"total":8`)
	r.Get("/search?q=10.5555/puffin.3").Is(ok, `"total":1`, "colony 3")
	r.Get("/search?q=10.5555/none").Is(ok, `"items":[]`)
	r.Get("/search?q=puffin&in=cited").Is(ok, `"total":0`)
	r.Get("/search?q=puffin&in=meaning").Is(refused, "needs a text model")
	r.InstallModel([]string{"puffin", "seabird"})
	r.Run()
	page = apitest.Decode[api.Results](r.Get("/search?q=seabird&in=meaning&limit=1").Is(ok, "Puffin colony"))
	r.Get("/search?q=seabird&in=meaning&cursor=%s", page.NextCursor).Is(ok, "Puffin colony", "!"+page.Items[0].Title)
}

func TestWhatIsNotUnderstoodIsRefused(t *testing.T) {
	r := newReader(t)
	own := fmt.Sprint("/profiles/", r.profile)
	for _, c := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{"GET", "/alerts?staus=sent", "", refused, "takes profile, status"},
		{"GET", "/alerts?status=new", "", refused, "query.status: expected"},
		{"GET", "/alerts?status=sent&status=held", "", refused, "only once"},
		{"GET", "/alerts?profile=", "", refused, "blank"},
		{"GET", "/alerts?profile=0", "", refused, "query.profile"},
		{"GET", "/alerts?limit=201", "", refused, "query.limit"},
		{"GET", "/alerts?limit=1;status=sent", "", http.StatusBadRequest, "cannot be read"},
		{"GET", "/alerts?cursor=AAAA", "", refused, "not from this list"},
		{"GET", "/alerts?cursor=________________________", "", refused, "not from this list"},
		{"GET", "/alerts", `{"status": "sent"}`, http.StatusBadRequest, "takes no body"},
		{"GET", "/marks?tag=%ff", "", refused, "UTF-8"},
		{"GET", "/marks?tag=a%00", "", ok, "[]"},
		{"GET", "/search?q=a%00b&author=c%00d", "", ok, "[]"},
		{"GET", "/search", "", refused, "needs"},
		{"GET", "/search?q=(eel", "", refused, "never closed"},
		{"GET", "/search?q=eel&until=soon", "", refused, "query.until"},
		{"GET", "/search?q=10.5555/eel&from=2020", "", refused, "takes no filters"},
		{"GET", "/papers/lookup?identifier=eel", "", refused, "not a DOI"},
		{"GET", "/papers/99999999999999999999", "", refused, "path.paper"},
		{"GET", "/papers/99", "", notFound, "nothing with that id"},
		{"GET", "/docs", "", notFound, "openapi.json"},
		{put, own, `{}`, http.StatusMethodNotAllowed, "PATCH"},
		{patch, own, `{"title": "Eels"}`, refused, "body.title: unexpected property"},
		{patch, own, `{"name": null}`, refused, "is null"},
		{patch, own, `{"name": "Eels", "Name": "Crabs"}`, refused, "only once"},
		{patch, own, `{"paused": "yes"}`, refused, "body.paused"},
		{patch, own, `{"name": "Eels"`, http.StatusBadRequest, "body"},
		{patch, own, `{"name": "Eels"} {}`, http.StatusBadRequest, "body"},
		{patch, own, `null`, refused, "expected object"},
		{patch, own, "", http.StatusBadRequest, "required"},
		{patch, own, "{\"name\": \"\xe9\"}", http.StatusBadRequest, "UTF-8"},
		{patch, own, `{"name": "` + strings.Repeat("x", 512<<10) + `"}`, http.StatusRequestEntityTooLarge, "512 KB"},
		{post, own + "/interests", `{"kind": "keywords", "value": "a\u0000b"}`, created, `"a b"`},
	} {
		r.Send(c.method, c.path, c.body).Is(c.status, c.says)
	}
	r.Do(patch, own, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, "name=Eels").Is(http.StatusUnsupportedMediaType, "Send JSON")
	r.Do(http.MethodGet, own, http.Header{"Accept": {"text/html"}}, "").Is(ok, `"name":"Birds"`)

	r.Exec(`ALTER TABLE marks RENAME TO mislaid`)
	r.Broken = true
	logged := r.logOf(t, func(c apitest.Client) {
		c.Get("/marks?tag=Zygote").Is(http.StatusInternalServerError, "has been logged", "!relation")
	})
	jobstest.Says(t, logged, "route=/api/v1/marks", "does not exist", "!Zygote", "!"+r.Secret)
}
