package task

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// Conditions on a running job. A worker's name is that of its connections, so one that has none is gone.
const (
	workerIsGone = `attempted_by[cardinality(attempted_by)] NOT IN (
		SELECT application_name FROM pg_stat_activity WHERE application_name IS NOT NULL)`
	notCancelled = `metadata->'cancel_attempted_at' IS NULL`
)

// jobsAtOnce is the most that River lists or deletes in one call.
const jobsAtOnce = 10_000

func listJobs(ctx context.Context, tx pgx.Tx, params *river.JobListParams) ([]*rivertype.JobRow, error) {
	client, err := newClient()
	if err != nil {
		return nil, err
	}
	result, err := client.JobListTx(ctx, tx, params)
	if err != nil {
		return nil, fmt.Errorf("list jobs: %w", err)
	}
	return result.Jobs, nil
}

// RescueOrphans cancels the jobs of processes that have died, and enqueues them anew. River by itself would wait for hours.
// It returns those that it sets aside, for having died too often.
func RescueOrphans(ctx context.Context, tx pgx.Tx) (asides []SetAsideJob, err error) {
	running := river.NewJobListParams().States(rivertype.JobStateRunning).First(jobsAtOnce)
	orphans, err := listJobs(ctx, tx, running.Where(workerIsGone+` AND `+notCancelled))
	if err != nil {
		return nil, err
	}
	requests, byWorker := make([]request, len(orphans)), map[string][]request{}
	for i, job := range orphans {
		if requests[i], err = newRequest(job.Kind, job.Queue, job.EncodedArgs); err != nil {
			return nil, fmt.Errorf("read the arguments of job %d: %w", job.ID, err)
		}
		if err := Cancel(ctx, tx, job.ID); err != nil {
			return nil, err
		}
		worker := job.AttemptedBy[len(job.AttemptedBy)-1]
		byWorker[worker] = append(byWorker[worker], requests[i])
	}
	for _, worker := range slices.Sorted(maps.Keys(byWorker)) {
		more, err := countDeath(ctx, tx, worker, byWorker[worker])
		if err != nil {
			return nil, err
		}
		asides = append(asides, more...)
	}
	return asides, insert(ctx, tx, true, requests)
}

// Busy reports whether any job of the queues waits for its first attempt, or has been running since a moment or later.
func Busy(ctx context.Context, tx pgx.Tx, queues []string, since time.Time) (bool, error) {
	jobs, err := listJobs(ctx, tx, river.NewJobListParams().Queues(queues...).
		States(rivertype.JobStateAvailable, rivertype.JobStateRunning).First(1).
		Where(`CASE state WHEN 'running' THEN attempted_at >= @since AND `+notCancelled+` ELSE errors IS NULL END`, river.NamedArgs{"since": since}))
	return len(jobs) > 0, err
}

// A Job is one that has not succeeded, or not yet.
type Job struct {
	ID          int64
	Kind, State string
	Attempt     int
	Error       string
	CreatedAt   time.Time
}

func unfinished(ctx context.Context, tx pgx.Tx, limit int, condition string, args river.NamedArgs) ([]Job, error) {
	condition += ` AND state NOT IN ('completed', 'cancelled') AND ` + notCancelled
	rows, err := listJobs(ctx, tx, river.NewJobListParams().First(limit).Where(condition, args))
	jobs := make([]Job, len(rows))
	for i, row := range rows {
		jobs[i] = Job{ID: row.ID, Kind: row.Kind, State: string(row.State), Attempt: row.Attempt, CreatedAt: row.CreatedAt}
		if len(row.Errors) > 0 {
			jobs[i].Error = row.Errors[len(row.Errors)-1].Error
		}
	}
	return jobs, err
}

// FailedSince returns the jobs whose latest attempt began at a moment or later, and failed.
func FailedSince(ctx context.Context, tx pgx.Tx, since time.Time) ([]Job, error) {
	return unfinished(ctx, tx, jobsAtOnce, `errors IS NOT NULL AND attempted_at >= @since`, river.NamedArgs{"since": since})
}

// JobsShown is the most that Unfinished returns.
const JobsShown = 50

// Unfinished returns the first few jobs that have not succeeded, those that have failed first.
func Unfinished(ctx context.Context, tx pgx.Tx) ([]Job, error) {
	failed, err := unfinished(ctx, tx, JobsShown, `errors IS NOT NULL`, nil)
	if err != nil {
		return nil, err
	}
	others, err := unfinished(ctx, tx, JobsShown, `errors IS NULL`, nil)
	jobs := slices.Concat(failed, others)
	return jobs[:min(len(jobs), JobsShown)], err
}

// Retry has a job tried again at once. It does nothing to one that has been pruned.
func Retry(ctx context.Context, tx pgx.Tx, id int64) error {
	jobs, err := listJobs(ctx, tx, river.NewJobListParams().IDs(id))
	if err != nil || len(jobs) == 0 || jobs[0].State == rivertype.JobStateRunning {
		return err
	}
	// The old job itself cannot wait again if another of its kind does, so a new one takes its place.
	r, err := newRequest(jobs[0].Kind, jobs[0].Queue, jobs[0].EncodedArgs)
	if err != nil {
		return fmt.Errorf("read the arguments of job %d: %w", id, err)
	}
	if err := deleteJobs(ctx, tx, river.NewJobDeleteManyParams().IDs(id)); err != nil {
		return err
	}
	return insert(ctx, tx, true, []request{r})
}

// Cancel stops a job. Its work stays undone only until the scheduler next finds it due.
func Cancel(ctx context.Context, tx pgx.Tx, id int64) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	if _, err := client.JobCancelTx(ctx, tx, id); err != nil && !errors.Is(err, river.ErrNotFound) {
		return fmt.Errorf("cancel job %d: %w", id, err)
	}
	return nil
}

// Clear deletes all jobs but those that are running.
func Clear(ctx context.Context, tx pgx.Tx) error {
	return deleteJobs(ctx, tx, river.NewJobDeleteManyParams().UnsafeAll())
}

func deleteJobs(ctx context.Context, tx pgx.Tx, params *river.JobDeleteManyParams) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	for {
		deleted, err := client.JobDeleteManyTx(ctx, tx, params.First(jobsAtOnce))
		if err != nil {
			return fmt.Errorf("delete jobs: %w", err)
		}
		if len(deleted.Jobs) < jobsAtOnce {
			return nil
		}
	}
}
