package zotero

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source"
	"citewatch/domain/task"
)

// Interval is how often a library is asked for its changes.
const Interval = 30 * time.Minute

// EnqueueDue starts the syncs whose turn has come, and those of users who have saved a paper, unless theirs is failing.
func EnqueueDue(ctx context.Context, tx pgx.Tx, everything bool) error {
	return task.EnqueueEach(ctx, tx, syncTask, `
		WITH nudged AS (DELETE FROM zotero_nudges RETURNING user_id)
		UPDATE zotero_connections SET next_at = now() + $2
		WHERE (upload_id IS NOT NULL OR offered_secret <> '') AND ($1 OR next_at <= now() OR error = '' AND user_id IN (TABLE nudged))
		RETURNING user_id`, everything, Interval)
}

// A Sync is a connection while its job is syncing it. Its steps fail with upload.ErrStopped once the user has disconnected.
type Sync struct {
	Connection
	Key, OfferedKey string
	advice          []string
}

// Begin returns a user's connection with its keys, or postgres.ErrNotFound if they have none or are disabled.
// The caller sees to it that no other sync of theirs runs.
func Begin(ctx context.Context, db postgres.DB, user account.UserID) (*Sync, error) {
	c, err := Get(ctx, db, user)
	if err != nil {
		return nil, err
	}
	keys, err := postgres.One[struct{ KeySecret, OfferedSecret string }](ctx, db, `
		SELECT key_secret, offered_secret FROM zotero_connections c JOIN users u ON u.id = user_id WHERE c.id = $1 AND NOT disabled`, c.ID)
	return &Sync{Connection: c, Key: keys.KeySecret, OfferedKey: keys.OfferedSecret}, err
}

// Upload returns the import that mirrors the library.
func (s *Sync) Upload() upload.Upload {
	return upload.Upload{ID: s.UploadID, UserID: s.UserID, Purpose: upload.Synced, Stage: upload.Done}
}

// step runs a short transaction, unless the library has been disconnected.
func (s *Sync) step(ctx context.Context, db postgres.DB, doing string, do func(pgx.Tx) error) error {
	if err := postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := s.Upload().KeepSyncing(ctx, tx); err != nil {
			return err
		}
		return do(tx)
	}); err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}

// ConsiderOfferedKey takes the offered key into use if it can read the connected library, or any library if none is connected yet.
// accepted is false if Zotero does not know the key. A first key that reaches just one library connects that.
func (s *Sync) ConsiderOfferedKey(ctx context.Context, db postgres.DB, accepted bool, reachable []zoteroapi.Library) error {
	return account.WithLock(ctx, db, s.UserID, func(tx pgx.Tx) error {
		c, err := Get(ctx, tx, s.UserID)
		if err != nil {
			return err
		}
		var refusal string
		switch _, reachesOwn := findLibrary(reachable, c.Path); {
		case !accepted:
			refusal = "Zotero does not know that key. It may be mistyped, or revoked."
		case len(reachable) == 0:
			refusal = "That key may read no library. Make one with “Allow library access”, or with access to a group."
		case c.Connected() && !reachesOwn:
			refusal = "That key cannot read “" + c.Name + "”, so the earlier key stays. To connect another library, disconnect first."
		}
		err = postgres.Change(ctx, tx, `
			UPDATE zotero_connections SET offered_secret = '', key_refusal = $3 WHERE id = $1 AND offered_secret = $2`, s.ID, s.OfferedKey, refusal)
		if err == nil && refusal == "" {
			err = postgres.Exec(ctx, tx, `
				UPDATE zotero_connections SET key_secret = $2, reachable = $3, advice = '', `+noFailure+` WHERE id = $1`, s.ID, s.OfferedKey, reachable)
		}
		switch {
		case errors.Is(err, postgres.ErrNotFound):
			return nil // yet another key has been offered, and has its own job
		case err != nil:
			return fmt.Errorf("note what Zotero said of a key: %w", err)
		case refusal == "" && !c.Connected() && len(reachable) == 1:
			return ChooseLibrary(ctx, tx, s.UserID, reachable[0].Path)
		}
		return nil
	})
}

