package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"citewatch/domain/account/userdata"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/upload"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// manuscript is invented, and is close to returningOtters.
const manuscript = `{"title": "Zygote manuscript on otters and the kelp forest", "authors": ["Ida Mörk"], "abstract": "We model how sea otter predation on urchins sets the growth of kelp, with larval settlement and storm damage as unknowns.", "references": [{"doi": "10.5555/invented.1"}, {"title": "Zygote notes that were never published", "authors": ["Bo Tarn"], "year": 1999}]}` + "\n"

func (m importer) undo(report webtest.Page) {
	m.t.Helper()
	m.Post(report.Path + "/undo")
	m.Run()
	says(m.t, m.Get(report.Path).Prose(), "This import is undone")
}

// storedRows returns every stored row of the user's, but for their account and the list of their imports.
func (m importer) storedRows() string {
	m.t.Helper()
	tables, err := userdata.Tables(m.t.Context(), m.Pool)
	m.Must(err)
	var rows strings.Builder
	for _, table := range tables {
		if table.Name != "users" && table.Name != "uploads" && table.Name != "lookups" {
			m.Must(table.Write(m.t.Context(), m.Pool, m.user.ID, &rows))
		}
	}
	return rows.String()
}

func (m importer) lines(records ...paper.Record) (file string) {
	for _, r := range records {
		line, err := json.Marshal(r)
		m.Must(err)
		file += string(line) + "\n"
	}
	return file
}

func (m importer) titled(title string) library.WorkID {
	m.t.Helper()
	return library.WorkID(m.value(`SELECT work_id FROM visible_papers($1) WHERE starts_with(title, $2)`, m.user.ID, title))
}

func TestUndoingAnImportLeavesNothing(t *testing.T) {
	const file = manuscript + `{"title": "A wrong zygote title", "doi": "10.5555/invented.9", "arxiv": "3101.00001"}
{"doi": "10.5555/unknown"}
{"title": broken`
	for _, purpose := range []upload.Purpose{upload.Seeds, upload.Mine, upload.Read} {
		t.Run(string(purpose), func(t *testing.T) {
			m := newImporter(t)
			other := m.beside(m.User("other@example.org"))
			other.bring(purpose, file)
			others, works := other.Get("/saved?list=imported").Body, m.value(`SELECT count(*) FROM works`)

			for range 2 {
				report := m.bring(purpose, file)
				says(t, report.Prose(), "2 added", "0 already there", "1 unreadable")
				address := route.Work(m.titled("Zygote manuscript"))
				m.Post(address+"/mark", "mark", "saved")
				m.undo(report)
				m.undo(report)
				if left := m.storedRows(); left != "" || m.value(`SELECT count(*) FROM works`) != works || m.Get(address).Status != http.StatusNotFound {
					t.Errorf("this is left:\n%s", left)
				}
			}
			if after := other.Get("/saved?list=imported").Body; after != others || !strings.Contains(after, "Zygote manuscript") {
				t.Errorf("another user's imports changed to:\n%s", after)
			}
		})
	}
}

func TestAnImportIsUndoneBeforeItIsRead(t *testing.T) {
	m := newImporter(t)
	m.undo(m.Post("/import", "purpose", "seeds", "pasted", manuscript))
	if left := m.storedRows(); left != "" {
		t.Errorf("this is left:\n%s", left)
	}
}

func TestThePapersOfAnUndoneImportAreEmailedOnce(t *testing.T) {
	slowtest.Mark(t)
	m := newImporter(t)
	m.Profile(m.user, profile.Document{Name: "Birds", Keywords: []string{"puffin"}})
	sent, later := paper.Record{Title: "A puffin that was sent", DOI: "10.5555/sent"}, paper.Record{Title: "Puffin census of the isles", DOI: "10.5555/later"}
	m.News(sent)
	says(t, m.digest(), sent.Title)

	embellished := paper.Record{Title: "Gannets dive for herring", DOI: "10.5555/gannets", Abstract: "With a puffin that the real paper lacks."}
	report := m.bring(upload.Seeds, m.lines(puffinBurrows, sent, later, embellished))
	m.News(puffinBurrows, paper.Record{Title: embellished.Title, DOI: embellished.DOI})
	m.Run()
	m.Mail.None()

	m.undo(report)
	says(t, m.Mail.Next().Prose(), "Puffin burrows", "!"+sent.Title, "!Gannets")
	m.News(later)
	says(t, m.digest(), later.Title, "!Puffin burrows")
	m.has(map[string]int{"Birds": 1})
}

