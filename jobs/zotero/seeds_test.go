package zotero_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/upload"
	"citewatch/domain/zotero"
	"citewatch/jobs/index"
	"citewatch/jobs/jobstest"
	"citewatch/jobs/zotero/zoterotest"
	"citewatch/testdata/slowtest"
)

func TestSeedsFollowTheirCollection(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	sea := w.lib.AddCollection("Sea", "")
	deep := w.lib.AddCollection("Deep", sea)
	otter, eel, moth := w.add(otters, sea), w.add(eels, deep), w.add(moths)
	w.lib.Add(zoterotest.Object{"itemType": "note", "note": "<p>A loose note</p>", "collections": []string{sea}})
	w.lib.Add(zoterotest.Object{"itemType": "attachment", "title": "Full Text PDF", "parentItem": otter})
	w.connect()
	id := w.seedFrom(sea, "Sea")
	w.seedsAre(id, otters, eels)
	w.importedAre(otters, eels, moths)
	if w.Count(`papers WHERE owner_id IS NULL`) > 0 {
		t.Error("the library's papers are public")
	}

	w.file(moth, deep)
	w.file(eel)
	w.lib.Change(otter, zoterotest.Object{"deleted": 1})
	w.sync()
	w.seedsAre(id, moths)
	w.importedAre(eels, moths)

	// A seed whose item is edited is the same seed.
	before := w.seed(id, moths).ID
	w.lib.Change(otter, zoterotest.Object{"deleted": 0})
	w.lib.Change(moth, zoterotest.Object{"title": moths + " at dusk"})
	w.lib.Change(sea, zoterotest.Object{"name": "Ocean"})
	w.lib.Delete(eel)
	w.sync()
	w.seedsAre(id, otters, moths+" at dusk")
	w.importedAre(otters, moths+" at dusk")
	if w.seed(id, moths).ID != before || w.Count(`records`) != 2 || w.overview().Collections.Find(zoteroapi.Key(deep)).Path != "Ocean / Deep" {
		t.Errorf("after the edits there are %d records and these collections: %+v", w.Count(`records`), w.overview().Collections)
	}

	w.lib.Change(deep, zoterotest.Object{"parentCollection": false})
	w.sync()
	w.seedsAre(id, otters)
	w.lib.Change(sea, zoterotest.Object{"deleted": true})
	w.sync()
	w.seedsAre(id)
	jobstest.Says(t, w.troubles(), "“Ocean” was deleted in Zotero, so “Sea” no longer")
	w.lib.Change(sea, zoterotest.Object{"deleted": false})
	w.sync()
	w.seedsAre(id, otters)
	w.isWell()
	w.lib.Delete(sea)
	w.sync()
	w.seedsAre(id)
	w.importedAre(otters, moths+" at dusk")
	w.Must(zotero.StopSeeds(t.Context(), w.Pool, w.user.ID, zoteroapi.Key(sea), id))
	w.sync()
	w.isWell()
	if w.writesSince() > 0 {
		t.Error("reading a library wrote to it")
	}
}

