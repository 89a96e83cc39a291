package postgres

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"citewatch/migrations"
)

// HasSchema reports whether some release of citewatch has made its tables in the database.
func HasSchema(ctx context.Context, db DB) (bool, error) {
	return Value[bool](ctx, db, `SELECT to_regclass('goose_db_version') IS NOT NULL AND to_regclass('sources') IS NOT NULL`)
}

// Migrate makes the schema, or brings it up to date. An earlier release cannot open the database afterwards.
func Migrate(ctx context.Context, pool *pgxpool.Pool) error {
	return Alone(ctx, pool, "migrations", func() error {
		db := stdlib.OpenDBFromPool(pool)
		defer db.Close()
		schema, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files)
		if err != nil {
			return fmt.Errorf("read the migrations: %w", err)
		}
		stored, known, err := schema.GetVersions(ctx)
		if err != nil {
			return fmt.Errorf("read the schema's version: %w", err)
		}
		if stored > known {
			return fmt.Errorf("the database has schema %d but this citewatch knows only %d: install the newer release that wrote it", stored, known)
		}
		if _, err := schema.Up(ctx); err != nil {
			return fmt.Errorf("migrate the database: %w", err)
		}
		if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return applyFunctions(ctx, tx) }); err != nil {
			return err
		}

		queue, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
		if err == nil {
			_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
		}
		if err != nil {
			return fmt.Errorf("migrate the job queue: %w", err)
		}
		return nil
	})
}

// applyFunctions replaces the functions, views and triggers if they are not this release's. Doing so at every start
// would wait for the other processes' queries. The fingerprint of those in place is kept as the comment
// on goose's table, where restoring a backup cannot overwrite it.
func applyFunctions(ctx context.Context, tx pgx.Tx) error {
	fingerprint, err := migrations.Fingerprint()
	if err != nil {
		return err
	}
	applied, err := Value[string](ctx, tx, `SELECT coalesce(obj_description('goose_db_version'::regclass, 'pg_class'), '')`)
	if err != nil || applied == fingerprint {
		return err
	}
	scripts, err := migrations.Functions()
	if err != nil {
		return err
	}
	for _, script := range scripts {
		if err := Exec(ctx, tx, script.SQL); err != nil {
			return fmt.Errorf("apply %s: %w", script.Path, err)
		}
	}
	return Exec(ctx, tx, `COMMENT ON TABLE goose_db_version IS '`+fingerprint+`'`)
}
