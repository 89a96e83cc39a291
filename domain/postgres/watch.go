package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A dead server's last queries must end before another can start, so a restart is tried for a while.
const (
	restartAttempts = 20
	restartPause    = time.Second
)

// watch keeps the server running for a pool until stop is called. That outlasts ctx, since jobs that are told to stop still write.
func (s *Server) watch(ctx context.Context, pool *pgxpool.Pool) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var watching sync.WaitGroup
	watching.Go(func() {
		err := s.keepRunning(ctx, func() {
			pool.Reset() // its connections were to the dead server
			if s.Log != nil {
				s.Log.Warn("the private Postgres had stopped, and answers again", "log", s.logFile())
			}
		})
		if err != nil {
			select {
			case s.Lost <- err:
			case <-ctx.Done():
			}
		}
	})
	return func() { cancel(); watching.Wait() }
}

// keepRunning starts the server again whenever it dies, and calls back each time that it answers again.
// It returns nil when ctx ends, or an error when the server will not start.
func (s *Server) keepRunning(ctx context.Context, onRestart func()) error {
	for first := true; ; first = false {
		conn, err := s.connectOrRestart(ctx)
		if conn == nil {
			return err
		}
		if !first {
			onRestart()
		}
		// Nothing is ever sent on this connection, so waiting costs nothing, and ends when it breaks.
		_ = conn.WaitForNotification(ctx)
		_ = conn.Close(ctx)
	}
}

// connectOrRestart connects to the server, and starts it if need be. It returns neither connection nor error if ctx ends.
func (s *Server) connectOrRestart(ctx context.Context) (*pgconn.PgConn, error) {
	for attempts := 0; ctx.Err() == nil; {
		conn, err := pgconn.Connect(ctx, s.URL("postgres"))
		if err == nil {
			return conn, nil
		}
		// A server that answers with an error is alive, and may take long to recover.
		if _, alive := errors.AsType[*pgconn.PgError](err); !alive && ctx.Err() == nil {
			failure := s.restart()
			attempts++
			if attempts >= restartAttempts {
				return nil, fmt.Errorf("the private Postgres has stopped, and could not be started again: %w", errors.Join(failure, err))
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(restartPause):
		}
	}
	return nil, nil
}

// restart launches the server unless another process that shares it has done so.
func (s *Server) restart() error {
	starting, err := s.lockStartAndStop()
	if err != nil {
		return err
	}
	defer starting.Close()
	if s.isRunning() {
		return nil
	}
	return s.launch()
}