func TestWhatIsDoneByHandIsRespected(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	sea, air := w.lib.AddCollection("Sea", ""), w.lib.AddCollection("Air", "")
	otter, eel, moth, lichen := w.add(otters, sea), w.add(eels, sea), w.add(moths, sea), w.add(lichens, sea)
	w.connect()
	id := w.seedFrom(sea, "Sea")

	w.Must(edit.Remove(ctx, w.Pool, w.user.ID, w.seed(id, otters)))
	_, err := edit.Add(ctx, w.Pool, w.user.ID, id, profile.Draft{Kind: profile.Seed, WorkID: w.work(eels)})
	w.Must(err)
	other, err := edit.Move(ctx, w.Pool, w.user.ID, id, 0, "Other", []profile.InterestID{w.seed(id, moths).ID})
	w.Must(err)
	w.lib.Change(otter, zoterotest.Object{"volume": "7"})
	w.sync()
	w.seedsAre(id, eels, lichens)
	w.seedsAre(other, moths)

	w.lib.Delete(eel)
	w.file(moth)
	w.file(otter)
	w.sync()
	w.seedsAre(id, eels, lichens)
	w.seedsAre(other, moths)
	w.file(otter, sea) // putting it back says that it is wanted after all
	w.sync()
	w.seedsAre(id, otters, eels, lichens)

	// A merged profile hands its collections on.
	w.add(newts, air)
	w.file(lichen, sea, air)
	w.sync()
	sky := w.seedFrom(air, "Air")
	w.Must(edit.Merge(ctx, w.Pool, w.user.ID, id, sky))
	w.file(otter)
	w.file(lichen, sea)
	w.sync()
	w.seedsAre(sky, eels, lichens, newts)
	w.file(lichen)
	w.file(otter, sea)
	w.sync()
	w.seedsAre(sky, otters, eels, newts)

	w.Must(edit.DeleteProfile(ctx, w.Pool, w.user.ID, sky))
	w.sync()
	w.isWell()
	w.seedsAre(other, moths)
	w.importedAre(otters, moths, lichens, newts)
	if len(w.overview().Seedings) > 0 || w.Count(`profiles`) != 1 {
		t.Error("a deleted profile still takes seeds")
	}
}

func TestDisconnectingLeavesAnImport(t *testing.T) {
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	sea := w.lib.AddCollection("Sea", "")
	otter := w.add(otters, sea)
	w.add(eels, sea)
	w.add(moths)
	w.connect()
	id := w.seedFrom(sea, "Sea")
	if _, refused := invalid.Message(upload.RemovePaper(ctx, w.Pool, w.user.ID, w.work(moths))); !refused || upload.Undo(ctx, w.Pool, w.user.ID, w.overview().UploadID) == nil {
		t.Error("a connected library's papers can be taken out behind its back")
	}

	left, err := zotero.Disconnect(ctx, w.Pool, w.user.ID)
	w.Must(err)
	w.lib.Delete(otter)
	w.server.Requests()
	w.sync()
	w.seedsAre(id, otters, eels)
	if len(w.server.Requests()) > 0 {
		t.Error("Zotero is asked after disconnecting")
	}
	w.Must(upload.RemovePaper(ctx, w.Pool, w.user.ID, w.work(moths)))
	w.Must(index.Upload(ctx, w.Pool, left))
	w.importedAre(otters, eels)

	w.connect()
	w.seedsAre(id, eels)
	w.importedAre(eels, moths)

	// Disconnecting in the middle of a sync stops it.
	w.add(newts, sea)
	w.server.Once("itemKey=", func(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if _, err := zotero.Disconnect(ctx, w.Pool, w.user.ID); err != nil {
			t.Error(err)
		}
		serve(rw, r)
	})
	w.sync()
	w.importedAre(eels, moths)
	w.Must(upload.Undo(ctx, w.Pool, w.user.ID, left))
	w.Must(index.Upload(ctx, w.Pool, left))
	w.seedsAre(id)
	for _, table := range []string{"zotero_libraries", "zotero_items", "zotero_collections", "zotero_seeds", "records", "marks"} {
		if w.Count(table) > 0 {
			t.Errorf("undoing the import leaves rows in %s", table)
		}
	}
}

func TestAFileImportAndALibraryLeaveEachOtherAlone(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	sea := w.lib.AddCollection("Sea", "")
	otter, eel := w.add(otters, sea), w.add(eels, sea)
	w.connect()
	id := w.seedFrom(sea, "Sea")
	seed := w.seed(id, otters).ID
	bibliography := fmt.Sprintf("@article{a, title={%s}, doi={%s}}\n@article{b, title={%s}, doi={%s}}", otters, doiOf(otters), eels, doiOf(eels))
	file, err := upload.Start(ctx, w.Pool, w.user.ID, upload.Read, []upload.File{{Name: "read.bib", Content: strings.NewReader(bibliography)}})
	w.Must(err)
	w.Must(index.Upload(ctx, w.Pool, file))
	w.lib.Delete(eel)
	w.Exec(`UPDATE profiles SET made_by_import = true`)
	w.seedFrom(sea, "Sea")
	w.importedAre(otters, eels)

	w.Must(upload.Undo(ctx, w.Pool, w.user.ID, file))
	w.Must(index.Upload(ctx, w.Pool, file))
	w.importedAre(otters)
	if w.seed(id, otters).ID != seed {
		t.Error("undoing a file's import touched the library's seed")
	}
	w.lib.Delete(otter)
	w.sync()
	if w.Count(`profiles`) != 1 {
		t.Error("the profile went with its last seed")
	}
}

