package web_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web"
	"citewatch/web/webtest"
)

const (
	searchSubject = "I work on phrase search and ranking in search engines"
	kelpSubject   = "How urchin grazing changes a kelp forest"
)

// recentPreprints invents twelve papers of the last days on searching, and as many on each of three other subjects, all in cs.IR.
func recentPreprints() (preprints []jobstest.Preprint) {
	invent := &inventor{Rand: rand.New(rand.NewPCG(3, 3))}
	for _, s := range []subject{indexes, kelp, glaciers, pottery} {
		for i, r := range invent.papers(12, s, time.Now()) {
			r.ArXiv, r.DOI, r.Categories = jobstest.ArXivID(len(preprints)+1), "", []string{"cs.IR"}
			preprints = append(preprints, jobstest.Preprint{Record: r, Submitted: []time.Time{time.Now().AddDate(0, 0, -1-2*i)}})
		}
	}
	return preprints
}

func withRecentPapers(t *testing.T) *webtest.Site {
	site := webtest.New(t)
	invent := &inventor{Rand: rand.New(rand.NewPCG(4, 4))}
	for _, s := range []subject{indexes, kelp, glaciers, pottery} {
		site.History(invent.papers(12, s, time.Now().AddDate(0, 0, -3))...)
	}
	return site
}

func endsAt(t *testing.T, page webtest.Page, path string) webtest.Page {
	t.Helper()
	if page.Path != path || page.Status != http.StatusOK {
		t.Fatalf("ended at %s with %d, not at %s: %s", page.Path, page.Status, path, page.Prose())
	}
	return page
}

func rowsAre(t *testing.T, site *webtest.Site, sql string, want ...string) {
	t.Helper()
	got, err := postgres.Column[string](t.Context(), site.Pool, sql)
	site.Must(err)
	if !slices.Equal(got, want) {
		t.Errorf("%s gives %q, not %q", sql, got, want)
	}
}

