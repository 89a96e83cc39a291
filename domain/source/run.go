package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
)

// An Outcome says how a run ended.
type Outcome string

// The outcomes. A partial run stored some pages before it failed, or has a gap.
const (
	Running  Outcome = "running"
	Complete Outcome = "complete"
	Partial  Outcome = "partial"
	Failed   Outcome = "failed"
)

// A Run is one attempt to read a window of days from a source.
type Run struct {
	ID                      int64
	SourceID                ID
	WindowFrom, WindowUntil time.Time
	Backfill                bool
	Outcome                 Outcome
	// Total is what the source says the window holds, or 0.
	Total, Found, New, Unreadable int
	Problems                      []string
	Message                       string
	StartedAt                     time.Time
	FinishedAt                    *time.Time
}

const runColumns = `id, source_id, window_from, window_until, backfill, outcome,
	total, found, new, unreadable, problems, message, started_at, finished_at`

const (
	// overlapDays are read again in each run, because services index late and cache their answers.
	overlapDays = 3
	// minHorizonDays covers the time from a paper's submission to its announcement.
	minHorizonDays = 7
)

// Today returns the present day in UTC.
func Today() time.Time { return time.Now().UTC().Truncate(24 * time.Hour) }

// DayAdded returns the day on which the source was added.
func (s Source) DayAdded() time.Time { return s.CreatedAt.UTC().Truncate(24 * time.Hour) }

// FirstDay returns the day on which the backfill starts. Even a backfill of no days covers the overlap,
// or the second run would take the papers of those days for news.
func (s Source) FirstDay() time.Time {
	return s.DayAdded().AddDate(0, 0, -max(s.BackfillDays, overlapDays))
}

// IsNews reports whether a record comes as news in a run. The library may still find that it is an old work's.
// served is when the source added it, if known. For a revision, firstVersion is the date of the paper's first version.
func (s Source) IsNews(run Run, served time.Time, firstVersion *time.Time) bool {
	horizon := s.DayAdded().AddDate(0, 0, -max(s.BackfillDays, minHorizonDays))
	if revisesOldPaper := firstVersion != nil && firstVersion.Before(horizon); revisesOldPaper {
		return false
	}
	if run.Backfill {
		// A backfill that takes days, or fails at first, must not swallow what appears meanwhile.
		return served.After(s.CreatedAt) && served.Before(time.Now())
	}
	return true
}

// Begin starts a run where the last one stopped, or else on a new window from the watermark to today.
// It returns the cursor to go on from.
func Begin(ctx context.Context, db postgres.DB, s Source) (run Run, cursor string, err error) {
	from := s.FirstDay()
	if s.Watermark != nil {
		from = s.Watermark.AddDate(0, 0, -overlapDays)
	}
	begun, err := postgres.One[struct {
		Run
		Cursor string
	}](ctx, db, `
		WITH interrupted AS (
			UPDATE source_runs SET outcome = 'partial', message = 'citewatch stopped during this run', finished_at = now()
			WHERE source_id = $1 AND outcome = 'running'),
		source AS (
			UPDATE sources SET window_from = CASE cursor WHEN '' THEN $2 ELSE window_from END,
			                   window_until = CASE cursor WHEN '' THEN $3 ELSE window_until END
			WHERE id = $1 RETURNING *)
		INSERT INTO source_runs (source_id, window_from, window_until, backfill)
		SELECT id, window_from, window_until, watermark IS NULL FROM source
		RETURNING `+runColumns+`, (SELECT cursor FROM source)`, s.ID, from, Today())
	if err != nil {
		return Run{}, "", fmt.Errorf("begin a run of %s: %w", s.Name, err)
	}
	return begun.Run, begun.Cursor, nil
}

// FewestToTurnOver is how many items a feed needs before it is reported for having only new ones.
// A feed that shows just its latest one or two would be reported all the time.
const FewestToTurnOver = 3

// Progress is what one page added to a run.
type Progress struct {
	Total, Found, New int
	Problems          []string
	Note, Name        string
	// Gap says which papers may have been missed. TurnedOver is set if reading more often would help.
	Gap        string
	TurnedOver bool
	// Next is the cursor of the following page, or empty if the window is complete.
	Next string
}

// ErrChanged ends a run whose source has been given another address, or deleted.
var ErrChanged = errors.New("its address was changed during this run")

