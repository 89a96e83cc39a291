// Package match turns the library's events into alerts. The readers are divided into shares, each of which follows the
// log with a cursor of its own, so shares run side by side. A matcher scores without any lock, and commits a few readers at a time.
package match

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/task"
)

// ShareID identifies a share.
type ShareID int64

// A share is some readers, and how far they have followed the log.
type share struct {
	ID          ShareID
	LastEventID library.EventID
	// InterestID is set for a temporary share of one restored interest, which matches the news that came while it was removed.
	InterestID profile.InterestID
	// ProfileID is set for a temporary share of one profile that has taken over a lab's, which matches the news that the old one had not.
	ProfileID profile.ID
}

const (
	// eventsAtOnce is the size of a batch.
	eventsAtOnce = 2000
	// maxReaders is the size from which a share is halved. Each share reads the news for itself, so small ones would waste that.
	maxReaders = 8000
)

// inShare holds for the users u of a share s.
const inShare = `CASE
	WHEN s.interest_id IS NOT NULL THEN u.id = (SELECT user_id FROM interests WHERE id = s.interest_id)
	WHEN s.profile_id IS NOT NULL THEN u.id = (SELECT user_id FROM profiles WHERE id = s.profile_id)
	ELSE u.id % s.modulus = s.remainder END`

// catchingUp holds for the shares that end when they have come to the end of the log.
const catchingUp = `(interest_id IS NOT NULL OR profile_id IS NOT NULL)`

// behind holds for the shares that have something to do.
const behind = `last_event_id < (SELECT max(id) FROM events) OR ` + catchingUp

func shareTask(id int64) task.Task { return task.MatchShare{ShareID: id} }

// EnqueueBehind enqueues the shares that have events to follow.
func EnqueueBehind(ctx context.Context, db postgres.DB) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		return task.EnqueueEach(ctx, tx, shareTask, `SELECT id FROM shares WHERE `+behind)
	})
}

// EnqueueDue is EnqueueBehind for the scheduler. It enqueues every share if some profile's model is out of date, even without news.
func EnqueueDue(ctx context.Context, tx pgx.Tx, urgent bool) error {
	learning, err := relevance.NeedsRefresh(ctx, tx)
	if err != nil {
		return fmt.Errorf("look for outdated models: %w", err)
	}
	return task.RemindEach(ctx, tx, urgent, shareTask, `SELECT id FROM shares WHERE $1 OR `+behind, learning)
}

// Run brings one share to the end of the log, unless another job is about to.
func Run(ctx context.Context, pool *pgxpool.Pool, encoder *meaning.Encoder, id ShareID) error {
	return postgres.AloneOrSkip(ctx, pool, lockName(id), func() error { return followLog(ctx, pool, encoder, id) })
}

// All brings every share to the end of the log, on all of this machine's cores.
func All(ctx context.Context, pool *pgxpool.Pool, encoder *meaning.Encoder) error {
	ids, err := postgres.Column[ShareID](ctx, pool, `SELECT id FROM shares ORDER BY id`)
	if err != nil {
		return fmt.Errorf("list the shares: %w", err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.NumCPU(), SharesAtOnce))
	for _, id := range ids {
		group.Go(func() error {
			return postgres.Alone(ctx, pool, lockName(id), func() error { return followLog(ctx, pool, encoder, id) })
		})
	}
	return group.Wait()
}

// SharesAtOnce is the most shares that one process works on, since each has a batch in memory.
const SharesAtOnce = 4

func lockName(id ShareID) string { return fmt.Sprint("share ", id) }

// followLog matches one span after another until the share is at the end of the log. The caller holds the share's lock.
func followLog(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, id ShareID) error {
	for first := true; ; first = false {
		s, err := postgres.One[share](ctx, db, `
			SELECT id, last_event_id, coalesce(interest_id, 0) AS interest_id, coalesce(profile_id, 0) AS profile_id
			FROM shares WHERE id = $1`, id)
		if errors.Is(err, postgres.ErrNotFound) {
			return nil // it has caught up, and another job has deleted it
		}
		if err != nil {
			return fmt.Errorf("read share %d: %w", id, err)
		}
		span, err := library.NextSpan(ctx, db, s.LastEventID, eventsAtOnce)
		if err != nil {
			return err
		}
		// The first round runs even without news, to bring the models up to date.
		if first || !span.Empty() {
			if err := s.match(ctx, db, encoder, span); err != nil {
				return fmt.Errorf("match share %d: %w", id, err)
			}
		}
		if span.Empty() {
			return postgres.Exec(ctx, db, `DELETE FROM shares WHERE id = $1 AND `+catchingUp, id)
		}
		// A crash before this point has the span matched again, which finds nothing twice.
		if err := postgres.Exec(ctx, db, `UPDATE shares SET last_event_id = $2 WHERE id = $1`, id, span.Until); err != nil {
			return fmt.Errorf("move the cursor of share %d: %w", id, err)
		}
	}
}

