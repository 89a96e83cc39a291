package postgres

import (
	"context"
	"errors"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Open is Connect, and brings the schema up to date.
func (p Private) Open(ctx context.Context) (pool *pgxpool.Pool, closeAll func() error, err error) {
	if pool, closeAll, err = p.Connect(ctx); err != nil {
		return nil, nil, err
	}
	if err := Migrate(ctx, pool); err != nil {
		return nil, nil, errors.Join(err, closeAll())
	}
	return pool, closeAll, nil
}

// Connect starts the private server and connects to its database. Until closing leaves the server, it is started again if it dies.
func (p Private) Connect(ctx context.Context) (pool *pgxpool.Pool, closeAll func() error, err error) {
	server, err := p.Start(ctx)
	if err != nil {
		return nil, nil, err
	}
	if pool, err = Connect(ctx, server.URL("postgres")); err != nil {
		return nil, nil, errors.Join(err, server.Leave())
	}
	stopWatching := server.watch(ctx, pool)
	return pool, func() error {
		stopWatching()
		pool.Close()
		return server.Leave()
	}, nil
}

// OpenThrowaway opens an empty database in a new temporary folder. Closing deletes it.
func OpenThrowaway(ctx context.Context) (pool *pgxpool.Pool, closeAll func() error, err error) {
	dir, err := os.MkdirTemp("", "citewatch-")
	if err != nil {
		return nil, nil, err
	}
	pool, closeServer, err := Private{Dir: dir, Throwaway: true}.Open(ctx)
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	return pool, func() error { return errors.Join(closeServer(), os.RemoveAll(dir)) }, nil
}
