package main

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/query"
	"citewatch/domain/relevance"
)

// alertsPerSeed gives the usual account 20,000 alerts for its 5,000 seeds.
const alertsPerSeed = 4

// copyPapers fills the library to some size with older copies of its papers. Importing that many would take longer than all the rest.
// Copies can be listed, exported and learned from, but not searched for. All arrived in the last 100 weeks.
func copyPapers(ctx context.Context, pool *pgxpool.Pool, size int) error {
	// This stores the vectors that the copies are given.
	if err := relevance.RenewBackground(ctx, pool); err != nil {
		return err
	}
	return execEach(ctx, pool, pgx.NamedArgs{"size": size},
		`CREATE TABLE copies (id bigint, original bigint, round int)`,
		`INSERT INTO copies SELECT nextval('work_ids'), id, round
		 FROM generate_series(1, (SELECT @size::int / count(*)::int FROM papers)) round, papers ORDER BY round, id`,
		`INSERT INTO works (id) SELECT id FROM copies`,
		`INSERT INTO records (work_id, origin, key, digest, title_key, blocks, head)
		 SELECT c.id, 'copy', c.id || ':' || r.id, digest, title_key, '{}', head FROM copies c JOIN records r ON r.work_id = original`,
		`INSERT INTO papers (id, work_id, digest, title, authors, date, venue, abstract, language, link, doi, arxiv, pmid, facts)
		 SELECT c.id, c.id, digest, title, authors, (2000 - round)::text, venue, abstract, language, link, doi, arxiv, pmid, facts
		 FROM copies c JOIN papers p ON p.id = original`,
		`INSERT INTO paper_vectors (paper_id, features, weights, edition)
		 SELECT c.id, features, weights, edition FROM copies c JOIN paper_vectors ON paper_id = original`,
		`INSERT INTO arrivals (work_id, arrived_at)
		 SELECT id, now() - percent_rank() OVER (ORDER BY date DESC, id) * interval '700 days' FROM papers ON CONFLICT DO NOTHING`,
		`DROP TABLE copies`)
}

// addAccount adds an admin who imported some seeds 100 weeks ago, and has since had alertsPerSeed alerts for each, in weekly digests.
// One profile has all but a hundredth of them. Of every 20 alerts, one is held back, one saved, one read and one dismissed.
// Of every 50, one is rated and one has a notice.
func addAccount(ctx context.Context, pool *pgxpool.Pool, seeds int) (account.User, error) {
	user, err := account.Create(ctx, pool, account.NewUser{Email: "reader@example.org", Admin: true, Confirmed: true})
	if err != nil {
		return user, err
	}
	var profiles []profile.ID
	for _, d := range []profile.Document{
		{Name: "Library", Keywords: profile.Entries{"learning"}, Authors: profile.Entries{"Wei Wang"}, URLs: profile.Entries{"https://example.org/papers"}},
		{Name: "On the side", Keywords: profile.Entries{"graph"}},
	} {
		if _, _, err := edit.Import(ctx, pool, user.ID, d); err != nil {
			return user, err
		}
		id, err := profile.FindOrCreate(ctx, pool, user.ID, d.Name)
		if err != nil {
			return user, err
		}
		profiles = append(profiles, id)
	}
	keywords, err := postgres.Value[profile.InterestID](ctx, pool, `SELECT min(id) FROM interests WHERE kind = 'keywords'`)
	if err != nil {
		return user, err
	}
	if err := edit.Update(ctx, pool, nil, user.ID, keywords, profile.Draft{Kind: profile.Keywords, Value: "learning OR model"}); err != nil {
		return user, err
	}
	if err := profile.SetFeed(ctx, pool, user.ID, profiles[0], true); err != nil {
		return user, err
	}
	evidence := []query.Evidence{{Section: "title", Words: []string{"learning"}}}
	arguments := pgx.NamedArgs{
		"user": user.ID, "main": profiles[0], "side": profiles[1], "keywords": keywords, "seeds": seeds, "alerts": alertsPerSeed * seeds,
		"hit": inbox.Reason{Explanation: profile.Explanation{Kind: profile.Keywords, Query: "learning", Evidence: evidence}},
		"suggestion": inbox.Reason{
			Explanation: profile.Explanation{Kind: profile.Seed, Title: "An invented seed"},
			Likeness:    &inbox.Likeness{Method: relevance.Default, Score: 0.2, Threshold: 0.1, Terms: []string{"learning", "model"}},
		},
	}
	if err := execEach(ctx, pool, arguments, append(importedSeeds(), pastAlerts()...)...); err != nil {
		return user, err
	}
	if err := relevance.Refresh(ctx, pool, profiles); err != nil {
		return user, err
	}
	return user, postgres.Exec(ctx, pool, `VACUUM ANALYZE`)
}

