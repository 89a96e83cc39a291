package migrations_test

import (
	"testing"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile/upload"
)

// earlierImports are two imports of seeds that share work 2, and one of what was read.
// The user added the seed of work 4 themselves, and had read work 4.
const earlierImports = `
	INSERT INTO users (email, confirmed, next_digest_at, unsubscribe_token) VALUES ('ida@example.org', true, now(), 'token');
	INSERT INTO works SELECT work, 1 FROM generate_series(1, 4) work;
	INSERT INTO records (work_id, owner_id, origin, key, digest, title_key, blocks, head)
	SELECT work, 1, 'upload', work, '', work, '{}', json_build_object('title', 'Eels, part ' || work) FROM generate_series(1, 4) work;
	INSERT INTO profiles (user_id, name, created_at) VALUES (1, 'Thesis', '2026-01-02'), (1, 'By hand', '2025-01-01');
	INSERT INTO uploads (user_id, name, purpose, author, stage, profile_ids, created_at, stepped_at) VALUES
		(1, 'first', 'seeds', '', 'done', '{1}', '2026-01-01', '2026-01-02'), (1, 'second', 'seeds', '', 'done', '{2}', '2026-02-01', '2026-02-02'),
		(1, 'read', 'read', '', 'done', '{}', '2026-03-01', '2026-03-02');
	INSERT INTO upload_entries VALUES (1, 1, 1, 'added', 1, '', '{Sea}'), (1, 1, 2, 'added', 2, '', '{Sea}'),
		(2, 2, 1, 'already there', 2, '', '{}'), (2, 2, 2, 'added', 3, '', '{}'), (2, 2, 3, 'added', 4, '', '{}'),
		(3, 3, 1, 'added', 3, '', '{}'), (3, 3, 2, 'added', 4, '', '{}');
	INSERT INTO interests (profile_id, user_id, kind, value, work_id, created_at) VALUES
		(1, 1, 'seed', '', 1, '2026-01-02 00:01'), (1, 1, 'seed', '', 2, '2026-01-02 00:01'), (2, 1, 'seed', '', 3, '2026-02-02 00:01'), (2, 1, 'seed', '', 4, '2025-01-01');
	INSERT INTO work_keys VALUES ('doi:10.5555/four', 1, 4);
	INSERT INTO marks (user_id, work_id, imported, read, marked_at) VALUES
		(1, 1, true, false, '2026-01-01'), (1, 2, true, false, '2026-01-01'), (1, 3, true, true, '2026-02-01'), (1, 4, true, true, '2025-01-01')`

func TestImportsOfAnEarlierReleaseCanBeUndone(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), pgtest.URL(t)
	must := mustIn(t)
	must(databaseAt(t, address, 16).ExecContext(ctx, earlierImports))
	db, err := postgres.Open(ctx, address)
	must(db, err)
	defer db.Close()

	for _, step := range []struct {
		undo upload.ID
		want string
	}{
		{1, "profiles Thesis{sea}, By hand{}; seeds {2,3,4} records {2,3,4} imported {2,3,4} read {3,4}"},
		{3, "profiles Thesis{sea}, By hand{}; seeds {2,3,4} records {2,3,4} imported {2,3,4} read {4}"},
		{2, "profiles By hand{}; seeds {4} records {} imported {} read {4}"},
	} {
		must(nil, upload.Undo(ctx, db, 1, step.undo))
		u, err := upload.ByID(ctx, db, step.undo)
		must(u, err)
		must(nil, u.EraseWithdrawn(ctx, db))
		got, err := postgres.Value[string](ctx, db, `
			SELECT format('profiles %s; seeds %s records %s imported %s read %s',
				(SELECT string_agg(name || imported_as::text, ', ' ORDER BY id) FROM profiles), ARRAY (SELECT work_id FROM interests ORDER BY 1),
				ARRAY (SELECT work_id FROM records ORDER BY 1), ARRAY (SELECT work_id FROM marks WHERE imported ORDER BY 1), ARRAY (SELECT work_id FROM marks WHERE read ORDER BY 1))`)
		if must(got, err); got != step.want {
			t.Errorf("undoing import %d leaves\n%s\nand should leave\n%s", step.undo, got, step.want)
		}
	}
}
