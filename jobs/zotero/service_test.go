package zotero_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account/userdata"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/zotero"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch/fetchtest"
	"citewatch/jobs/jobstest"
	zoterojob "citewatch/jobs/zotero"
	"citewatch/jobs/zotero/zoterotest"
	"citewatch/testdata/slowtest"
)

func TestOnlyChangesAreRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 130 {
		w.lib.AddCollection(fmt.Sprint("Shelf ", i), "")
	}
	for i := range 60 {
		w.lib.Add(zoterotest.Object{"itemType": "note", "note": fmt.Sprint(i)})
	}
	otter := w.add(otters)
	// A change between two pages moves a collection from the second to the first.
	w.server.Once("start=100", func(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		w.lib.Change("Z2222223", zoterotest.Object{"name": "Renamed"})
		serve(rw, r)
	})
	w.connect()
	w.importedAre(otters)
	if collections := w.overview().Collections; len(collections) != 130 || collections[0].Name != "Renamed" || w.Count(`zotero_items`) != 61 {
		t.Errorf("%d collections and %d items were read", len(collections), w.Count(`zotero_items`))
	}
	for _, r := range w.server.Requests() {
		if r.Header.Get("Zotero-API-Version") != "3" || r.Header.Get("Zotero-API-Key") != w.key || strings.Contains(r.URI, w.key) || r.Status != http.StatusOK {
			t.Errorf("a request was %+v", r)
		}
	}

	w.sync()
	if requests := w.server.Requests(); len(requests) != 2 || requests[1].Status != http.StatusNotModified {
		t.Errorf("an unchanged library takes %+v", requests)
	}
	w.lib.Change(otter, zoterotest.Object{"volume": "2"})
	w.sync()
	jobstest.Says(t, fmt.Sprint(w.server.Requests()), "itemKey="+otter+"&", "deleted?since=192", "!since=0")

	// A library that never keeps still is left for a minute, and its version is not taken as read.
	w.server.Intercept(func(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		w.lib.AddCollection("More", "")
		serve(rw, r)
	})
	w.sync()
	if o := w.overview(); o.Version != 193 || o.Failing() || time.Until(o.NextAt) > time.Minute {
		t.Errorf("after a library that kept changing, the connection is %+v", o.Connection)
	}

	// A library that has been put back to an earlier state is compared in full.
	w.server.Intercept(nil)
	w.Exec(`UPDATE zotero_libraries SET version = 9000`)
	w.lib.Delete(otter)
	w.add(eels)
	w.sync()
	w.importedAre(eels)
	w.isWell()
}

func TestZoterosPausesAreKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.connect()
	client, pacer := fetchtest.PacedClient(t, map[string]string{"zotero": w.Internet.URL + "/services/zotero"})
	answer := func(status int, header, seconds string) {
		t.Helper()
		w.server.Once("collections", func(rw http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if rw.Header().Set(header, seconds); status == http.StatusOK {
				serve(rw, r)
			} else {
				rw.WriteHeader(status)
			}
		})
		w.Must(zoterojob.Sync(t.Context(), w.Pool, client, w.user.ID))
	}
	w.add(otters)
	answer(http.StatusOK, "Backoff", "31")
	answer(http.StatusTooManyRequests, "Retry-After", "32")
	answer(http.StatusServiceUnavailable, "Retry-After", "33")
	jobstest.Says(t, fmt.Sprint(pacer.Rests("zotero")), " 31s ", " 32s ", " 33s ")
	w.importedAre(otters)
	w.isWell()

	// Without a time to wait, the waits double.
	for _, wait := range []time.Duration{5 * time.Minute, 10 * time.Minute} {
		answer(http.StatusTooManyRequests, "Vary", "*")
		if got := time.Until(w.overview().NextAt); got > wait || got < wait/2 {
			t.Errorf("the next try is in %v, and should be in %v", got, wait)
		}
	}
	jobstest.Says(t, w.troubles(), "!Zotero")
	w.Exec(`UPDATE zotero_connections SET failing_since = now() - interval '4 days'`)
	jobstest.Says(t, w.troubles(), "Your Zotero library has not been readable since", "HTTP 429")
	w.sync()

	w.add(eels)
	w.server.Requests()
	answer(http.StatusOK, "Backoff", "3600")
	if o := w.overview(); len(w.server.Requests()) != 2 || o.Failing() || time.Until(o.NextAt) < 50*time.Minute {
		t.Errorf("after a long Backoff the connection is %+v", o.Connection)
	}
	w.sync()
	w.importedAre(otters, eels)
}

