package backup_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/backup"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/migrations"
	"citewatch/testdata/slowtest"
)

func backupOf(t *testing.T, pool *pgxpool.Pool) *zip.Reader {
	t.Helper()
	var file bytes.Buffer
	if err := backup.Write(t.Context(), pool, &file); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// contents returns every line of a backup, in an order that does not depend on where rows lie.
func contents(t *testing.T, archive *zip.Reader) []string {
	t.Helper()
	var lines []string
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			lines = append(lines, file.Name+line)
		}
	}
	slices.Sort(lines)
	return lines
}

func TestARoundTrip(t *testing.T) {
	t.Parallel()
	first, second := jobstest.New(t), jobstest.New(t)
	first.Background()
	first.Reader("reader@example.org", profile.Document{Name: "Coast\t\\", Keywords: []string{"eel"}, Seeds: []string{"10.5555/invented.17"}})
	sent := paper.Record{Title: "Eels that were sent", DOI: "10.5555/sent"}
	first.News(sent)
	first.Run()
	archive := backupOf(t, first.Pool)

	second.User("earlier@example.org")
	before := contents(t, backupOf(t, second.Pool))
	if err := backup.Restore(t.Context(), second.Pool, archive, false, nil); !errors.Is(err, backup.ErrNotEmpty) || !slices.Equal(before, contents(t, backupOf(t, second.Pool))) {
		t.Fatalf("restoring over data unasked: %v", err)
	}
	second.Must(backup.Restore(t.Context(), second.Pool, archive, true, nil))
	if !slices.Equal(contents(t, archive), contents(t, backupOf(t, second.Pool))) {
		t.Error("the restored installation differs from the first")
	}

	second.News(sent, paper.Record{Title: "Eels that are new", DOI: "10.5555/new"})
	second.Run()
	jobstest.Says(t, second.Mail.Next().Subject, "New paper: Eels that are new")
}

// A user is stored under each schema in turn. They must all come through
// opening the database, and through restoring its backup.
func TestDataOfEachEarlierSchemaKeepsOpening(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	old, restored := pgtest.New(t), pgtest.New(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db := stdlib.OpenDBFromPool(old)
	defer db.Close()
	schema, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files)
	must(err)
	must(postgres.Exec(t.Context(), old, `DROP SCHEMA public CASCADE; CREATE SCHEMA public`))
	var emails []string
	check := func(pool *pgxpool.Pool) {
		t.Helper()
		for _, email := range emails {
			_, err := account.ByEmail(t.Context(), pool, email)
			must(err)
		}
	}
	for _, migration := range schema.ListSources() {
		_, err := schema.UpTo(t.Context(), migration.Version)
		must(err)
		emails = append(emails, fmt.Sprintf("schema%d@example.org", migration.Version))
		must(postgres.Exec(t.Context(), old, `INSERT INTO users (email, confirmed, next_digest_at, unsubscribe_token) VALUES ($1, true, now(), $1)`, emails[len(emails)-1]))
		must(backup.Restore(t.Context(), restored, backupOf(t, old), true, nil))
		check(restored)
	}
	opened, err := postgres.Open(t.Context(), old.Config().ConnString())
	must(err)
	defer opened.Close()
	check(opened)

	must(postgres.Exec(t.Context(), old, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`))
	_, openErr := postgres.Open(t.Context(), old.Config().ConnString())
	for _, err := range []error{openErr, backup.Restore(t.Context(), restored, backupOf(t, old), true, nil)} {
		jobstest.Says(t, fmt.Sprint(err), "install the newer release")
	}
}
