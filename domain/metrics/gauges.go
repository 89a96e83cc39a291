package metrics

import (
	"context"

	"citewatch/domain/postgres"
)

// A gauge is one figure about the whole installation, so every process reports the same.
type gauge struct {
	Name, Help string
	Value      float64
}

func readGauges(ctx context.Context, db postgres.DB) ([]gauge, error) {
	return postgres.All[gauge](ctx, db, `
		SELECT name, help, coalesce(value, 0)::float8 AS value FROM (VALUES
		('papers', 'Public papers.', (SELECT papers::numeric FROM library_size)),
		('users', 'Accounts.', (SELECT count(*) FROM users)),
		('users_bouncing', 'Addresses that the mail server has refused.', (SELECT count(*) FROM users WHERE bounce <> '')),
		('sources_failing', 'Sources whose last run failed.', (SELECT count(*) FROM sources WHERE failures > 0 AND NOT paused)),
		('polls_failing', 'Watched pages, authors and citations whose last poll failed.', (
			SELECT count(*) FROM polls JOIN active_interests ON id = interest_id WHERE failures > 0)),
		('news_unmatched', 'New papers that wait to be matched.', (
			SELECT count(DISTINCT work_id) FROM events WHERE id > (SELECT min(last_event_id) FROM shares)
			AND cause NOT IN ('new fact', 'merged', 'split'))),
		('lookups_due', 'Identifiers that wait to be looked up.', (SELECT count(*) FROM lookups WHERE next_at <= now())),
		('full_texts_due', 'Open copies that wait to be read.', (SELECT count(*) FROM full_texts WHERE next_at <= now())),
		('outbox_messages', 'Messages that the mail server has yet to accept.', (SELECT count(*) FROM outbox)),
		('outbox_oldest_seconds', 'The age of the oldest of them.', (SELECT extract(epoch FROM now() - min(created_at)) FROM outbox)),
		('jobs_waiting', 'Jobs that no worker has started.', (SELECT count(*) FROM river_job WHERE state = 'available')),
		('jobs_failing', 'Jobs that have failed.', (SELECT count(*) FROM river_job WHERE state IN ('retryable', 'discarded'))),
		('database_bytes', 'The size of the database.', pg_database_size(current_database()))
		) gauges (name, help, value)`)
}
