package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"citewatch/domain/postgres"
)

// A job that is running when its process dies may be what killed it, and would then kill the next process too.
// So after two deaths it is set aside.
//
// If several jobs have died twice together, any of them may be the cause. They are suspects, which run one at a
// time, and only the one whose turn it is at the next death is set aside. An upload is set aside at once
// even then, since that holds up nobody else and its own user can try it again.
const deathsAllowed = 2

// An SetAsideJob is a job that is not run until someone asks for it again.
type SetAsideJob struct {
	ID         int64
	Kind       string
	Arguments  string
	SetAsideAt time.Time
}

const asideColumns = `id, kind, arguments::text, set_aside_at`

// NoteStop records that a process has been told to stop, so that being killed before it has finished is no job's fault.
func NoteStop(ctx context.Context, db postgres.DB, worker string) error {
	return postgres.Exec(ctx, db, `
		WITH pruned AS (DELETE FROM stopped_workers WHERE stopped_at < now() - interval '30 days')
		INSERT INTO stopped_workers (name) VALUES ($1) ON CONFLICT DO NOTHING`, worker)
}

// countDeath notes that a process has gone while it ran some jobs, and returns those that are now set aside.
func countDeath(ctx context.Context, tx pgx.Tx, worker string, jobs []request) ([]SetAsideJob, error) {
	jobs, err := distinct(jobs)
	if err != nil {
		return nil, err
	}
	for _, r := range jobs {
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO job_deaths AS d (kind, arguments, queue, died_in)
			SELECT $1, $2, $3, $4 WHERE NOT EXISTS (SELECT FROM stopped_workers WHERE name = $4)
			ON CONFLICT (kind, arguments) DO UPDATE SET deaths = d.deaths + 1, died_in = $4 WHERE d.died_in <> $4`,
			r.kind, r.arguments, r.queue, worker); err != nil {
			return nil, fmt.Errorf("count a death against %s: %w", r.kind, err)
		}
	}
	return postgres.All[SetAsideJob](ctx, tx, `
		WITH suspects AS (SELECT id FROM job_deaths WHERE died_in = $1 AND deaths >= $2 AND set_aside_at IS NULL)
		UPDATE job_deaths SET set_aside_at = now()
		WHERE id IN (TABLE suspects) AND (queue = $3 OR turn_in = $1 OR (SELECT count(*) FROM suspects) = 1)
		RETURNING `+asideColumns, worker, deathsAllowed, UploadQueue)
}

// Deaths are those that count against one job.
type Deaths struct {
	ID         int64
	Count      int
	IsSetAside bool
}

// DeathsOf returns the zero value for a job that has none.
func DeathsOf(ctx context.Context, db postgres.DB, job *rivertype.JobRow) (Deaths, error) {
	d, err := postgres.One[Deaths](ctx, db, `
		SELECT id, deaths AS count, set_aside_at IS NOT NULL AS is_set_aside FROM job_deaths WHERE kind = $1 AND arguments = $2::jsonb - $3`,
		job.Kind, job.EncodedArgs, followsArgument)
	if err != nil && !errors.Is(err, postgres.ErrNotFound) {
		return d, fmt.Errorf("look for deaths of %s: %w", job.Kind, err)
	}
	return d, nil
}

// IsSuspect reports whether the job must take turns with others like it.
func (d Deaths) IsSuspect() bool { return d.Count >= deathsAllowed }

// NoteTurn records that the job is the one suspect that a process is running.
func (d Deaths) NoteTurn(ctx context.Context, db postgres.DB, worker string) error {
	return postgres.Exec(ctx, db, `UPDATE job_deaths SET turn_in = $2 WHERE id = $1`, d.ID, worker)
}

// Clear forgets the deaths after an attempt that its process has survived. It keeps them while an older job that does
// the same is running, since this attempt may only have left the work to that one.
func (d Deaths) Clear(ctx context.Context, db postgres.DB, job *rivertype.JobRow) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		twins, err := listJobs(ctx, tx, river.NewJobListParams().Kinds(job.Kind).States(rivertype.JobStateRunning).First(1).Where(
			`id < @job AND args - @follows::text = @arguments::jsonb - @follows::text AND `+notCancelled,
			river.NamedArgs{"job": job.ID, "follows": followsArgument, "arguments": string(job.EncodedArgs)}))
		if err != nil {
			return err
		}
		if len(twins) > 0 {
			return postgres.Exec(ctx, tx, `UPDATE job_deaths SET turn_in = '' WHERE id = $1`, d.ID)
		}
		return postgres.Exec(ctx, tx, `DELETE FROM job_deaths WHERE id = $1 AND set_aside_at IS NULL`, d.ID)
	})
}

// ListSetAside returns the jobs that are set aside, the oldest first.
func ListSetAside(ctx context.Context, db postgres.DB) ([]SetAsideJob, error) {
	return postgres.All[SetAsideJob](ctx, db, `SELECT `+asideColumns+` FROM job_deaths WHERE set_aside_at IS NOT NULL ORDER BY id`)
}

// IsSetAside reports whether a task has been set aside.
func IsSetAside(ctx context.Context, db postgres.DB, t Task) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM job_deaths WHERE kind = $1 AND arguments = $2 AND set_aside_at IS NOT NULL)`, t.Kind(), t)
}

// EnqueueAfresh is Enqueue for a task that may have been set aside. It forgets the task's deaths.
func EnqueueAfresh(ctx context.Context, tx pgx.Tx, t Task) error {
	if err := postgres.Exec(ctx, tx, `DELETE FROM job_deaths WHERE kind = $1 AND arguments = $2`, t.Kind(), t); err != nil {
		return fmt.Errorf("forget the deaths of %s: %w", t.Kind(), err)
	}
	return Enqueue(ctx, tx, t)
}

// RetrySetAside is EnqueueAfresh for the SetAsideJob with an id, if it is still there.
func RetrySetAside(ctx context.Context, tx pgx.Tx, id int64) error {
	var r request
	var arguments []byte
	err := tx.QueryRow(ctx, `DELETE FROM job_deaths WHERE id = $1 RETURNING kind, queue, arguments`, id).Scan(&r.kind, &r.queue, &arguments)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(arguments, &r.arguments)
	}
	if err != nil {
		return fmt.Errorf("take up job %d again: %w", id, err)
	}
	return insert(ctx, tx, true, []request{r})
}
