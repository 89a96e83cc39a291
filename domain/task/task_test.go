package task_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/task"
)

// A running job may have looked at its tables already, so a change that commits now needs a job of its own.
func TestJustOneJobWaitsBehindOneThatIsRunning(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), pgtest.New(t)
	enqueue := func(tx pgx.Tx) error { return task.Enqueue(ctx, tx, task.Match{}) }
	remind := func(tx pgx.Tx) error { return task.Remind(ctx, tx, false, task.Match{}) }
	start := func(tx pgx.Tx) error {
		return postgres.Exec(ctx, tx, `UPDATE river_job SET state = 'running', attempted_at = now()`)
	}
	for _, step := range []struct {
		name    string
		do      func(pgx.Tx) error
		waiting int
	}{
		{"the first job", enqueue, 1},
		{"a repeat", enqueue, 1},
		{"its start", start, 0},
		{"a reminder just after", remind, 0},
		{"a change while it runs", enqueue, 1},
		{"another change", enqueue, 1},
	} {
		if err := postgres.InTx(ctx, db, step.do); err != nil {
			t.Fatal(err)
		}
		waiting, err := postgres.Value[int](ctx, db, `SELECT count(*) FROM river_job WHERE state = 'available'`)
		if err != nil || waiting != step.waiting {
			t.Fatalf("after %s, %d jobs wait, want %d: %v", step.name, waiting, step.waiting, err)
		}
	}
}
