package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox/why"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/api/apitest"
)

// All that is Ida's alone has "Zygote" in it, and all that is the lab's "Vale".
const (
	draftEntry = `@unpublished{z, title={Zygote survival in glass eel migration}, author={Ida Mörk},
		abstract={Glass eels steer through the estuary by magnetic cues and tidal currents. Zygote counts predict their migration.}}`
	annotated = `@article{p, title={Sankey widths mislead}, doi={10.5555/sankey}, abstract={Zygote remarks on a puffin.}}`
)

var migratingEels = paper.Record{Title: "Magnetic cues guide glass eels up an estuary", DOI: "10.5555/eels",
	Abstract: "The migration of glass eels follows tidal currents, and they steer by magnetic cues in the estuary."}

// secrets are the numbers of what is Ida's alone, and of what the lab has.
type secrets struct {
	own, labs map[string]string
	// draft is a private seed of the shared profile.
	draft library.WorkID
}

// keepSecrets gives the shared profile a private seed, which finds a paper, and Ida things that she has not shared.
func (g group) keepSecrets() (s secrets, mail string) {
	g.ida.Post("/import", "purpose", "read", "pasted", draftEntry+annotated)
	g.Run()
	var err error
	s.draft, err = postgres.Value[library.WorkID](g.t.Context(), g.Pool, `SELECT work_id FROM papers WHERE title LIKE 'Zygote%'`)
	g.Must(err)
	for _, kind := range []string{"seed", "citation"} {
		g.ida.Post("/track", "kind", kind, "work", fmt.Sprint(s.draft), "profile", fmt.Sprint(g.coast))
	}
	private := g.Profile(g.ida.User, profile.Document{Name: "Zygote plans", Keywords: []string{"puffin OR Zygote"}})
	g.Channel(g.ida.User, private, delivery.Slack)
	slack := g.Channel(g.ida.User, g.coast, delivery.Slack)
	g.News(migratingEels, puffinBurrows, sankeyWidths)
	messages := g.mail()
	says(g.t, messages[g.ida.Email].Prose(), migratingEels.Title, "Zygote survival")
	says(g.t, messages[g.bo.Email].Prose(), migratingEels.Title, "a paper that the profile's owner has not shared", "!"+sankeyWidths.Title)
	mail = messages[g.bo.Email].Text + messages[g.bo.Email].HTML + fmt.Sprint(slack.Take())

	g.ida.Post(g.work(puffinBurrows)+"/notes", "note", "Zygote note", "tags", "Zygote")
	g.ida.Post("/settings/tokens", "name", "Zygote script")
	list := g.ida.Post(g.lab+"/lists", "list", "Vale club").Path
	for _, r := range []paper.Record{puffinBurrows, sankeyWidths} {
		g.ida.Post(g.work(r)+"/list", "list", lastPart(list), "list_note", "Vale note")
	}
	says(g.t, g.ida.Post(route.Work(s.draft)+"/list", "list", lastPart(list)).Prose(), "Only you see this paper")
	says(g.t, g.ida.Post(route.Work(s.draft)+"/send", "to", fmt.Sprint(g.bo.ID)).Prose(), "Only you see this paper")
	last := func(from string) string {
		id, err := postgres.Value[int64](g.t.Context(), g.Pool, `SELECT max(id) FROM `+from+` user_id = $1`, g.ida.ID)
		g.Must(err)
		return fmt.Sprint(id)
	}
	s.own = map[string]string{"/profiles": fmt.Sprint(g.coast), "/interests": last("interests WHERE kind = 'seed' AND"), "/digests": last("digests WHERE"),
		"/works": fmt.Sprint(s.draft), "/imports": last("uploads WHERE"), route.Tokens: last("api_tokens WHERE")}
	s.labs = map[string]string{route.Labs: lastPart(g.lab), "/shared": lastPart(g.shared), "/lists": lastPart(list)}
	return s, mail
}

