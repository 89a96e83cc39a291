package meaning

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A Download is the state of the last download of the text model that an admin asked for.
type Download struct {
	// Done and Total are bytes. Both are 0 until the first ones come.
	Done, Total int64
	FinishedAt  *time.Time
	// Problem says why it failed, if it did.
	Problem string
}

// A Fetcher puts the default model into a folder, and says often how far it has come.
type Fetcher func(ctx context.Context, dir string, progress func(done, total int64)) error

// progressInterval is how often progress is stored, and so how soon a cancellation is noticed. The page asks half as often.
const progressInterval = time.Second

const unfinishedDownload = `SELECT FROM model_download WHERE finished_at IS NULL`

// StartDownload has a worker fetch the default model, unless one is doing so.
func StartDownload(ctx context.Context, db postgres.DB) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		started, err := tx.Exec(ctx, `
			INSERT INTO model_download DEFAULT VALUES ON CONFLICT (only_row) DO UPDATE SET done = 0, total = 0, finished_at = NULL, problem = ''
			WHERE model_download.finished_at IS NOT NULL`)
		if err != nil {
			return fmt.Errorf("ask for the text model: %w", err)
		}
		if started.RowsAffected() == 0 {
			return nil
		}
		return task.Enqueue(ctx, tx, task.FetchModel{})
	})
}

// CancelDownload stops the download that is under way, if there is one.
func CancelDownload(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `DELETE FROM model_download WHERE finished_at IS NULL`)
}

// EnqueueDownload takes up a download whose job was lost.
func EnqueueDownload(ctx context.Context, tx pgx.Tx, urgent bool) error {
	return task.RemindIf(ctx, tx, urgent, task.FetchModel{}, unfinishedDownload)
}

// Download fetches the model into this process's folder, if that has been asked for, and starts on the backlog.
// A download that fails is recorded for the admin to try again; only the database's failures are errors.
func (e *Encoder) Download(ctx context.Context, db postgres.DB, fetch Fetcher) error {
	if wanted, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (`+unfinishedDownload+`)`); err != nil || !wanted {
		return err
	}
	fetching, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var storedAt time.Time
	failure := fetch(fetching, e.folder(), func(done, total int64) {
		if time.Since(storedAt) < progressInterval {
			return
		}
		storedAt = time.Now()
		if err := postgres.Change(ctx, db, `UPDATE model_download SET done = $1, total = $2 WHERE finished_at IS NULL`, done, total); err != nil {
			stop(err)
		}
	})
	if cause := context.Cause(fetching); errors.Is(cause, postgres.ErrNotFound) {
		return nil // it was cancelled, or another worker has finished it
	} else if cause != nil {
		return fmt.Errorf("download the text model: %w", cause)
	}
	if err := postgres.Exec(ctx, db, `
		UPDATE model_download SET finished_at = now(), problem = $1 WHERE finished_at IS NULL`, postgres.Storable(failure)); err != nil {
		return fmt.Errorf("note how the download ended: %w", err)
	}
	return e.EnqueueDue(ctx, db)
}

func lastDownload(ctx context.Context, db postgres.DB) (*Download, error) {
	download, err := postgres.One[Download](ctx, db, `SELECT done, total, finished_at, problem FROM model_download`)
	if errors.Is(err, postgres.ErrNotFound) {
		return nil, nil
	}
	return &download, err
}
