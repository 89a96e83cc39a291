// Package zotero keeps a user's Zotero library, their seeds and their saved papers in step.
//
// A click only stores a choice and asks for a sync. The sync compares what is with what should be, so it can stop anywhere and run again.
// The library's papers are a synced import: see upload.Synced.
package zotero

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source"
	"citewatch/domain/task"
)

// A Connection is all that is known of a user's link to Zotero, but for its keys.
type Connection struct {
	ID     int64
	UserID account.UserID
	// Checking is set while a key waits to be tried.
	Checking bool
	// KeyRefusal says why the last key that was offered was not taken.
	KeyRefusal string
	Reachable  []zoteroapi.Library
	// UploadID is 0 until a library is chosen.
	UploadID   upload.ID
	Path, Name string
	Version    zoteroapi.Version
	// ItemsLeft is nil until the collections have been read.
	ItemsLeft      *int
	SaveCollection zoteroapi.Key
	// Requests counts the times that a sync was asked for, and Answered how many of those a sync has dealt with.
	Requests, Answered int
	// Advice says what only the user can put right.
	Advice string
	source.Health
}

// Get returns a user's connection, or postgres.ErrNotFound.
func Get(ctx context.Context, db postgres.DB, user account.UserID) (Connection, error) {
	return postgres.One[Connection](ctx, db, `
		SELECT id, c.user_id, offered_secret <> '' AS checking, key_refusal, reachable, coalesce(upload_id, 0) AS upload_id,
		       coalesce(path, '') AS path, coalesce(name, '') AS name, coalesce(version, 0) AS version, items_left,
		       coalesce(save_collection, '') AS save_collection, requests, answered, advice, `+source.HealthColumns+`
		FROM zotero_connections c LEFT JOIN zotero_libraries USING (upload_id) WHERE c.user_id = $1`, user)
}

// Connected reports whether a library has been chosen.
func (c Connection) Connected() bool { return c.UploadID != 0 }

// Busy reports whether a sync that was asked for has yet to end.
func (c Connection) Busy() bool { return c.Answered < c.Requests }

// IsGroup reports whether others can see what is put into the library.
func (c Connection) IsGroup() bool { return strings.HasPrefix(c.Path, "groups/") }

// Access returns what the key allows in the chosen library.
func (c Connection) Access() zoteroapi.Library {
	access, _ := findLibrary(c.Reachable, c.Path)
	return access
}

func findLibrary(libraries []zoteroapi.Library, path string) (zoteroapi.Library, bool) {
	if at := slices.IndexFunc(libraries, func(l zoteroapi.Library) bool { return l.Path == path }); at >= 0 {
		return libraries[at], true
	}
	return zoteroapi.Library{}, false
}

// keyPattern allows other lengths than today's 24 characters, which Zotero does not promise.
var keyPattern = regexp.MustCompile(`^[0-9A-Za-z]{16,64}$`)

// OfferKey has a key tried in the background. A key that is in use stays so unless Zotero accepts the new one for the same library.
func OfferKey(ctx context.Context, db postgres.DB, user account.UserID, key string) error {
	if key = strings.TrimSpace(key); !keyPattern.MatchString(key) {
		return invalid.Input("That is not a Zotero key. A key has 24 letters and digits, and Zotero shows it just after you make it.")
	}
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO zotero_connections (user_id, offered_secret) VALUES ($1, $2)
			ON CONFLICT (user_id) DO UPDATE SET offered_secret = $2, key_refusal = ''`, user, key); err != nil {
			return fmt.Errorf("store a Zotero key: %w", err)
		}
		return requestSync(ctx, tx, user)
	})
}

// ChooseLibrary connects one of the libraries that the key can read. One that was connected before goes on with its earlier choices.
func ChooseLibrary(ctx context.Context, db postgres.DB, user account.UserID, path string) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		c, err := Get(ctx, tx, user)
		chosen, reachable := findLibrary(c.Reachable, path)
		switch {
		case err != nil && !errors.Is(err, postgres.ErrNotFound):
			return err
		case !reachable:
			return invalid.Input("Choose one of the libraries that your key can read.")
		case c.Path == path:
			return nil
		case c.Connected():
			return invalid.Input("“%s” is connected. Disconnect it first.", c.Name)
		}
		id, err := openLibrary(ctx, tx, user, chosen)
		if err != nil {
			return fmt.Errorf("connect a Zotero library: %w", err)
		}
		if err := postgres.Exec(ctx, tx, `UPDATE zotero_connections SET upload_id = $2, last_success_at = NULL WHERE id = $1`, c.ID, id); err != nil {
			return fmt.Errorf("connect a Zotero library: %w", err)
		}
		return requestSync(ctx, tx, user)
	})
}

// openLibrary returns the import that mirrors a library. It resumes the earlier one if the library was connected before.
func openLibrary(ctx context.Context, tx pgx.Tx, user account.UserID, l zoteroapi.Library) (upload.ID, error) {
	// What was saved while it was disconnected was not meant for it, and a group would see the notes.
	id, err := postgres.Value[upload.ID](ctx, tx, `
		UPDATE zotero_libraries SET version = 0, saving_since = now() WHERE user_id = $1 AND path = $2 RETURNING upload_id`, user, l.Path)
	if err == nil {
		// The user may have taken papers out of the import meanwhile. Those items are read again.
		if err := postgres.Exec(ctx, tx, `
			DELETE FROM zotero_items WHERE upload_id = $1 AND number IN (
				SELECT number FROM zotero_items WHERE upload_id = $1
				EXCEPT SELECT file_id FROM upload_entries WHERE upload_id = $1 AND NOT withdrawn)`, id); err != nil {
			return 0, err
		}
		return id, upload.ResumeSync(ctx, tx, user, id)
	}
	if !errors.Is(err, postgres.ErrNotFound) {
		return 0, err
	}
	if id, err = upload.StartSync(ctx, tx, user, "Zotero: "+l.Name); err != nil {
		return 0, err
	}
	return id, postgres.Exec(ctx, tx, `INSERT INTO zotero_libraries (upload_id, user_id, path, name) VALUES ($1, $2, $3, $4)`, id, user, l.Path, l.Name)
}

// SyncNow does not wait for the next turn, and tries again the papers that Zotero has refused.
func SyncNow(ctx context.Context, db postgres.DB, user account.UserID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			UPDATE zotero_saves SET settled = false
			WHERE refusal <> 0 AND upload_id = (SELECT upload_id FROM zotero_connections WHERE user_id = $1)`, user); err != nil {
			return fmt.Errorf("retry the papers that Zotero refused: %w", err)
		}
		return requestSync(ctx, tx, user)
	})
}

// Disconnect deletes the key. What the library has brought stays as an ordinary import, which it returns if there is one.
func Disconnect(ctx context.Context, db postgres.DB, user account.UserID) (left upload.ID, err error) {
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		left, err = postgres.Value[upload.ID](ctx, tx, `DELETE FROM zotero_connections WHERE user_id = $1 RETURNING coalesce(upload_id, 0)`, user)
		switch {
		case errors.Is(err, postgres.ErrNotFound):
			return nil
		case err != nil || left == 0:
			return err
		}
		return upload.EndSync(ctx, tx, user, left)
	})
	return left, err
}

// requestSync asks for a sync, which the page then waits for.
func requestSync(ctx context.Context, tx pgx.Tx, user account.UserID) error {
	return task.EnqueueEach(ctx, tx, syncTask, `UPDATE zotero_connections SET requests = requests + 1 WHERE user_id = $1 RETURNING user_id`, user)
}

func syncTask(user int64) task.Task { return task.SyncZotero{UserID: user} }
