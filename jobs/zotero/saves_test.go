package zotero_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile/upload"
	"citewatch/domain/zotero"
	"citewatch/jobs/crawl/openalex/openalextest"
	"citewatch/jobs/index"
	"citewatch/jobs/jobstest"
	"citewatch/jobs/zotero/zoterotest"
	"citewatch/testdata/slowtest"
)

func tagged(names ...string) zoterotest.Object {
	tags := []zoterotest.Object{}
	for _, name := range names {
		tags = append(tags, zoterotest.Object{"tag": name})
	}
	return zoterotest.Object{"tags": tags}
}

func TestASavedPaperGoesToZoteroOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters), recordOf(eels), recordOf(moths))
	w.mark(moths, true)
	w.add(eels)
	theirs, collection := w.item(eels), w.saveInto("To read")
	w.write(otters, "kelp, grant", "Ask <Bo> & Al.\n\nThen cite.")
	w.write(eels, "fish", "Mine already.")
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if err := w.Crawler.SyncZotero(t.Context(), w.user.ID); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	made := w.item(otters)
	w.same("the collections", made.Collections(), collection)
	w.same("the tags", made.Tags(), "grant", "kelp")
	w.notesAre(otters, "<p>Ask &lt;Bo&gt; &amp; Al.</p>\n<p>Then cite.</p>")
	jobstest.Says(t, fmt.Sprint(made), "DOI:10.5555/sea", "lastName:Mörk", "publicationTitle:Invented Letters", "date:2026-03-04")
	w.itemCountIs(moths, 0)

	w.server.Requests()
	w.mark(otters, false)
	w.sync()
	w.mark(otters, true)
	w.sync()
	w.notesAre(eels)
	if w.writesSince() > 0 || !reflect.DeepEqual(w.item(eels), theirs) {
		t.Error("saving again wrote something, or the user's own item has changed")
	}
	if o := w.overview(); o.Earlier != 1 || o.Waiting != 0 || len(o.Latest) != 2 || o.Latest[0].State != zotero.AlreadyThere {
		t.Errorf("the page would show %+v and %+v", o.Counts, o.Latest)
	}
	w.Must(zotero.SaveInto(t.Context(), w.Pool, w.user.ID, zoteroapi.Key(collection), true))
	w.sync()
	w.itemCountIs(moths, 1)

	// What is removed in Zotero comes back only if it is saved anew.
	w.lib.Delete(made.Key())
	w.write(otters, "kelp", "Later.")
	w.sync()
	w.itemCountIs(otters, 0)
	w.mark(otters, false)
	w.mark(otters, true)
	w.sync()
	w.notesAre(otters, "<p>Later.</p>")
	w.isWell()
}

func TestLaterTagsAndNotesKeepWhatWasChangedInZotero(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters))
	w.saveInto("To read")
	w.mark(otters, true)
	w.sync()
	w.write(otters, "a, b, c", "First.")
	w.sync()
	w.write(otters, "a, b, c", "Second.")
	w.sync()
	w.notesAre(otters, "<p>Second.</p>")

	key, elsewhere := w.item(otters).Key(), w.lib.AddCollection("Read", "")
	w.lib.Change(key, zoterotest.Object{"volume": "12", "collections": []string{elsewhere}})
	w.lib.Change(w.notes(otters)[0].Key(), zoterotest.Object{"note": "<p><b>Second.</b></p>"})
	w.write(otters, "a, b, d", "Third.")
	// The user is quicker by a moment.
	w.server.Once("POST", func(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		w.lib.Change(key, tagged("b", "c", "theirs"))
		serve(rw, r)
	})
	w.sync()
	w.same("the tags", w.item(otters).Tags(), "b", "d", "theirs")
	w.same("the collections and the volume", append(w.item(otters).Collections(), w.item(otters).Text("volume")), elsewhere, "12")
	w.notesAre(otters, "<p><b>Second.</b></p>", "<p>Third.</p>")

	w.write(otters, "", "")
	w.sync()
	w.same("the tags", w.item(otters).Tags(), "theirs")
	w.notesAre(otters, "<p><b>Second.</b></p>")

	// An item in the trash is left alone, and catches up when it is restored.
	w.lib.Change(key, zoterotest.Object{"deleted": 1})
	w.write(otters, "e", "")
	w.sync()
	w.same("the tags", w.item(otters).Tags(), "theirs")
	w.lib.Change(key, zoterotest.Object{"deleted": 0})
	w.sync()
	w.same("the tags", w.item(otters).Tags(), "e", "theirs")
	w.isWell()
}

