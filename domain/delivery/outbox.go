package delivery

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// A Message is an email, ready to send.
type Message struct {
	Recipient, Subject string
	Text, HTML         string
	// UnsubscribeURL is set for a digest.
	UnsubscribeURL string
	// Link is the one-time link that it carries, if any. The message leaves the outbox when the link ends.
	Link account.LinkID
}

// A Delivery is a message in the outbox. A digest's, or one for LabChanges, has no body until it is written out.
type Delivery struct {
	Message
	ID         int64
	DigestID   inbox.DigestID // 0 for account mail
	LabChanges []LabChange
	// MessageID is the unique part of the Message-ID header, the same at every attempt.
	MessageID string
	Attempts  int
	Error     string
	CreatedAt time.Time
}

const deliveryColumns = `id, coalesce(digest_id, 0) AS digest_id, message_id, recipient, subject, attempts, error, created_at`

func (d Delivery) task() task.Task { return task.Send{MessageID: d.ID, AccountMail: d.DigestID == 0} }

// AddAccountMail queues a message such as a sign-in link, which is sent if tx commits.
func AddAccountMail(ctx context.Context, tx pgx.Tx, m Message) error {
	_, err := addEmail(ctx, tx, 0, m)
	return err
}

// addEmail puts a message in the outbox and starts its job. digest is 0 for account mail.
func addEmail(ctx context.Context, tx pgx.Tx, digest inbox.DigestID, m Message) (int64, error) {
	d, err := postgres.One[Delivery](ctx, tx, `
		INSERT INTO deliveries (digest_id, message_id, recipient, subject, text, html, link_hash, next_at)
		VALUES (nullif($1, 0), $2, $3, $4, $5, $6, $7, now()) RETURNING `+deliveryColumns,
		digest, rand.Text(), m.Recipient, m.Subject, m.Text, m.HTML, []byte(m.Link))
	if err != nil {
		return 0, fmt.Errorf("put a message in the outbox: %w", err)
	}
	return d.ID, task.Enqueue(ctx, tx, d.task())
}

// EnqueueOutbox enqueues the messages whose next attempt is due, or all of them if everything is set.
func EnqueueOutbox(ctx context.Context, tx pgx.Tx, everything bool) error {
	due, err := postgres.All[Delivery](ctx, tx, `SELECT `+deliveryColumns+` FROM outbox WHERE $1 OR next_at <= now()`, everything)
	if err != nil {
		return fmt.Errorf("find the messages that are due: %w", err)
	}
	tasks := make([]task.Task, len(due))
	for i, d := range due {
		tasks[i] = d.task()
	}
	return task.Remind(ctx, tx, everything, tasks...)
}

// RemoveAllTo deletes every message to an address.
func RemoveAllTo(ctx context.Context, tx pgx.Tx, recipient string) error {
	return postgres.Exec(ctx, tx, `DELETE FROM deliveries WHERE recipient = $1`, recipient)
}

// Outbox returns a page of the messages that a mail server has not yet accepted, oldest first and without their bodies.
func Outbox(ctx context.Context, db postgres.DB, page library.Page) ([]Delivery, error) {
	return postgres.All[Delivery](ctx, db, `
		SELECT `+deliveryColumns+` FROM outbox ORDER BY id LIMIT nullif($1, 0) OFFSET $2`, page.Size, page.Offset)
}

// FailingEmails returns how many emails are still in the outbox after a failed attempt.
func FailingEmails(ctx context.Context, db postgres.DB) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(*) FROM outbox WHERE attempts > 0`)
}
