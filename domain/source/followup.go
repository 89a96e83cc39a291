package source

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A FollowUp is a daily question to a service about the papers that users already have.
type FollowUp struct {
	Name string
	Health
	Watermark *time.Time
}

// The names of the follow-ups.
const (
	Retractions         = "Retractions in Crossref"
	BioRxivPublications = "Publications of bioRxiv preprints"
	MedRxivPublications = "Publications of medRxiv preprints"
)

const followUpColumns = `name, watermark, ` + HealthColumns

// EnqueueFollowUp starts the follow-ups that are due, or all of them if everything is set. One is only wanted if some
// user has a paper with a DOI that it covers. Otherwise it is looked at again in an hour, and nobody is called.
func EnqueueFollowUp(ctx context.Context, tx pgx.Tx, everything bool) error {
	return task.EnqueueEach(ctx, tx, func(int64) task.Task { return task.FollowUp{} }, `
		WITH due AS (
			UPDATE follow_ups f SET next_at = now() + interval '1 hour', wanted = EXISTS (
				SELECT FROM papers p WHERE p.doi ~ f.doi_pattern AND p.owner_id IS NULL
				AND p.work_id IN (SELECT work_id FROM active_interests UNION ALL SELECT work_id FROM alerts WHERE known_facts IS NOT NULL))
			WHERE $1 OR next_at <= now() RETURNING wanted)
		SELECT 1 FROM due WHERE wanted LIMIT 1`, everything)
}

// TakeFollowUps returns the follow-ups that have been started and not yet taken.
func TakeFollowUps(ctx context.Context, db postgres.DB) ([]FollowUp, error) {
	return postgres.All[FollowUp](ctx, db, `UPDATE follow_ups SET wanted = false WHERE wanted RETURNING `+followUpColumns)
}

// FollowUps returns the follow-ups that have ever been asked.
func FollowUps(ctx context.Context, db postgres.DB) ([]FollowUp, error) {
	return postgres.All[FollowUp](ctx, db, `
		SELECT `+followUpColumns+` FROM follow_ups WHERE last_success_at IS NOT NULL OR failures > 0 ORDER BY name`)
}

// From returns the first day that the follow-up should ask about.
func (f FollowUp) From() time.Time {
	switch {
	case f.Watermark != nil:
		return f.Watermark.AddDate(0, 0, -overlapDays)
	case f.Failing():
		return f.FailingSince.UTC().Truncate(24*time.Hour).AddDate(0, 0, -overlapDays)
	}
	return Today().AddDate(0, 0, -overlapDays)
}

// Succeed records that the follow-up has been read up to a day.
func (f FollowUp) Succeed(ctx context.Context, db postgres.DB, until time.Time) error {
	return postgres.Exec(ctx, db, `
		UPDATE follow_ups SET `+Succeeded+`, watermark = $2, next_at = now() + interval '1 day' WHERE name = $1`, f.Name, until)
}

// Fail records that it could not be read.
func (f FollowUp) Fail(ctx context.Context, db postgres.DB, cause error, retry time.Time) error {
	return postgres.Exec(ctx, db, `
		UPDATE follow_ups SET `+FailedAgain+`, error = $2, next_at = $3 WHERE name = $1`,
		f.Name, postgres.Storable(cause), retry)
}
