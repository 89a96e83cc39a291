package upload

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A Question is about a sheet whose columns were not recognised.
type Question struct {
	FileID   int64
	FileName string
	Sheet    format.UnknownColumnsError
}

// Ask puts a file aside until the user has said which of its columns is which.
func (u Upload) Ask(ctx context.Context, db postgres.DB, file int64, sheet *format.UnknownColumnsError) error {
	if err := postgres.Exec(ctx, db, `UPDATE upload_files SET question = $3 WHERE upload_id = $1 AND id = $2`, u.ID, file, sheet); err != nil {
		return fmt.Errorf("put a sheet aside: %w", err)
	}
	return nil
}

// Question returns the first that the upload waits to have answered, or postgres.ErrNotFound.
func (u Upload) Question(ctx context.Context, db postgres.DB) (Question, error) {
	return postgres.One[Question](ctx, db, `
		SELECT id AS file_id, name AS file_name, question AS sheet
		FROM upload_files WHERE upload_id = $1 AND question IS NOT NULL ORDER BY id LIMIT 1`, u.ID)
}

// Answer has a file read by the chosen columns, and with it the upload's other sheets that have the same headings.
// With nil, that one file is left out. An answer to anything but the present question does nothing.
func (u Upload) Answer(ctx context.Context, db postgres.DB, file int64, chosen *format.Columns) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		stage, err := postgres.Value[Stage](ctx, tx, `SELECT stage FROM uploads WHERE id = $1 FOR NO KEY UPDATE`, u.ID)
		if err != nil || stage != Asking {
			return err
		}
		q, err := u.Question(ctx, tx)
		if err != nil || q.FileID != file {
			return err
		}
		var columns format.Columns
		if chosen != nil {
			if err := q.check(*chosen); err != nil {
				return err
			}
			columns = *chosen
		}
		if err := postgres.Exec(ctx, tx, `
			WITH resumed AS (UPDATE uploads SET stage = $6, stepped_at = now() WHERE id = $1)
			UPDATE upload_files SET question = NULL, answer = $3 WHERE upload_id = $1 AND (id = $2 OR $4 AND question->'headings' = $5::jsonb)`,
			u.ID, file, columns, chosen != nil, q.Sheet.Headings, Reading); err != nil {
			return fmt.Errorf("store the choice of columns: %w", err)
		}
		return task.Enqueue(ctx, tx, task.Upload{UploadID: int64(u.ID)})
	})
}

func (q Question) check(c format.Columns) error {
	if c.Title == 0 && c.DOI == 0 {
		return invalid.Input("Choose the column of the titles, or of the DOIs.")
	}
	positions := []int{c.Title, c.Authors, c.Year, c.Venue, c.Abstract, c.DOI}
	for i, position := range positions {
		switch {
		case position < 0 || position > len(q.Sheet.Headings):
			return invalid.Input("The sheet has no column %d.", position)
		case position != 0 && slices.Contains(positions[:i], position):
			return invalid.Input("Column %d is chosen twice. Each column holds one thing.", position)
		}
	}
	return nil
}
