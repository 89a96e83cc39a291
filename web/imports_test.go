package web_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// An importer is a user who brings invented papers.
type importer struct {
	asker
	invent *inventor
}

func newImporter(t *testing.T) importer {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.User("reader@example.org")
	return importer{asker{Site: site, Visitor: site.As(user), t: t, user: user}, &inventor{Rand: rand.New(rand.NewPCG(1, 2))}}
}

// beside returns another user of the same site.
func (m importer) beside(user account.User) importer {
	m.user, m.Visitor = user, m.As(user)
	return m
}

// shelf makes up BibTeX entries on a subject, in a collection if one is named.
func (m importer) shelf(count int, s subject, collection string) (file string) {
	for _, r := range m.invent.papers(count, s, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)) {
		file += fmt.Sprintf("@article{k%s, title={%s}, author={%s}, year=2020, groups={%s}}\n", r.DOI[13:], r.Title, r.Authors[0], collection)
	}
	return file
}

func (m importer) bring(purpose upload.Purpose, file string) webtest.Page {
	m.t.Helper()
	return importText(m.Site, m.Visitor, purpose, file)
}

func (m importer) profiles() []profile.Sized {
	m.t.Helper()
	profiles, err := profile.ListSized(m.t.Context(), m.Pool, m.user.ID)
	m.Must(err)
	return profiles
}

func (m importer) named(start string) profile.ID {
	m.t.Helper()
	for _, p := range m.profiles() {
		if strings.HasPrefix(p.Name, start) {
			return p.ID
		}
	}
	m.t.Fatalf("there is no profile %q among %+v", start, m.profiles())
	return 0
}

// has checks all the user's profiles, each by the start of its name, and how many interests it has.
func (m importer) has(want map[string]int) {
	m.t.Helper()
	got := map[string]int{}
	for _, p := range m.profiles() {
		name := p.Name
		for start := range want {
			if _, taken := got[start]; strings.HasPrefix(name, start) && !taken {
				name = start
			}
		}
		got[name] = p.Interests
	}
	if !maps.Equal(got, want) {
		m.t.Errorf("the profiles are %v, and should be %v", got, want)
	}
}

// choose sends the topics form with new names for some topics. An empty name drops the topic.
func (m importer) choose(report webtest.Page, names map[string]string, more ...string) webtest.Page {
	m.t.Helper()
	for old, name := range names {
		id := m.named(old)
		if more = append(more, fmt.Sprint("name-", id), name); name != "" {
			more = append(more, fmt.Sprint("keep-", id), "on")
		}
	}
	return m.Post(report.Path+"/topics", more...)
}

func (m importer) value(sql string, args ...any) int {
	m.t.Helper()
	n, err := postgres.Value[int](m.t.Context(), m.Pool, sql, args...)
	m.Must(err)
	return n
}

func TestALaterImportJoinsRenamedTopics(t *testing.T) {
	m := newImporter(t)
	file := m.shelf(40, kelp, "") + m.shelf(30, glaciers, "") + m.shelf(20, indexes, "")
	m.choose(m.bring(upload.Seeds, file), map[string]string{"Kelp": "Thesis", "Glacier": "Ice", "Phrase": "Work"})

	file += m.shelf(10, kelp, "") + m.shelf(8, glaciers, "") + m.shelf(6, indexes, "")
	report := m.bring(upload.Seeds, file)
	says(t, report.Prose(), "24 title only", "90 already there", "10 papers added to the 40 interests that it had")
	m.has(map[string]int{"Thesis": 50, "Ice": 38, "Work": 26})

	// Unticking a topic takes out only what this import added.
	m.choose(report, map[string]string{"Work": ""})
	m.has(map[string]int{"Thesis": 50, "Ice": 38, "Work": 20})

	// A file need not repeat the old papers, and a new subject gets a profile of its own.
	m.bring(upload.Seeds, m.shelf(1, glaciers, "")+m.shelf(5, kelp, "")+m.shelf(12, pottery, ""))
	m.has(map[string]int{"Thesis": 55, "Ice": 39, "Work": 20, "Glazed pottery": 12})
}

func TestALaterImportJoinsRenamedCollections(t *testing.T) {
	m := newImporter(t)
	sea, ice := m.shelf(8, kelp, "Sea"), m.shelf(6, glaciers, "Ice")
	m.choose(m.bring(upload.Seeds, sea+ice), map[string]string{"Sea": "Thesis", "Ice": "Hobby"})
	m.bring(upload.Seeds, m.shelf(2, pottery, "Sea"))
	m.has(map[string]int{"Thesis": 10, "Hobby": 6})

	// The collection is renamed in the user's own library too, and another is new.
	m.bring(upload.Seeds, sea+strings.ReplaceAll(ice, "{Ice}", "{Cold}")+m.shelf(3, glaciers, "Cold")+m.shelf(4, kelp, "Farms"))
	m.has(map[string]int{"Thesis": 10, "Hobby": 9, "Farms": 4})

	m.Post(route.Profile(m.named("Hobby"))+"/merge", "into", fmt.Sprint(m.named("Thesis")))
	m.bring(upload.Seeds, m.shelf(1, glaciers, "Cold"))
	m.has(map[string]int{"Thesis": 20, "Farms": 4})
}

