package web_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/web/webtest"
)

// A subject makes up papers from its own words.
type subject struct{ phrase, words string }

var (
	kelp     = subject{"kelp forest", "urchin otter canopy grazing reef barren frond dive seabed recruit tide nitrate"}
	kelpFarm = subject{"kelp forest", "urchin canopy harvest rope market price subsidy licence export factory alginate profit"}
	glaciers = subject{"glacier retreat", "moraine ice meltwater lichen radar sliding snow permafrost surge crevasse alpine valley"}
	indexes  = subject{"phrase search", "index query posting token latency ranking sketch compression document cache corpus shard"}
	pottery  = subject{"glazed pottery", "kiln clay shard slip firing wheel potter burial trade amphora pigment workshop"}
)

// An inventor numbers its papers, so that no two are one work.
type inventor struct {
	*rand.Rand
	made int
}

func (i *inventor) papers(count int, s subject, date time.Time) (papers []paper.Record) {
	words := strings.Fields(s.words)
	for range count {
		i.made++
		i.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		papers = append(papers, paper.Record{DOI: fmt.Sprint("10.5555/made.", i.made), Date: paper.DateOf(date),
			Authors:  []string{fmt.Sprintf("Ansa Reed%c%c", 'a'+i.made%26, 'a'+i.made/26%26)},
			Title:    fmt.Sprintf("On %s and the %s of %s in %s at site %d", s.phrase, words[0], words[1], words[2], i.made),
			Abstract: fmt.Sprintf("We relate %s to %s and %s, in plot%d and plot%[4]db.", words[3], words[4], words[5], i.made)})
	}
	return papers
}

func TestAStudentImportsALibraryAndTeachesItsProfile(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	browser := site.Browser()
	invent, today := &inventor{Rand: rand.New(rand.NewPCG(9, 9))}, time.Now()
	for _, s := range []subject{kelp, glaciers, indexes, pottery} {
		site.History(invent.papers(15, s, today.AddDate(0, 0, -10))...)
	}
	bibliography := ""
	for _, r := range slices.Concat(invent.papers(280, kelp, today), invent.papers(100, glaciers, today), invent.papers(20, indexes, today)) {
		bibliography += fmt.Sprintf("@article{key, title={%s}, author={%s}, year=2020}\n", r.Title, r.Authors[0])
	}
	file := filepath.Join(t.TempDir(), "thesis.bib")
	site.Must(os.WriteFile(file, []byte(bibliography), 0o600))
	site.Work()

	student := site.User("student@example.org")
	browser.SignIn(student)
	browser.Attach("A whole library", file)
	browser.Press("Continue")
	browser.See("400 title only", "fall into 3 topics")
	for _, name := range []string{"Kelp forest", "Glacier retreat", "Phrase search"} {
		if best := browser.Count(fmt.Sprintf(`section[aria-label^=%q] article`, name)); best < 3 {
			t.Errorf("%s shows %d recent papers", name, best)
		}
	}
	says(t, browser.Text(), "!glazed pottery")
	browser.Audit("topics")
	browser.Fill("Name", "Thesis")
	browser.Fill("Suggestions a week", "16")
	browser.Press("Keep these topics")
	browser.Press("Continue")
	browser.Fill("How often", "Weekly")
	browser.Press("Finish")
	browser.See("While you wait")
	browser.Audit("inbox-before-news")
	browser.Press("Profiles")
	browser.Audit("profiles")
	browser.Press("Thesis")
	browser.PressIn("Settings", "Overview")
	if browser.Count(`[name=amount][value="6"]`) != 1 {
		t.Error("the largest of three topics has not got 6 of the 16 suggestions a week")
	}
	browser.Fill("About this many a week", "15")
	browser.PressIn("Save", "About this many")
	browser.Audit("profile-settings")

	// Papers on farming kelp are close enough to be sent, until she says on her phone that they are not for her.
	farming := func(digest jobstest.Message, papers []paper.Record) int {
		return len(slices.DeleteFunc(slices.Clone(papers), func(r paper.Record) bool { return !strings.Contains(digest.Text, r.DOI+"\r") }))
	}
	unwanted := invent.papers(5, kelpFarm, today)
	site.News(slices.Concat(invent.papers(3, kelp, today), unwanted)...)
	site.Run()
	first := site.Mail.Next()
	for _, r := range unwanted {
		for _, link := range first.Links() {
			if strings.Contains(link, "/rate/") && strings.Contains(link, fmt.Sprint("=", site.WorkOf(0, r.DOI))) && strings.Contains(link, "rating=less") {
				browser.Visit(link)
				browser.Press("Not for me")
			}
		}
	}
	browser.See("fewer papers like this")
	browser.Audit("rated")
	wanted, stillUnwanted := invent.papers(3, kelp, today), invent.papers(5, kelpFarm, today)
	site.News(slices.Concat(wanted, stillUnwanted)...)
	site.Run()
	second := site.Mail.Next()
	if before, after := farming(first, unwanted), farming(second, stillUnwanted); after >= before || farming(second, wanted) == 0 {
		t.Fatalf("%d papers on farming came before her ratings and %d after, with %d wanted ones", before, after, farming(second, wanted))
	}

	browser.Visit("/")
	browser.Type("jxujs")
	jobstest.Eventually(t, "one paper is saved and none dismissed", func() bool {
		return browser.Count("[data-key=s][aria-pressed=true]") == 1 && browser.Count("[data-key=x][aria-pressed=true], .htmx-request") == 0
	})
	browser.Audit("reading")
	missed := invent.papers(1, pottery, today)[0]
	site.News(missed)
	site.Run()
	browser.Visit("/why")
	browser.Fill("DOI", missed.DOI)
	browser.Press("Explain")
	browser.See("It is not close enough to your profiles")
	browser.Tap("Scores", "not close enough")
	browser.See("short of the threshold")
	browser.Press("Saved")
	browser.Audit("saved")
	browser.Press("Export this list")
	browser.Audit("export")
	if saved := titlesIn(t, site.As(student).Get("/export?list=saved&format=bibtex").Body); strings.Count(saved, "On kelp forest") != 1 {
		t.Errorf("she exported %q", saved)
	}
}

