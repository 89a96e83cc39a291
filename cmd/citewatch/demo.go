package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"citewatch/cmd/citewatch/demo"
	"citewatch/domain/account"
	"citewatch/jobs"
	"citewatch/jobs/crawl"
	sample "citewatch/testdata/demo"
)

type demoCommand struct {
	Papers *os.File `arg:"" optional:"" help:"A file of real papers to use in place of the invented ones."`
}

func (cmd demoCommand) Run(ctx context.Context, given settings) error {
	var papers io.Reader = bytes.NewReader(sample.Library)
	if cmd.Papers != nil {
		defer cmd.Papers.Close()
		papers = cmd.Papers
	}
	story, err := demo.New(papers, os.Stdout)
	if err != nil {
		return err
	}
	defer story.Close()

	// Nothing but the address is taken from the environment: the demo must touch no real database, mailbox or service.
	s := settings{Listen: given.Listen, BaseURL: given.BaseURL, Offline: true, AllowNetworks: []string{"127.0.0.1"}}
	for _, service := range crawl.Services {
		s.ServiceURLs = append(s.ServiceURLs, service+"="+story.ServiceURL(service))
	}
	listener, err := s.bind(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	if s.DataDir, err = os.MkdirTemp("", "citewatch-demo-"); err != nil {
		return err
	}
	return errors.Join(s.withApp(ctx, anyDatabase, func(a app) error {
		return a.withWorkers(ctx, func() error {
			reader, err := story.Play(ctx, a.Workers, s.DataDir)
			if err != nil {
				return err
			}
			fmt.Printf("\nSign in as %s with this one-time link. Everything is deleted when you stop.\n\n    ", reader.Email)
			if err := a.printLink(ctx, a.Pool, account.SignIn, reader); err != nil {
				return err
			}
			fmt.Println()
			return a.serve(ctx, listener, nil, jobs.DefaultTick)
		})
	}), os.RemoveAll(s.DataDir))
}
