package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/robfig/cron/v3"

	"citewatch/domain/account"
	"citewatch/domain/alert"
	"citewatch/domain/library"
	"citewatch/domain/outbox"
	"citewatch/domain/profile/upload"
	"citewatch/domain/relevance"
	"citewatch/domain/source"
	"citewatch/domain/source/fulltext"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
	"citewatch/domain/task"
)

// The steps of a cycle, in order.
var (
	crawling  = []step{source.EnqueueDue, poll.EnqueueDue, source.EnqueueFollowUp}
	lookingUp = []step{lookup.EnqueueDue}
	reading   = []step{fulltext.EnqueueDue}
	matching  = []step{upload.EnqueueDue, library.EnqueueUnfinished, relevance.EnqueueDue}
	mailing   = []step{alert.LogRuns, outbox.EnqueueDue, alert.EnqueueDue}
)

// Schedule starts whatever is due, now and at every tick, until stop is called. What is next
// due is stored, so nothing is skipped during downtime, and any number of processes may tick.
func (w Workers) Schedule(ctx context.Context, tick time.Duration) (stop func()) {
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			w.Log.Error("the scheduler could not start all that is due", "error", err)
		}
	}
	startDue := func() {
		for _, steps := range [][]step{{task.RescueOrphans}, crawling, lookingUp, reading, matching, mailing} {
			report(w.enqueue(ctx, false, steps...))
		}
	}
	scheduler := cron.New(cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger)))
	scheduler.Schedule(cron.Every(tick), cron.FuncJob(startDue))
	scheduler.Schedule(cron.Every(time.Hour), cron.FuncJob(func() {
		report(errors.Join(account.Prune(ctx, w.Pool), source.Prune(ctx, w.Pool)))
	}))
	startDue()
	scheduler.Start()
	return func() { <-scheduler.Stop().Done() }
}