func TestANewAdminIsGuidedToTenPapers(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	site.Internet.ArXiv(recentPreprints()...)
	admin := site.Stranger()
	endsAt(t, admin.Post(site.Link(account.SetUp, account.User{}), "email", "admin@example.org", "password", password), "/start/subject")
	offers := endsAt(t, admin.Post("/start/subject", "sentence", searchSubject), "/start/sources")
	if ticked := valuesOf(offers.Find("[name=source][checked]")); !slices.Equal(ticked, []string{"arxiv cs.IR"}) {
		t.Fatalf("it advises %q", ticked)
	}
	site.Run()
	if asked := site.Internet.Requests(); len(asked) > 0 {
		t.Errorf("before any source was accepted it asked for %v", asked)
	}
	says(t, admin.Post("/start/sources").Prose(), "Pick at least one source")
	says(t, admin.Post("/start/sources", "source", "arxiv cs.IR", "source", "folder /papers").Prose(), "Look it over")
	listed := admin.Post("/start/sources", "source", "arxiv cs.IR", "source", "arxiv cs.DB", "do", "list")
	if ticked := valuesOf(listed.Find("[name=source][checked]")); !slices.Equal(ticked, []string{"arxiv cs.IR", "arxiv cs.DB"}) {
		t.Errorf("after another field was added, %q are ticked", ticked)
	}
	rowsAre(t, site, `SELECT target FROM sources`)

	for range 2 {
		endsAt(t, admin.Post("/start/sources", "source", "arxiv cs.IR"), "/start/papers")
	}
	rowsAre(t, site, `SELECT target FROM sources`, "cs.IR")
	says(t, admin.Get("/start/sources").Prose(), "Being read already")
	site.Run()
	first := endsAt(t, admin.Get(route.Start), "/start/papers")
	says(t, first.Prose(), "!Your field seems")
	ten := titles(first)
	if len(ten) != 10 || slices.ContainsFunc(ten, func(title string) bool { return !strings.Contains(title, "phrase search") }) {
		t.Fatalf("it shows %q", ten)
	}
	dates, err := postgres.Column[string](t.Context(), site.Pool, `SELECT date FROM papers WHERE title = ANY ($1) ORDER BY array_position($1, title) DESC`, ten)
	site.Must(err)
	if len(dates) != 10 || !slices.IsSorted(dates) {
		t.Errorf("from the last to the first they are dated %v", dates)
	}

	shown := first.Find("article").Slice(7, 10).Map(func(_ int, p *goquery.Selection) string { return strings.TrimPrefix(p.AttrOr("id", ""), "work-") })
	more := "/start/papers?seen=0&shown=" + strings.Join(shown, "-")
	if got := titles(admin.Get(more)); !slices.Equal(got, slices.Concat(ten[7:], ten[:7])) {
		t.Errorf("with the last three shown first, the list is %q", got)
	}
	if got := titles(admin.Do(http.MethodGet, more, http.Header{"Hx-Request": {"true"}}, nil)); !slices.Equal(got, ten[:7]) {
		t.Errorf("below those three go %q", got)
	}

	form := first.Find(`article form[action$="/rate"]`).Eq(2)
	rated := admin.Post(form.AttrOr("action", ""), "rating", "more", "profile", form.Find("[name=profile]").AttrOr("value", ""),
		"back", form.Find("[name=back]").AttrOr("value", ""))
	if !slices.Equal(titles(rated), ten) || rated.Find("article").Eq(2).Find("[name=rating][aria-pressed=true]").Length() != 1 {
		t.Errorf("after a rating the list is %q, or does not show it", titles(rated))
	}
	rowsAre(t, site, `SELECT title FROM examples WHERE kind = 'liked'`, ten[2])
	if again := titles(admin.Get("/start/papers")); slices.Contains(again, ten[2]) || len(again) == 0 {
		t.Errorf("picking again gives %q", again)
	}

	endsAt(t, admin.Post("/start/papers"), "/start/email")
	says(t, endsAt(t, admin.Get(route.Start), "/start/email").Prose(), "A sample digest", "is confirmed", "test message")
	sample := admin.Get(route.SampleDigest)
	says(t, sample.Text(), "5 new papers", "On phrase search", "!kelp")
	if sample.Find("a[href]").Length() > 0 {
		t.Error("the sample has links that work")
	}
	rowsAre(t, site, `SELECT 'digest' FROM digests UNION SELECT 'alert' FROM alerts`)
	says(t, admin.Post("/start/email", "cadence", "weekly", "hour", "99", "weekday", "1", "time_zone", "UTC").Prose(), "Pick how often")
	says(t, admin.Post("/start/email", "cadence", "weekly", "hour", "9", "weekday", "1", "time_zone", "UTC").Prose(),
		"You are set up", "Phrase search and ranking")

	says(t, endsAt(t, admin.Get(route.Start), "/start/subject").Prose(), "What else do you work on?")
	admin.Post("/start/subject", "sentence", searchSubject)
	rowsAre(t, site, `SELECT name FROM profiles`, "Phrase search and ranking in search engines")
}

func TestGoingBackThroughTheStartChangesWhatItMade(t *testing.T) {
	t.Parallel()
	site := withRecentPapers(t)
	site.Reader("other@example.org", profile.Document{Name: "Secret", Keywords: []string{"eel"}})
	user := site.User("reader@example.org")
	reader := site.As(user)
	endsAt(t, reader.Get("/start/papers"), "/start/subject")
	says(t, reader.Post("/start/subject").Prose(), "Write a sentence")
	says(t, reader.Post("/start/subject", "sentence", "I work on", "pasted", "10.5555/made.1").Prose(), "Say what the papers should be about", "10.5555/made.1")

	var tabs sync.WaitGroup
	for range 3 {
		tabs.Go(func() {
			reader.Post("/start/subject", "sentence", searchSubject, "pasted", "10.5555/made.1\n10.5555/made.13")
		})
	}
	tabs.Wait()
	names := fmt.Sprint(`SELECT name FROM profiles WHERE user_id = `, user.ID)
	rowsAre(t, site, names, "Phrase search and ranking in search engines")
	says(t, reader.Get("/start/subject").Prose(), searchSubject, "10.5555/made.13", "!Sources")
	endsAt(t, reader.Get("/start/sources"), "/start/papers")
	if status := reader.Post("/start/sources", "source", "arxiv cs.IR").Status; status != http.StatusForbidden {
		t.Errorf("adding a source answers %d", status)
	}

	changed := endsAt(t, reader.Post("/start/subject", "sentence", kelpSubject, "pasted", "https://doi.org/10.5555/MADE.13"), "/start/papers")
	says(t, strings.Join(titles(changed), " "), "kelp forest", "!phrase search")
	if slices.ContainsFunc(titles(changed), func(title string) bool { return strings.HasSuffix(title, "at site 13") }) {
		t.Error("the seed itself is offered")
	}
	rowsAre(t, site, names, kelpSubject)
	rowsAre(t, site, fmt.Sprint(`SELECT kind FROM active_interests WHERE user_id = `, user.ID, ` ORDER BY kind`), "description", "seed")

	site.Exec(`DELETE FROM profiles WHERE user_id = $1`, user.ID)
	endsAt(t, reader.Get(route.Start), "/start/subject")
	says(t, reader.Post("/start/subject", "sentence", "Medieval sagas").Prose(), "Nothing recent fits yet", "Your field seems to be History", "ask its admin")
	says(t, reader.Get(route.SampleDigest).Text(), "No sample yet")
}

