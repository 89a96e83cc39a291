package jobs

import (
	"context"
	"errors"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source"
	"citewatch/domain/source/citing"
	"citewatch/domain/source/fulltext"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
	"citewatch/domain/zotero"

	"github.com/jackc/pgx/v5"
	"github.com/robfig/cron/v3"
)

// The steps of a cycle and of the scheduler, by phase.
var (
	crawling  = []step{source.EnqueueDue, poll.EnqueueDue, source.EnqueueFollowUp, zotero.EnqueueDue}
	lookingUp = []step{lookup.EnqueueDue}
	reading   = []step{fulltext.EnqueueDue}
	importing = []step{upload.EnqueueDue, library.EnqueueUnfinished}
	matching  = []step{match.EnqueueDue}
	relaying  = []step{lab.EnqueueRelays}
	mailing   = []step{delivery.EnqueueOutbox, delivery.EnqueueDigests, delivery.EnqueueChannels}
)

// DefaultTick is how often the scheduler looks for what is due.
const DefaultTick = 20 * time.Second

// Schedule starts whatever is due, now and at every tick, until stop is called. What is next
// due is stored, so nothing is skipped during downtime, and any number of processes may tick.
func (w Workers) Schedule(ctx context.Context, tick time.Duration) (stop func()) {
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			w.Log.Error("the scheduler could not start all that is due", "error", err)
		}
	}
	startDue := func() {
		for _, steps := range [][]step{
			{w.rescueOrphans}, crawling, lookingUp, reading, importing, matching, relaying, mailing, {meaning.EnqueueDownload},
		} {
			report(w.enqueue(ctx, false, steps...))
		}
		report(w.Encoder.EnqueueDue(ctx, w.Pool))
		report(profile.LogRuns(ctx, w.Pool, false))
	}
	scheduler := cron.New(cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger)))
	scheduler.Schedule(cron.Every(tick), cron.FuncJob(startDue))
	scheduler.Schedule(cron.Every(time.Hour), cron.FuncJob(func() {
		report(errors.Join(account.Prune(ctx, w.Pool), source.Prune(ctx, w.Pool), citing.Prune(ctx, w.Pool),
			match.Prune(ctx, w.Pool), match.HalveLargeShares(ctx, w.Pool)))
	}))
	startDue()
	scheduler.Start()
	return func() { <-scheduler.Stop().Done() }
}

// A step enqueues the jobs of one sort that are due, or all of them if everything is set.
type step func(ctx context.Context, tx pgx.Tx, everything bool) error

func (w Workers) enqueue(ctx context.Context, everything bool, steps ...step) error {
	var failures []error
	for _, s := range steps {
		failures = append(failures, postgres.InTx(ctx, w.Pool, func(tx pgx.Tx) error { return s(ctx, tx, everything) }))
	}
	return errors.Join(failures...)
}
