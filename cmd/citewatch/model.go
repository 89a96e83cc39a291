package main

import (
	"context"
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"

	"citewatch/domain/textmodel"
	"citewatch/jobs/modelfetch"
	"citewatch/jobs/proxy"
	"citewatch/views/words"
)

type modelCommand struct{}

func (modelCommand) Run(ctx context.Context, s settings) error {
	dir := s.modelDir()
	if model, err := textmodel.Open(dir); err == nil && model.Name() != textmodel.DefaultName {
		tell("The folder holds a model other than %s, so nothing is fetched.", textmodel.DefaultName)
	} else if err := fetchModel(ctx, dir); err != nil {
		return err
	}
	_, err := fmt.Println(dir)
	return err
}

func fetchModel(ctx context.Context, dir string) error {
	through, err := proxy.Read(os.Getenv)
	if err != nil {
		return err
	}
	var bar *progressbar.ProgressBar
	err = modelfetch.DefaultHub(through.Transport()).Fetch(ctx, dir, func(done, total int64) {
		if bar == nil {
			tell("Fetching %s (%s)…", textmodel.DefaultName, words.Megabytes(total))
			bar = newBar("", total)
		}
		_ = bar.Set64(done) // a bar that cannot be drawn harms nothing
	})
	if bar != nil {
		_ = bar.Clear()
	}
	return err
}
