package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// noteTimeout keeps a database that has gone from holding up a process that is stopping.
const noteTimeout = 3 * time.Second

// rescueOrphans is the step that takes up the jobs of processes that have died.
func (w Workers) rescueOrphans(ctx context.Context, tx pgx.Tx, _ bool) error {
	asides, err := task.RescueOrphans(ctx, tx)
	for _, job := range asides {
		w.Log.Error("a job is set aside, because its process died twice while it ran; see Admin → System", "job", job.Kind, "arguments", job.Arguments)
	}
	return err
}

// noteStop records that this process ends on purpose, so that its running jobs are not blamed for a death.
func (w Workers) noteStop(ctx context.Context) {
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
	defer cancel()
	_ = task.NoteStop(limited, w.Pool, postgres.NameOf(w.Pool)) // without it, a job that is left running counts one death
}

// deathsMiddleware passes over the jobs that are set aside, whoever enqueues them. Jobs that were running
// when a process died more than once run one at a time, so that the next death shows which of them is the cause.
func (w Workers) deathsMiddleware() river.WorkerMiddlewareFunc {
	turn := make(chan struct{}, 1)
	return func(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
		deaths, err := task.DeathsOf(ctx, w.Pool, job)
		switch {
		case err != nil || deaths.IsSetAside:
			return err
		case deaths.Count == 0:
			return work(ctx)
		case deaths.IsSuspect():
			select {
			case turn <- struct{}{}:
				defer func() { <-turn }()
			case <-ctx.Done():
				return ctx.Err()
			}
			if err := deaths.NoteTurn(ctx, w.Pool, postgres.NameOf(w.Pool)); err != nil {
				return err
			}
		}
		err = work(ctx)
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
		defer cancel()
		return errors.Join(err, deaths.Clear(limited, w.Pool, job))
	}
}
