package source

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// longestWait is how long a worker waits for its turn rather than putting its job off.
const longestWait = 2 * time.Minute

// TakeTurn runs request when it is the turn of key, a service or a host: one request at a
// time among all processes, and none until the rest that the last one asked for is over.
// If that is far off it runs nothing, and returns when to come back.
func TakeTurn(ctx context.Context, pool *pgxpool.Pool, key string, request func() (rest time.Duration)) (busyUntil time.Time, err error) {
	err = postgres.Alone(ctx, pool, "pace "+key, func() error {
		wait, err := postgres.Value[time.Duration](ctx, pool, `
			SELECT coalesce((SELECT next_at - clock_timestamp() FROM paces WHERE key = $1 AND next_at > clock_timestamp()), '0')`, key)
		if err != nil {
			return fmt.Errorf("read the pace of %s: %w", key, err)
		}
		if wait > longestWait {
			busyUntil = time.Now().Add(wait)
			return nil
		}
		if err := task.Sleep(ctx, wait); err != nil {
			return err
		}
		rest := request()
		// A request that was cut short still counts against the rate.
		return postgres.Exec(context.WithoutCancel(ctx), pool, `
			INSERT INTO paces VALUES ($1, clock_timestamp() + $2) ON CONFLICT (key) DO UPDATE SET next_at = excluded.next_at`, key, rest)
	})
	return busyUntil, err
}

// Prune deletes what is no longer worth keeping: rests that are over, and runs older than two years.
func Prune(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `
		WITH paces AS (DELETE FROM paces WHERE next_at < now() - interval '1 day')
		DELETE FROM source_runs WHERE started_at < now() - interval '2 years'`)
}