// NoteAccess records what the key allows now, and reports whether it can still read the library.
func (s *Sync) NoteAccess(ctx context.Context, db postgres.DB, reachable []zoteroapi.Library) (canRead bool, err error) {
	own, canRead := findLibrary(reachable, s.Path)
	if !canRead {
		return false, nil
	}
	s.Reachable = reachable
	if err := postgres.Exec(ctx, db, `UPDATE zotero_connections SET reachable = $2 WHERE id = $1`, s.ID, reachable); err != nil {
		return false, fmt.Errorf("note what a Zotero key allows: %w", err)
	}
	return true, postgres.Exec(ctx, db, `UPDATE zotero_libraries SET name = $2 WHERE upload_id = $1 AND name <> $2`, s.UploadID, own.Name)
}

// Advise notes something that only the user can put right. They are told when the sync ends.
func (s *Sync) Advise(sentence string) {
	if !slices.Contains(s.advice, sentence) {
		s.advice = append(s.advice, sentence)
	}
}

// noFailure ends a connection's run of failures.
const noFailure = `failing_since = NULL, failures = 0, error = ''`

// setAdvice is for an update whose $3 is the advice. The user gets one email for each new piece.
const setAdvice = `advice = $3, advice_since = CASE WHEN advice <> '' AND strpos(advice, $3) > 0 THEN advice_since ELSE now() END`

// Succeed ends a sync that has done all that it could.
func (s *Sync) Succeed(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `
		UPDATE zotero_connections SET answered = $2, `+setAdvice+`, `+source.Succeeded+`, next_at = now() + $4 WHERE id = $1`,
		s.ID, s.Requests, strings.Join(s.advice, " "), Interval)
}

// Continue ends a sync that has more to do, and has it go on behind those of other users.
func (s *Sync) Continue(ctx context.Context, db postgres.DB) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		return task.EnqueueEach(ctx, tx, syncTask, `UPDATE zotero_connections SET requests = requests + 1, `+noFailure+` WHERE id = $1 RETURNING user_id`, s.ID)
	})
}

// Postpone ends a sync that has to wait. That counts as a failure only once it has gone on for a day.
func (s *Sync) Postpone(ctx context.Context, db postgres.DB, cause error, until time.Time) error {
	return postgres.Exec(ctx, db, `
		UPDATE zotero_connections SET answered = $2, error = $3, next_at = $4,
			failing_since = coalesce(failing_since, CASE WHEN coalesce(last_success_at, created_at) < now() - interval '1 day' THEN now() END)
		WHERE id = $1`, s.ID, s.Requests, postgres.Storable(cause), until)
}

// Fail ends a sync that may well work when it is tried again.
func (s *Sync) Fail(ctx context.Context, db postgres.DB, cause error) error {
	return postgres.Exec(ctx, db, `UPDATE zotero_connections SET answered = $2, `+source.FailedAgain+`, error = $3, next_at = $4 WHERE id = $1`,
		s.ID, s.Requests, postgres.Storable(cause), s.Retry(time.Now()))
}

// FailForKey ends a sync whose key no longer opens the library. It is tried daily, since its owner can give it access again.
func (s *Sync) FailForKey(ctx context.Context, db postgres.DB) error {
	advice := "Zotero no longer accepts your key for “" + s.Name + "”. Your seeds stay as they are, and saved papers wait, until you replace the key."
	return postgres.Exec(ctx, db, `
		UPDATE zotero_connections SET answered = $2, `+setAdvice+`, `+source.FailedAgain+`, error = $3, next_at = now() + interval '1 day' WHERE id = $1`,
		s.ID, s.Requests, advice)
}
