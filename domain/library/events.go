package library

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// EventID is a place in the log. Events commit in the order of their ids, so a reader of the log needs only the last that it saw.
type EventID int64

// A cause says what happened to a work. The SQL functions that merge and split add "merged" and "split".
type cause string

const (
	arrived         cause = "arrived"
	textAdded       cause = "text added"
	referencesAdded cause = "references added"
	// revised is any lesser change, such as page numbers or another author.
	revised cause = "revised"
	newFact cause = "new fact"
	// relinked says that a work which cited a split one has its citations again.
	relinked cause = "relinked"
)

// An event is something that happened to a work, as everyone or one user sees it.
type event struct {
	Work         WorkID
	Audience     account.UserID
	Cause        cause
	EarlierFacts []Fact
}

// followUpPeriod is how long the crawler goes on asking, for everyone, after what a new paper lacks.
const followUpPeriod = 90 * 24 * time.Hour

// appendEvents logs changes. It drops those to works that were never news, except new facts.
//
// If one user's request adds text or references to old news, that is logged as a mere revision.
// Otherwise the request would cause the paper to be suggested to other users.
func (w *writer) appendEvents(ctx context.Context, events []event) error {
	if len(events) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, w, `
		INSERT INTO events (work_id, owner_id, cause, earlier_facts)
		SELECT "Work", nullif("Audience", 0),
		       CASE WHEN @on_request AND "Cause" NOT IN (@new_fact, @relinked) AND arrived_at < now() - @period::interval
		            THEN @revised ELSE "Cause" END,
		       "EarlierFacts"
		FROM json_to_recordset(@events) e ("Work" bigint, "Audience" bigint, "Cause" text, "EarlierFacts" text[])
		LEFT JOIN LATERAL (SELECT arrived_at FROM arrivals WHERE work_id = "Work" ORDER BY owner_id IS NOT NULL, arrived_at DESC LIMIT 1) a ON true
		WHERE "Cause" = @new_fact OR arrived_at IS NOT NULL`,
		pgx.StrictNamedArgs{
			"events": events, "on_request": w.onRequest, "period": followUpPeriod,
			"new_fact": newFact, "revised": revised, "relinked": relinked,
		}); err != nil {
		return fmt.Errorf("log what happened to works: %w", err)
	}
	return nil
}

// reviseCiting logs a revision of the recent news that cites works whose authors have only now become known.
func (w *writer) reviseCiting(ctx context.Context, works []WorkID) error {
	if len(works) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, w, `
		INSERT INTO events (work_id, owner_id, cause)
		SELECT DISTINCT p.work_id, p.owner_id, $2::text FROM citations c JOIN papers p ON p.id = c.paper_id
		WHERE c.cited_id = ANY ($1) AND EXISTS (SELECT FROM arrivals WHERE work_id = p.work_id AND arrived_at > now() - $3::interval)`,
		works, revised, followUpPeriod); err != nil {
		return fmt.Errorf("log what cites the new papers: %w", err)
	}
	return nil
}

// addArrivals makes works news. For one that is news already it logs the cause ifAgain, if there is one.
func addArrivals(ctx context.Context, tx pgx.Tx, audience account.UserID, works []WorkID, ifAgain cause) error {
	if len(works) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, tx, `
		WITH news AS (
			SELECT DISTINCT coalesce(r.work_id, id) AS work_id FROM unnest(@works::bigint[]) id LEFT JOIN work_redirects r ON r.old_id = id),
		first AS (
			INSERT INTO arrivals (work_id, owner_id) SELECT work_id, nullif(@audience::bigint, 0) FROM news ORDER BY work_id
			ON CONFLICT DO NOTHING RETURNING work_id)
		INSERT INTO events (work_id, owner_id, cause)
		SELECT work_id, nullif(@audience::bigint, 0), CASE WHEN first.work_id IS NULL THEN @again::text ELSE @arrived::text END
		FROM news LEFT JOIN first USING (work_id) WHERE first.work_id IS NOT NULL OR @again::text <> '' ORDER BY work_id`,
		pgx.StrictNamedArgs{"works": works, "audience": audience, "again": ifAgain, "arrived": arrived}); err != nil {
		return fmt.Errorf("note the news: %w", err)
	}
	return nil
}

// MakeNews makes works news for one user, whose own poll has found them. It takes the identity lock, so it is for jobs only.
func MakeNews(ctx context.Context, tx pgx.Tx, user account.UserID, works []WorkID) error {
	if len(works) == 0 {
		return nil
	}
	if err := LockIdentity(ctx, tx); err != nil {
		return err
	}
	if err := addArrivals(ctx, tx, user, works, revised); err != nil {
		return err
	}
	return task.Enqueue(ctx, tx, task.Match{})
}

// LastEvent returns the end of the log.
func LastEvent(ctx context.Context, db postgres.DB) (EventID, error) {
	return postgres.Value[EventID](ctx, db, `SELECT coalesce(max(id), 0) FROM events`)
}

// PruneEvents deletes those of the events before a place in the log that are older than keep.
func PruneEvents(ctx context.Context, db postgres.DB, before EventID, keep time.Duration) error {
	return postgres.Exec(ctx, db, `DELETE FROM events WHERE id < $1 AND at < now() - $2::interval`, before, keep)
}