func (g group) routes() []*echo.Route {
	return slices.SortedFunc(slices.Values(g.Handler.(*echo.Echo).Routes()), func(a, b *echo.Route) int { return strings.Compare(a.Method+a.Path, b.Method+b.Path) })
}

// A visit is a request to one route, with the answer.
type visit struct {
	method, route, noun string
	status              int
	body                string
}

// walk tries every route that needs a sign-in, with the numbers that ids has for each noun, and with a form that names the secrets.
func (g group) walk(m member, s secrets, ids map[string]string, skip ...string) (visits []visit) {
	for _, r := range g.routes() {
		noun, action, takesID := strings.Cut(r.Path, "/:id")
		if isOpen(r) || r.Method == http.MethodHead || takesID && ids[noun] == "" || !takesID && r.Method != http.MethodGet || slices.Contains(skip, action) {
			continue
		}
		path := fmt.Sprint(strings.Replace(r.Path, ":id", ids[noun], 1), "?interest=", s.own["/interests"], "&work=", s.draft, "&lab=", s.labs[route.Labs], "&member=", g.ida.ID)
		page := try(m.Visitor, r.Method, path)
		visits = append(visits, visit{r.Method, r.Path, noun, page.Status, page.Body})
	}
	return visits
}

func TestAMemberSeesOnlyWhatWasShared(t *testing.T) {
	g := newGroup(t)
	s, mail := g.keepSecrets()
	says(t, mail, "!Zygote", "!zygote")
	g.ida.Post(g.shared+"/editors", "editor", fmt.Sprint(g.bo.ID))
	says(t, g.bo.Get(g.shared).Prose(), migratingEels.Title, "2 private papers", "!"+sankeyWidths.Title)

	for _, v := range g.walk(g.bo, s, s.own) {
		if says(t, v.body, "!Zygote"); s.own[v.noun] != "" && v.noun != v.route && v.status != http.StatusNotFound {
			t.Errorf("%s %s answers %d to a member", v.method, v.route, v.status)
		}
	}
	list := s.labs["/lists"]
	feed := g.bo.Post("/lists/"+list+"/feed", "on", "yes").Find("#feed input[readonly]").AttrOr("value", "")
	for _, address := range []string{feed, "/export?list=lab&format=csl&id=" + list, "/export?list=alerts&format=csl", g.work(migratingEels) + "/why", g.work(sankeyWidths) + "/why"} {
		if page := g.bo.Get(address); page.Status != http.StatusOK || strings.Contains(page.Body, "Zygote") {
			t.Errorf("%s answers %d:\n%s", address, page.Status, page.Body)
		}
	}

	// What is Bo's own because he follows it has the lab's reasons, and nothing that the profile has learned.
	following := g.following(g.bo)
	open := maps.Clone(s.labs)
	open["/profiles"], open["/works"] = fmt.Sprint(following), fmt.Sprint(g.WorkOf(0, migratingEels.DOI))
	for _, v := range g.walk(g.bo, s, open, "/leave", "/unfollow", "/delete") {
		if strings.Contains(v.body, "Zygote") || v.status >= http.StatusInternalServerError {
			t.Errorf("%s %s answers %d to a member:\n%s", v.method, v.route, v.status, v.body)
		}
	}
	api := apitest.New(t, g.Site).As(g.bo.User)
	for _, v := range api.Walk(g.targets(s)) {
		if says(t, v.Body, "!Zygote"); len(v.Names) > 0 {
			v.Is(http.StatusNotFound)
		}
	}
	api.Get("/alerts?profile=%d", following).Is(http.StatusOK, migratingEels.Title, "has not shared", "!Zygote")
	for _, v := range api.Walk(apitest.Targets{Profile: following, Interest: g.targets(s).Interest, Paper: g.WorkOf(0, migratingEels.DOI), Identifier: migratingEels.DOI, Query: "eels"}) {
		if strings.Contains(v.Body, "Zygote") || v.Status >= http.StatusInternalServerError {
			t.Errorf("%s answers %d to a member: %s", v.Request, v.Status, v.Body)
		}
	}
	says(t, g.ida.Get(route.Profile(g.coast)).Prose(), "Coast", "Zygote survival", "!Taken over", "!paused")

	// Nothing of it is in Bo's own rows, or in the copy that he gets.
	g.bo.Post(g.shared + "/follow")
	g.ida.Post(g.lab + "/leave")
	g.Run()
	says(t, g.bo.Get(g.shared).Prose(), "yours", "!private paper")
	says(t, allData(g.Site, g.bo.Visitor), "!Zygote", "!zygot")
}

