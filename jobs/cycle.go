package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/task"
	"citewatch/jobs/index"
)

// Cycle crawls, matches and mails now, whatever the schedules say. It waits for its jobs,
// whoever works them, but not for their retries. Some process must have started the workers.
func (w Workers) Cycle(ctx context.Context) error {
	c := cycle{Workers: w, started: time.Now(), queues: []string{task.UploadQueue, task.MatchQueue, task.MailQueue, task.AccountMailQueue}}
	phases := []func(context.Context) error{c.phase(importing), c.EncodeForScoring, c.match}
	if w.Crawler != nil {
		c.queues = append(c.queues,
			task.HarvestQueue, task.PollQueue, task.CitationQueue, task.LookupQueue, task.FullTextQueue, task.ZoteroQueue, task.ChatQueue)
		// Matching comes before reading full texts too, because those of the likely matches are read first.
		phases = []func(context.Context) error{
			c.phase(crawling), c.phase(lookingUp), c.phase(importing), c.EncodeForScoring, c.match, c.phase(reading), c.match,
		}
	}
	for _, phase := range append(phases, c.phase(relaying), c.log, c.phase(mailing), c.encodeBacklog, c.finishUpgrade) {
		if err := phase(ctx); err != nil {
			return err
		}
	}
	return c.failures(ctx)
}

// A cycle waits for the jobs of some queues. Those that were running before it started may belong to a
// process that died, so it does not wait for them: its own do the same work, and take turns with any that are alive.
type cycle struct {
	Workers
	started time.Time
	queues  []string
}

// phase returns a function that enqueues all the jobs of some steps, and waits until the cycle's queues are empty.
func (c *cycle) phase(steps []step) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := c.enqueue(ctx, true, steps...); err != nil {
			return err
		}
		return c.await(ctx)
	}
}

func (c *cycle) match(ctx context.Context) error {
	if err := library.FinishIndexing(ctx, c.Pool); err != nil {
		return err
	}
	return match.All(ctx, c.Pool, c.Encoder)
}

// backlogOfACycle is how many older papers the text model reads in one cycle.
const backlogOfACycle = 2000

// EncodeForScoring has the text model read what scores depend on, since news is scored only once: a cycle's worth of new seeds,
// or the rest of a library that can be ready at once. The matcher encodes the news itself.
// Call it before the workers of a single cycle start, because they begin with the news that is waiting.
func (w Workers) EncodeForScoring(ctx context.Context) error {
	switch status, err := w.Encoder.Status(ctx, w.Pool); {
	case err != nil:
		return err
	case status.Ready:
		return w.Encoder.Examples(ctx, w.Pool, backlogOfACycle)
	case status.Waiting <= backlogOfACycle:
		if status.State() == meaning.Encoding {
			w.Log.Info("the text model reads the library before the news is scored, which can take some minutes", "papers", status.Waiting)
		}
		return w.Encoder.Backlog(ctx, w.Pool, backlogOfACycle)
	}
	return nil
}

// encodeBacklog is for an installation that only ever runs cycles. It comes after the mail, which would otherwise wait for it.
func (c *cycle) encodeBacklog(ctx context.Context) error {
	status, err := c.Encoder.Status(ctx, c.Pool)
	if err != nil {
		return err
	}
	if status.State() == meaning.Encoding {
		c.Log.Info("the mail is done, and the text model is reading older papers, which can take some minutes", "at_most", backlogOfACycle)
	}
	if err := c.Encoder.Backlog(ctx, c.Pool, backlogOfACycle); err != nil || status.State() != meaning.Encoding {
		return err
	}
	return c.match(ctx) // so that the profiles' models take up the new vectors
}

// finishUpgrade is for an installation that only ever runs cycles, where no worker lives long enough to reindex a library.
func (c *cycle) finishUpgrade(ctx context.Context) error {
	if waiting, err := library.AwaitsUpgradeReindex(ctx, c.Pool); err != nil || !waiting {
		return err
	}
	return index.Reindex(ctx, c.Pool, func() {})
}

func (c *cycle) log(ctx context.Context) error { return profile.LogRuns(ctx, c.Pool, true) }

func (c *cycle) await(ctx context.Context) error {
	for {
		busy, err := postgres.Transact(ctx, c.Pool, func(tx pgx.Tx) (bool, error) {
			if err := c.rescueOrphans(ctx, tx, false); err != nil {
				return false, err
			}
			return task.Busy(ctx, tx, c.queues, c.started)
		})
		if err != nil || !busy {
			return err
		}
		if err := task.Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}

func (c *cycle) failures(ctx context.Context) error {
	failed, err := postgres.Transact(ctx, c.Pool, func(tx pgx.Tx) ([]task.Job, error) { return task.FailedSince(ctx, tx, c.started) })
	var messages []string
	for _, job := range failed {
		messages = append(messages, job.Kind+": "+job.Error)
	}
	slices.Sort(messages)
	for _, message := range slices.Compact(messages) {
		err = errors.Join(err, fmt.Errorf("the job %s", message))
	}
	return err
}