func TestTheStartNeverChangesAProfileThatWasThereBefore(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	visitor := site.As(site.Reader("reader@example.org", profile.Document{Name: "Thesis", Seeds: []string{"10.5555/invented.2", "10.5555/invented.3"}}))
	const sizes = `SELECT (name = 'Thesis') || ' ' || count(*) FROM active_interests JOIN profiles p ON p.id = profile_id GROUP BY p.id ORDER BY p.id`
	visitor.Post("/start/subject", "pasted", "10.5555/invented.2")
	rowsAre(t, site, sizes, "true 2")
	visitor.Post("/start/subject", "pasted", "10.5555/invented.2\n10.5555/invented.20")
	rowsAre(t, site, sizes, "true 2", "false 2")
	visitor.Post("/start/subject", "sentence", "How glaciers retreat in the Alps")
	rowsAre(t, site, sizes, "true 2", "false 1")
}

func TestTheStartTakesIdentifiersInEitherBoxAndForgetsAPasteThatBroughtNothing(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	visitor := site.As(site.User("reader@example.org"))
	report := visitor.Post("/start/subject", "pasted", "Only a title").Path
	site.Run()
	says(t, visitor.Get(report).Prose(), "A title or a name alone cannot be looked up")
	endsAt(t, visitor.Post("/start/subject", "sentence", "10.5555/invented.2"), "/start/papers")
	rowsAre(t, site, `SELECT kind FROM active_interests`, "seed")
}

func TestTheStartSaysWhileTheTextModelHasPapersToRead(t *testing.T) {
	t.Parallel()
	site := withRecentPapers(t)
	site.InstallModel()
	reader := site.As(site.User("reader@example.org"))
	says(t, reader.Post("/start/subject", "sentence", kelpSubject).Prose(), "has yet to read them all", "On kelp forest")
	site.Must(site.Encoder.Backlog(t.Context(), site.Pool, 100))
	says(t, reader.Get("/start/papers").Prose(), "!has yet to read", "On kelp forest")
}

func TestPastedPapersAreLookedUpBeforeSourcesAreProposed(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Internet.ArXiv(jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(1), Title: "Ambling through a maze",
		Authors: []string{"Una Pell"}, Categories: []string{"cs.RO"}}})
	admin := site.As(site.Admin("admin@example.org"))
	says(t, admin.Post("/start/subject", "pasted", "arXiv:"+jobstest.ArXivID(1)+"\narXiv:"+jobstest.ArXivID(2)).Prose(), "Looking up 2 papers")
	says(t, admin.Get("/start/sources?wait=no").Prose(), "could not tell your field")
	site.Run()
	offers := admin.Get(route.Start)
	says(t, offers.Prose(), "1 of your papers is from here", "1 paper of yours could not be found")
	if ticked := valuesOf(offers.Find("[name=source][checked]")); !slices.Equal(ticked, []string{"arxiv cs.RO"}) {
		t.Errorf("it advises %q", ticked)
	}

	site.Internet.Fail("/services/arxiv", http.StatusNotFound)
	admin.Post("/start/sources", "source", "arxiv cs.RO")
	site.Run()
	says(t, admin.Get("/start/papers").Prose(), "(Robotics) could not be read", "!will appear here")
}

