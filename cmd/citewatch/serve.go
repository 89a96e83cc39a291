package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"citewatch/domain/account"
	"citewatch/jobs"
	"citewatch/web"
)

const (
	headerTimeout = 10 * time.Second
	// bodyTimeout leaves time for a large upload over a slow line.
	bodyTimeout = 10 * time.Minute
	idleTimeout = 2 * time.Minute
	// shutdownGrace is how long requests in flight may take once the server is told to stop.
	shutdownGrace = 10 * time.Second
)

type serveCommand struct {
	Tick time.Duration `hidden:"" help:"How often the scheduler looks for what is due."`
}

func (cmd serveCommand) Run(ctx context.Context, s settings) error {
	proxies, err := parseNetworks("CITEWATCH_TRUSTED_PROXIES", s.TrustedProxies)
	if err != nil {
		return err
	}
	listener, err := s.bind(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	return s.withApp(ctx, anyDatabase, func(a app) error {
		stopMetrics, err := a.serveMetrics(ctx, "CITEWATCH_METRICS_LISTEN", s.MetricsListen)
		if err != nil {
			return err
		}
		defer stopMetrics()
		if err := a.offerSetUp(ctx); err != nil {
			return err
		}
		return a.withWorkers(ctx, func() error { return a.serve(ctx, listener, proxies, cmp.Or(cmd.Tick, jobs.DefaultTick)) })
	})
}

// bind takes the port before anything slow is started, and notes which one it got.
func (s *settings) bind(ctx context.Context) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.listen())
	if err != nil {
		return nil, fmt.Errorf("%w; set CITEWATCH_LISTEN to another address", err)
	}
	if _, port, _ := net.SplitHostPort(s.listen()); port == "0" {
		s.Listen = listener.Addr().String()
	}
	return listener, nil
}

// offerSetUp prints the link that creates the first admin, if there is none yet.
func (a app) offerSetUp(ctx context.Context) error {
	if done, err := account.HasAdmin(ctx, a.Pool); done || err != nil {
		return err
	}
	path, err := account.Link{Purpose: account.SetUp}.Issue(ctx, a.Pool)
	if err == nil {
		fmt.Printf("Open this one-time link to create the admin account:\n\n    %s%s\n\n", a.BaseURL, path)
	}
	return err
}

// serve runs the site and the scheduler until ctx ends, and lets requests in flight finish.
func (a app) serve(ctx context.Context, listener net.Listener, proxies []netip.Prefix, tick time.Duration) error {
	site, err := web.New(web.Config{Pool: a.Pool, Log: a.Log, BaseURL: a.address, Kinds: a.Crawler.Kinds(), MailFolder: a.Mailer.Folder(),
		TrustedProxies: proxies, Metrics: a.Metrics, Encoder: a.Encoder, SignOn: web.SignOn{SignOn: a.signOnRules, Provider: a.SignOn}})
	if err != nil {
		return err
	}
	stopScheduler := a.Schedule(ctx, tick)
	defer stopScheduler()

	server := &http.Server{Handler: site, ReadHeaderTimeout: headerTimeout, ReadTimeout: bodyTimeout, IdleTimeout: idleTimeout}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	a.mentionMailFolder()
	fmt.Printf("citewatch is at %s (Ctrl-C stops it)\n", a.BaseURL)
	select {
	case err := <-failed:
		return err
	case err := <-a.databaseLost:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func (a app) mentionMailFolder() {
	if folder := a.Mailer.Folder(); folder != "" {
		tell("CITEWATCH_SMTP_URL is not set, so email is saved as files in %s", folder)
	}
}

type workerCommand struct {
	// A worker often shares its machine and its settings with serve, so it cannot take serve's address.
	WorkerMetricsListen string `env:"CITEWATCH_WORKER_METRICS_LISTEN" placeholder:"HOST:PORT" help:"An address on which to serve this worker's Prometheus metrics."`
}

func (cmd workerCommand) Run(ctx context.Context, s settings) error {
	return s.withApp(ctx, anyDatabase, func(a app) error {
		stopMetrics, err := a.serveMetrics(ctx, "CITEWATCH_WORKER_METRICS_LISTEN", cmd.WorkerMetricsListen)
		if err != nil {
			return err
		}
		defer stopMetrics()
		return a.withWorkers(ctx, func() error {
			tell("The workers are running (Ctrl-C stops them)")
			select {
			case err := <-a.databaseLost:
				return err
			case <-ctx.Done():
				return nil
			}
		})
	})
}