// doneBehindAGateway lets a request take effect, and then asks for it again.
func doneBehindAGateway(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
	serve(httptest.NewRecorder(), r)
	rw.Header().Set("Retry-After", "1")
	rw.WriteHeader(http.StatusServiceUnavailable)
}

func TestALostReplyMakesNothingTwice(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters), recordOf(eels), recordOf(moths))
	w.saveInto("To read")
	w.write(otters, "a, b", "First.")
	w.write(moths, "", "")
	w.mark(moths, true)
	w.server.Once("POST", zoterotest.LoseReply)
	w.sync()
	if !w.overview().Failing() {
		t.Error("a lost reply counts as a success")
	}
	w.lib.Change(w.item(otters).Key(), tagged("b"))
	w.lib.Change(w.notes(otters)[0].Key(), zoterotest.Object{"note": "<p>Rewritten.</p>"})
	w.lib.Delete(w.item(moths).Key())
	w.sync()
	w.same("the tags", w.item(otters).Tags(), "b")
	w.notesAre(otters, "<p>Rewritten.</p>")
	w.itemCountIs(moths, 0)

	w.write(eels, "", "Once.")
	w.server.Requests()
	w.server.Once("POST", doneBehindAGateway)
	w.sync()
	w.notesAre(eels, "<p>Once.</p>")
	jobstest.Says(t, fmt.Sprint(w.server.Requests()), " 412}")
	w.isWell()
}

// Whichever requests or replies are lost, Zotero ends with one item, the tags as they are now, and no note but the present one.
func TestSavesEndInStepWhateverIsLost(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w, random := newWorld(t), rand.New(rand.NewPCG(7, 11))
	w.History(recordOf(otters))
	w.saveInto("To read")
	faults := []zoterotest.Interceptor{zoterotest.LoseReply, zoterotest.LoseReply, doneBehindAGateway,
		func(rw http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
			rw.WriteHeader(http.StatusBadGateway)
		}}
	for range 50 {
		var tags []string
		var note string
		for range 1 + random.IntN(3) {
			tags, note = nil, []string{"", "One.", "Two."}[random.IntN(3)]
			for _, tag := range []string{"a", "b", "c"} {
				if random.IntN(2) == 0 {
					tags = append(tags, tag)
				}
			}
			w.mark(otters, random.IntN(3) > 0)
			w.write(otters, strings.Join(tags, ","), note)
			w.mark(otters, true)
			w.server.Once("POST", faults[random.IntN(len(faults))])
			w.sync()
		}
		w.server.Intercept(nil)
		w.sync()
		w.same("the tags", w.item(otters).Tags(), tags...)
		w.notesAre(otters, strings.Fields(zoteroapi.NoteHTML(note))...)
	}
}

