// Package checkup keeps the result of trying each outside service that is in use, and the mail server.
package checkup

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A Verdict says how one part stands.
type Verdict string

// The verdicts. Something that needs a look works, but probably not as its admin wants.
const (
	Works      Verdict = "works"
	NeedsALook Verdict = "needs a look"
	Fails      Verdict = "fails"
)

// A Finding is about one service, source or setting.
type Finding struct {
	Subject string  `json:"subject"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
}

// A Checkup has no Findings until it has ended.
type Checkup struct {
	StartedAt time.Time
	Findings  []Finding
}

// Start has a worker check everything, in place of the last checkup.
func Start(ctx context.Context, db postgres.DB) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO checkups DEFAULT VALUES ON CONFLICT (only_one) DO UPDATE SET started_at = now(), findings = NULL`); err != nil {
			return err
		}
		return task.Enqueue(ctx, tx, task.CheckUp{})
	})
}

// Last returns the last checkup, or postgres.ErrNotFound.
func Last(ctx context.Context, db postgres.DB) (Checkup, error) {
	return postgres.One[Checkup](ctx, db, `SELECT started_at, findings FROM checkups`)
}

// Finish stores what a worker has found.
func Finish(ctx context.Context, db postgres.DB, findings []Finding) error {
	return postgres.Exec(ctx, db, `UPDATE checkups SET findings = $1`, findings)
}
