package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// An attempt to send an email calls Claim, then WriteDigest if it is a digest, then the mail server, and last Accepted, Postpone or Bounce.
// No transaction is open while the server is spoken to. The claim is a row, so it outlasts a restart of Postgres.

// ErrNothingToSend means that a message has left the outbox, is being sent by another process, or is no longer wanted.
var ErrNothingToSend = errors.New("there is nothing to send")

// reconnectTime is how long a process that is alive may be without a connection once Postgres is back.
const reconnectTime = 3 * time.Second

// Claim returns a message, and keeps other processes from sending it while this one is alive.
// sender is the application_name of this process's connections, by which the others tell that.
func Claim(ctx context.Context, db postgres.DB, id int64, sender string) (Delivery, error) {
	return claim[Delivery](ctx, db, id, sender, `
		UPDATE deliveries SET sender = $3 WHERE id = $1 AND sender = $2 AND accepted_at IS NULL RETURNING `+deliveryColumns+`, text, html, lab_changes`)
}

// claim runs update unless another live process holds the message. Its parameters are the message's id, its present holder and the sender.
func claim[T any](ctx context.Context, db postgres.DB, id int64, sender, update string) (claimed T, err error) {
	holder, err := postgres.Value[string](ctx, db, `SELECT sender FROM deliveries WHERE id = $1 AND accepted_at IS NULL`, id)
	if err == nil && holder != "" && holder != sender {
		err = checkGone(ctx, db, holder)
	}
	if err == nil {
		claimed, err = postgres.One[T](ctx, db, update, id, holder, sender)
	}
	if errors.Is(err, postgres.ErrNotFound) {
		err = ErrNothingToSend
	}
	return claimed, err
}

// checkGone returns ErrNothingToSend unless a process is gone. A process that has only lost its
// connections may know that its message was accepted, so it is given time to reconnect and record that.
func checkGone(ctx context.Context, db postgres.DB, process string) error {
	for _, wait := range []time.Duration{0, reconnectTime} {
		if err := task.Sleep(ctx, wait); err != nil {
			return err
		}
		alive, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = $1)`, process)
		if err != nil {
			return fmt.Errorf("ask whether a message's sender is alive: %w", err)
		}
		if alive {
			return ErrNothingToSend
		}
	}
	return nil
}

// WriteDigest has write make a digest's message from what it carries now, without the papers that its user has meanwhile read or imported.
// If nothing is left, or the user no longer takes mail at its address, the digest is withdrawn and the error is ErrNothingToSend.
func (d *Delivery) WriteDigest(ctx context.Context, db postgres.DB, write func(account.User, Contents) (Message, error)) error {
	var user account.User
	err := d.withUser(ctx, db, func(tx pgx.Tx, id account.UserID) (err error) {
		if user, err = account.Get(ctx, tx, id); err != nil {
			return err
		}
		return inbox.RemoveClearedFromDigest(ctx, tx, id, d.DigestID)
	})
	var contents Contents
	if err == nil {
		contents, err = emailContents(ctx, db, user.ID, d.DigestID)
	}
	if errors.Is(err, postgres.ErrNotFound) {
		return ErrNothingToSend
	}
	if err != nil {
		return fmt.Errorf("read digest %d: %w", d.DigestID, err)
	}
	if stillWanted := user.TakesMail && user.Email == d.Recipient; !stillWanted || contents.empty() {
		return cmp.Or(d.withdrawDigest(ctx, db), ErrNothingToSend)
	}
	if d.Message, err = write(user, contents); err != nil {
		return err
	}
	return postgres.Exec(ctx, db, `UPDATE digests SET subject = $2 WHERE id = $1`, d.DigestID, d.Subject)
}

// withUser runs do in a transaction that has locked the digest's user.
func (d *Delivery) withUser(ctx context.Context, db postgres.DB, do func(pgx.Tx, account.UserID) error) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		user, err := postgres.Value[account.UserID](ctx, tx, `SELECT user_id FROM digests WHERE id = $1`, d.DigestID)
		if err != nil {
			return err
		}
		if err := account.Lock(ctx, tx, user); err != nil {
			return err
		}
		return do(tx, user)
	})
}

// Accepted records that the server has accepted the message. It touches only rows that are its
// sender's, so it waits for no other work. Account mail is deleted, and with it any one-time link.
func (d *Delivery) Accepted(ctx context.Context, db postgres.DB) error {
	if d.DigestID == 0 {
		return d.endAccountMail(ctx, db, Accepted, nil)
	}
	return postgres.Exec(ctx, db, `
		WITH delivered AS (UPDATE deliveries SET accepted_at = now(), sender = '', error = '' WHERE id = $1)
		UPDATE digests SET sent_at = coalesce(sent_at, now()) WHERE id = $2`, d.ID, d.DigestID)
}

// nextAttempt is when a message is tried again. The wait doubles from a minute to about four hours, and never ends in giving up.
const nextAttempt = `now() + interval '1 minute' * 2 ^ least(attempts, 8)`

// Postpone records a failed attempt.
func (d *Delivery) Postpone(ctx context.Context, db postgres.DB, cause error) error {
	return postgres.Exec(ctx, db, `
		UPDATE deliveries SET sender = '', attempts = attempts + 1, error = $2, next_at = `+nextAttempt+`
		WHERE id = $1`, d.ID, postgres.Storable(cause))
}

// Bounce records that the server has refused the address itself. The address is paused, and the message is given up.
func (d *Delivery) Bounce(ctx context.Context, db postgres.DB, refusal error) error {
	if err := account.Bounce(ctx, db, d.Recipient, refusal); err != nil {
		return fmt.Errorf("pause an address: %w", err)
	}
	if d.DigestID == 0 {
		return d.endAccountMail(ctx, db, Refused, refusal)
	}
	return d.withdrawDigest(ctx, db)
}

// endAccountMail deletes the message. Only a test message's outcome is kept.
func (d *Delivery) endAccountMail(ctx context.Context, db postgres.DB, outcome Outcome, refusal error) error {
	return postgres.Exec(ctx, db, `
		WITH tested AS (UPDATE mail_tests SET outcome = $2, refusal = $3 WHERE delivery_id = $1)
		DELETE FROM deliveries WHERE id = $1`, d.ID, outcome, postgres.Storable(refusal))
}

// withdrawDigest deletes the digest. What it carried then waits for another.
func (d *Delivery) withdrawDigest(ctx context.Context, db postgres.DB) error {
	err := d.withUser(ctx, db, func(tx pgx.Tx, user account.UserID) error {
		if err := inbox.EmptyDigest(ctx, tx, user, d.DigestID); err != nil {
			return err
		}
		return postgres.Exec(ctx, tx, `DELETE FROM digests WHERE id = $1`, d.DigestID)
	})
	if errors.Is(err, postgres.ErrNotFound) {
		return nil // the account is gone
	}
	return err
}