func TestTheHeadOfALabTracksAndExportsCitations(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	browser := site.Browser()
	own := (&inventor{Rand: rand.New(rand.NewPCG(1, 1))}).papers(80, glaciers, time.Now().AddDate(-5, 0, 0))
	citer := func(title string, date paper.Date) paper.Record {
		return paper.Record{Title: title, Date: date, DOI: "10.5555/" + string(date), Authors: []string{"Bo Tarn"},
			Sections:   []paper.Section{{Text: "Ice is slow. Its pace was first measured at two sites [1]. The moraines were dated later [2]."}},
			References: []paper.Reference{{DOI: own[0].DOI}, {DOI: own[79].DOI}}}
	}
	site.History(own...)
	site.News(citer("A citation of the year before", "2029-12-31"), citer("A citation from the spring", "2030-04"))
	list := ""
	for _, r := range own {
		list += "https://doi.org/" + r.DOI + "\n"
	}
	site.Work()

	head := site.User("head@example.org")
	browser.SignIn(head)
	browser.Visit("/import")
	browser.Fill("Or paste", list)
	browser.Tap("My own papers", "")
	browser.Press("Import")
	browser.See("80 added", "Open “Citations of my papers”")
	site.Run()
	site.Mail.None()

	site.News(citer("A citation from the winter", "2030-12-31"))
	site.Run()
	digest := site.Mail.Next()
	says(t, digest.Subject, "New paper: A citation from the winter")
	says(t, digest.Prose(), "Cites 2 of your papers", "first measured at two sites [1].")

	browser.Press("Open “Citations")
	browser.PressIn("Settings", "Overview")
	browser.Press("Export all that cites")
	browser.Fill("Published from", "2030-01-01")
	browser.Fill("Up to and including", "2030-12-31")
	if got := titlesIn(t, browser.Download("CSV")); got != "A citation from the winter | A citation from the spring" {
		t.Errorf("the report for 2030 holds %q", got)
	}
	browser.Visit(fmt.Sprint("/works/", site.WorkOf(0, own[0].DOI)))
	browser.Audit("cited-work")
}

func TestALibrarianTracksASearchAndExportsItsLog(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	browser := site.Browser()
	site.Background()
	browser.SignIn(site.User("librarian@example.org"))
	const search = `(otter* OR mustelid*) AND (diet OR "tooth wear") NOT river`
	browser.Press("Library")
	browser.Fill("Search the library", search)
	browser.Press("Search")
	browser.Press("Track this search")
	browser.Fill("Name your first profile", "Review")
	browser.Press("Start tracking")

	week := func(date string, papers ...paper.Record) {
		site.News(papers...)
		site.Run()
		site.Exec(`UPDATE reasons SET created_at = $1 WHERE created_at < '2030-01-01' AND created_at >= current_date`, date)
	}
	week("2031-01-28", paper.Record{Title: "Otters and their diet in January"}, paper.Record{Title: "The diet of mustelids, without an abstract"},
		paper.Record{Title: "River otter diet"})
	says(t, site.Mail.Next().Text, "2 new papers", "!River")
	week("2031-02-04", paper.Record{Title: "Tooth wear of an otter in February"})
	site.Mail.Next()
	week("2031-02-11", paper.Record{Title: "Nothing to do with it"})
	site.Mail.None()

	browser.PressIn("Settings", "Overview")
	browser.Press("Log of its runs")
	browser.See("1 0 0 The same interests", "1 1 1 The same interests", "3 2 2 keywords: "+search)
	browser.Audit("log")
	says(t, browser.Download("Download as CSV"), "Papers checked,Found,New", ",1,0,0,")
	browser.Press("Review")
	browser.PressIn("Settings", "Overview")
	browser.Press("Export what it found")
	browser.Fill("Found from", "2031-01-01")
	browser.Fill("Up to and including", "2031-01-31")
	says(t, browser.Download("RIS"), "TY  - ", "in January", "without an abstract", "!February")
}

// The journeys audit the pages that they pass. These are the rest.
func TestTheOtherPagesPassTheAudit(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	browser := site.Browser()
	site.Background()
	admin := site.Admin("admin@example.org")
	site.Profile(admin, profile.Document{Name: "Kelp", Seeds: []string{"10.5555/invented.17"}, URLs: []string{site.Internet.URL + "/gone"}})
	site.Source("arxiv", "q-bio.PE")
	site.Source("feed", site.Internet.URL+"/gone")
	site.Run()
	link := site.Link(account.Reset, admin)
	browser.SignIn(admin)
	for name, path := range map[string]string{
		"held": "/held", "library": "/search", "author": "/authors?name=Rowan+Vale", "most-cited": "/most-cited", "interest": "/interests/1",
		"sources": "/admin", "source": "/admin/sources/2", "users": "/admin/users", "mail": "/admin/mail", "system": "/admin/system",
		"forgot": "/forgot", "password": link, "unsubscribe": "/unsubscribe/" + admin.UnsubscribeToken,
	} {
		browser.Visit(path)
		browser.Audit(name)
	}
	browser.VisitFailure("/nowhere")
	browser.Audit("not-found")
}