func TestARevokedKeyIsReportedOnceAndCanBeReplaced(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	var log bytes.Buffer
	w.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	w.UseCrawler(w.CrawlOptions())
	w.History(recordOf(eels))
	sea := w.saveInto("Sea")
	w.add(otters, sea)
	id := w.seedFrom(sea, "Sea")
	w.server.Revoke(w.key)
	w.mark(eels, true)
	w.Run()
	email := w.Mail.Next().Prose()
	jobstest.Says(t, email, "Zotero no longer accepts your key for “My Library (ida)”")
	w.Run()
	w.Mail.None()
	w.seedsAre(id, otters)

	w.server.Group(5, "Lab")
	keys := []string{w.key, w.server.NewKey(zoterotest.Access{}), w.server.NewKey(zoterotest.Access{Groups: map[string]zoterotest.Permissions{"5": zoterotest.Everything}}),
		w.server.NewKey(zoterotest.Access{Own: zoterotest.Everything})}
	for i, refusal := range []string{"does not know that key", "may read no library", "cannot read “My Library (ida)”", "!key"} {
		w.Must(zotero.OfferKey(ctx, w.Pool, w.user.ID, " "+keys[i]+"\n"))
		w.sync()
		jobstest.Says(t, w.overview().KeyRefusal, refusal)
	}
	w.Run()
	w.isWell()
	w.seedsAre(id, otters, eels)

	// Zotero repeats the key in its replies, and a broken one must not pass it on.
	w.server.Intercept(func(rw http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
		fmt.Fprintf(rw, `{"userID": %q}`, r.Header.Get("Zotero-API-Key"))
	})
	w.Must(zotero.OfferKey(ctx, w.Pool, w.user.ID, keys[1]))
	w.Run()
	shown := bytes.NewBufferString(fmt.Sprintf("%s %s %+v", email, &log, w.overview()))
	tables, err := userdata.Tables(ctx, w.Pool)
	w.Must(err)
	for _, table := range tables {
		w.Must(table.Write(ctx, w.Pool, w.user.ID, shown))
	}
	jobstest.Says(t, shown.String(), "could not be read", `"save_collection"`, "!InventedZoteroKey")
	if w.Count(`river_job j WHERE j::text LIKE '%InventedZoteroKey%'`) > 0 {
		t.Error("a job has a key")
	}
	w.Must(userdata.Delete(ctx, w.Pool, w.user))
	w.sync()
	if w.Count(`zotero_connections`)+w.Count(`zotero_saves`) > 0 {
		t.Error("a deleted account leaves its connection")
	}
}

func TestAGroupsLibraryIsChosenAndCanBeLost(t *testing.T) {
	t.Parallel()
	w, ctx := newWorld(t), t.Context()
	w.add(otters)
	w.lib = w.server.Group(5, "Lab")
	w.server.Group(6, "Club")
	w.add(eels)
	w.server.SetAccess(w.key, zoterotest.Access{Own: zoterotest.Everything, Groups: map[string]zoterotest.Permissions{"5": {Library: true}}})
	w.connect()
	w.importedAre()
	if _, refused := invalid.Message(zotero.ChooseLibrary(ctx, w.Pool, w.user.ID, "groups/6")); !refused {
		t.Error("a library that the key cannot read can be chosen")
	}
	for range 2 {
		w.Must(zotero.ChooseLibrary(ctx, w.Pool, w.user.ID, "groups/5"))
	}
	w.sync()
	w.importedAre(eels)
	w.server.SetAccess(w.key, zoterotest.Access{Own: zoterotest.Everything})
	w.sync()
	jobstest.Says(t, w.troubles(), "no longer accepts your key for “Lab”")
	w.importedAre(eels)
}

func TestTheKeyGoesToZoteroAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.server.Once("keys/current", func(rw http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
		http.Redirect(rw, r, w.Internet.URL+"/elsewhere", http.StatusTemporaryRedirect)
	})
	w.connect()
	jobstest.Says(t, fmt.Sprint(w.Internet.Requests(), w.overview().Error), "HTTP 307", "!elsewhere")

	// Offline, with no network allowed, not even this test's server is asked. The key waits.
	offline := w.CrawlOptions()
	offline.Fetch.Allow = nil
	w.Must(crawl.New(w.Pool, w.Log, offline).SyncZotero(t.Context(), w.user.ID))
	jobstest.Says(t, w.overview().Error, "set to work offline")
	w.sync()
	if !w.overview().Connected() {
		t.Error("the key was lost while Zotero could not be reached")
	}
}

func TestSavingMakesASyncDue(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(otters))
	w.saveInto("To read")
	w.sync()
	due := func(what string, want int) {
		t.Helper()
		w.Exec(`DELETE FROM river_job`)
		w.Must(postgres.InTx(t.Context(), w.Pool, func(tx pgx.Tx) error { return zotero.EnqueueDue(t.Context(), tx, false) }))
		if got := w.Count(`river_job`); got != want {
			t.Errorf("%s, %d syncs are due", what, got)
		}
	}
	due("just after a sync", 0)
	w.mark(otters, true)
	due("after saving", 1)
	due("at the tick after that", 0)
	w.write(otters, "kelp", "")
	due("after tagging", 1)
	w.Exec(`UPDATE zotero_connections SET next_at = now()`)
	due("in its turn", 1)
	w.server.Revoke(w.key)
	w.sync()
	w.write(otters, "sea", "")
	due("while it is failing", 0)
}

func TestALargeLibraryIsReadInTurnsWhileItsUserClicks(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := newWorld(t)
	w.History(recordOf(eels))
	sea := w.lib.AddCollection("Sea", "")
	for i := range 2100 {
		if i%7 == 0 {
			w.lib.AddArticle(fmt.Sprintf("Transect %d of the shore", i), "", sea)
		} else {
			w.lib.Add(zoterotest.Object{"itemType": "note", "note": fmt.Sprint(i)})
		}
	}
	w.connect()
	if o := w.overview(); *o.ItemsLeft != 100 || !o.Busy() || o.Version != 0 {
		t.Fatalf("after one turn the connection is %+v", o.Connection)
	}
	// The next turn stops while it holds the identity lock, and the clicks go on.
	resume := w.Stall("records")
	w.Work()
	w.AwaitStalled("records")
	w.mark(eels, true)
	id := w.Profile(w.user, profile.Document{Name: "Sea", Keywords: []string{"kelp"}})
	w.Must(zotero.TakeSeeds(t.Context(), w.Pool, w.user.ID, w.overview().Collections[0].Key, id))
	resume()
	jobstest.Eventually(t, "the sync ends", func() bool { return !w.overview().Busy() })
	if seeds := w.Count(`active_interests WHERE kind = 'seed'`); seeds != 300 || w.overview().Known != 300 {
		t.Errorf("%d papers are known, and %d are seeds", w.overview().Known, seeds)
	}
}

func TestADisabledUsersKeyIsNotUsed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.connect()
	w.add(otters)
	w.Exec(`UPDATE users SET disabled = true`)
	w.server.Requests()
	w.sync()
	if requests := w.server.Requests(); len(requests) > 0 {
		t.Errorf("Zotero was asked %+v", requests)
	}
	w.Exec(`UPDATE users SET disabled = false`)
	w.sync()
	w.importedAre(otters)
}