func TestALibraryIsImportedOnceAndLeadsOnToItsSources(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(site.Admin("admin@example.org"))
	send := func() webtest.Page {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, err := form.CreateFormFile("files", "thesis.bib")
		site.Must(err)
		for _, r := range (&inventor{Rand: rand.New(rand.NewPCG(5, 5))}).papers(8, kelp, time.Now()) {
			fmt.Fprintf(file, "@article{key, title={%s}, author={%s}, year=2020}\n", r.Title, r.Authors[0])
		}
		site.Must(form.Close())
		return admin.Do(http.MethodPost, "/start/subject", http.Header{"Content-Type": {form.FormDataContentType()}}, &body)
	}
	report := send().Path
	endsAt(t, send(), report)
	site.Run()
	says(t, endsAt(t, admin.Get(route.Start), report).Prose(), "Subject", "8 title only", "Keep these topics")
	offers := endsAt(t, admin.Post(report+"/topics"), "/start/sources")
	if ticked := valuesOf(offers.Find("[name=source][checked]")); !slices.Contains(ticked, "biorxiv ecology") {
		t.Errorf("it advises %q", ticked)
	}
	says(t, admin.Get("/start/subject").Prose(), "You have brought thesis.bib")
	endsAt(t, admin.Post("/start/subject"), "/start/sources")
	rowsAre(t, site, `SELECT name FROM uploads`, "thesis.bib")

	admin.Post(report + "/undo")
	says(t, admin.Get(route.Start).Prose(), "What do you work on?", "!You have brought")
	admin.Post("/start/subject", "pasted", "0000-0002-1825-0097")
	rowsAre(t, site, `SELECT author FROM uploads WHERE author <> ''`, string(paper.ParseAs(paper.ORCID, "0000-0002-1825-0097")))
}

func TestOnlyAnAdminIsToldHowToGetRealEmail(t *testing.T) {
	t.Parallel()
	site := webtest.New(t, func(config *web.Config) { config.MailFolder = "/srv/mail" })
	says(t, site.As(site.Admin("admin@example.org")).Get("/start/email").Prose(), "To get real email", "/srv/mail", "CITEWATCH_MAIL_FROM=admin@example.org")
	says(t, site.As(site.User("reader@example.org")).Get("/start/email").Prose(), "no mail server", "!/srv/mail", "!CITEWATCH")
}

func TestSigningInGivesAZoneOnlyToAnAccountWithoutOne(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user, chooser := site.User("a@example.org"), site.User("b@example.org")
	site.Must(account.SetPassword(t.Context(), site.Pool, user.ID, password))
	site.As(chooser).Post("/settings/schedule", "cadence", "daily", "hour", "7", "weekday", "1", "time_zone", "UTC")
	site.Stranger().Post(site.Link(account.SignIn, chooser), "time_zone", "Asia/Tokyo")
	for _, zone := range []string{"", "Mars/Olympus", "Asia/Tokyo", "Europe/Oslo"} {
		site.Stranger().Post("/sign-in", "email", user.Email, "password", password, "time_zone", zone)
	}
	unsubscribed := site.User("c@example.org")
	site.Stranger().Post(route.Unsubscribe(unsubscribed.UnsubscribeToken))
	site.Stranger().Post(site.Link(account.Reset, unsubscribed), "password", password, "time_zone", "America/Lima")
	rowsAre(t, site, `SELECT time_zone || to_char(next_digest_at AT TIME ZONE time_zone, ' HH24') FROM users ORDER BY email`,
		"Asia/Tokyo 07", "UTC 07", "America/Lima 07")
	if site.Stranger().Get("/sign-in").Find("form input[type=hidden][name=time_zone]").Length() != 1 {
		t.Error("the sign-in form has no place for the browser's zone")
	}
}

func TestTheStartInABrowser(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	site.Internet.ArXiv(recentPreprints()...)
	b := site.Browser()
	b.SignIn(site.Admin("admin@example.org"))
	b.Audit("start-subject")
	b.Fill("Your subject", searchSubject)
	b.Press("Continue")
	b.Audit("start-sources")
	b.Press("Find my papers")
	b.See("The first papers will appear here")
	site.Run()
	b.See("The library has 48 papers")
	if shown := b.Count("article"); shown < 10 || b.Count(".start-more") > 0 {
		t.Errorf("%d papers have come in, or the page still asks for more", shown)
	}
	b.Tap("More like this", "")
	jobstest.Eventually(t, "the rating shows in place", func() bool { return b.Count("[name=rating][aria-pressed=true]") == 1 })
	rowsAre(t, site, `SELECT kind FROM examples ORDER BY kind`, "description", "liked")
	b.Audit("start-papers")
	b.Press("Continue")
	b.Audit("start-email")
	b.Press("Finish")
	b.See("You are set up")
}
