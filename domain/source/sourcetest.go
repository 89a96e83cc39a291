package source

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/domain/text"
)

// A Test reads one page of a source, or of a would-be source, and stores no papers.
type Test struct {
	ID           int64
	Kind, Target string
	Finished     bool
	Found        int
	Titles       []string
	Note, Error  string
	// Choices is set if the target is a name, and has what that might mean.
	Choices []Choice
}

// StartTest has a worker try a target, or look for a name.
func StartTest(ctx context.Context, db postgres.DB, kind Kind, input string) (int64, error) {
	target, err := kind.target(input)
	if errors.Is(err, ErrOnlyAName) {
		target.Value = text.Tidy(input)
	} else if err != nil {
		return 0, err
	}
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (int64, error) {
		id, err := postgres.Value[int64](ctx, tx, `
			WITH old AS (DELETE FROM source_tests WHERE created_at < now() - interval '1 day')
			INSERT INTO source_tests (kind, target) VALUES ($1, $2) RETURNING id`, kind.Name, target.Value)
		if err != nil {
			return 0, err
		}
		return id, task.Enqueue(ctx, tx, task.TestSource{TestID: id})
	})
}

// GetTest returns a test as it stands.
func GetTest(ctx context.Context, db postgres.DB, id int64) (Test, error) {
	return postgres.One[Test](ctx, db, `SELECT id, kind, target, finished, found, titles, note, error, choices FROM source_tests WHERE id = $1`, id)
}

// Finish stores the test's result.
func (t Test) Finish(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `
		UPDATE source_tests SET finished = true, found = $2, titles = coalesce($3, titles), note = $4, error = $5, choices = $6 WHERE id = $1`,
		t.ID, t.Found, t.Titles, t.Note, t.Error, t.Choices)
}
