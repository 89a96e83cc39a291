package web_test

import (
	"net/http"
	"testing"

	"github.com/emersion/go-smtp"

	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/jobs/crawl/openalex/openalextest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// All papers and places in this file are invented.

func TestAnAdminPicksAFieldByItsName(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	catalogue := site.Internet.OpenAlex(openalextest.Work{ID: "W1", Title: "Guilds of the fens", Scope: "T10001", Published: source.Today().Format("2006-01-02")})
	catalogue.Scopes = []openalextest.Scope{{Path: "subfields/1202", Name: "History"}, {Path: "topics/T10001", Name: "History of medieval trade"},
		{Path: "institutions/I4001", Name: "Fenby Institute of History"}, {Path: "topics/T10002", Name: "Reed beds"}}
	site.Work()
	b := site.Browser()
	b.SignIn(site.Admin("admin@example.org"))
	b.Visit("/admin/sources/new?kind=openalex")
	b.Fill("Name of a topic", "histroy")
	b.Press("Find it")
	b.See("Nothing is named “histroy”")
	b.Fill("Name of a topic", "history")
	b.Press("Find it")
	b.See("Which do you mean?", "Subfield in Arts and Humanities", "Institution in Fenby, Sweden")
	says(t, b.Text(), "!Reed beds")
	b.Audit("pick-a-field")
	b.PressIn("Add", "History of medieval trade")
	b.See("History of medieval trade (OpenAlex topic)", "topics/T10001", "Working")
	says(t, b.Text(), "!Change it")
}

func TestAMovedFeedKeepsItsPlace(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	item := func(name string) string {
		return "<item><title>Eels of the " + name + "</title><link>https://doi.org/10.5555/" + name + "</link></item>"
	}
	feed := func(path, items string) string {
		return site.Internet.Put(path, "<rss><channel>"+items+"</channel></rss>")
	}
	site.Reader("reader@example.org", profile.Document{Name: "Eels", Keywords: []string{"eels"}})
	old, taken := feed("/old", item("north")), feed("/taken", "")
	page := route.Source(site.Source("feed", old))
	site.Source("feed", taken)
	site.Run()
	site.Internet.Fail("/old", http.StatusNotFound)
	moved := feed("/new", item("south")+item("north"))
	site.Run()
	site.Mail.None()

	admin := site.As(site.Admin("admin@example.org"))
	says(t, admin.Get(page).Prose(), old, "Failing")
	says(t, admin.Post(page+"/address", "target", "not an address").Prose(), "This cannot be a source")
	says(t, admin.Post(page+"/address", "target", taken).Prose(), "is already a source")
	admin.Post(page+"/address", "target", moved)
	site.Run()
	says(t, admin.Get(page).Prose(), moved, "Working")
	says(t, site.Mail.Next().Prose(), "Eels of the south", "!north")
}

func TestAnAddressChangedDuringARunIsReadAtOnce(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(site.Admin("admin@example.org"))
	id := site.Source("feed", site.Internet.URL+"/old")
	moved := site.Internet.Put("/new", "<rss><channel><title>The new feed</title></channel></rss>")
	site.Internet.Handle("/old", func(w http.ResponseWriter, _ *http.Request) {
		admin.Post(route.Source(id)+"/address", "target", moved)
		_, _ = w.Write([]byte("<rss><channel><title>The old feed</title></channel></rss>"))
	})
	site.Must(site.Crawler.Harvest(t.Context(), id))
	says(t, admin.Get(route.Source(id)).Prose(), "The new feed", "Working", "changed during this run", "!The old feed")
}

func TestTheDoctorSaysWhatIsWrong(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	site.Internet.OpenAlex()
	site.Source("arxiv", "q-bio.PE")
	site.Source("journal", "1234-5679")
	site.Source("europepmc", "otters")
	site.Reader("reader@example.org", profile.Document{Name: "Mine", Citations: []string{"10.5555/roots"}})
	site.Internet.Fail("/services/crossref/journals/1234-5679", http.StatusBadGateway)
	site.Internet.Put("/services/europepmc/search", "<html>Sign in to the campus network</html>")
	site.Run()
	site.Mail.RefuseRecipients(550, smtp.EnhancedCode{5, 1, 0}, "Sender address rejected")

	b := site.Browser()
	b.SignIn(site.Admin("admin@example.org"))
	b.Visit("/admin/doctor")
	b.Press("Check now")
	b.See("arXiv q-bio.PE", "Citations and authors in OpenAlex", "The fault is the service's", "a network's sign-in page", "check CITEWATCH_MAIL_FROM")
	says(t, b.Text(), "!PubMed")
	b.Audit("doctor")
	site.Mail.AcceptRecipients()
	b.Press("Check again")
	b.See("would take a message from alerts@citewatch.test")
	site.Mail.None()
}