func importedSeeds() []string {
	return []string{
		`UPDATE profiles SET created_at = now() - interval '700 days'`,
		`INSERT INTO uploads (user_id, name, purpose, author, stage, total, finished_at)
		 VALUES (@user, 'library.ris', 'seeds', '', 'done', @seeds, now())`,
		`INSERT INTO upload_entries (upload_id, file_id, position, outcome, work_id, remark, collections)
		 SELECT (SELECT id FROM uploads), 1, row_number() OVER (), 'added', id, '', '{}'
		 FROM (SELECT id FROM papers ORDER BY id DESC LIMIT @seeds) oldest`,
		`INSERT INTO upload_entries (upload_id, file_id, position, outcome, remark, collections)
		 SELECT id, 2, line, 'unreadable', 'library.ris, line ' || line || ': it has no title', '{}' FROM uploads, generate_series(1, @seeds::int / 50) line`,
		`INSERT INTO marks (user_id, work_id, imported, marked_at)
		 SELECT @user, work_id, true, now() - interval '700 days' FROM upload_entries WHERE work_id IS NOT NULL`,
		`INSERT INTO interests (profile_id, user_id, kind, value, work_id, upload_id, created_at, since)
		 SELECT @main, @user, kind, '', work_id, upload_id, now() - interval '700 days', now() - interval '700 days'
		 FROM upload_entries, unnest('{seed,citation}'::text[]) kind WHERE work_id IS NOT NULL AND (kind = 'seed' OR position % 10 = 0)`,
		`INSERT INTO polls (interest_id, last_success_at) SELECT id, now() FROM interests WHERE kind = 'citation'`,
		`INSERT INTO profile_runs (profile_id, ran_at, interests, interests_hash, examined, found, new, failing)
		 SELECT @main, now() - day * interval '1 day',
		        CASE WHEN day % 100 = 0 THEN ARRAY (SELECT 'seed: ' || title FROM seeds LIMIT 1000) END, '', 200, 20, 20, '{}'
		 FROM generate_series(700, 1, -1) day`,
	}
}

// pastAlerts leaves out every other one of the real papers, so that some can be near misses. All but the latest 500 have been read.
func pastAlerts() []string {
	return []string{
		`INSERT INTO digests (user_id, subject, created_at, sent_at)
		 SELECT @user, 'New papers', now() - week * interval '7 days', now() - week * interval '7 days' FROM generate_series(99, 0, -1) week`,
		`CREATE TABLE found (work_id bigint, place bigint)`,
		`INSERT INTO found SELECT id, row_number() OVER (ORDER BY date DESC, id) - 1 FROM papers
		 WHERE id % 2 = 0 OR NOT EXISTS (SELECT FROM paper_words WHERE paper_id = id) ORDER BY date DESC, id LIMIT @alerts`,
		`INSERT INTO alerts (user_id, work_id, state, digest_id, created_at)
		 SELECT @user, work_id, CASE place % 20 WHEN 1 THEN 'held' ELSE 'pending' END,
		        CASE WHEN place % 20 <> 1 THEN (SELECT max(id) FROM digests) - place * 100 / @alerts::bigint END,
		        now() - place * 700 / @alerts::bigint * interval '1 day'
		 FROM found ORDER BY place DESC`,
		`INSERT INTO reasons (user_id, work_id, profile_id, interest_id, kind, strength, detail, created_at)
		 SELECT user_id, work_id, CASE place % 100 WHEN 7 THEN @side::bigint ELSE @main END, CASE place % 2 WHEN 0 THEN @keywords::bigint END,
		        CASE place % 2 WHEN 0 THEN 'keywords' ELSE 'seed' END, 0.5 + work_id % 97 / 100.0,
		        CASE place % 2 WHEN 0 THEN @hit::json ELSE @suggestion::json END, created_at
		 FROM found JOIN alerts USING (work_id) ORDER BY place DESC`,
		`INSERT INTO marks (user_id, work_id, saved, read, dismissed, marked_at)
		 SELECT user_id, work_id, place % 20 = 2, place % 20 = 3 OR place >= 500, place % 20 = 4, created_at
		 FROM found JOIN alerts USING (work_id) WHERE place % 20 IN (2, 3, 4) OR place >= 500 AND state <> 'held'
		 ON CONFLICT DO NOTHING`,
		`INSERT INTO ratings SELECT @main, work_id, place % 100 = 5, created_at FROM found JOIN alerts USING (work_id) WHERE place % 50 = 5`,
		`INSERT INTO notices (user_id, work_id, kind, digest_id, created_at)
		 SELECT user_id, work_id, 'published', digest_id, created_at FROM found JOIN alerts USING (work_id) WHERE place % 50 = 6`,
		`DROP TABLE found`,
	}
}

// execEach runs statements in turn, and then renews the statistics.
func execEach(ctx context.Context, pool *pgxpool.Pool, arguments pgx.NamedArgs, statements ...string) error {
	for _, statement := range statements {
		if err := postgres.Exec(ctx, pool, statement, arguments); err != nil {
			return fmt.Errorf("%.40s: %w", statement, err)
		}
	}
	return postgres.Exec(ctx, pool, `ANALYZE`)
}