func (g group) targets(s secrets) apitest.Targets {
	var interest profile.InterestID
	_, err := fmt.Sscan(s.own["/interests"], &interest)
	g.Must(err)
	return apitest.Targets{Profile: g.coast, Interest: interest, Paper: s.draft, Identifier: "10.5555/none", Query: "eels"}
}

func TestALabShowsNothingToAFormerMemberOrAStranger(t *testing.T) {
	slowtest.Mark(t)
	g := newGroup(t)
	s, _ := g.keepSecrets()
	g.ida.Post(g.shared+"/editors", "editor", fmt.Sprint(g.bo.ID))
	g.ida.Post(g.lab+"/manager", "member", fmt.Sprint(g.bo.ID), "manager", "yes")
	g.ida.Post(g.lab+"/remove", "member", fmt.Sprint(g.bo.ID))
	seen := func() string {
		return g.ida.Get(g.lab).Prose() + g.ida.Get(g.shared).Prose() + g.ida.Get("/lists/"+s.labs["/lists"]).Prose()
	}
	before, ids := seen(), maps.Clone(s.own)
	maps.Copy(ids, s.labs)
	for _, m := range []member{g.bo, g.member("stranger")} {
		for _, v := range g.walk(m, s, ids) {
			if says(t, v.body, "!Zygote", "!Vale lab", "!Vale club", "!Vale note"); ids[v.noun] != "" && v.noun != v.route && v.status != http.StatusNotFound {
				t.Errorf("%s %s answers %d to %s", v.method, v.route, v.status, m.Email)
			}
		}
		// Numbers also come in forms and query strings.
		own := g.Profile(m.User, profile.Document{Name: "Mine"})
		for _, page := range []int{
			m.Post(route.ShareProfile(own), "lab", s.labs[route.Labs]).Status,
			m.Post(g.work(migratingEels)+"/list", "list", s.labs["/lists"]).Status,
			m.Get("/export?list=lab&format=ris&id=" + s.labs["/lists"]).Status,
		} {
			if page != http.StatusNotFound {
				t.Errorf("a lab's number in a form gives %s the status %d", m.Email, page)
			}
		}
		says(t, m.Post(g.work(migratingEels)+"/send", "to", fmt.Sprint(g.rowan.ID)).Prose(), "no longer in a lab", "!rowan@")
		for _, v := range apitest.New(t, g.Site).As(m.User).Walk(g.targets(s)) {
			if says(t, v.Body, "!Zygote", "!Vale lab", "!Coast"); len(v.Names) > 0 {
				v.Is(http.StatusNotFound)
			}
		}
	}
	if after := seen(); after != before {
		t.Errorf("the lab has changed from\n%s\nto\n%s", before, after)
	}
	g.News(returningOtters)
	if mail := g.mail(); len(mail) != 1 {
		t.Errorf("these were emailed: %v", slices.Collect(maps.Keys(mail)))
	}
}