func TestUndoingAnImportDropsItsSuggestionsAndReleasesItsRepeats(t *testing.T) {
	slowtest.Mark(t)
	m := newImporter(t)
	seeded := m.bring(upload.Seeds, manuscript)
	m.wait(returningOtters)
	says(t, m.Get("/").Prose(), "Returning otters", "Zygote manuscript")
	m.undo(seeded)
	m.Mail.None()
	says(t, m.Get("/").Prose(), "!Returning otters")
	says(t, m.storedRows(), "!Zygote")

	m = m.beside(m.Reader("second@example.org", profile.Document{Name: "Coast", Seeds: []string{"10.5555/invented.2"}}))
	read := m.bring(upload.Read, m.lines(returningOtters))
	copied := returningOtters
	copied.Title, copied.DOI, copied.Authors = "The reef that otters gave back", "10.5555/copied", []string{"Bo Tarn"}
	m.wait(copied)
	if status := m.Alerts(m.user)[copied.Title].Status; status != inbox.Held {
		t.Fatalf("the repeat is %q", status)
	}
	m.undo(read)
	says(t, m.Mail.Next().Prose(), copied.Title, "!Largely repeats")
}

func TestAPaperStaysWhileAnotherImportHasIt(t *testing.T) {
	for name, order := range map[string][2]int{"the first goes first": {0, 1}, "the second goes first": {1, 0}} {
		t.Run(name, func(t *testing.T) {
			m := newImporter(t)
			both, own := m.shelf(3, kelp, "Sea"), [2]string{"Eels of the first file", "Reeds of the second file"}
			var reports [2]webtest.Page
			for i, title := range own {
				reports[i] = m.bring(upload.Seeds, both+"@article{x, title={"+title+"}, groups={Sea}}")
			}
			m.undo(reports[order[0]])
			m.has(map[string]int{"Sea": 4})
			says(t, m.Get("/saved?list=imported").Prose(), "kelp forest", own[order[1]], "!"+own[order[0]], "!unnamed")
			m.undo(reports[order[1]])
			if left := m.storedRows(); left != "" {
				t.Errorf("this is left:\n%s", left)
			}
		})
	}
}

func TestUndoingAnImportKeepsWhatTheUserDidThemselves(t *testing.T) {
	slowtest.Mark(t)
	m := newImporter(t)
	const file = "10.5555/invented.1\n10.5555/invented.2\n10.5555/unknown"
	m.Post(route.Work(m.WorkOf(0, "10.5555/invented.1"))+"/mark", "mark", "read")
	m.Post("/profiles", "name", "Citations of my papers")
	first, second, mine := m.bring(upload.Read, file), m.bring(upload.Read, file), m.bring(upload.Mine, file)
	m.Post(route.Work(m.WorkOf(0, "10.5555/invented.2"))+"/mark", "mark", "saved")
	m.profile = m.named("Citations")
	m.track("citation", "10.5555/unknown")
	marked := func(list string) int { return m.Get("/saved?list=" + list).Find("article").Length() }

	m.undo(first)
	if marked("read") != 3 {
		t.Errorf("the second import keeps %d papers read", marked("read"))
	}
	m.undo(second)
	if marked("read") != 1 || marked("imported") != 3 {
		t.Errorf("%d papers are read and %d imported", marked("read"), marked("imported"))
	}
	m.undo(mine)
	if marked("read") != 1 || marked("saved") != 1 || marked("imported") != 0 {
		t.Errorf("%d papers are read, %d saved and %d imported", marked("read"), marked("saved"), marked("imported"))
	}
	m.has(map[string]int{"Citations of my papers": 1})
	m.News(paper.Record{Title: "A late citer", DOI: "10.5555/citer", References: []paper.Reference{{DOI: "10.5555/unknown"}}})
	says(t, m.digest(), "A late citer")
}

func TestUndoingAnImportWhosePaperWasPublishedAndMerged(t *testing.T) {
	m := newImporter(t)
	report := m.bring(upload.Seeds, `{"title": "Zygote draft on kites", "doi": "10.5555/kites", "abstract": "Zygote words of mine."}`)
	m.History(paper.Record{Title: "A remark on kites", DOI: "10.5555/kites"})
	_, err := library.Merge(t.Context(), m.Pool, m.WorkOf(0, "10.5555/invented.2"), m.WorkOf(0, "10.5555/kites"))
	m.Must(err)
	address, stranger := route.Work(m.WorkOf(0, "10.5555/kites")), m.As(m.User("other@example.org"))
	before := stranger.Get(address).Prose()

	m.undo(report)
	m.has(map[string]int{})
	says(t, m.storedRows(), "!Zygote")
	says(t, m.Get("/saved?list=imported").Prose(), "Nothing here yet")
	if mine, theirs := m.Get(address).Prose(), stranger.Get(address).Prose(); mine != before || theirs != before {
		t.Errorf("the public paper was\n%s\nand is now\n%s\nand\n%s", before, mine, theirs)
	}
}

