package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"

	"citewatch/domain/account"
	"citewatch/domain/meaning"
	"citewatch/domain/metrics"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/edit"
	"citewatch/jobs"
	"citewatch/jobs/crawl"
	"citewatch/jobs/modelfetch"
)

// An app is the parts of citewatch, wired together on an open database.
type app struct {
	jobs.Workers
	address     *url.URL
	signOnRules account.SignOn
	// databaseLost says why the private Postgres is gone for good. A command that would run for ever must then end.
	databaseLost <-chan error
}

// withApp checks the settings, opens and upgrades the database, and closes it again after do.
func (s settings) withApp(ctx context.Context, n need, do func(app) error) error {
	dir, err := s.dataDir()
	if err != nil {
		return err
	}
	address, err := s.baseURL()
	if err != nil {
		return err
	}
	mailer, err := s.mailer(filepath.Join(dir, "mail"))
	if err != nil {
		return err
	}
	crawling, err := s.crawlOptions()
	if err != nil {
		return err
	}
	signOnRules, err := s.signOnRules()
	if err != nil {
		return err
	}
	signOn, err := s.signOnProvider(signOnRules, address, crawling.Fetch)
	if err != nil {
		return err
	}
	log := newLog()
	databaseLost := make(chan error)
	pool, closeAll, err := s.openDatabase(ctx, dir, n, log, databaseLost)
	if err != nil {
		return err
	}
	if err := postgres.Migrate(ctx, pool); err != nil {
		return errors.Join(err, closeAll())
	}
	workers := jobs.Workers{
		Pool:    pool,
		Log:     log,
		Crawler: crawl.New(pool, log, crawling),
		Mailer:  mailer,
		BaseURL: address.String(),
		SignOn:  signOn,
		Metrics: metrics.New(),
		Encoder: meaning.NewEncoder(s.modelDir()),
		Hub:     modelfetch.DefaultHub(operatorsTransport(crawling.Fetch)),
	}
	if err = edit.FinishUpgrade(ctx, pool); err == nil {
		err = do(app{Workers: workers, address: address, signOnRules: signOnRules, databaseLost: databaseLost})
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted; what was finished is kept")
	}
	return errors.Join(err, closeAll())
}

// withWorkers runs do while this process works the queues.
func (a app) withWorkers(ctx context.Context, do func() error) error {
	limitHeapGrowth()
	stop, err := a.Start(ctx)
	if err != nil {
		return err
	}
	return errors.Join(do(), stop())
}

func newLog() *slog.Logger { return slog.New(slog.NewTextHandler(os.Stderr, nil)) }

// tell writes a line for the person at the terminal. Standard output is kept for data.
func tell(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
