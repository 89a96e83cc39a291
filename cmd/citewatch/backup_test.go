package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/testdata/slowtest"
)

func TestCommandsThatNeedAnInstallationMakeNone(t *testing.T) {
	t.Parallel()
	mistyped := filepath.Join(t.TempDir(), "citewacth")
	i := install(t, "CITEWATCH_DATA_DIR="+mistyped)
	good := i.file("backup.zip", "last night's")
	for _, command := range [][]string{{"backup", good}, {"user", "link", reader}, {"user", "token", reader}, {"alerts", "--user", reader},
		{"profile", "export", "--user", reader}, {"reindex"}} {
		says(t, i.fail(command...), "no installation in the data folder "+mistyped)
	}
	if _, err := os.Stat(mistyped); err == nil {
		t.Error("the mistyped folder was made")
	}

	pool := pgtest.New(t)
	outside := install(t, "DATABASE_URL="+pool.Config().ConnString())
	says(t, outside.fail("backup", good), "no users, papers or sources")
	must(pool.Exec(t.Context(), `CREATE SCHEMA vacant`))(t)
	vacant := install(t, "DATABASE_URL="+pool.Config().ConnString()+"&search_path=vacant")
	says(t, vacant.fail("backup", good), "no installation in the database")
	says(t, string(must(os.ReadFile(good))(t)), "last night's")
}

func TestABackupLeavesAnOlderSchemaAsItIs(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	old := install(t)
	old.loadRelease1()
	file := filepath.Join(old.dir, "backup.zip")
	backup := old.start("backup", file)
	if err := backup.wait(); err != nil {
		t.Fatal(err, &backup.stderr)
	}
	says(t, backup.stderr.String(), "Saved 2 users", old.dir)
	old.withBareDatabase(func(conn *pgx.Conn) {
		if schema := must(postgres.Value[int](t.Context(), conn, `SELECT max(version_id) FROM goose_db_version`))(t); schema != 14 {
			t.Errorf("the database was upgraded to schema %d", schema)
		}
	})
	archive := must(zip.OpenReader(file))(t)
	defer archive.Close()
	says(t, string(must(fs.ReadFile(archive, "citewatch-backup.json"))(t)), `"schema":14,`)

	url := pgtest.URL(t)
	moved, other := install(t, "DATABASE_URL="+url), must(postgres.Open(t.Context(), url))(t)
	says(t, moved.fail("restore", "--replace", file), "another citewatch process", "nothing was changed")
	other.Close()
	moved.run("restore", "--replace", file)
	sameAlerts(t, moved.run("alerts", "--user", "ida@example.org"), string(must(os.ReadFile(filepath.Join(release1, "alerts-ida.jsonl")))(t)))

	// The upgrade has started a reindex.
	for _, want := range []string{"The reindex is cancelled", "No reindex is under way"} {
		cancel := moved.start("reindex", "--cancel")
		cancel.printed(want)
	}
	says(t, moved.fail("reindex", "--work", "99999"), "no paper with the number 99999")
	says(t, moved.fail("reindex", "--source", "99999"), "no source with the number 99999")
	says(t, moved.fail("restore", file+".missing"), "no such file", "!whole backup")
	says(t, moved.fail("restore", moved.file("cut.zip", "PK")), "not a whole backup")
}

func TestServeChecksItsProxiesBeforeItMakesAnything(t *testing.T) {
	t.Parallel()
	i := install(t, "CITEWATCH_TRUSTED_PROXIES=campus")
	says(t, i.fail("serve"), "CITEWATCH_TRUSTED_PROXIES")
	if made := must(os.ReadDir(i.dir))(t); len(made) > 0 {
		t.Errorf("it made %v", made)
	}
}
