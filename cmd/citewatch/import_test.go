package main

import (
	"path/filepath"
	"testing"

	"citewatch/domain/postgres/pgtest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

func TestImportOnAFullDiskStopsAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	disk := pgtest.NewDisk(t, w.Pool)
	// A real disk refuses only what needs more room, and so lets the program start.
	w.Exec(`DO $$ DECLARE name text; BEGIN
		FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('records', 'lookups') LOOP
			EXECUTE format('DROP TRIGGER full_disk ON %I', name);
		END LOOP;
	END $$`)
	i := install(t, "DATABASE_URL="+w.Pool.Config().ConnString())
	papers := i.file("papers.jsonl", `{"title": "Eels at dusk"}`+"\n{broken\n")
	identifier := i.file("identifier.ris", "TY  - JOUR\nDO  - 10.5555/invented\nER  - \n")
	last := i.file("last.jsonl", `{"title": "Crabs at dawn"}`)

	w.Must(disk.SetFull(t.Context(), true))
	for _, first := range []string{papers, identifier} {
		says(t, i.fail("import", first, last), "stopped in "+first, "1 later file", "No space left", "run the same command again",
			"!went in", "!will be looked up", "!last.jsonl")
	}
	w.Must(disk.SetFull(t.Context(), false))
	says(t, i.fail("import", papers, identifier, last), "2 added", "1 skipped", "the rest went in")
}

func TestRestoreSaysHowFarItIs(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	i := install(t, "DATABASE_URL="+pgtest.URL(t))
	i.run("import", i.file("papers.jsonl", `{"title": "Eels at dusk"}`))
	backup := filepath.Join(i.dir, "backup.zip")
	i.run("backup", backup)
	says(t, i.fail("restore", backup), "!Reading", "!is restored")
	for range 2 {
		restore := i.start("restore", "--replace", backup)
		if err := restore.wait(); err != nil || restore.stdout.String() != "" {
			t.Fatalf("%v\n%s%s", err, &restore.stdout, &restore.stderr)
		}
		says(t, restore.stderr.String(), "Reading the backup: 100%", "Storing it: 100%", "Finishing", "The backup is restored.", "!Upgrading")
	}
}