func TestOnePaperIsRemovedFromAllImports(t *testing.T) {
	m := newImporter(t)
	file := manuscript + `{"title": "Eels that stay in the library"}`
	report := m.bring(upload.Seeds, file)
	m.bring(upload.Read, file)
	remove := m.Get(report.Path+"?list=added").Find("a[aria-label^='Remove Zygote']").AttrOr("href", "")
	says(t, m.Get(remove).Prose(), "Zygote manuscript")
	says(t, m.Post(remove).Prose(), "The paper is removed", "Eels that stay", "!Zygote")
	m.Run()
	says(t, m.storedRows(), "Eels that stay", "!Zygote notes", `!"title": "Zygote`)
	says(t, m.Get(report.Path).Prose(), "0 added", "1 title only")
	says(t, m.bring(upload.Seeds, file).Prose(), "1 added", "1 already there")
}

func TestAFeedSaysNothingOfPrivatePapers(t *testing.T) {
	m := newImporter(t)
	m.bring(upload.Seeds, manuscript)
	m.profile = m.profiles()[0].ID
	says(t, m.profiles()[0].Name, "zygote")
	own := m.bring(upload.Read, `{"title": "Zygote title of my own", "doi": "10.5555/mine"}
{"title": "Gannets dive for herring", "doi": "10.5555/gannets", "abstract": "Zygote remarks beside a public paper."}`)
	m.track("citation", "10.5555/mine")
	m.track("citation", "10.5555/invented.5")
	m.track("keywords", "zygote OR herring")
	m.track("url", m.Internet.List("/lab"))
	m.Run()
	m.Internet.List("/lab", m.Internet.Landing("/p", paper.Record{Title: "Zygote page of a lab", Authors: []string{"Bo Zygote"}}), "Draft")
	m.News(returningOtters, paper.Record{Title: "Gannets dive for herring", DOI: "10.5555/gannets"},
		paper.Record{Title: "A citer of two", DOI: "10.5555/citer", References: []paper.Reference{{DOI: "10.5555/mine"}, {DOI: "10.5555/invented.5"}}})
	m.Run()
	says(t, m.Get(route.ProfilePapers(m.profile)).Prose(), "Zygote manuscript", "both mention", "Zygote title", "Zygote page", "Zygote remarks")

	address := makeFeed(m.Visitor, m.profile)
	feed := func() string { return m.Stranger().Get(address).Body }
	public, err := library.Get(t.Context(), m.Pool, library.Public, m.WorkOf(0, "10.5555/invented.5"))
	m.Must(err)
	says(t, feed(), "!ygote", "!both mention", "!share", "Returning otters", "Close to one of your papers", "A citer of two",
		fmt.Sprintf("Cites “%s”", public.Title), "Has “herring” in the title", "A paper that only you can see")

	// The stored reasons still have the private titles when the paper has been published under another, or is gone.
	m.History(paper.Record{Title: "As it was published", DOI: "10.5555/mine"})
	says(t, feed(), "!ygote", "Cites “As it was published”")
	m.undo(own)
	m.Post(route.Work(m.titled("Zygote manuscript")) + "/unimport")
	m.Run()
	says(t, feed(), "!ygote", "Returning otters")
	m.Post(route.Profile(m.profile)+"/rename", "name", "Coast")
	says(t, feed(), "<title>Coast · citewatch")
}

func TestUndoingAnImportLeavesTheTwinThatWasAddedByHand(t *testing.T) {
	m := newImporter(t)
	imported, byHand := byTeam("Kelp after urchins", divers), byTeam("Turbine blade fatigue", engineers)
	m.History(imported, byHand)
	report := m.bring(upload.Mine, m.lines(imported))
	m.Must(edit.AddWorks(t.Context(), m.Pool, m.user.ID, profile.ID(m.value(`SELECT id FROM profiles`)),
		profile.Citation, []library.WorkID{m.WorkOf(0, byHand.DOI)}))
	_, err := library.Merge(t.Context(), m.Pool, m.WorkOf(0, imported.DOI), m.WorkOf(0, byHand.DOI))
	m.Must(err)
	m.undo(report)
	if left := m.Count(`active_interests`); left != 1 {
		t.Errorf("%d interests are left", left)
	}
}
