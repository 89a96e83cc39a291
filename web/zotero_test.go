package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/jobs/zotero/zoterotest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

var savedToZotero = paper.Record{Title: "Glass eels steer by the magnetic field", DOI: "10.5555/eels", Authors: []string{"Bo Tarn"}, Venue: "Invented Letters"}

func TestZoteroIsConnectedWithoutJavaScript(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.Reader("ida@example.org", profile.Document{Name: "Fish", Keywords: []string{"eels"}})
	server, v := site.Internet.Zotero(), site.As(user)
	sea := server.Own.AddCollection(`Sea <img src=x>`, "")
	server.Own.AddArticle("Zygotes of the sea otter", "", sea)
	key := server.NewKey(zoterotest.Access{Own: zoterotest.Everything})
	// step sends a form, and returns the page that answers it and the page after the sync.
	step := func(form string, fields ...string) string {
		t.Helper()
		answer := v.Post(route.Zotero+form, fields...)
		site.Must(site.Crawler.SyncZotero(t.Context(), user.ID))
		jobstest.Eventually(t, "the sync ends", func() bool { return site.Count(`zotero_connections WHERE answered < requests`) == 0 })
		after := v.Get(route.Zotero)
		says(t, answer.Body+after.Body, "!"+key, "!<img")
		return fmt.Sprint(answer.Status, answer.Prose(), after.Prose())
	}
	says(t, step("/key", "key", key+" and more"), "422", "That is not a Zotero key")
	says(t, step("/seeds", "collection", sea), "422", "No Zotero library is connected")
	says(t, step("/key", "key", strings.Repeat("x", 24)), "Asking Zotero about your key", "Zotero does not know that key")
	says(t, step("/key", "key", key), "My Library (ida)", "Working", "1 paper from this library counts as yours", "!does not know")
	says(t, step("/seeds", "collection", "NOSUCHKY"), "422", "Choose one of the collections")
	says(t, step("/seeds", "collection", sea), "gives seeds to Sea <img src=x>")
	says(t, step("/saves", "into", sea), "will go to Zotero")
	says(t, v.Get("/import").Prose(), "!My Library")

	site.News(savedToZotero)
	site.Run()
	for _, link := range site.Mail.Next().Links() {
		if strings.Contains(link, "save=true") {
			site.Stranger().Post(link)
		}
	}
	says(t, step("/sync"), savedToZotero.Title, "In Zotero")
	if len(server.Own.Items("DOI", savedToZotero.DOI)) != 1 {
		t.Error("the paper that was saved from an email is not in Zotero")
	}

	step("/sync")
	says(t, v.Get(route.Work(site.WorkOf(0, savedToZotero.DOI))+"/unimport").Prose(), "is in your Zotero library", "!Remove this paper")

	// Another user's forms reach nothing of this.
	neighbour := site.Reader("bo@example.org", profile.Document{Name: "Mine", Keywords: []string{"moths"}})
	other := site.As(neighbour)
	theirs, err := profile.FindOrCreate(t.Context(), site.Pool, neighbour.ID, "Mine")
	site.Must(err)
	if page := v.Post(route.Zotero+"/seeds", "collection", sea, "profile", fmt.Sprint(theirs)); page.Status != http.StatusNotFound {
		t.Errorf("giving seeds to another user's profile answers %d", page.Status)
	}
	for _, form := range []string{"/library", "/seeds", "/seeds/stop", "/saves", "/sync", "/disconnect"} {
		says(t, other.Post(route.Zotero+form, "library", "users/4711", "collection", sea, "into", sea).Prose(), "Make a key", "!Sea", "!ida")
	}
	says(t, other.Get("/search?q=zygotes").Prose(), "No paper matches", "!of the sea otter")
	says(t, v.Get("/search?q=zygotes").Prose(), "of the sea otter")

	server.Revoke(key)
	says(t, step("/sync"), "Key refused", "gives seeds to Sea")
	says(t, v.Get("/").Prose(), "Zotero no longer accepts your key")
	says(t, step("/disconnect"), "Your key is deleted", "Connected earlier", "Make a key")
	left, _ := v.Get(route.Zotero).Find(".rows a").Attr("href")
	says(t, v.Get(left).Prose(), "Zotero: My Library (ida)", "Undo this import")
	says(t, v.Get("/").Prose(), "!Zotero no longer")
}

func TestZoteroInABrowser(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user, server := site.User("ida@example.org"), site.Internet.Zotero()
	site.History(savedToZotero)
	lab := server.Group(5, "The Vale lab")
	kelp := lab.AddCollection("Kelp forests", "")
	lab.AddCollection("To read", "")
	lab.AddArticle("Sea otters keep urchins from grazing kelp", "", lab.AddCollection("Grazers", kelp))
	key := server.NewKey(zoterotest.Access{Own: zoterotest.Permissions{Library: true}, Groups: map[string]zoterotest.Permissions{"all": zoterotest.Everything}})
	site.As(user).Post(route.Work(site.WorkOf(0, savedToZotero.DOI))+"/mark", "mark", "saved")
	b := site.Browser()
	after := func(name string, phrases ...string) {
		t.Helper()
		b.See(phrases...)
		b.Audit(name)
	}
	site.Work()
	b.SignIn(user)
	b.Visit(route.Zotero)
	after("zotero-new", "Make a key")
	server.Once("keys/current", func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) { w.WriteHeader(http.StatusBadGateway) })
	b.Fill("API key", key)
	b.Press("Connect")
	after("zotero-unreachable", "Your key is kept", "HTTP 502", "Try again now")
	b.Press("Try again now")
	after("zotero-libraries", "Which library?")
	b.Tap("The Vale lab", "")
	b.Press("Connect this library")
	after("zotero-first", "Seeds from collections", "Working")
	b.Press("Use as seeds")
	b.Fill("Put saved papers into", "To read")
	b.Tap("Also send the paper", "")
	b.Press("Save this choice")
	after("zotero-connected", "gives seeds to Kelp forests", "Saved lately", savedToZotero.Title, "Working")
	if site.Count(`active_interests WHERE kind = 'seed'`) != 1 || len(lab.Items("DOI", savedToZotero.DOI)) != 1 {
		t.Error("the choices have not been carried out")
	}
	lab.AddCollection("Journal club", "")
	b.Press("Sync now")
	b.See("Journal club", "Working")
	b.Visit(route.Work(site.WorkOf(0, savedToZotero.DOI)) + "/unimport")
	after("zotero-unimport", "your Zotero library")
	b.Visit(route.Zotero)
	server.Revoke(key)
	b.Press("Sync now")
	after("zotero-refused", "Key refused", "New API key")
	b.Visit("/")
	after("zotero-trouble", "Go there")
	b.Visit(route.Zotero)
	b.Tap("Disconnect", "")
	b.Press("Yes, disconnect")
	after("zotero-disconnected", "Connected earlier")
	b.Visit("/import")
	after("zotero-import", "Zotero: The Vale lab")
}
