package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres"
	"citewatch/jobs/proxy"
)

const downloadTimeout = 10 * time.Minute

// A need is what a command asks of the database before anything in it is changed.
type need int

const (
	// anyDatabase is for a command that may start an installation.
	anyDatabase need = iota
	// existingInstallation keeps a mistaken setting from making a new, empty one.
	existingInstallation
	// soleUse is anyDatabase, as long as no other process uses it.
	soleUse
)

// place names where the settings say that the installation is, without any password.
func (s settings) place(dir string) string {
	if s.DatabaseURL == "" {
		return "the data folder " + dir
	}
	return "the database that DATABASE_URL names"
}

const checkThePlace = "run this as the server's user, with its CITEWATCH_DATA_DIR or DATABASE_URL"

func (s settings) noInstallation(dir string) error {
	return fmt.Errorf("there is no installation in %s; %s", s.place(dir), checkThePlace)
}

// openDatabase connects to the database if it meets a need, and leaves its schema as it is.
func (s settings) openDatabase(ctx context.Context, dir string, n need, log *slog.Logger, lost chan<- error) (*pgxpool.Pool, func() error, error) {
	if n == existingInstallation && s.DatabaseURL == "" {
		exists, err := postgres.Private{Dir: dir}.Exists()
		if err != nil {
			return nil, nil, fmt.Errorf("read the data folder: %w; %s", err, checkThePlace)
		}
		if !exists {
			return nil, nil, s.noInstallation(dir)
		}
	}
	pool, closeAll, err := s.connect(ctx, dir, log, lost)
	if err != nil {
		return nil, nil, err
	}
	if err := s.checkNeed(ctx, pool, dir, n); err != nil {
		return nil, nil, errors.Join(err, closeAll())
	}
	return pool, closeAll, nil
}

func (s settings) checkNeed(ctx context.Context, pool *pgxpool.Pool, dir string, n need) error {
	switch n {
	case existingInstallation:
		if installed, err := postgres.HasSchema(ctx, pool); installed || err != nil {
			return err
		}
		return s.noInstallation(dir)
	case soleUse:
		if shared, err := postgres.UsedByOthers(ctx, pool); !shared || err != nil {
			return err
		}
		return errors.New("another citewatch process is using the database, and nothing was changed; stop every serve and worker first")
	default:
		return nil
	}
}

// connect reaches the outside Postgres, or else the private one, which tells lost if it dies and will not start again.
func (s settings) connect(ctx context.Context, dir string, log *slog.Logger, lost chan<- error) (*pgxpool.Pool, func() error, error) {
	if s.DatabaseURL == "" {
		through, err := proxy.Read(os.Getenv)
		if err != nil {
			return nil, nil, err
		}
		downloader := &http.Client{Transport: through.Transport(), Timeout: downloadTimeout}
		return postgres.Private{Dir: dir, Offline: s.Offline, Downloader: downloader, Log: log, Lost: lost}.Connect(ctx)
	}
	if wanted := postgres.WantedPoolSize(s.DatabaseURL); wanted < postgres.SmallestPoolSize {
		log.Warn("pool_max_conns in DATABASE_URL is too few for the workers", "given", wanted, "used", postgres.SmallestPoolSize)
	}
	pool, err := postgres.Connect(ctx, s.DatabaseURL)
	return pool, func() error { pool.Close(); return nil }, err
}
