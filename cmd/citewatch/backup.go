package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres/backup"
	"citewatch/domain/profile/edit"
	"citewatch/views/words"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. One that is there is replaced only once the new one is whole."`
}

// Run does not upgrade the database, so the release that wrote it can still open it and restore the backup.
func (cmd backupCommand) Run(ctx context.Context, s settings) (err error) {
	dir, err := s.dataDir()
	if err != nil {
		return err
	}
	pool, closeAll, err := s.openDatabase(ctx, dir, existingInstallation, newLog(), nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeAll()) }()
	size, err := backup.Measure(ctx, pool)
	if err != nil {
		return fmt.Errorf("count what the database holds: %w", err)
	}
	// Another command with the same mistaken setting may have made it, and its backup must not replace a good one.
	if size == (backup.Size{}) {
		return fmt.Errorf("the installation in %s has no users, papers or sources, so nothing was saved; %s", s.place(dir), checkThePlace)
	}
	if err := cmd.write(ctx, pool); err != nil {
		return err
	}
	tell("Saved %s, %s and %s from %s to %s.",
		words.Count(size.Users, "user"), words.Count(size.Papers, "paper"), words.Count(size.Sources, "source"), s.place(dir), cmd.File)
	return nil
}

func (cmd backupCommand) write(ctx context.Context, pool *pgxpool.Pool) error {
	unfinished, err := os.CreateTemp(filepath.Dir(cmd.File), ".citewatch-backup-") // readable by its owner only
	if err != nil {
		return fmt.Errorf("make a file beside %s: %w", cmd.File, err)
	}
	defer os.Remove(unfinished.Name())
	if err := errors.Join(backup.Write(ctx, pool, unfinished), unfinished.Sync(), unfinished.Close()); err != nil {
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
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return err
	}
	if err != nil {
		return fmt.Errorf("%s is not a whole backup: %w", cmd.File, err)
	}
	defer archive.Close()
	n := anyDatabase
	if cmd.Replace {
		n = soleUse
	}
	return s.withApp(ctx, n, func(a app) error {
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
