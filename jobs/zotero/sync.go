// Package zotero syncs users' libraries through Zotero's Web API, version 3.
package zotero

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/zotero"
	"citewatch/jobs/crawl/fetch"
)

// The ways in which a sync ends early.
var (
	errKeyRefused = errors.New("the key does not open the library")
	errMoreToDo   = errors.New("the sync has had its turn")
	errChanging   = errors.New("the library is being changed just now")
)

// A job is one turn of a user's sync.
type job struct {
	*zotero.Sync
	db  postgres.DB
	api *client
}

// Sync tries a key that the user has offered, reads their library's changes, updates their seeds, and sends what they have saved.
// A failure of Zotero's is recorded and tried again later. Only the database's are errors.
func Sync(ctx context.Context, pool *pgxpool.Pool, fetcher *fetch.Client, user account.UserID) error {
	err := postgres.AloneOrSkip(ctx, pool, fmt.Sprint("zotero ", user), func() error {
		s, err := zotero.Begin(ctx, pool, user)
		if err != nil {
			return err
		}
		if s.OfferedKey != "" {
			libraries, accepted, err := (&client{fetch: fetcher, key: s.OfferedKey}).libraries(ctx, true)
			if err != nil {
				return job{Sync: s, db: pool}.end(ctx, err)
			}
			if err := s.ConsiderOfferedKey(ctx, pool, accepted, libraries); err != nil {
				return err
			}
			if s, err = zotero.Begin(ctx, pool, user); err != nil || s.OfferedKey != "" {
				return err // a key that was offered meanwhile has a job of its own
			}
		}
		j := job{Sync: s, db: pool, api: &client{fetch: fetcher, key: s.Key, library: s.Path}}
		return j.end(ctx, j.run(ctx))
	})
	if errors.Is(err, postgres.ErrNotFound) || errors.Is(err, upload.ErrStopped) {
		return nil // the user has disconnected, or their account is disabled or deleted
	}
	return err
}

func (j job) run(ctx context.Context) error {
	if !j.Connected() {
		return nil
	}
	for range maxPasses {
		if err := j.pass(ctx); !errors.Is(err, errOutdated) {
			return err
		}
	}
	return errChanging
}

func (j job) pass(ctx context.Context) error {
	readErr := j.checkAccess(ctx)
	if readErr == nil {
		readErr = j.pull(ctx)
	}
	// The user's choices take effect even while Zotero does not answer. Seeds go before their papers,
	// since a paper that has left the library is released for email only if it is no seed.
	if err := j.UpdateSeeds(ctx, j.db); err != nil {
		return err
	}
	if err := j.Upload().EraseWithdrawn(ctx, j.db); err != nil {
		return err
	}
	if readErr != nil {
		return readErr // and nothing is sent, as the library may have it already
	}
	return j.push(ctx)
}

func (j job) checkAccess(ctx context.Context) error {
	libraries, _, err := j.api.libraries(ctx, j.IsGroup())
	if err != nil {
		return err
	}
	canRead, err := j.NoteAccess(ctx, j.db, libraries)
	if err == nil && !canRead {
		return errKeyRefused
	}
	return err
}

// end records how the turn went.
func (j job) end(ctx context.Context, failure error) error {
	busy, mustWait := errors.AsType[*fetch.BusyError](failure)
	usedStoredKey := j.Connected() && j.api != nil // and not one that was only offered
	keyRefused := errors.Is(failure, errKeyRefused) || hasStatus(failure, http.StatusForbidden)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case failure == nil:
		return j.Succeed(ctx, j.db)
	case errors.Is(failure, upload.ErrStopped):
		return nil
	case errors.Is(failure, errMoreToDo):
		return j.Continue(ctx, j.db)
	case errors.Is(failure, errChanging):
		return j.Postpone(ctx, j.db, failure, time.Now().Add(time.Minute))
	case mustWait:
		return j.Postpone(ctx, j.db, errors.New("the Zotero server has asked for a pause"), busy.Until)
	case usedStoredKey && keyRefused:
		return j.FailForKey(ctx, j.db)
	case errors.As(failure, new(serviceError)):
		return j.Fail(ctx, j.db, failure)
	}
	return errors.Join(failure, j.Fail(ctx, j.db, errors.New("citewatch could not store the changes, and has logged why")))
}
