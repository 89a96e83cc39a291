// Package jobs runs the workers, and starts their work when it is due.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/metrics"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source"
	"citewatch/domain/task"
	"citewatch/jobs/crawl"
	"citewatch/jobs/deliver"
	"citewatch/jobs/index"
	"citewatch/jobs/modelfetch"
	"citewatch/jobs/openid"
)

// Workers is all that the jobs need.
type Workers struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
	// Crawler is nil in a process that must make no HTTP request.
	Crawler *crawl.Crawler
	// Encoder is nil in a process that works on words alone.
	Encoder *meaning.Encoder
	// Hub is nil in a process that must not download the text model.
	Hub     *modelfetch.Hub
	Mailer  *deliver.Mailer
	BaseURL string
	// PollInterval, if set, is how often the workers look for retries, and whether they can rest.
	PollInterval time.Duration
	// Metrics, if set, is told how long each job took.
	Metrics *metrics.Process
	// SignOn is nil in an installation without single sign-on.
	SignOn *openid.Provider
}

// Start works the queues until stop is called. Stopping interrupts the jobs, which go on where they were when next started.
func (w Workers) Start(ctx context.Context) (stop func() error, err error) {
	r := &registry{workers: river.NewWorkers(), queues: map[string]river.QueueConfig{}, log: w.Log}
	sender := &deliver.Sender{Pool: w.Pool, Log: w.Log, Mailer: w.Mailer, BaseURL: w.BaseURL}
	w.addLocalJobs(r, sender)
	if w.Hub != nil {
		r.addQueue(task.ModelQueue, 1)
		add(r, func(ctx context.Context, _ task.FetchModel) error {
			return w.Encoder.Download(ctx, w.Pool, w.Hub.Fetch)
		})
	}
	if w.Crawler != nil {
		w.addCrawlerJobs(r, sender)
	}
	fitToPool(r.queues, w.Pool.Config().MaxConns)
	return w.work(ctx, river.Config{
		ID:                   postgres.NameOf(w.Pool),
		Workers:              r.workers,
		Queues:               r.queues,
		JobTimeout:           jobTimeout,
		RescueStuckJobsAfter: jobTimeout + time.Hour,
		FetchCooldown:        20 * time.Millisecond,
		FetchPollInterval:    cmp.Or(w.PollInterval, defaultPollInterval),
		Logger:               slog.New(slog.DiscardHandler), // add logs failures, in the product's own words
		Middleware:           []rivertype.Middleware{w.deathsMiddleware(), river.WorkerMiddlewareFunc(w.timeJob)},
	})
}

// addLocalJobs adds those that make no HTTP request.
func (w Workers) addLocalJobs(r *registry, sender *deliver.Sender) {
	r.addQueue(task.IndexQueue, 2)
	r.addQueue(task.UploadQueue, 2)
	r.addQueue(task.MatchQueue, match.SharesAtOnce)
	r.addQueue(task.EncodeQueue, 1)
	r.addQueue(task.MailQueue, 3)
	r.addQueue(task.AccountMailQueue, 2)

	add(r, func(ctx context.Context, _ task.FinishIndexing) error { return library.FinishIndexing(ctx, w.Pool) })
	add(r, func(ctx context.Context, _ task.Reindex) error { return index.Reindex(ctx, w.Pool, func() {}) })
	add(r, func(ctx context.Context, t task.Upload) error {
		return index.Upload(ctx, w.Pool, upload.ID(t.UploadID))
	})
	add(r, func(ctx context.Context, _ task.Encode) error { return w.Encoder.Backlog(ctx, w.Pool, encodedInJob) })
	add(r, func(ctx context.Context, t task.Reconsider) error { return edit.Reconsider(ctx, w.Pool, w.Encoder, t) })
	add(r, func(ctx context.Context, _ task.Match) error { return match.EnqueueBehind(ctx, w.Pool) })
	add(r, func(ctx context.Context, t task.MatchShare) error {
		return match.Run(ctx, w.Pool, w.Encoder, match.ShareID(t.ShareID))
	})
	add(r, func(ctx context.Context, t task.Relay) error { return lab.Relay(ctx, w.Pool, profile.ID(t.ProfileID)) })
	add(r, func(ctx context.Context, t task.Digest) error {
		return delivery.OpenDigest(ctx, w.Pool, account.UserID(t.UserID), t.Now)
	})
	add(r, func(ctx context.Context, t task.Send) error { return sender.Send(ctx, t.MessageID) })
}

// addCrawlerJobs adds those that reach other servers through the crawler.
func (w Workers) addCrawlerJobs(r *registry, sender *deliver.Sender) {
	r.addQueue(task.HarvestQueue, 4)
	r.addQueue(task.PollQueue, 6)
	r.addQueue(task.CitationQueue, 1)
	r.addQueue(task.LookupQueue, 1)
	r.addQueue(task.FullTextQueue, 1)
	r.addQueue(task.BacklogQueue, 1)
	r.addQueue(task.ChatQueue, 4)
	r.addQueue(task.ZoteroQueue, 2)

	c := w.Crawler
	add(r, func(ctx context.Context, t task.Post) error {
		return sender.Post(ctx, c, delivery.ChannelID(t.ChannelID))
	})
	add(r, func(ctx context.Context, t task.ReadFullTexts) error { return c.ReadFullTexts(ctx, t.Backfill) })
	add(r, func(ctx context.Context, t task.FetchAuthor) error { return c.FetchAuthor(ctx, upload.ID(t.UploadID)) })
	add(r, func(ctx context.Context, t task.Harvest) error { return c.Harvest(ctx, source.ID(t.SourceID)) })
	add(r, func(ctx context.Context, t task.TestSource) error { return c.Test(ctx, t.TestID) })
	add(r, func(ctx context.Context, _ task.CheckUp) error { return w.storeCheckup(ctx) })
	add(r, func(ctx context.Context, _ task.FollowUp) error { return c.FollowUp(ctx) })
	add(r, func(ctx context.Context, t task.Poll) error { return c.Poll(ctx, profile.InterestID(t.InterestID)) })
	add(r, func(ctx context.Context, _ task.PollCitations) error { return c.PollCitations(ctx) })
	add(r, func(ctx context.Context, _ task.LookUp) error { return c.LookUp(ctx) })
	add(r, func(ctx context.Context, t task.SyncZotero) error { return c.SyncZotero(ctx, account.UserID(t.UserID)) })
}

// defaultPollInterval delays only retries, since Postgres tells the workers of each new job.
const defaultPollInterval = 15 * time.Second

// jobTimeout is generous because every long job commits as it goes, and resumes.
const jobTimeout = 3 * time.Hour

// encodedInJob is how many papers one job encodes. It keeps the job well within jobTimeout on a slow machine. The next tick starts another.
const encodedInJob = 10_000

// A registry collects the queues that a process works, and the function for each kind of job.
type registry struct {
	workers *river.Workers
	queues  map[string]river.QueueConfig
	log     *slog.Logger
}

func (r *registry) addQueue(name string, workers int) {
	r.queues[name] = river.QueueConfig{MaxWorkers: workers}
}

// add makes work the function for the jobs of type T, and logs its failures.
func add[T task.Task](r *registry, work func(context.Context, T) error) {
	river.AddWorker(r.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		err := work(ctx, job.Args)
		if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			r.log.Error("a job failed and will be tried again", "job", job.Kind, "attempt", job.Attempt, "error", err)
		}
		return err
	}))
}
