// Package fulltext keeps the open copies of papers that are still to be read.
package fulltext

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/task"
)

// A Copy is the full text of a record.
type Copy struct {
	ID       int64
	Head     paper.Record
	Owner    account.UserID // set if only a watched page told of the copy, whose text is then private
	Source   source.ID      // set if a source told of it
	Work     library.WorkID
	Backfill bool
	Attempts int
}

// Key names the copy: by arXiv id, PMCID or address. It is empty if the record leads to none.
func (c Copy) Key() string { return cmp.Or(c.Head.ArXiv, c.Head.PMCID, c.Head.FullTextURL) }

// Want notes those of the copies that exist and whose record has no text yet.
func Want(ctx context.Context, db postgres.DB, copies ...Copy) error {
	type row struct {
		Copy
		Key string
	}
	var rows []row
	for _, c := range copies {
		if c.Key() != "" && len(c.Head.Sections) == 0 {
			c.Head.References = nil
			rows = append(rows, row{c, c.Key()})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, db, `
		INSERT INTO full_texts (head, key, owner_id, source_id, work_id, backfill)
		SELECT "Head", left("Key", 500), nullif("Owner", 0), nullif("Source", 0), "Work", "Backfill"
		FROM json_to_recordset($1) c ("Head" json, "Key" text, "Owner" bigint, "Source" bigint, "Work" bigint, "Backfill" boolean)
		WHERE NOT EXISTS (SELECT FROM records WHERE work_id = "Work" AND owner_id IS NULL AND json_typeof(sections) = 'array')
		ON CONFLICT DO NOTHING`, rows); err != nil {
		return fmt.Errorf("note open copies: %w", err)
	}
	return nil
}

// due selects the copies to read; $1 says whether those of a backfill are wanted. None is read while its source
// is being harvested or a user waits for a look-up, since those requests share the services' rates.
const due = `
	FROM full_texts f WHERE next_at <= now() AND ($1 OR NOT backfill)
	AND NOT EXISTS (SELECT FROM sources WHERE id = source_id AND (paused OR NOT full_text))
	AND NOT EXISTS (
		SELECT FROM sources s JOIN source_runs r ON r.source_id = s.id WHERE s.id = f.source_id AND r.outcome = 'running' AND s.next_at > now())
	AND NOT EXISTS (SELECT FROM lookups WHERE user_id IS NOT NULL AND next_at <= now())`

// EnqueueDue starts the job if a copy is waiting. A cycle that is run by hand leaves the backfill to the scheduler.
func EnqueueDue(ctx context.Context, tx pgx.Tx, byHand bool) error {
	return task.RemindIf(ctx, tx, byHand, task.ReadFullTexts{Backfill: !byHand}, `SELECT `+due, !byHand)
}

// Due returns the next copies to read: those of papers that someone has or is about to be sent, then other news, then the backfill.
func Due(ctx context.Context, db postgres.DB, backfill bool, limit int) ([]Copy, error) {
	return postgres.All[Copy](ctx, db, `
		SELECT id, head, coalesce(owner_id, 0) AS owner, attempts `+due+`
		ORDER BY source_id IS NULL
		         OR EXISTS (SELECT FROM alerts WHERE work_id = f.work_id AND listed)
		         OR EXISTS (SELECT FROM active_interests WHERE work_id = f.work_id) DESC,
		         backfill, id LIMIT $2`, backfill, limit)
}

// Finish forgets a copy that has been read.
func Finish(ctx context.Context, db postgres.DB, c Copy) error {
	return postgres.Exec(ctx, db, `DELETE FROM full_texts WHERE id = $1`, c.ID)
}

// Each wait is four times the one before, so the attempts span about a month. Open copies often appear weeks after their records.
const (
	maxAttempts = 6
	firstWait   = 2 * time.Hour
)

// Fail records that a copy could not be had. It is tried again, ever later, unless the fault is in the file.
func Fail(ctx context.Context, db postgres.DB, c Copy, cause error, final bool) error {
	var wait *time.Duration
	if !final && c.Attempts+1 < maxAttempts {
		wait = new(firstWait << (2 * c.Attempts))
	}
	return postgres.Exec(ctx, db, `UPDATE full_texts SET attempts = attempts + 1, error = $2, next_at = now() + $3 WHERE id = $1`,
		c.ID, postgres.Storable(cause), wait)
}

// Postpone puts a copy off without counting an attempt, because its whole service is not answering.
func Postpone(ctx context.Context, db postgres.DB, c Copy, cause error, until time.Time) error {
	return postgres.Exec(ctx, db, `UPDATE full_texts SET error = $2, next_at = $3 WHERE id = $1`, c.ID, postgres.Storable(cause), until)
}

// State says how the copies of a source's papers stand.
type State struct {
	Waiting, Unreadable int
	LastError           string
}

// StateOf returns a source's State.
func StateOf(ctx context.Context, db postgres.DB, id source.ID) (State, error) {
	return postgres.One[State](ctx, db, `
		SELECT count(next_at) AS waiting, count(*) - count(next_at) AS unreadable,
		       coalesce((array_agg(error ORDER BY id DESC) FILTER (WHERE error <> ''))[1], '') AS last_error
		FROM full_texts WHERE source_id = $1`, id)
}

// Samples returns the latest copy that each source has led to and that has not been read.
func Samples(ctx context.Context, db postgres.DB) ([]Copy, error) {
	return postgres.All[Copy](ctx, db, `
		SELECT DISTINCT ON (source_id) f.id, head FROM full_texts f JOIN sources s ON s.id = source_id
		WHERE s.full_text AND NOT s.paused ORDER BY source_id, f.id DESC`)
}
