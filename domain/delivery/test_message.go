package delivery

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// An Outcome is what has become of a test message.
type Outcome string

// The outcomes.
const (
	Waiting  Outcome = "waiting"
	Accepted Outcome = "accepted"
	Refused  Outcome = "refused"
)

// A TestMessage is an admin's last test message.
type TestMessage struct {
	Recipient string
	Outcome   Outcome
	// Error is why it was refused, or why its last attempt failed.
	Error     string
	CreatedAt time.Time
}

// AddTestMessage queues a test message, and keeps its outcome in place of the admin's last.
func AddTestMessage(ctx context.Context, tx pgx.Tx, admin account.UserID, m Message) error {
	id, err := addEmail(ctx, tx, 0, m)
	if err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `
		INSERT INTO mail_tests (admin_id, delivery_id, recipient) VALUES ($1, $2, $3) ON CONFLICT (admin_id) DO UPDATE
		SET delivery_id = $2, recipient = $3, outcome = 'waiting', refusal = '', created_at = now()`, admin, id, m.Recipient)
}

// LastTestMessage returns an admin's last test message, or postgres.ErrNotFound.
func LastTestMessage(ctx context.Context, db postgres.DB, admin account.UserID) (TestMessage, error) {
	return postgres.One[TestMessage](ctx, db, `
		SELECT t.recipient, outcome, coalesce(o.error, refusal) AS error, t.created_at
		FROM mail_tests t LEFT JOIN outbox o ON o.id = delivery_id WHERE admin_id = $1`, admin)
}