func TestALibrarysPapersAreNotEmailed(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := newWorld(t)
	w.Profile(w.user, profile.Document{Name: "Animals", Keywords: []string{"otters OR eels OR moths"}})
	w.add(otters)
	moth := w.lib.AddArticle(moths, doiOf(moths))
	w.Must(zotero.OfferKey(t.Context(), w.Pool, w.user.ID, w.key))
	w.Run()
	w.News(recordOf(otters), recordOf(eels), recordOf(moths))
	w.Run()
	jobstest.Says(t, w.Mail.Next().Prose(), eels, "!"+otters, "!"+moths)
	w.lib.Delete(moth)
	w.Run()
	jobstest.Says(t, w.Mail.Next().Prose(), moths, "!"+otters, "!"+eels)
	if w.work(otters) != w.WorkOf(library.Public, doiOf(otters)) {
		t.Error("the item has not joined the public paper")
	}
}

// Whatever is done in Zotero, between syncs or during them, and wherever a sync breaks off, one whole sync makes the seeds and the imports right.
func TestSeedsEndInStepAfterAnyChanges(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w, random := newWorld(t), rand.New(rand.NewPCG(3, 5))
	sea, air := w.lib.AddCollection("Sea", ""), w.lib.AddCollection("Air", "")
	deep := w.lib.AddCollection("Deep", sea)
	w.connect()
	id := w.seedFrom(sea, "Sea")
	type item struct {
		title, in string
		trashed   bool
	}
	items, titles, places := map[string]item{}, []string{otters, eels, moths, lichens, newts}, []string{sea, air, deep}
	change := func() {
		title, place, keys := titles[random.IntN(len(titles))], places[random.IntN(len(places))], slices.Sorted(maps.Keys(items))
		if len(keys) < 3 || random.IntN(5) == 0 {
			items[w.add(title, place)] = item{title: title, in: place} // the same paper can be there twice
			return
		}
		key := keys[random.IntN(len(keys))]
		it := items[key]
		switch random.IntN(4) {
		case 0:
			w.lib.Delete(key)
			delete(items, key)
			return
		case 1:
			it.trashed = !it.trashed
		case 2:
			it.in = place
		case 3:
			it.title = title
		}
		items[key] = it
		w.lib.Change(key, zoterotest.Object{"title": it.title, "DOI": doiOf(it.title), "collections": []string{it.in}, "deleted": it.trashed})
	}
	for range 40 {
		for range 1 + random.IntN(3) {
			change()
		}
		at, fails := []string{"collections?", "items/top", "itemKey=", "deleted?"}[random.IntN(4)], random.IntN(2) == 0
		w.server.Once(at, func(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if change(); fails {
				rw.WriteHeader(http.StatusInternalServerError)
			} else {
				serve(rw, r)
			}
		})
		w.sync()
		if w.server.Intercept(nil); fails {
			w.sync()
		}
		var seeds, imported []string
		for _, it := range items {
			if !it.trashed {
				imported = append(imported, it.title)
			}
			if !it.trashed && it.in != air {
				seeds = append(seeds, it.title)
			}
		}
		w.seedsAre(id, slices.Compact(slices.Sorted(slices.Values(seeds)))...)
		w.importedAre(slices.Compact(slices.Sorted(slices.Values(imported)))...)
	}
}
