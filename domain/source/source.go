// Package source keeps the places that are crawled, their schedules and their health.
package source

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/robfig/cron/v3"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// ID identifies a source.
type ID int64

// A Source is one place that is crawled for everyone.
type Source struct {
	ID           ID
	Kind, Target string
	Name         string
	Settings
	Health
	// Watermark is the last day that has been read to its end, or nil during the backfill.
	Watermark *time.Time
	LastNewAt *time.Time
	CreatedAt time.Time
	// Stale is set when a source answers but has brought nothing for much longer than is usual for it.
	Stale bool
}

// Settings are what an admin chooses for a source.
type Settings struct {
	Schedule     string // cron, in UTC
	BackfillDays int
	// FullText has the open copies of its papers read.
	FullText bool
	Paused   bool
}

// Defaults returns the settings that a new source of this kind is offered.
func (k Kind) Defaults() Settings {
	return Settings{Schedule: k.Schedule, BackfillDays: DefaultBackfillDays, FullText: true}
}

// The bounds of a backfill period.
const (
	DefaultBackfillDays = 30
	MaxBackfillDays     = 3650
)

// columns are those of a Source. It is stale after four times its usual gap without a new paper, and four days at least.
// The usual gap is the mean between the runs that brought something. Until there are three, it is guessed from how many papers came.
const columns = `id, kind, target, name, schedule, backfill_days, full_text, paused, watermark, last_new_at, created_at, ` + HealthColumns + `,
	coalesce(last_success_at - last_new_at > greatest(interval '4 days', 4 * (
		SELECT CASE WHEN count(*) >= 3 THEN (max(started_at) - min(started_at)) / (count(*) - 1)
		            ELSE interval '30 days' / sum(new) END
		FROM source_runs WHERE source_id = sources.id AND new > 0)), false) AS stale`

// Origin names the source in the records that it delivers.
func (s Source) Origin() string { return fmt.Sprint(originPrefix, s.ID) }

const originPrefix = "source:"

// IsOrigin reports whether an origin is that of a source, which may have been deleted since.
func IsOrigin(origin string) bool { return strings.HasPrefix(origin, originPrefix) }

func parseSchedule(spec string) (cron.Schedule, error) {
	// Time zones are refused: the parser panics on one without a schedule, and summer time would skip or double runs.
	if !strings.Contains(spec, "TZ=") {
		if schedule, err := cron.ParseStandard(spec); err == nil && !schedule.Next(time.Now()).IsZero() {
			return schedule, nil
		}
	}
	return nil, invalid.Input("“%s” is not a schedule. Give five cron fields in UTC, such as 30 4 * * * for 04:30 daily, or @every 6h.", spec)
}

func (s Settings) check() error {
	if s.BackfillDays < 0 || s.BackfillDays > MaxBackfillDays {
		return invalid.Input("The backfill period is a number of days from 0 to %d.", MaxBackfillDays)
	}
	_, err := parseSchedule(s.Schedule)
	return err
}

func (s Settings) nextRun(now time.Time) (time.Time, error) {
	schedule, err := parseSchedule(s.Schedule)
	if err != nil {
		return time.Time{}, err
	}
	return schedule.Next(now.UTC()), nil
}

// Add creates a source and starts its backfill.
func Add(ctx context.Context, db postgres.DB, kind Kind, input string, s Settings) (ID, error) {
	target, err := kind.target(input)
	if err != nil {
		return 0, err
	}
	if err := s.check(); err != nil {
		return 0, err
	}
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (ID, error) {
		id, err := postgres.Value[ID](ctx, tx, `
			INSERT INTO sources (kind, target, name, schedule, backfill_days, full_text) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
			kind.Name, target.Value, target.Name, s.Schedule, s.BackfillDays, s.FullText)
		if postgres.IsDuplicate(err) {
			return 0, invalid.Input("%s is already a source.", target.Name)
		}
		if err != nil {
			return 0, err
		}
		return id, RunNow(ctx, tx, id)
	})
}

func (k Kind) target(input string) (Target, error) {
	target, err := k.Parse(strings.TrimSpace(input))
	if err != nil {
		return Target{}, invalid.Input("This cannot be a source: %w.", err)
	}
	return target, nil
}

// List returns all sources by name.
func List(ctx context.Context, db postgres.DB) ([]Source, error) {
	return postgres.All[Source](ctx, db, `SELECT `+columns+` FROM sources ORDER BY lower(name)`)
}

// Get returns a source.
func Get(ctx context.Context, db postgres.DB, id ID) (Source, error) {
	return postgres.One[Source](ctx, db, `SELECT `+columns+` FROM sources WHERE id = $1`, id)
}

// Configure changes a source's settings, all but its backfill period.
func Configure(ctx context.Context, db postgres.DB, id ID, s Settings) error {
	next, err := s.nextRun(time.Now())
	if err != nil {
		return err
	}
	return postgres.Change(ctx, db, `
		UPDATE sources SET schedule = $2, paused = $3, next_at = least(next_at, $4), full_text = $5 WHERE id = $1`,
		id, s.Schedule, s.Paused, next, s.FullText)
}

// ChangeAddress points a source at a new address or search. It goes on from its watermark, so what came while the old one failed is news.
func ChangeAddress(ctx context.Context, db postgres.DB, kind Kind, s Source, input string) error {
	target, err := kind.target(input)
	if err != nil || target.Value == s.Target {
		return err
	}
	if !kind.HasAddress() {
		return invalid.Input("This kind of source cannot be changed into another. Add a new one.")
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		err := postgres.Change(ctx, tx, `
			UPDATE sources SET target = $2, name = $3, cursor = '', next_at = now() WHERE id = $1`, s.ID, target.Value, target.Name)
		if postgres.IsDuplicate(err) {
			return invalid.Input("%s is already a source.", target.Name)
		}
		if err != nil || s.Paused {
			return err
		}
		return RunNow(ctx, tx, s.ID)
	})
}

// Delete stops crawling a source for good. Its papers stay in the library.
func Delete(ctx context.Context, db postgres.DB, id ID) error {
	return postgres.Change(ctx, db, `DELETE FROM sources WHERE id = $1`, id)
}

// lease is how long a run may show no progress before another is started, in case its process died.
const lease = 15 * time.Minute

func harvestTask(id int64) task.Task { return task.Harvest{SourceID: id} }

// RunNow crawls a source whatever its schedule says.
func RunNow(ctx context.Context, db postgres.DB, id ID) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := postgres.Change(ctx, tx, `UPDATE sources SET next_at = now() + $2 WHERE id = $1`, id, lease); err != nil {
			return err
		}
		return task.Enqueue(ctx, tx, harvestTask(int64(id)))
	})
}

// EnqueueDue starts the sources that are due, however long ago, or all that are not paused if everything is set.
func EnqueueDue(ctx context.Context, tx pgx.Tx, everything bool) error {
	return task.EnqueueEach(ctx, tx, harvestTask, `
		UPDATE sources SET next_at = now() + $2 WHERE NOT paused AND ($1 OR next_at <= now()) RETURNING id`, everything, lease)
}
