package migrations_test

import (
	"database/sql"
	"testing"

	"github.com/pressly/goose/v3"

	"citewatch/migrations"
)

// mustIn returns a function that takes the results of a call, and fails the test if there is an error.
func mustIn(t *testing.T) func(any, error) {
	return func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
}

// databaseAt empties a database, and migrates it only as far as a version.
func databaseAt(t *testing.T, address string, version int64) *sql.DB {
	t.Helper()
	must := mustIn(t)
	db, err := sql.Open("pgx", address)
	must(db, err)
	t.Cleanup(func() { must(nil, db.Close()) })
	must(db.ExecContext(t.Context(), `DROP SCHEMA public CASCADE; CREATE SCHEMA public`))
	migrateTo(t, db, version)
	return db
}

func migrateTo(t *testing.T, db *sql.DB, version int64) {
	t.Helper()
	schema, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files)
	if err == nil {
		_, err = schema.UpTo(t.Context(), version)
	}
	if err != nil {
		t.Fatal(err)
	}
}
