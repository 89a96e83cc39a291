// Package delivery turns inboxes into digests and profiles' finds into posts, and keeps each message until its server has accepted it.
// A digest goes to its user by email. A post goes to a Channel, which is a webhook, in as many messages as its service needs.
package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/task"
)

// A Digest is one message's worth of alerts and notices.
type Digest struct {
	ID        inbox.DigestID
	Subject   string
	CreatedAt time.Time
	SentAt    *time.Time
}

// hasSomethingToSay holds for the users u whose digest would not be empty.
const hasSomethingToSay = `(` + hasNews + ` OR ` + owesQuietReport + `)`

// hasNews holds for the users u who have papers, notices or troubles to be told of.
// A notice that a paper is published or corrected waits up to a week for other news. Each trouble is reason enough for one email.
const hasNews = `(
	EXISTS (SELECT FROM sendable_alerts WHERE user_id = u.id)
	OR EXISTS (SELECT FROM notices WHERE user_id = u.id AND digest_id IS NULL
	           AND (kind NOT IN ('published', 'correction') OR created_at < now() - interval '7 days'))
	OR EXISTS (SELECT FROM (` + troubles + `) t WHERE t.user_id = u.id AND tell_at <= now()
	           AND NOT EXISTS (SELECT FROM digests d WHERE d.user_id = t.user_id AND d.created_at >= t.tell_at)))`

// EnqueueDigests starts one job for each user whose digest is due. If everything is set, every user who has something to be told is due.
// A daily or weekly turn passes even if there is nothing to say. An immediate one waits until there is.
func EnqueueDigests(ctx context.Context, tx pgx.Tx, everything bool) error {
	users, err := postgres.Column[account.UserID](ctx, tx, `SELECT id FROM users WHERE takes_mail AND ($1 OR next_digest_at <= now())`, everything)
	if err != nil || len(users) == 0 {
		return err
	}
	digestTask := func(user int64) task.Task { return task.Digest{UserID: user, Now: everything} }
	return task.RemindEach(ctx, tx, everything, digestTask, `
		SELECT id FROM users u WHERE id = ANY (@users) AND (cadence <> 'immediate' AND next_digest_at <= now() OR `+hasSomethingToSay+`)`,
		pgx.StrictNamedArgs{"users": users, "patience": source.ReportFailingAfter})
}

// SendNow has a user's digest written without waiting for its turn.
func SendNow(ctx context.Context, tx pgx.Tx, user account.UserID) error {
	return task.Enqueue(ctx, tx, task.Digest{UserID: int64(user), Now: true})
}

// OpenDigest uses up a user's turn, if it has come or now is set, and puts what there is to say into a digest for the outbox.
func OpenDigest(ctx context.Context, db postgres.DB, id account.UserID, now bool) error {
	err := account.WithLock(ctx, db, id, func(tx pgx.Tx) error {
		user, err := account.Get(ctx, tx, id)
		if err != nil {
			return err
		}
		due, err := postgres.Value[bool](ctx, tx, `SELECT $1::timestamptz <= clock_timestamp()`, user.NextDigestAt)
		if mayOpen := user.TakesMail && (due || now); err != nil || !mayOpen {
			return err
		}
		return takeDigestTurn(ctx, tx, user)
	})
	if errors.Is(err, postgres.ErrNotFound) {
		return nil // the account is gone
	}
	return err
}

// takeDigestTurn opens a digest if there is something to say, and sets the user's next turn. The caller holds the user's lock.
func takeDigestTurn(ctx context.Context, tx pgx.Tx, user account.User) error {
	behind, err := isMatchingBehind(ctx, tx, user.ID)
	if err != nil {
		return fmt.Errorf("ask whether all news is matched: %w", err)
	}
	due, err := postgres.One[struct{ News, QuietReport bool }](ctx, tx, `
		SELECT `+hasNews+` AS news, `+owesQuietReport+` AS quiet_report FROM users u WHERE id = @user`,
		pgx.StrictNamedArgs{"user": user.ID, "patience": source.ReportFailingAfter})
	if err != nil {
		return fmt.Errorf("ask what a digest would say: %w", err)
	}
	if due.QuietReport && !due.News && behind {
		return nil // it is too early to say that nothing was found, so the turn stays due
	}
	var digest inbox.DigestID
	if due.News || due.QuietReport {
		digest, err = postgres.Value[inbox.DigestID](ctx, tx, `INSERT INTO digests (user_id, matching_behind) VALUES ($1, $2) RETURNING id`, user.ID, behind)
		if err != nil {
			return fmt.Errorf("open a digest: %w", err)
		}
	}
	if err := inbox.FillDigest(ctx, tx, user.ID, digest); err != nil {
		return err
	}
	if digest != 0 || user.Cadence != account.Immediate {
		if err := account.SetNextDigest(ctx, tx, user.ID, user.Next(time.Now())); err != nil {
			return err
		}
	}
	if digest == 0 {
		return nil
	}
	_, err = addEmail(ctx, tx, digest, Message{Recipient: user.Email})
	return err
}

// A digest gets its subject when it is first written out.
const digestColumns = `id, coalesce(nullif(subject, ''), 'Your digest') AS subject, created_at, sent_at`

// Digests returns a page of a user's digests, newest first, and how many there are.
func Digests(ctx context.Context, db postgres.DB, user account.UserID, page library.Page) ([]Digest, int, error) {
	total, err := postgres.Value[int](ctx, db, `SELECT count(*) FROM digests WHERE user_id = $1`, user)
	if err != nil {
		return nil, 0, err
	}
	digests, err := postgres.All[Digest](ctx, db, `SELECT `+digestColumns+` FROM digests WHERE user_id = $1 ORDER BY id DESC LIMIT $2 OFFSET $3`,
		user, page.Size, page.Offset)
	return digests, total, err
}

// GetDigest returns one of a user's digests.
func GetDigest(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID) (Digest, error) {
	return postgres.One[Digest](ctx, db, `SELECT `+digestColumns+` FROM digests WHERE user_id = $1 AND id = $2`, user, id)
}