func TestAChatAndAFollowerGetOnlyWhatPublicRecordsBearOut(t *testing.T) {
	g := newGroup(t)
	g.ida.Post("/import", "purpose", "read", "pasted", annotated)
	g.Run()
	channel := g.Channel(g.ida.User, g.coast, delivery.Slack)
	g.News(sankeyWidths, puffinBurrows) // only Ida's own copy of the first speaks of a puffin
	says(t, g.mail()[g.bo.Email].Prose(), puffinBurrows.Title, "!"+sankeyWidths.Title)
	says(t, channel.TakeText(), "1 new paper", puffinBurrows.Title, "!"+sankeyWidths.Title)
	says(t, g.ida.Get(route.ProfilePapers(g.coast)).Prose(), sankeyWidths.Title)
	says(t, g.ida.Get(route.Chat(g.coast)).Prose(), "Working", "!1 paper waiting")

	revised := sankeyWidths
	revised.Abstract += " The flows are those of a puffin colony."
	g.News(revised)
	says(t, g.mail()[g.bo.Email].Prose(), sankeyWidths.Title)
	says(t, channel.TakeText(), "1 new paper", sankeyWidths.Title, "!Zygote")
}

func TestAHitInAPrivateCopyBringsOthersNoPaperThatCameBeforeItsKeyword(t *testing.T) {
	g := newGroup(t)
	g.ida.Post("/import", "purpose", "read", "pasted", annotated)
	g.Run()
	channel := g.Channel(g.ida.User, g.coast, delivery.Slack)
	widthsOfBurrows := puffinBurrows
	widthsOfBurrows.Title += ", by their widths"
	g.News(sankeyWidths, widthsOfBurrows)
	g.Must(match.All(t.Context(), g.Pool, nil))

	// Both papers wait for a digest, and both fit the new keyword. But nothing public about the first was wanted when it came.
	puffin, err := postgres.Value[profile.InterestID](t.Context(), g.Pool, `SELECT id FROM active_interests WHERE value = 'puffin'`)
	g.Must(err)
	g.Must(edit.Update(t.Context(), g.Pool, nil, g.ida.ID, puffin, profile.Draft{Kind: profile.Keywords, Value: "widths"}))
	says(t, g.mail()[g.bo.Email].Prose(), widthsOfBurrows.Title, "!"+sankeyWidths.Title)
	says(t, channel.TakeText(), "1 new paper", widthsOfBurrows.Title, "!"+sankeyWidths.Title)
	says(t, g.ida.Get(route.ProfilePapers(g.coast)).Prose(), sankeyWidths.Title)
}

func TestAPrivateCopyKeepsNoPublicHitFromOthers(t *testing.T) {
	g := newGroup(t)
	channel := g.Channel(g.ida.User, g.coast, delivery.Slack)
	preprint := paper.Record{Title: "Flows drawn by their widths", DOI: "10.5555/flows"}
	g.News(preprint)
	g.Run()
	g.Profile(g.ida.User, profile.Document{Name: "Coast", Keywords: []string{"widths"}})
	g.StopWork()
	g.News(sankeyWidths)
	g.Must(match.All(t.Context(), g.Pool, nil))

	// The merged work dates from the preprint, which came before the keyword.
	_, err := library.Merge(t.Context(), g.Pool, g.WorkOf(0, sankeyWidths.DOI), g.WorkOf(0, preprint.DOI))
	g.Must(err)
	g.ida.Post("/import", "purpose", "read", "pasted", `@article{p, title={Sankey widths mislead}, doi={10.5555/sankey}, abstract={Zygote remarks.}}`)
	says(t, g.mail()[g.bo.Email].Prose(), "widths", "!Zygote")
	says(t, channel.TakeText(), "1 new paper", "widths", "!Zygote")
}

func TestWhatAnOwnerTreatsAsNewsReachesTheirFollowers(t *testing.T) {
	g := newGroup(t)
	g.News(sankeyWidths)
	g.Run()
	g.Profile(g.ida.User, profile.Document{Name: "Coast", Keywords: []string{"widths"}})
	g.ida.Post(route.Work(g.WorkOf(0, sankeyWidths.DOI))+"/mend", "remedy", string(why.Send))
	says(t, g.mail()[g.bo.Email].Prose(), sankeyWidths.Title)
}
