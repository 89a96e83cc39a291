package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"citewatch/domain/format/export"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/jobs/jobstest"
)

func (in birdInbox) hasNotes(r paper.Record, note string, tags ...string) {
	in.t.Helper()
	p, err := library.Get(in.t.Context(), in.Pool, in.user.ID, in.WorkOf(0, r.DOI))
	in.Must(err)
	if p.Marks.Note != note || !slices.Equal(p.Marks.Tags, tags) {
		in.t.Errorf("%s has the note %q and the tags %q, not %q and %q", r.Title, p.Marks.Note, p.Marks.Tags, note, tags)
	}
}

func TestTagsAndANoteSaveAPaperAndGoIntoEveryExport(t *testing.T) {
	papers := numbered("Puffin", 2)
	in := newBirdInbox(t, papers...)
	in.visitor.Post(in.address(papers[0], "/notes"), "tags", " thesis; to cite,, Thesis ", "note", "Compare <b>Skomer</b>\r\nwith Røst")
	in.visitor.Post(in.address(papers[1], "/notes"), "tags", "THESIS")
	in.hasNotes(papers[0], "Compare <b>Skomer</b>\nwith Røst", "thesis", "to cite")
	says(t, in.visitor.Get("/saved").Prose(), "Compare <b>Skomer</b>")
	in.lists(in.visitor.Get("/saved?tag=Thesis"), papers...)
	in.lists(in.visitor.Get("/saved?tag=to+cite"), papers[0])

	other := in.As(in.User("other@example.org"))
	for _, format := range export.Formats() {
		says(t, in.visitor.Get("/export?list=saved&format="+format.Name).Body, "to cite", "Skomer")
		says(t, other.Get(fmt.Sprint("/export?list=work&work=", in.WorkOf(0, papers[0].DOI), "&format=", format.Name)).Body, "olony 1", "!to cite", "!Skomer")
	}
	says(t, allData(in.Site, in.visitor), "to cite", "Skomer")
	says(t, other.Get(in.address(papers[0], "")).Prose(), papers[0].Title, "!to cite", "!Skomer")
}

func TestNotesFromTwoTabsAreBothKept(t *testing.T) {
	papers := numbered("Puffin", 1)
	in := newBirdInbox(t, papers...)
	address := in.address(papers[0], "/notes")
	in.visitor.Post(address, "tags", "old, kept", "note", "First")
	in.visitor.Post(address, "shown_tags", "old, kept", "shown_note", "First", "tags", "kept, left", "note", "From the left tab")
	for range 2 {
		in.visitor.Post(address, "shown_tags", "old, kept", "shown_note", "First", "tags", "old, kept, right", "note", "From the right tab")
		in.hasNotes(papers[0], "From the left tab\n\nFrom the right tab", "kept", "right", "left")
	}
}

func TestANoteThatIsTooLongIsRefusedAndNotLost(t *testing.T) {
	papers := numbered("Puffin", 1)
	in := newBirdInbox(t, papers...)
	long := strings.Repeat("ø", inbox.MaxNoteLength+1)
	page := in.visitor.Post(in.address(papers[0], "/notes"), "tags", "thesis", "note", long)
	if page.Status != http.StatusUnprocessableEntity || page.Find("textarea").Text() != long {
		t.Errorf("it answers %d, and the form has %d bytes of the note", page.Status, len(page.Find("textarea").Text()))
	}
	says(t, page.Prose(), "A note can have 10000 characters")
	in.hasNotes(papers[0], "")
}

func TestNotesAreWrittenInTheListAndUndone(t *testing.T) {
	papers := numbered("Puffin", 1)
	in := newBirdInbox(t, papers...)
	b := in.browse()
	b.Type("jt")
	jobstest.Eventually(t, "the form has the focus", func() bool { return b.Count("[name=tags]:focus") == 1 })
	b.Type(kb.Escape)
	jobstest.Eventually(t, "the form is closed, and its paper has the focus", func() bool { return b.Count(".paper:focus:not(:has(textarea))") == 1 })
	b.Type("t")
	jobstest.Eventually(t, "the form is open again", func() bool { return b.Count("[name=tags]:focus") == 1 })
	b.Fill("Tags", "thesis")
	b.Fill("Note", "Ask about the cliff")
	b.Audit("notes-in-list")
	b.Tap("Save with the paper", "")
	b.See("Your tags and note are kept", "Ask about the cliff")
	in.lists(in.visitor.Get("/saved?tag=thesis"), papers...)
	b.Type("u")
	b.See("Undone")
	in.hasNotes(papers[0], "")
	in.lists(in.visitor.Get("/"), papers...)

	b.Visit(in.address(papers[0], ""))
	b.Tap("Copy citation", "")
	b.See("Mörkb, I. (2026). Puffin colony 1. https://doi.org/10.5555/puffin.1", "The citation is")
}

func TestNotesFollowAMergeAndItsUndoing(t *testing.T) {
	papers := numbered("Puffin", 2)
	in := newBirdInbox(t, papers...)
	in.visitor.Post(in.address(papers[0], "/notes"), "tags", "thesis, old", "note", "Of the first")
	in.visitor.Post(in.address(papers[1], "/notes"), "tags", "talk, old", "note", "Of the second")
	whileMerged := func(change func()) {
		_, err := library.Merge(t.Context(), in.Pool, in.WorkOf(0, papers[0].DOI), in.WorkOf(0, papers[1].DOI))
		in.Must(err)
		change()
		merge, err := postgres.Value[int64](t.Context(), in.Pool, `SELECT max(id) FROM merges`)
		in.Must(err)
		in.As(in.Admin(fmt.Sprintf("admin%d@example.org", merge))).Post(fmt.Sprint("/admin/merges/", merge, "/undo"))
	}
	const joint = "Of the first\n\nOf the second"
	whileMerged(func() { in.hasNotes(papers[1], joint, "thesis", "old", "talk") })
	in.hasNotes(papers[0], "Of the first", "thesis", "old")
	in.hasNotes(papers[1], "Of the second", "talk", "old")

	whileMerged(func() {
		in.visitor.Post(in.address(papers[0], "/notes"), "shown_tags", "thesis, old, talk", "shown_note", joint, "tags", "thesis, talk")
	})
	says(t, in.visitor.Get("/saved").Prose(), papers[0].Title, papers[1].Title, "thesis", "talk", "!old", "!Of the")
}

func TestUndoingAnImportKeepsAPrivatePaperWithANote(t *testing.T) {
	m := newImporter(t)
	report := m.bring(upload.Read, manuscript+`{"title": "Zygote draft without a note"}`)
	m.Post(fmt.Sprint("/works/", m.titled("Zygote manuscript"), "/notes"), "note", "Ask Bo about storms")
	m.undo(report)
	says(t, m.Get("/saved").Prose(), "Zygote manuscript", "Ask Bo about storms")
	says(t, m.storedRows(), "Zygote manuscript", "!Zygote draft")
}
