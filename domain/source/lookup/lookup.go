// Package lookup keeps the identifiers that the scholarly services are to be asked about.
package lookup

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A Lookup is a paper to fetch, or a record whose abstract or references are to be filled in.
type Lookup struct {
	ID  int64
	Key paper.ID
	// User is waiting for the answer, unless it is library.Public.
	User     account.UserID
	Attempts int
	Error    string
	NextAt   *time.Time // nil once there is nothing more to ask
}

const columns = `id, key, coalesce(user_id, 0) AS user, attempts, error, next_at`

// waits are the pauses between the answers that leave something missing. Services add
// references weeks after a paper appears; after the last wait they are unlikely to.
var waits = []time.Duration{3 * day, 7 * day, 10 * day, 20 * day, 50 * day}

const day = 24 * time.Hour

// Ask has papers fetched for a user as soon as tx commits.
func Ask(ctx context.Context, tx pgx.Tx, user account.UserID, ids []paper.ID) error {
	if len(ids) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO lookups (key, user_id, next_at) SELECT DISTINCT unnest($1::text[]), nullif($2::bigint, 0), now()
		ON CONFLICT (key, user_id) DO UPDATE SET next_at = now(), attempts = 0, error = ''`, ids, user); err != nil {
		return fmt.Errorf("ask for a look-up: %w", err)
	}
	return task.Enqueue(ctx, tx, task.LookUp{})
}

// FillGaps has those of the records that lack an abstract or references completed.
func FillGaps(ctx context.Context, tx pgx.Tx, records []paper.Record) error {
	var ids []paper.ID
	var delays []time.Duration
	anyNow := false
	for _, r := range records {
		if own := r.IDs(); len(own) > 0 && !Complete(r) {
			delay := time.Duration(0)
			if own[0].Scheme() == paper.ArXiv {
				delay = waits[1] // no other service has a preprint on its first day
			}
			ids = append(ids, own[0])
			delays = append(delays, delay)
			anyNow = anyNow || delay == 0
		}
	}
	err := postgres.Exec(ctx, tx, `
		INSERT INTO lookups (key, next_at) SELECT key, now() + delay FROM unnest($1::text[], $2::interval[]) gap (key, delay)
		ON CONFLICT DO NOTHING`, ids, delays)
	if err != nil || !anyNow {
		return err
	}
	return task.Enqueue(ctx, tx, task.LookUp{})
}

// Complete reports whether a record leaves nothing to ask for.
func Complete(r paper.Record) bool { return r.Abstract != "" && len(r.References) > 0 }

// Answered reports whether the library has meanwhile come by all that a look-up would ask for.
func Answered(ctx context.Context, db postgres.DB, l Lookup) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM work_keys k JOIN papers p ON p.id = k.work_id JOIN citations c ON c.paper_id = p.id
		               WHERE k.key = $1 AND k.owner_id IS NULL AND p.abstract <> '')`, l.Key)
}

// unwanted holds for a look-up l of a work that its user had an interest in, and has none in now.
const unwanted = `(
	SELECT bool_and(i.until IS NOT NULL) FROM work_keys k JOIN interest_versions i USING (work_id)
	WHERE k.key = l.key AND i.user_id = l.user_id)`

// EnqueueDue starts the job if any look-up is due. With everything set, users' failed look-ups are tried again at once.
// A failed one is given up if its interest has since been removed or corrected.
func EnqueueDue(ctx context.Context, tx pgx.Tx, everything bool) error {
	if everything {
		// They become due in the order that they had.
		if err := postgres.Exec(ctx, tx, `
			UPDATE lookups SET next_at = least(next_at - interval '1 day', now()) WHERE user_id IS NOT NULL AND error <> ''`); err != nil {
			return err
		}
	}
	if err := postgres.Exec(ctx, tx, `
		UPDATE lookups l SET next_at = NULL WHERE user_id IS NOT NULL AND error <> '' AND next_at <= now() AND `+unwanted); err != nil {
		return fmt.Errorf("give up the look-ups that nobody wants: %w", err)
	}
	return task.RemindIf(ctx, tx, everything, task.LookUp{}, `SELECT FROM lookups WHERE next_at <= now()`)
}

// Due returns the next few look-ups: one of each user's in turn, and those that only fill gaps after them.
// Look-ups wait while a source is being harvested from the service that issued their identifier.
func Due(ctx context.Context, db postgres.DB, limit int) ([]Lookup, error) {
	return postgres.All[Lookup](ctx, db, `
		SELECT `+columns+` FROM lookups WHERE next_at <= now() AND split_part(key, ':', 1) NOT IN (
			SELECT CASE kind WHEN 'journal' THEN 'doi' WHEN 'pubmed' THEN 'pmid' ELSE kind END
			FROM sources s JOIN source_runs r ON r.source_id = s.id WHERE r.outcome = 'running' AND s.next_at > now())
		ORDER BY user_id IS NULL, row_number() OVER (PARTITION BY user_id ORDER BY next_at, id), next_at LIMIT $1`, limit)
}

// Finish ends a look-up that has found everything.
func Finish(ctx context.Context, db postgres.DB, l Lookup) error {
	return postgres.Exec(ctx, db, `DELETE FROM lookups WHERE id = $1`, l.ID)
}

// AskAgainLater records an answer that left something missing. cause is nil if the paper was found without its
// abstract or references, and otherwise says why it was not found.
func AskAgainLater(ctx context.Context, db postgres.DB, l Lookup, cause error) error {
	var wait *time.Duration
	if l.Attempts < len(waits) {
		wait = &waits[l.Attempts]
	}
	return postgres.Exec(ctx, db, `UPDATE lookups SET attempts = attempts + 1, error = $2, next_at = now() + $3 WHERE id = $1`,
		l.ID, postgres.Storable(cause), wait)
}

// Postpone records that no answer could be had. It does not count as an attempt.
func Postpone(ctx context.Context, db postgres.DB, l Lookup, cause error, until time.Time) error {
	return postgres.Exec(ctx, db, `UPDATE lookups SET error = $2, next_at = $3 WHERE id = $1`, l.ID, postgres.Storable(cause), until)
}

// ForID returns the user's look-up of an identifier, or postgres.ErrNotFound.
func ForID(ctx context.Context, db postgres.DB, user account.UserID, id paper.ID) (Lookup, error) {
	return postgres.One[Lookup](ctx, db, `SELECT `+columns+` FROM lookups WHERE user_id = $1 AND key = $2`, user, id)
}

// ForWorks returns the user's look-ups of any of the works.
func ForWorks(ctx context.Context, db postgres.DB, user account.UserID, works []library.WorkID) (map[library.WorkID]Lookup, error) {
	rows, err := postgres.All[struct {
		Lookup
		WorkID library.WorkID
	}](ctx, db, `
		SELECT `+columns+`, work_id FROM lookups JOIN work_keys USING (key)
		WHERE user_id = $1 AND work_id = ANY ($2) AND (owner_id IS NULL OR owner_id = $1)`, user, works)
	byWork := make(map[library.WorkID]Lookup, len(rows))
	for _, row := range rows {
		byWork[row.WorkID] = row.Lookup
	}
	return byWork, err
}
