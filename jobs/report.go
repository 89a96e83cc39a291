package jobs

import (
	"context"
	"time"

	"citewatch/domain/postgres"
)

// A Report says what a cycle did, and what it could not do.
type Report struct {
	Alerts, Digests int
	Failures        []string
}

// ReportSince counts what has happened since a moment, and names all that is failing now.
func ReportSince(ctx context.Context, db postgres.DB, since time.Time) (Report, error) {
	return postgres.One[Report](ctx, db, `
		SELECT (SELECT count(*) FROM alerts WHERE created_at >= $1 AND listed AND state <> 'skipped') AS alerts,
		(SELECT count(*) FROM digests WHERE sent_at >= $1) AS digests,
		ARRAY (
			SELECT format('%s could not be read: %s', name, error) FROM sources WHERE error <> '' AND NOT paused
			UNION ALL
			SELECT DISTINCT format('%s could not be read: %s', CASE kind WHEN 'url' THEN value WHEN 'keywords' THEN 'PubMed' ELSE 'OpenAlex' END, error)
			FROM polls JOIN active_interests ON id = interest_id WHERE error <> ''
			UNION ALL
			SELECT format('The query of interest %s cannot be read, so it matches nothing. Its user has been asked to correct it.', id)
			FROM active_interests WHERE unreadable_since IS NOT NULL
			UNION ALL
			(SELECT format('%s%s could not be looked up: %s', min(key), ' and ' || nullif(count(DISTINCT key) - 1, 0) || ' more', error)
			 FROM lookups WHERE error <> '' AND user_id IS NOT NULL AND next_at IS NOT NULL GROUP BY error ORDER BY count(*) DESC LIMIT 20)
			UNION ALL
			SELECT format('The mail server has not accepted %s of the messages, which are kept and will be tried again: %s', count(*), error)
			FROM outbox WHERE error <> '' GROUP BY error
			UNION ALL
			SELECT format('The job %s %s is set aside, because its process died twice while it ran. Try it again under Admin → System.', kind, arguments)
			FROM job_deaths WHERE set_aside_at IS NOT NULL
		) AS failures`, since)
}
