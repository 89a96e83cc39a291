package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"citewatch/domain/postgres/backup"
	"citewatch/domain/profile/edit"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. One that is there is replaced only once the new one is whole."`
}

func (cmd backupCommand) Run(ctx context.Context, s settings) error {
	unfinished, err := os.CreateTemp(filepath.Dir(cmd.File), ".citewatch-backup-") // readable by its owner only
	if err != nil {
		return fmt.Errorf("make a file beside %s: %w", cmd.File, err)
	}
	defer os.Remove(unfinished.Name())
	err = s.withApp(ctx, func(a app) error { return backup.Write(ctx, a.Pool, unfinished) })
	if err := errors.Join(err, unfinished.Sync(), unfinished.Close()); err != nil {
		return err
	}
	return os.Rename(unfinished.Name(), cmd.File)
}

type restoreCommand struct {
	File    string `arg:"" help:"A file that backup wrote."`
	Replace bool   `help:"Delete all that the database holds now."`
}

func (cmd restoreCommand) Run(ctx context.Context, s settings) error {
	archive, err := zip.OpenReader(cmd.File)
	if err != nil {
		return fmt.Errorf("%s is not a whole backup: %w", cmd.File, err)
	}
	defer archive.Close()
	return s.withApp(ctx, func(a app) error {
		var display stageDisplay
		err := backup.Restore(ctx, a.Pool, &archive.Reader, cmd.Replace, display.show)
		display.clear()
		if errors.Is(err, backup.ErrNotEmpty) {
			return fmt.Errorf("%w, and nothing was changed; restore into a new data folder, or add --replace to delete them", err)
		}
		if err != nil {
			return err
		}
		if err := edit.FinishUpgrade(ctx, a.Pool); err != nil {
			return err
		}
		tell("The backup is restored.")
		return nil
	})
}
