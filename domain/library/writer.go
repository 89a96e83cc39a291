package library

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// LockIdentity is held by whoever decides which works there are, so that no two create the same one.
// Only jobs and admins take it, and for one short step at a time.
func LockIdentity(ctx context.Context, tx pgx.Tx) error { return postgres.Lock(ctx, tx, "identity") }

// A writer is a transaction that holds the identity lock.
type writer struct {
	pgx.Tx
	analyses *analyses
	// linkingEffort is what it may still spend on references.
	linkingEffort int
	// unfinished is set if it has left some references for a later step to link.
	unfinished bool
	// onRequest is the OnRequest of the delivery that it stores.
	onRequest bool
}

// write runs one step under the identity lock, and then links any references that the step has left.
func write(ctx context.Context, db postgres.DB, prepared *analyses, step func(*writer) error) error {
	unfinished, err := writeStep(ctx, db, prepared, step)
	if err != nil || !unfinished {
		return err
	}
	return finishIndexing(ctx, db, prepared)
}

// writeStep runs step in a transaction. Which records belong together is known only under the lock, so step may
// come upon much text that has not been analysed. It is then rolled back, and run again once that has been done.
func writeStep(ctx context.Context, db postgres.DB, prepared *analyses, step func(*writer) error) (unfinished bool, err error) {
	const maxClashes = 3
	for clashes := 0; ; {
		unfinished, err = postgres.Transact(ctx, db, func(tx pgx.Tx) (bool, error) {
			w := &writer{Tx: tx, analyses: prepared, linkingEffort: stepEffort}
			err := w.run(ctx, step)
			return w.unfinished, err
		})
		if missing, ok := errors.AsType[*notAnalysedError](err); ok {
			prepared.add(missing.views)
			continue
		}
		// Reserve takes no lock, so it can give a user a key just as their upload does.
		clashes++
		if !postgres.IsDuplicate(err) || clashes == maxClashes {
			return unfinished, err
		}
	}
}

// run takes the lock, runs step, and starts the matchers if anything was logged.
func (w *writer) run(ctx context.Context, step func(*writer) error) error {
	if err := LockIdentity(ctx, w); err != nil {
		return fmt.Errorf("wait for the library: %w", err)
	}
	before, err := LastEvent(ctx, w)
	if err != nil {
		return err
	}
	if err := w.joinReserved(ctx); err != nil {
		return err
	}
	if err := step(w); err != nil {
		return err
	}
	after, err := LastEvent(ctx, w)
	if err != nil || after == before {
		return err
	}
	return task.Enqueue(ctx, w, task.Match{})
}

const leftForLater = `SELECT FROM reservations UNION ALL SELECT FROM unlinked_references`

// FinishIndexing does what has been left for later: it merges reserved works into any public ones with the same
// identifier, and links the rest of long bibliographies.
func FinishIndexing(ctx context.Context, db postgres.DB) error {
	return finishIndexing(ctx, db, newAnalyses())
}

func finishIndexing(ctx context.Context, db postgres.DB, prepared *analyses) error {
	for {
		left, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (`+leftForLater+`)`)
		if err != nil || !left {
			return err
		}
		if _, err := writeStep(ctx, db, prepared, func(w *writer) error { return w.linkRest(ctx) }); err != nil {
			return fmt.Errorf("finish indexing: %w", err)
		}
	}
}

// EnqueueUnfinished starts again any indexing or reindexing that a crash has left undone.
func EnqueueUnfinished(ctx context.Context, tx pgx.Tx, urgent bool) error {
	if err := task.RemindIf(ctx, tx, urgent, task.FinishIndexing{}, leftForLater); err != nil {
		return err
	}
	return task.EnqueueEach(ctx, tx, func(int64) task.Task { return task.Reindex{} }, `
		UPDATE reindexes SET stepped_at = now() WHERE finished_at IS NULL AND stepped_at < now() - interval '2 minutes' RETURNING id`)
}