func TestMoreOfMyPapersJoinTheRenamedProfile(t *testing.T) {
	m := newImporter(t)
	m.bring(upload.Mine, m.shelf(3, kelp, ""))
	m.Post(route.Profile(m.named("Citations of my papers"))+"/rename", "name", "Who cites me")
	says(t, m.bring(upload.Mine, m.shelf(2, kelp, "")).Prose(), "Open “Who cites me”")
	m.has(map[string]int{"Who cites me": 5})
}

func TestADroppedTopicIsOfferedAgain(t *testing.T) {
	for name, collections := range map[string][2]string{"found": {}, "collections": {"Kelp", "Glaciers"}} {
		t.Run(name, func(t *testing.T) {
			m := newImporter(t)
			file := m.shelf(30, kelp, collections[0]) + m.shelf(20, glaciers, collections[1])
			m.choose(m.bring(upload.Seeds, file), map[string]string{"Glacier": ""})
			m.has(map[string]int{"Kelp": 30})

			again := m.bring(upload.Seeds, file+m.shelf(2, glaciers, collections[1]))
			says(t, again.Prose(), "22 title only", "30 already there", "fall into 1 topic")
			m.has(map[string]int{"Kelp": 30, "Glacier": 22})

			m.undo(again)
			m.has(map[string]int{"Kelp": 30})

			// A deleted profile comes back in the same way. One seed that was removed does not.
			m.Post(route.Profile(m.named("Kelp")) + "/delete")
			m.bring(upload.Seeds, file)
			m.Post(route.Interest(profile.InterestID(m.value(`SELECT min(id) FROM interests WHERE profile_id = $1`, m.named("Kelp")))) + "/remove")
			says(t, m.bring(upload.Seeds, file).Prose(), "50 already there")
			m.has(map[string]int{"Kelp": 29, "Glacier": 20})
		})
	}
}

func TestTheTopicsFormKeepsWhatWasTyped(t *testing.T) {
	m := newImporter(t)
	report := m.bring(upload.Seeds, m.shelf(5, kelp, "Sea")+m.shelf(4, glaciers, "Ice")+m.shelf(3, pottery, "Pots"))
	page := m.choose(report, map[string]string{"Sea": "Thesis", "Ice": "thesis"}, fmt.Sprint("name-", m.named("Pots")), "Clay", "amount", "17")
	says(t, page.Prose(), "already have a profile called")
	var form []string
	for _, input := range page.Find("input[form=topics], #topics input").EachIter() {
		form = append(form, input.AttrOr("value", fmt.Sprint(input.Is("[checked]"))))
	}
	if want := []string{"Thesis", "true", "thesis", "true", "Clay", "false", "17"}; page.Status != http.StatusUnprocessableEntity || !slices.Equal(form, want) {
		t.Errorf("the form answers %d with %q", page.Status, form)
	}
	m.has(map[string]int{"Sea": 5, "Ice": 4, "Pots": 3})

	// It is no clash to take a name that another topic gives up.
	m.choose(report, map[string]string{"Sea": "Ice", "Ice": "Pots", "Pots": ""})
	m.has(map[string]int{"Ice": 5, "Pots": 4})
}

func TestOnlyAPrivatePaperIsBadged(t *testing.T) {
	m := newImporter(t)
	m.bring(upload.Read, `@article{a, title={Tool use and tooth wear in the sea otter}, doi={10.5555/invented.9}, pages={1--9}, url={https://example.org/copy}}
@article{b, title={Eels before their time}, doi={10.5555/early}, pages={3--4}}`)
	if m.value(`SELECT count(*) FROM papers WHERE owner_id IS NOT NULL`) != 2 {
		t.Fatal("the import should add to the public paper")
	}
	public, early := route.Work(m.WorkOf(0, "10.5555/invented.9")), route.Work(m.WorkOf(m.user.ID, "10.5555/early"))
	says(t, m.Get(public).Find("h1, h1 ~ .meta, .rows").Text(), "Tool use", "!Only you see this")
	says(t, m.Get(early).Prose(), "Only you see this")

	m.History(paper.Record{Title: "Eels before their time", DOI: "10.5555/early"})
	says(t, m.Get(early).Prose(), "Eels before their time", "!Only you see this")
	says(t, m.Get("/saved?list=imported").Prose(), "Tool use", "!Only you see this")
}

