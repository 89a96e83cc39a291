// Package pgtest gives each test a database of its own on a real Postgres.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres"
	"citewatch/migrations"
)

// New returns a pool on an empty, migrated database that is dropped when the test ends.
func New(t testing.TB) *pgxpool.Pool {
	t.Helper()
	pool, err := postgres.Connect(t.Context(), URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

// URL is New for tests that connect by themselves.
func URL(t testing.TB) string {
	t.Helper()
	ctx := context.Background() // the test's own context ends before its clean-up
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("citewatch-tests-%d", os.Geteuid()))
	server, err := postgres.Private{Dir: dir, Throwaway: true}.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Leave(); err != nil {
			t.Error(err)
		}
	})
	admin, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		t.Fatal(err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	t.Cleanup(func() {
		if err := errors.Join(postgres.Exec(ctx, admin, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)"), admin.Close(ctx)); err != nil {
			t.Error(err)
		}
	})
	template, err := migratedTemplate(ctx, server, admin)
	if err == nil {
		err = postgres.Exec(ctx, admin, "CREATE DATABASE "+name+" TEMPLATE "+template+" STRATEGY FILE_COPY")
	}
	if err != nil {
		t.Fatal(err)
	}
	return server.URL(name)
}

// migratedTemplate returns a database with today's schema, which is much quicker to copy than to migrate.
func migratedTemplate(ctx context.Context, server *postgres.Server, admin *pgx.Conn) (name string, err error) {
	fingerprint, err := migrations.Fingerprint()
	if err != nil {
		return "", err
	}
	name = "template_" + fingerprint

	if err := postgres.Exec(ctx, admin, "SELECT pg_advisory_lock(1)"); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, postgres.Exec(ctx, admin, "SELECT pg_advisory_unlock(1)")) }()
	exists, err := postgres.Value[bool](ctx, admin, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name)
	if exists || err != nil {
		return name, err
	}
	for _, statement := range []string{"DROP DATABASE IF EXISTS unfinished WITH (FORCE)", "CREATE DATABASE unfinished"} {
		if err := postgres.Exec(ctx, admin, statement); err != nil {
			return "", err
		}
	}
	pool, err := postgres.Open(ctx, server.URL("unfinished"))
	if err != nil {
		return "", err
	}
	pool.Close()
	return name, postgres.Exec(ctx, admin, "ALTER DATABASE unfinished RENAME TO "+name)
}
