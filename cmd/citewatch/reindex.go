package main

import (
	"context"
	"errors"
	"fmt"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/jobs/index"
	"citewatch/views/words"
)

type reindexCommand struct {
	Source source.ID      `xor:"scope" placeholder:"NUMBER" help:"Only the papers of the source with this number in its address."`
	Work   library.WorkID `xor:"scope" placeholder:"NUMBER" help:"Only the paper with this number in its address."`
	Cancel bool           `xor:"scope" help:"Stop the reindex that is under way."`
}

func (cmd reindexCommand) Run(ctx context.Context, s settings) error {
	return s.withApp(ctx, existingInstallation, func(a app) error {
		if cmd.Cancel {
			return cancelReindex(ctx, a.Pool)
		}
		scope, err := cmd.scope(ctx, a.Pool)
		if err != nil {
			return err
		}
		if err := library.StartReindex(ctx, a.Pool, scope); err != nil {
			return err
		}
		started, err := library.LastReindex(ctx, a.Pool)
		if err != nil {
			return err
		}
		bar := newBar("Reindexing", int64(started.Total))
		err = index.Reindex(ctx, a.Pool, func() {
			if now, err := library.LastReindex(ctx, a.Pool); err == nil {
				_ = bar.Set(now.Done) // a bar that cannot be drawn harms nothing
			}
		})
		if err := errors.Join(err, bar.Finish()); err != nil {
			return err
		}
		ended, err := library.LastReindex(ctx, a.Pool)
		tell("Reindexed %s of %s.", words.Number(ended.Done), words.Count(ended.Total, "work"))
		return err
	})
}

// scope refuses a number that names nothing. That of a paper which has been merged names the paper that it became.
func (cmd reindexCommand) scope(ctx context.Context, db postgres.DB) (library.Scope, error) {
	switch {
	case cmd.Source != 0:
		found, err := source.Get(ctx, db, cmd.Source)
		if errors.Is(err, postgres.ErrNotFound) {
			err = fmt.Errorf("there is no source with the number %d", cmd.Source)
		}
		return library.Scope{Origin: found.Origin()}, err
	case cmd.Work != 0:
		current, err := library.CurrentIDs(ctx, db, []library.WorkID{cmd.Work})
		if err != nil {
			return library.Scope{}, err
		}
		stored, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM records WHERE work_id = $1)`, current[0])
		if err == nil && !stored {
			err = fmt.Errorf("there is no paper with the number %d", cmd.Work)
		}
		return library.Scope{WorkID: current[0]}, err
	}
	return library.Scope{}, nil
}

func cancelReindex(ctx context.Context, db postgres.DB) error {
	last, err := library.LastReindex(ctx, db)
	if errors.Is(err, postgres.ErrNotFound) || last.FinishedAt != nil {
		tell("No reindex is under way.")
		return nil
	}
	if err == nil {
		err = library.CancelReindex(ctx, db)
	}
	if err == nil {
		tell("The reindex is cancelled, after %s of %s.", words.Number(last.Done), words.Count(last.Total, "work"))
	}
	return err
}