func TestAVeryLongTextIsCutAndTheReportSaysSo(t *testing.T) {
	m := newImporter(t)
	file := m.lines(paper.Record{Title: "A tome", Sections: []paper.Section{{Text: strings.Repeat("Mörkmörkmörk ", 80_000)}, {Text: "Godwits"}}})
	says(t, m.bring(upload.Read, file).Prose(), "1 title only", "0 unreadable", "the text of “A tome” is very long, and only its start was kept")
	says(t, m.Get("/search?q=godwits").Prose(), "No paper matches", "!A tome")
}

func TestAnEmptyExportSaysSo(t *testing.T) {
	a := newAsker(t)
	a.wait(puffinBurrows)
	page := a.Get("/export?list=alerts&format=ris&from=1990-01-01&until=1990-12-31")
	says(t, page.Prose(), "no papers in that range of dates")
	if page.Header.Get("Content-Disposition") != "" || page.Find("[name=from]").AttrOr("value", "") != "1990-01-01" {
		t.Errorf("the form is not shown again:\n%s", page.Body)
	}
	says(t, a.Get("/export?list=saved&format=csv").Prose(), "This list has no papers, so")
	says(t, a.Get("/export?list=alerts&format=ris&from=1990-01-01").Body, "TI  - Puffin burrows")
}

const oddSheet = "Nr;Werk;Wer;Wann\n1;Eels of the northern weirs and their ladders;Tarn, Bo;2001\n2;Reed beds under a rising tide in winter;Reed, Ansa;2002\n3;Rope and its many uses at sea;Vale, Rue;2003\n"

func TestAnImportAsksWhichColumnIsWhich(t *testing.T) {
	m := newImporter(t)
	report := m.bring(upload.Read, oddSheet)
	says(t, report.Prose(), "Which column is which?", "Werk", "Eels of the northern weirs")
	says(t, m.Get("/import").Prose(), "waits for your answer")
	answer := func(report webtest.Page, fields ...string) webtest.Page {
		return m.Post(report.Path+"/columns", append(fields, "file", report.Find("[name=file]").AttrOr("value", ""))...)
	}
	says(t, answer(report, "authors", "3").Prose(), "Choose the column of the titles")
	says(t, answer(report, "title", "9").Prose(), "no column 9")
	refused := answer(report, "title", "2", "authors", "2", "year", "4")
	says(t, refused.Prose(), "Column 2 is chosen twice")
	says(t, refused.Find("[name=year] [selected]").Text(), "Wann")

	answer(report, "title", "2", "authors", "3", "year", "4")
	answer(report, "title", "3") // from a page that is out of date
	m.Run()
	says(t, m.Get(report.Path).Prose(), "3 title only", "0 unreadable")
	says(t, m.Get("/saved?list=imported").Prose(), "Reed beds under a rising tide", "Ansa Reed", "2002")

	skipped := m.bring(upload.Seeds, oddSheet)
	answer(skipped, "skip", "yes")
	m.Run()
	says(t, m.Get(skipped.Path).Prose(), "1 unreadable", "no column of titles")

	m.undo(m.bring(upload.Seeds, oddSheet))
	if files := m.value(`SELECT count(*) FROM upload_files`); files != 0 {
		t.Errorf("%d files are kept", files)
	}
}

func TestLivingWithImportsInABrowser(t *testing.T) {
	slowtest.Mark(t)
	m := newImporter(t)
	m.bring(upload.Seeds, m.shelf(4, kelp, "Sea")+m.shelf(3, glaciers, "Ice"))
	report, sheet := m.bring(upload.Seeds, m.shelf(2, kelp, "Sea")+m.shelf(2, pottery, "Pots")), m.bring(upload.Read, oddSheet)
	b := m.Browser()
	b.SignIn(m.user)
	b.Visit(sheet.Path)
	b.Audit("import-columns")
	b.Fill("Title", "2. Werk")
	b.Press("Read it so")
	b.See("3 title only")

	b.Visit(report.Path)
	b.Fill("Name", "Ice")
	b.Press("Keep these topics")
	b.See("already have a profile called")
	b.Audit("import-topics-refused")
	b.Press("title only")
	b.Audit("import-list")
	b.Press("Remove")
	b.Audit("import-remove-paper")
	b.Press("Remove this paper")
	b.See("The paper is removed")
	b.Audit("imported")
	b.Visit(report.Path)
	b.Tap("Undo this import", "")
	b.Press("Yes, undo this import")
	b.See("This import is undone")
	b.Audit("import-undone")

	b.Visit(route.ProfileSettings(m.named("Ice")))
	b.Press("Move interests to another profile")
	b.Audit("move-interests")
	b.Visit(route.ProfileSettings(m.named("Ice")))
	b.Tap("Merge this profile into another", "")
	b.Fill("Merge into", "Sea")
	b.Audit("merge-profiles")
	b.Press("Yes, merge them")
	b.See("The profiles are merged")
	m.has(map[string]int{"Sea": 7})
	b.Visit("/export?list=alerts&format=ris&from=1990-01-01")
	b.Audit("export-empty")
}
