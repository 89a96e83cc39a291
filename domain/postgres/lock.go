package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Lock waits until no other transaction holds the named lock, and holds it until tx ends.
func Lock(ctx context.Context, tx pgx.Tx, name string) error {
	return Exec(ctx, tx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, name)
}

// Alone runs do while holding the named lock, across as many transactions as it
// likes. Postgres frees the lock when the process dies, so a crash blocks nobody.
func Alone(ctx context.Context, pool *pgxpool.Pool, name string, do func() error) error {
	return withSession(ctx, pool, func(session DB) error {
		if err := Exec(ctx, session, `SELECT pg_advisory_lock(hashtextextended($1, 0))`, name); err != nil {
			return fmt.Errorf("wait for %s: %w", name, err)
		}
		return do()
	})
}

// AloneOrSkip is Alone for a job that does whatever is left to do. If another such job is waiting for the lock
// already, that one will do it all, and this one returns at once. So one slow job cannot tie up every worker.
func AloneOrSkip(ctx context.Context, pool *pgxpool.Pool, name string, do func() error) error {
	return withSession(ctx, pool, func(session DB) error {
		next := "next in line for " + name
		isNext, err := Value[bool](ctx, session, `SELECT pg_try_advisory_lock(hashtextextended($1, 0))`, next)
		if err != nil || !isNext {
			return err
		}
		if err := Exec(ctx, session, `
			SELECT pg_advisory_lock(hashtextextended($1, 0)), pg_advisory_unlock(hashtextextended($2, 0))`, name, next); err != nil {
			return fmt.Errorf("wait for %s: %w", name, err)
		}
		return do()
	})
}

// withSession calls use with a connection of its own, and afterwards frees the locks that were taken on it.
func withSession(ctx context.Context, pool *pgxpool.Pool, use func(session DB) error) error {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to Postgres: %w", err)
	}
	defer conn.Release()
	defer func() {
		if Exec(ctx, conn, `SELECT pg_advisory_unlock_all()`) != nil {
			_ = conn.Conn().Close(ctx) // closing unlocks too
		}
	}()
	return use(conn)
}
