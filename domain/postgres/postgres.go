// Package postgres opens the database: the pool, its schema, and the private server.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/text"
)

// DB is a pool or a transaction. Beginning a transaction within one makes a savepoint.
type DB interface {
	Begin(ctx context.Context) (pgx.Tx, error)
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// ErrNotFound reports a row that does not exist, or that belongs to someone else.
var ErrNotFound = errors.New("not found")

// Open connects to the database at url and brings its schema up to date.
func Open(ctx context.Context, url string) (*pgxpool.Pool, error) {
	pool, err := Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := Migrate(ctx, pool); err != nil {
		pool.Close()
		return nil, err
	}
	return pool, nil
}

// namePrefix starts the application_name of every release's connections.
const namePrefix = "citewatch-"

// Connect is Open without any change to the database.
func Connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's own message can repeat the password.
		return nil, errors.New("DATABASE_URL is not a Postgres address such as postgres://user:password@host/database. " +
			"In the password, write / as %2F, # as %23, ? as %3F and % as %25")
	}
	config.MaxConns = max(WantedPoolSize(url), SmallestPoolSize)
	config.ConnConfig.RuntimeParams["application_name"] = namePrefix + rand.Text()
	// Compiling the scoring queries takes longer than running them.
	config.ConnConfig.RuntimeParams["jit"] = "off"
	// A query's best plan depends on the size of the arrays that it is given, so each call is planned anew.
	// plan_cache_mode would do that too, but also for the check of every foreign key.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.ConnConfig.RuntimeParams["work_mem"] = "32MB"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	return pool, nil
}

// NameOf returns the name under which a pool's connections show in pg_stat_activity. No other pool has it.
func NameOf(pool *pgxpool.Pool) string {
	return pool.Config().ConnConfig.RuntimeParams["application_name"]
}

// UsedByOthers reports whether another citewatch process is connected to a pool's database.
func UsedByOthers(ctx context.Context, pool *pgxpool.Pool) (bool, error) {
	return Value[bool](ctx, pool, `
		SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND starts_with(application_name, $1) AND application_name <> $2)`,
		namePrefix, NameOf(pool))
}

// All returns the rows of a query as structs, matching columns to fields by name.
func All[T any](ctx context.Context, db DB, sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...) // its error reaches CollectRows
	return pgx.CollectRows(rows, pgx.RowToStructByNameLax[T])
}

// One returns the first row of a query as a struct, or ErrNotFound.
func One[T any](ctx context.Context, db DB, sql string, args ...any) (T, error) {
	return first(ctx, db, pgx.RowToStructByNameLax[T], sql, args)
}

// Column returns the values of a query with one column.
func Column[T any](ctx context.Context, db DB, sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowTo[T])
}

// Value returns the first value of a query with one column, or ErrNotFound.
func Value[T any](ctx context.Context, db DB, sql string, args ...any) (T, error) {
	return first(ctx, db, pgx.RowTo[T], sql, args)
}

func first[T any](ctx context.Context, db DB, scan pgx.RowToFunc[T], sql string, args []any) (T, error) {
	rows, _ := db.Query(ctx, sql, args...)
	value, err := pgx.CollectOneRow(rows, scan)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNotFound
	}
	return value, err
}

// Exec runs a statement whose row count does not matter.
func Exec(ctx context.Context, db DB, sql string, args ...any) error {
	_, err := db.Exec(ctx, sql, args...)
	return err
}

// Change runs a statement that must change a row, and returns ErrNotFound if it does not.
func Change(ctx context.Context, db DB, sql string, args ...any) error {
	tag, err := db.Exec(ctx, sql, args...)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrNotFound
	}
	return err
}

// InTx runs do in a transaction. If Postgres ends that to break a deadlock, do runs again, so it must change nothing but the database.
func InTx(ctx context.Context, db DB, do func(pgx.Tx) error) error {
	const attempts = 3
	_, nested := db.(pgx.Tx) // the locks of the outer transaction would still be held
	for attempt := 1; ; attempt++ {
		if err := pgx.BeginFunc(ctx, db, do); !hasCode(err, deadlockDetected) || nested || attempt == attempts {
			return err
		}
	}
}

// Transact is InTx for a function that returns something.
func Transact[T any](ctx context.Context, db DB, do func(pgx.Tx) (T, error)) (result T, err error) {
	err = InTx(ctx, db, func(tx pgx.Tx) error {
		result, err = do(tx)
		return err
	})
	return result, err
}

// IsDuplicate reports whether err is the violation of a unique constraint.
func IsDuplicate(err error) bool { return hasCode(err, uniqueViolation) }

const (
	uniqueViolation  = "23505"
	deadlockDetected = "40P01"
)

func hasCode(err error, code string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == code
}

// Copy is COPY for rows that are already in memory.
func Copy(ctx context.Context, tx pgx.Tx, table string, columns []string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	if _, err := tx.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromRows(rows)); err != nil {
		return fmt.Errorf("write to %s: %w", table, err)
	}
	return nil
}

// Storable returns an error's message as text that Postgres accepts, whatever a server put in it.
func Storable(err error) string {
	if err == nil {
		return ""
	}
	return text.Shorten(text.Tidy(err.Error()), 1000)
}