func TestSavesWaitUntilTheyCanBeWritten(t *testing.T) {
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	w.History(recordOf(otters), recordOf(eels))
	collection := w.saveInto("To read")
	w.server.SetAccess(w.key, zoterotest.Access{Own: zoterotest.Permissions{Library: true}})
	w.write(otters, "kelp", "A note.")
	w.sync()
	jobstest.Says(t, w.troubles(), "does not let your key write")
	if _, refused := invalid.Message(zotero.SaveInto(ctx, w.Pool, w.user.ID, zoteroapi.Key(collection), false)); !refused || w.writesSince() > 0 || w.overview().Waiting != 1 {
		t.Error("a key that may only read is used to write")
	}

	w.server.SetAccess(w.key, zoterotest.Access{Own: zoterotest.Permissions{Library: true, Write: true}})
	w.lib.SetReadOnly(true)
	w.sync()
	jobstest.Says(t, w.troubles(), "does not let your key write", "!no longer accepts")
	w.lib.SetReadOnly(false)
	w.lib.SetLocked(true)
	w.sync()
	jobstest.Says(t, w.overview().Error, "being changed")
	w.lib.SetLocked(false)
	w.sync()
	w.notesAre(otters)
	w.server.SetAccess(w.key, zoterotest.Access{Own: zoterotest.Everything})
	w.sync()
	w.notesAre(otters, "<p>A note.</p>")
	w.isWell()

	w.lib.Delete(collection)
	w.mark(eels, true)
	next := w.lib.AddCollection("Next", "")
	w.sync()
	jobstest.Says(t, w.troubles(), "“To read” was deleted in Zotero, so the papers that you save wait")
	w.Must(zotero.SaveInto(ctx, w.Pool, w.user.ID, zoteroapi.Key(next), false))
	w.sync()
	w.same("the collections", w.item(eels).Collections(), next)
	w.isWell()
}

func TestManyPapersOfEveryKindAreTaken(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := newWorld(t)
	kinds := []string{"article", "preprint", "inproceedings", "chapter", "book", "thesis", "report", "other"}
	var records []paper.Record
	var works []library.WorkID
	for i := range 32 {
		r := paper.Record{Title: fmt.Sprintf("Survey %d of the shore", i), DOI: fmt.Sprint("10.5555/survey.", i), PMID: fmt.Sprint(9000 + i), Type: kinds[i%len(kinds)],
			Authors: []string{fmt.Sprint("Bo Tarn", strings.Repeat("e", i), " Jr."), "The Shore Consortium"}, Volume: "3", Issue: "2", Pages: "1-9", ISSNs: []string{"1234-5679"}}
		if r.Type != "other" {
			r.Venue = "Shore Press"
		}
		records = append(records, r)
	}
	records[0].Abstract = strings.Repeat("Sand and wrack. ", 5000)
	w.History(records...)
	w.saveInto("To read")
	for _, r := range records {
		works = append(works, w.WorkOf(library.Public, r.DOI))
	}
	_, _, err := inbox.SetMarks(t.Context(), w.Pool, w.user.ID, works, inbox.Saved, true)
	w.Must(err)
	w.Exec(`UPDATE marks SET note = 'Seen.'`)
	// Zotero refuses one paper, which holds up no other.
	w.Exec(`UPDATE marks SET tags = ARRAY [repeat('x', 300)] WHERE work_id = $1`, works[3])
	w.sync()
	w.sync()
	if o := w.overview(); w.writesSince() != 2 || o.Latest[0].Refusal != http.StatusRequestEntityTooLarge || o.Waiting != 0 {
		t.Errorf("the page would show %+v and %+v", o.Counts, o.Latest)
	}
	w.Exec(`UPDATE marks SET tags = '{}'`)
	w.sync()
	w.sync()
	for _, r := range records {
		w.notesAre(r.Title, "<p>Seen.</p>")
	}
	if known := w.Count(`imported_works WHERE work_id = ANY ($1)`, works); known != len(works) || w.overview().Latest[0].Refusal != 0 {
		t.Errorf("%d of the %d items are known again as the papers that they were made of", known, len(works))
	}
}

func TestSavesFollowAMergeAndItsUndoing(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters), recordOf(eels))
	w.saveInto("To read")
	w.mark(otters, true)
	w.mark(eels, true)
	w.sync()
	w.sync()
	survivor, err := library.Merge(t.Context(), w.Pool, w.work(otters), w.work(eels))
	w.Must(err)
	w.sync()
	merges, err := library.AdminMerges(t.Context(), w.Pool, survivor)
	w.Must(err)
	_, err = library.UndoMerge(t.Context(), w.Pool, merges[0].ID)
	w.Must(err)
	w.write(otters, "kelp", "")
	w.write(eels, "fish", "")
	w.sync()
	w.same("the tags", w.item(otters).Tags(), "kelp")
	w.same("the tags", w.item(eels).Tags(), "fish")
}

