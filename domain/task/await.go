package task

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"citewatch/domain/postgres"
)

// jobAdded is the channel on which Postgres tells resting workers of a new job.
const jobAdded = "job_added"

// Expected reports whether any job of the queues is running, or is due within some time.
func Expected(ctx context.Context, db postgres.DB, queues []string, within time.Duration) (bool, error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (bool, error) {
		jobs, err := listJobs(ctx, tx, river.NewJobListParams().Queues(queues...).First(1).
			States(rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled).
			Where(`scheduled_at <= now() + @within AND `+notCancelled, river.NamedArgs{"within": within}))
		return len(jobs) > 0, err
	})
}

// Await returns when a job of the queues is expected. It hears of a new one at once, and looks for retries at an interval.
func Await(ctx context.Context, pool *pgxpool.Pool, queues []string, interval time.Duration) error {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to Postgres: %w", err)
	}
	conn := pooled.Hijack() // it would go on listening in the pool
	defer conn.Close(ctx)
	if err := postgres.Exec(ctx, conn, `LISTEN `+jobAdded); err != nil {
		return fmt.Errorf("listen for jobs: %w", err)
	}
	for {
		if expected, err := Expected(ctx, conn, queues, interval); expected || err != nil {
			return err
		}
		untilNextLook, cancel := context.WithTimeout(ctx, interval)
		_, err := conn.WaitForNotification(untilNextLook)
		cancel()
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("listen for jobs: %w", err)
		}
	}
}
