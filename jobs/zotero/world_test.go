package zotero_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/zotero"
	"citewatch/jobs/jobstest"
	"citewatch/jobs/zotero/zoterotest"
	"citewatch/views/words"
)

// All papers in these tests are invented.
const (
	otters  = "Sea otters keep urchins from grazing kelp"
	eels    = "Glass eels steer by the magnetic field"
	moths   = "Moths jam the sonar of hunting bats"
	lichens = "Lichens survive a year in orbit"
	newts   = "Newts regrow their lenses eighteen times"
)

func doiOf(title string) string { return "10.5555/" + strings.ToLower(strings.Fields(title)[0]) }

func recordOf(title string) paper.Record {
	return paper.Record{Title: title, DOI: doiOf(title), Authors: []string{"Ida Mörk"}, Venue: "Invented Letters", Date: "2026-03-04", Abstract: "We show that " + title + "."}
}

// A world has one user, and a Zotero in which they have a key for their own library.
type world struct {
	*jobstest.World
	t      testing.TB
	user   account.User
	server *zoterotest.Server
	lib    *zoterotest.Library
	key    string
}

func newWorld(t testing.TB) *world {
	t.Helper()
	w := &world{World: jobstest.New(t), t: t}
	w.user, w.server = w.User("ida@example.org"), w.Internet.Zotero()
	w.lib, w.key = w.server.Own, w.server.NewKey(zoterotest.Access{Own: zoterotest.Everything})
	return w
}

// sync runs the job once, without any worker.
func (w *world) sync() {
	w.t.Helper()
	w.Must(w.Crawler.SyncZotero(w.t.Context(), w.user.ID))
}

func (w *world) connect() {
	w.t.Helper()
	w.Must(zotero.OfferKey(w.t.Context(), w.Pool, w.user.ID, w.key))
	w.sync()
}

func (w *world) overview() zotero.Overview {
	w.t.Helper()
	o, err := zotero.Describe(w.t.Context(), w.Pool, w.user.ID)
	w.Must(err)
	return o
}

func (w *world) add(title string, in ...string) string {
	return w.lib.AddArticle(title, doiOf(title), in...)
}

func (w *world) file(item string, in ...string) {
	w.lib.Change(item, zoterotest.Object{"collections": append([]string{}, in...)})
}

func (w *world) work(title string) library.WorkID {
	w.t.Helper()
	return w.WorkOf(w.user.ID, doiOf(title))
}

// seedFrom has the profile with a name take seeds from a collection.
func (w *world) seedFrom(collection, name string) profile.ID {
	w.t.Helper()
	id, err := profile.FindOrCreate(w.t.Context(), w.Pool, w.user.ID, name)
	w.Must(err)
	w.Must(zotero.TakeSeeds(w.t.Context(), w.Pool, w.user.ID, zoteroapi.Key(collection), id))
	w.sync()
	return id
}

// saveInto connects the library, with a new collection for saved papers.
func (w *world) saveInto(name string) string {
	w.t.Helper()
	collection := w.lib.AddCollection(name, "")
	w.connect()
	w.Must(zotero.SaveInto(w.t.Context(), w.Pool, w.user.ID, zoteroapi.Key(collection), false))
	return collection
}

func (w *world) mark(title string, saved bool) {
	w.t.Helper()
	_, _, err := inbox.SetMarks(w.t.Context(), w.Pool, w.user.ID, []library.WorkID{w.work(title)}, inbox.Saved, saved)
	w.Must(err)
}

func (w *world) write(title, tags, note string) {
	w.t.Helper()
	p, err := library.Get(w.t.Context(), w.Pool, w.user.ID, w.work(title))
	w.Must(err)
	_, err = inbox.WriteNotes(w.t.Context(), w.Pool, w.user.ID, p.WorkID, p.Marks.Notes, inbox.ParseNotes(tags, note))
	w.Must(err)
}

func (w *world) seed(id profile.ID, title string) profile.Interest {
	w.t.Helper()
	seed, err := profile.FindSame(w.t.Context(), w.Pool, w.user.ID, id, profile.Draft{Kind: profile.Seed, WorkID: w.work(title)})
	w.Must(err)
	return seed
}

func (w *world) same(what string, got []string, want ...string) {
	w.t.Helper()
	if got, want := slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		w.t.Fatalf("%s are %q, and should be %q", what, got, want)
	}
}

func (w *world) titles(works string, args ...any) []string {
	w.t.Helper()
	titles, err := postgres.Column[string](w.t.Context(), w.Pool,
		`SELECT coalesce((SELECT title FROM visible_papers($1) p WHERE p.work_id = w.work_id), '?') FROM (`+works+`) w`, append([]any{w.user.ID}, args...)...)
	w.Must(err)
	return titles
}

func (w *world) seedsAre(id profile.ID, want ...string) {
	w.t.Helper()
	w.same("the seeds", w.titles(`SELECT work_id FROM active_interests WHERE profile_id = $2 AND kind = 'seed'`, id), want...)
}

func (w *world) importedAre(want ...string) {
	w.t.Helper()
	w.same("the imported papers", w.titles(`SELECT work_id FROM known_works WHERE user_id = $1 AND how = 'imported'`), want...)
}

// item returns the one item that Zotero has with a title.
func (w *world) item(title string) zoterotest.Object {
	w.t.Helper()
	items := w.lib.Items("title", title)
	if len(items) != 1 {
		w.t.Fatalf("Zotero has %d items called “%s”", len(items), title)
	}
	return items[0]
}

func (w *world) itemCountIs(title string, want int) {
	w.t.Helper()
	if got := len(w.lib.Items("title", title)); got != want {
		w.t.Fatalf("Zotero has %d items called “%s”, and should have %d", got, title, want)
	}
}

// notes returns those under an item that are not in the trash.
func (w *world) notes(title string) []zoterotest.Object {
	w.t.Helper()
	return slices.DeleteFunc(w.lib.Items("parentItem", w.item(title).Key()), zoterotest.Object.Trashed)
}

func (w *world) notesAre(title string, want ...string) {
	w.t.Helper()
	var got []string
	for _, note := range w.notes(title) {
		got = append(got, note.Text("note"))
	}
	w.same("the notes", got, want...)
}

// troubles returns what the user is told on their first page and in their digests.
func (w *world) troubles() string {
	w.t.Helper()
	troubles, err := delivery.Troubles(w.t.Context(), w.Pool, w.user.ID)
	w.Must(err)
	var sentences []string
	for _, trouble := range troubles {
		sentences = append(sentences, words.Trouble(trouble))
	}
	return strings.Join(sentences, "\n")
}

func (w *world) isWell() {
	w.t.Helper()
	if o := w.overview(); o.Error != "" || o.Failing() || o.Busy() || w.troubles() != "" {
		w.t.Fatalf("the connection is not well: %+v %s", o.Connection, w.troubles())
	}
}

func (w *world) writesSince() (writes int) {
	for _, r := range w.server.Requests() {
		if r.Method != http.MethodGet {
			writes++
		}
	}
	return writes
}
