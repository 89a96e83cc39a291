package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/jobs"
	"citewatch/views/route"
)

const (
	// clickPause is between one click and the next, by any user.
	clickPause     = 25 * time.Millisecond
	idleClicksTime = 15 * time.Second
	// longBibliography is the number of references in the uploaded paper, which keep the library busy.
	longBibliography = 5000
)

var clickNames = [...]string{"Save", "rate", "add a seed"}

// clickTimes are the seconds that each click took, in the order of clickNames.
type clickTimes [len(clickNames)][]float64

// timeClicks has users click while nothing else goes on, and again while news is imported and matched and a long bibliography is uploaded.
func (t speedTask) timeClicks(ctx context.Context, corpus []paper.Record) error {
	history, news, err := t.historyAndNews(corpus, smallLibrary)
	if err != nil {
		return err
	}
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		works, err := seedLibrary(ctx, pool, history, t.Users)
		if err != nil {
			return err
		}
		if err := match.All(ctx, pool, nil); err != nil {
			return err
		}
		site, err := openSite(ctx, pool)
		if err != nil {
			return err
		}
		defer site.pool.Close()
		c := clicker{works: works, random: rand.New(rand.NewPCG(5, 5))}
		if c.visitors, err = site.signIn(ctx, t.Users); err != nil {
			return err
		}
		idle, err := c.clickDuring(ctx, func() error { time.Sleep(idleClicksTime); return nil })
		if err != nil {
			return err
		}
		crowded, err := c.clickDuring(ctx, func() error { keepCoresBusy(idleClicksTime); return nil })
		if err != nil {
			return err
		}
		stop, err := jobs.Workers{Pool: pool, Log: slog.Default()}.Start(ctx)
		if err != nil {
			return err
		}
		var waits []float64
		busy, err := c.clickDuring(ctx, func() (err error) {
			waits, err = waitsForIdentity(ctx, pool, func() error { return importUploadAndMatch(ctx, pool, history, news, c.visitors[0]) })
			return err
		})
		if err := errors.Join(err, stop()); err != nil {
			return err
		}
		reportClicks(t.Users, idle, crowded, busy)
		report("the longest that another writer waited for the identity lock meanwhile", inMilliseconds, 1000*slices.Max(waits))
		return nil
	})
}

func reportClicks(users int, idle, crowded, busy clickTimes) {
	for kind, name := range clickNames {
		during := 1000 * percentile(busy[kind], 95)
		work := fmt.Sprintf("%s, %d users: 95th percentile of %d during an import and a match, beside idle", name, users, len(busy[kind]))
		reportBeside(work, inMilliseconds, during, 1000*percentile(idle[kind], 95))
		work = "the same, beside an idle citewatch whose cores are kept busy by an empty loop"
		reportBeside(work, inMilliseconds, during, 1000*percentile(crowded[kind], 95))
	}
	slowest := func(times clickTimes) float64 { return 1000 * slices.Max(slices.Concat(times[:]...)) }
	reportBeside("the slowest of those clicks, beside the slowest when idle", inMilliseconds, slowest(busy), slowest(idle))
}

// keepCoresBusy shows what a click loses by waiting for a core alone.
func keepCoresBusy(span time.Duration) {
	var loops sync.WaitGroup
	until := time.Now().Add(span)
	for range runtime.NumCPU() {
		loops.Go(func() {
			for time.Now().Before(until) {
				continue
			}
		})
	}
	loops.Wait()
}

// importUploadAndMatch leaves the matching to the workers, which start on it while the import goes on, and then waits for them.
func importUploadAndMatch(ctx context.Context, pool *pgxpool.Pool, history, news []paper.Record, uploader visitor) error {
	if _, err := importRecords(ctx, pool, news, false); err != nil {
		return err
	}
	review := paper.Record{Title: "A review of everything"}
	for _, r := range history[:min(len(history), longBibliography)] {
		authors := strings.Join(r.Authors[:min(len(r.Authors), 3)], ", ")
		printed := fmt.Sprintf("%s. %s. %s, %d.", authors, r.Title, r.Venue, r.Date.Year())
		review.References = append(review.References, paper.Reference{Raw: printed})
	}
	upload := library.Batch{Origin: "upload", Owner: uploader.UserID, Items: []library.Item{{Record: review}}}
	if _, err := library.Store(ctx, pool, upload, nil); err != nil {
		return err
	}
	return match.All(ctx, pool, nil)
}

// waitsForIdentity takes the identity lock again and again for as long as meanwhile runs, and returns the seconds that it waited each time.
func waitsForIdentity(ctx context.Context, pool *pgxpool.Pool, meanwhile func() error) (waits []float64, err error) {
	err = repeatDuring(meanwhile, func() error {
		wait, err := timed(func() error {
			return postgres.InTx(ctx, pool, func(tx pgx.Tx) error { return library.LockIdentity(ctx, tx) })
		})
		waits = append(waits, wait)
		return err
	})
	return waits, err
}

// repeatDuring calls do after each pause for as long as meanwhile runs, and at least once for each kind of click.
func repeatDuring(meanwhile, do func() error) (err error) {
	done := make(chan error, 1)
	go func() { done <- meanwhile() }()
	running := func() bool { return len(done) == 0 }
	for calls := 0; err == nil && (running() || calls < len(clickNames)); calls++ {
		time.Sleep(clickPause)
		err = do()
	}
	return errors.Join(err, <-done)
}

// A clicker sends each kind of click in turn, as a random user and about a random paper.
type clicker struct {
	visitors []visitor
	works    []library.WorkID
	random   *rand.Rand
}

// clickDuring returns the seconds that each click took, by kind.
func (c clicker) clickDuring(ctx context.Context, meanwhile func() error) (seconds clickTimes, err error) {
	kind := 0
	err = repeatDuring(meanwhile, func() error {
		v, work := c.visitors[c.random.IntN(len(c.visitors))], c.works[c.random.IntN(len(c.works))]
		profile := fmt.Sprint(v.ProfileID)
		click := [len(clickNames)]struct {
			path string
			form url.Values
		}{
			{route.Work(work) + "/mark", url.Values{"mark": {"saved"}}},
			{route.Work(work) + "/rate", url.Values{"rating": {"more"}, "profile": {profile}}},
			{"/track", url.Values{"kind": {"seed"}, "work": {fmt.Sprint(work)}, "profile": {profile}}},
		}[kind]
		took, err := timed(func() error { return v.post(ctx, click.path, click.form) })
		seconds[kind] = append(seconds[kind], took)
		kind = (kind + 1) % len(clickNames)
		return err
	})
	return seconds, err
}