// Advance records a page whose papers are stored. The watermark moves only with the last page.
func Advance(ctx context.Context, tx pgx.Tx, s Source, run Run, p Progress) error {
	const problemsKept = 20
	err := postgres.Change(ctx, tx, `SELECT FROM sources WHERE id = $1 AND target = $2 FOR NO KEY UPDATE`, s.ID, s.Target)
	if errors.Is(err, postgres.ErrNotFound) {
		return ErrChanged
	}
	if err != nil {
		return fmt.Errorf("lock the source: %w", err)
	}
	if err := postgres.Exec(ctx, tx, `
		WITH run AS (
			UPDATE source_runs SET
				total = greatest(total, @total), found = found + @found, new = new + @new,
				unreadable = unreadable + coalesce(cardinality(@problems::text[]), 0),
				problems = (problems || @problems)[1:@problems_kept],
				message = coalesce(nullif(@message, ''), message), has_gap = has_gap OR @has_gap
			WHERE id = @run)
		UPDATE sources SET
			cursor = @cursor, name = coalesce(nullif(@name, ''), name), next_at = now() + @lease,
			last_new_at = CASE WHEN @new > 0 THEN now() ELSE last_new_at END,
			hurried_until = CASE WHEN @turned_over THEN now() + interval '7 days' ELSE hurried_until END
		WHERE id = @source`, pgx.StrictNamedArgs{
		"source": s.ID, "run": run.ID, "cursor": p.Next, "name": p.Name, "lease": lease,
		"total": p.Total, "found": p.Found, "new": p.New, "problems": p.Problems, "problems_kept": problemsKept,
		"message": cmp.Or(p.Gap, p.Note), "has_gap": p.Gap != "", "turned_over": p.TurnedOver,
	}); err != nil {
		return fmt.Errorf("note the run's progress: %w", err)
	}
	if p.Next != "" {
		return nil
	}
	return finish(ctx, tx, s, run)
}

// finish ends a run that has read its whole window, moves the watermark, and schedules the next run.
func finish(ctx context.Context, tx pgx.Tx, s Source, run Run) error {
	next, err := s.nextRun(time.Now())
	if err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `
		WITH run AS (UPDATE source_runs SET outcome = CASE WHEN has_gap THEN 'partial' ELSE 'complete' END, finished_at = now() WHERE id = $2)
		UPDATE sources SET watermark = window_until, `+Succeeded+`,
			next_at = least($3, CASE WHEN hurried_until > now() THEN now() + interval '1 hour' END)
		WHERE id = $1`, s.ID, run.ID, next)
}

// Fail ends a run that could not finish. The next one goes on from the same page, unless that has failed twice:
// then the cursor itself may be at fault, and the window starts again. If the service only asked to wait, the cursor is kept.
func Fail(ctx context.Context, db postgres.DB, run Run, cause error, retry time.Time, askedToWait bool) error {
	return postgres.Exec(ctx, db, `
		WITH run AS (
			UPDATE source_runs SET outcome = CASE found WHEN 0 THEN 'failed' ELSE 'partial' END, message = $3, finished_at = now()
			WHERE id = $2 RETURNING found)
		UPDATE sources SET `+FailedAgain+`, error = $3, next_at = $4,
			cursor = CASE WHEN (SELECT found FROM run) = 0 AND failures > 0 AND NOT $5 THEN '' ELSE cursor END
		WHERE id = $1`, run.SourceID, run.ID, postgres.Storable(cause), retry, askedToWait)
}

// Runs returns a source's latest runs, newest first.
func Runs(ctx context.Context, db postgres.DB, id ID, limit int) ([]Run, error) {
	return postgres.All[Run](ctx, db, `SELECT `+runColumns+` FROM source_runs WHERE source_id = $1 ORDER BY id DESC LIMIT $2`, id, limit)
}

// LastRuns returns the latest run of each source that has had one.
func LastRuns(ctx context.Context, db postgres.DB) (map[ID]Run, error) {
	runs, err := postgres.All[Run](ctx, db, `
		SELECT `+runColumns+` FROM source_runs WHERE id IN (SELECT (SELECT max(id) FROM source_runs WHERE source_id = s.id) FROM sources s)`)
	bySource := make(map[ID]Run, len(runs))
	for _, run := range runs {
		bySource[run.SourceID] = run
	}
	return bySource, err
}

// A Day is how many new papers a source brought on one day.
type Day struct {
	Day    time.Time
	Papers int
}

// PapersByDay returns a source's last 30 days, without its backfill.
func PapersByDay(ctx context.Context, db postgres.DB, id ID) ([]Day, error) {
	return postgres.All[Day](ctx, db, `
		SELECT day::date, (SELECT coalesce(sum(new), 0) FROM source_runs
		                   WHERE source_id = $1 AND NOT backfill AND (started_at AT TIME ZONE 'UTC')::date = day::date) AS papers
		FROM generate_series($2::date - 29, $2::date, interval '1 day') day ORDER BY day`, id, Today())
}