func TestAMergeDoesNotBringBackWhatWasRemovedInZotero(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters), recordOf(eels))
	w.saveInto("To read")
	w.mark(otters, true)
	w.mark(eels, true)
	w.sync()
	w.lib.Delete(w.item(otters).Key())
	w.lib.Delete(w.item(eels).Key())
	w.sync()
	_, err := library.Merge(t.Context(), w.Pool, w.work(otters), w.work(eels))
	w.Must(err)
	w.sync()
	w.itemCountIs(otters, 0)
	w.itemCountIs(eels, 0)
}

func TestWhatIsSavedWhileDisconnectedIsSentOnlyOnRequest(t *testing.T) {
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	w.History(recordOf(otters), recordOf(eels))
	collection := w.saveInto("To read")
	w.mark(otters, true)
	w.sync()
	_, err := zotero.Disconnect(ctx, w.Pool, w.user.ID)
	w.Must(err)
	w.write(eels, "", "Not for the group.")
	w.connect()
	w.itemCountIs(eels, 0)
	w.Exec(`DELETE FROM zotero_nudges`)
	w.write(otters, "kelp", "")
	if o := w.overview(); o.Earlier != 1 || w.Count(`zotero_nudges`) == 0 {
		t.Errorf("the page would show %+v, or a new tag waits for the next turn", o.Counts)
	}
	w.Must(zotero.SaveInto(ctx, w.Pool, w.user.ID, zoteroapi.Key(collection), true))
	w.sync()
	w.itemCountIs(eels, 1)
	w.same("the tags", w.item(otters).Tags(), "kelp")
}

func TestAnUploadsAbstractIsNotSent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters), paper.Record{Title: eels, DOI: doiOf(eels)})
	w.saveInto("To read")
	bibliography := fmt.Sprintf("@article{a, title={%s}, doi={%s}, abstract={Unpublished.}}\n@article{b, title={%s}, doi={%s}, abstract={Unpublished.}}",
		moths, doiOf(moths), eels, doiOf(eels))
	file, err := upload.Start(t.Context(), w.Pool, w.user.ID, upload.Read, []upload.File{{Name: "read.bib", Content: strings.NewReader(bibliography)}})
	w.Must(err)
	w.Must(index.Upload(t.Context(), w.Pool, file))
	for _, title := range []string{otters, eels, moths} {
		w.mark(title, true)
	}
	w.sync()
	jobstest.Says(t, fmt.Sprint(w.item(otters), w.item(eels), w.item(moths)), "We show that", "!Unpublished")
}

func TestThePageKnowsWhenTheUsersOwnItemHasGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(eels))
	eel := w.add(eels)
	w.saveInto("To read")
	w.mark(eels, true)
	w.sync()
	w.lib.Delete(eel)
	w.sync()
	if latest := w.overview().Latest; latest[0].State != zotero.Gone {
		t.Errorf("the page would show %+v", latest)
	}
	w.mark(eels, false)
	w.mark(eels, true)
	w.sync()
	w.itemCountIs(eels, 1)
}

func TestAPaperThatIsOnlyCitedIsLookedUpBeforeItIsSent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	citing := recordOf(otters)
	citing.References = []paper.Reference{{DOI: doiOf(eels)}, {DOI: doiOf(moths)}}
	w.History(citing)
	w.Internet.OpenAlex(openalextest.Work{ID: "W1", DOI: doiOf(eels), Title: eels})
	w.saveInto("To read")
	w.mark(eels, true)
	w.mark(moths, true) // which no service knows
	w.sync()
	if waiting := w.overview().Waiting; waiting != 2 || w.writesSince() > 0 {
		t.Fatalf("%d papers wait for their titles", waiting)
	}
	w.Must(w.Crawler.LookUp(t.Context()))
	w.sync()
	w.itemCountIs(eels, 1)
	w.itemCountIs(paper.ID("doi:"+doiOf(moths)).Label(), 1)
	w.sync()
	w.itemCountIs("", 0)
	w.isWell()
}
