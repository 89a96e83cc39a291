package main

import (
	"context"
	"time"

	"citewatch/jobs"
	"citewatch/views/words"
)

type runCommand struct {
	NoCrawl bool `help:"Only match and mail; make no HTTP request."`
}

func (cmd runCommand) Run(ctx context.Context, s settings) error {
	return s.withApp(ctx, anyDatabase, func(a app) error {
		if cmd.NoCrawl {
			a.Crawler = nil
		}
		started := time.Now()
		if err := a.EncodeForScoring(ctx); err != nil {
			return err
		}
		if err := a.withWorkers(ctx, func() error { return a.Cycle(ctx) }); err != nil {
			return err
		}
		report, err := jobs.ReportSince(ctx, a.Pool, started)
		if err != nil {
			return err
		}
		for _, failure := range report.Failures {
			tell("%s", failure)
		}
		tell("%s; %s sent.", words.Count(report.Alerts, "new alert"), words.Count(report.Digests, "digest"))
		if report.Digests > 0 {
			a.mentionMailFolder()
		}
		return nil
	})
}
