package migrations_test

import (
	"testing"

	"citewatch/domain/postgres/pgtest"
)

// earlierPolls are invented. Work 1 has two versions and two trackers, work 2 has not been polled yet, and work 3 is only a seed.
const earlierPolls = `
	INSERT INTO users (email, confirmed, next_digest_at, unsubscribe_token) VALUES ('ida@example.org', true, now(), 'ida');
	INSERT INTO profiles (user_id, name) VALUES (1, 'One'), (1, 'Two');
	INSERT INTO works (id) VALUES (1), (2), (3);
	INSERT INTO work_keys (key, work_id) VALUES ('openalex:W1', 1), ('openalex:W11', 1), ('doi:10.5555/roots', 1), ('openalex:W2', 2), ('openalex:W3', 3);
	INSERT INTO interests (profile_id, user_id, kind, value, work_id) VALUES
		(1, 1, 'citation', '', 1), (2, 1, 'citation', '', 1), (1, 1, 'citation', '', 2), (1, 1, 'seed', '', 3),
		(1, 1, 'url', 'https://arxiv.org/list/cs.DL/recent', NULL), (1, 1, 'url', 'https://arxiv.org/list/cs.DL/current', NULL),
		(1, 1, 'url', 'https://arxiv.org/list/hep-th/2026-03?show=25', NULL), (1, 1, 'url', 'https://example.org/papers/2026', NULL);
	INSERT INTO polls (interest_id, last_success_at, etag)
	SELECT id, CASE id WHEN 1 THEN timestamptz '2026-05-01 12:00Z' WHEN 3 THEN NULL ELSE '2026-06-01 12:00Z' END, 'tag' FROM interests WHERE kind <> 'seed'`

func TestAnUpgradeKnowsWhatPollsHaveSeen(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	must := mustIn(t)
	db := databaseAt(t, pgtest.URL(t), 14)
	must(db.ExecContext(ctx, earlierPolls))
	migrateTo(t, db, 23)
	for query, want := range map[string]string{
		`SELECT string_agg(cited || ' ' || known_from, ', ' ORDER BY cited) FROM citation_lists`:                                "openalex:W1 2025-06-01, openalex:W11 2025-06-01",
		`SELECT string_agg(interest_id::text, ' ' ORDER BY interest_id) FROM polls WHERE last_success_at IS NULL AND etag = ''`: "6 7",
	} {
		var got string
		if must(nil, db.QueryRowContext(ctx, query).Scan(&got)); got != want {
			t.Errorf("%s gives %q, want %q", query, got, want)
		}
	}
}