func (s share) readers(ctx context.Context, db postgres.DB) ([]account.UserID, error) {
	return postgres.Column[account.UserID](ctx, db, `SELECT u.id FROM users u, shares s WHERE s.id = $1 AND `+inShare+` ORDER BY u.id`, s.ID)
}

// HalveLargeShares makes two shares of each that has too many readers. Both go on from its cursor. A matcher that is
// at work on it meanwhile has matched the readers of both, so at worst the new share finds the same again.
func HalveLargeShares(ctx context.Context, db postgres.DB) error {
	return postgres.Exec(ctx, db, `
		WITH halved AS (UPDATE shares s SET modulus = 2 * modulus WHERE (SELECT count(*) FROM users u WHERE `+inShare+`) > $1 RETURNING *)
		INSERT INTO shares (modulus, remainder, last_event_id) SELECT modulus, remainder + modulus / 2, last_event_id FROM halved`, maxReaders)
}

// CatchUp starts a temporary share that matches a restored interest against the news that it has missed.
func CatchUp(ctx context.Context, tx pgx.Tx, interest profile.InterestID) error {
	return task.EnqueueEach(ctx, tx, shareTask, `
		INSERT INTO shares (modulus, remainder, interest_id, last_event_id)
		SELECT 1, 0, id, last_event_id FROM interests WHERE id = $1 RETURNING id`, interest)
}

// CatchUpProfile starts a temporary share that matches a profile against the news after some event.
func CatchUpProfile(ctx context.Context, tx pgx.Tx, id profile.ID, after library.EventID) error {
	return task.EnqueueEach(ctx, tx, shareTask, `
		INSERT INTO shares (modulus, remainder, profile_id, last_event_id) VALUES (1, 0, $1, $2) RETURNING id`, id, after)
}

// lastMatchedEvent is the last event that has been matched for all interests of user $1.
const lastMatchedEvent = `SELECT min(last_event_id) FROM shares s, users u WHERE u.id = $1 AND ` + inShare

// LastMatchedEvent returns the last event that has been matched for all of a user's interests.
func LastMatchedEvent(ctx context.Context, db postgres.DB, user account.UserID) (library.EventID, error) {
	return postgres.Value[library.EventID](ctx, db, lastMatchedEvent, user)
}

// Waiting reports whether something about a work has yet to be matched for a user.
func Waiting(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM work_events WHERE id > (`+lastMatchedEvent+`) AND work_id = $2 AND coalesce(owner_id, $1) = $1)`, user, work)
}

// WaitingInPublic is Waiting for what everyone may know of the work.
func WaitingInPublic(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM work_events WHERE id > (`+lastMatchedEvent+`) AND work_id = $2 AND owner_id IS NULL)`, user, work)
}

// LongestWait returns for how long the oldest news that some share has yet to match has been waiting, or 0.
// A share that is catching up goes through old news by design, and does not count.
func LongestWait(ctx context.Context, db postgres.DB) (time.Duration, error) {
	return postgres.Value[time.Duration](ctx, db, `
		SELECT coalesce((
			SELECT now() - at FROM events WHERE id > (SELECT min(last_event_id) FROM shares WHERE NOT `+catchingUp+`) ORDER BY id LIMIT 1), '0')`)
}

// Prune deletes the events that every share has followed and that no restored interest can need.
func Prune(ctx context.Context, db postgres.DB) error {
	followed, err := postgres.Value[library.EventID](ctx, db, `SELECT min(last_event_id) FROM shares`)
	if err != nil {
		return fmt.Errorf("find the last event that every share has matched: %w", err)
	}
	return library.PruneEvents(ctx, db, followed, profile.UndoPeriod)
}
