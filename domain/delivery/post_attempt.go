package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
)

// An attempt to post calls NextChatMessage, then ClaimChatMessage, then the webhook, and last Accepted or Failed.

// A ChatMessage is a part of a post, or a test, with all that it takes to hand it over. It holds secrets, and is never logged.
type ChatMessage struct {
	ID        int64
	ChannelID ChannelID
	Service   Service
	// MessageID is the same at every attempt.
	MessageID              string
	Body                   string
	Address, SigningSecret string
	IsTest                 bool
	// DueAt changes if its user asks for another attempt during this one.
	DueAt time.Time
}

// NextChatMessage returns the id of the message that a channel is to be handed now, or ErrNothingToSend.
func NextChatMessage(ctx context.Context, db postgres.DB, channel ChannelID) (int64, error) {
	id, err := postgres.Value[int64](ctx, db, `SELECT id FROM due_chat_messages WHERE channel_id = $1 ORDER BY is_test DESC, id LIMIT 1`, channel)
	if errors.Is(err, postgres.ErrNotFound) {
		err = ErrNothingToSend
	}
	return id, err
}

// ClaimChatMessage is Claim for a message to a webhook, which must still be due.
func ClaimChatMessage(ctx context.Context, db postgres.DB, id int64, sender string) (ChatMessage, error) {
	return claim[ChatMessage](ctx, db, id, sender, `
		UPDATE deliveries d SET sender = $3 FROM channels c
		WHERE d.id = $1 AND sender = $2 AND accepted_at IS NULL AND c.id = d.channel_id AND EXISTS (SELECT FROM due_chat_messages WHERE id = $1)
		RETURNING d.id, channel_id, service, message_id, text AS body, address_secret AS address, signing_secret, is_test, next_at AS due_at`)
}

// Accepted records that the webhook has accepted the message, and waits for no other work. It replaces what was noted of earlier messages and tests.
// A test that gets through shows that the webhook works, so what waits for it is tried again.
func (m *ChatMessage) Accepted(ctx context.Context, db postgres.DB) error {
	alsoDo := `DELETE FROM deliveries WHERE channel_id = $1 AND id <> $2 AND (accepted_at IS NOT NULL OR is_test AND stopped)`
	if m.IsTest {
		alsoDo = makeDue
	}
	return postgres.Exec(ctx, db, `
		WITH others AS (`+alsoDo+`)
		UPDATE deliveries SET accepted_at = now(), sender = '', text = '', error = '', failing_since = NULL WHERE id = $2`, m.ChannelID, m.ID)
}

// A Failure is why a webhook did not accept a message.
type Failure struct {
	// Cause is shown to the channel's user, and must not repeat any of the address.
	Cause error
	// Gone is set if trying again is of no use until the user has done something.
	Gone bool
	// Wait is how long the service asked to be left alone, if it did.
	Wait time.Duration
}

// Failed records a failed attempt. The message is tried again when the service said, or else at growing intervals.
// A test is only tried again if the service asked for that.
func (m *ChatMessage) Failed(ctx context.Context, db postgres.DB, f Failure) error {
	stopped := f.Gone || m.IsTest && f.Wait == 0
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		// If the user has asked for another attempt meanwhile, the channel may have a new address, so this failure is not recorded.
		if err := postgres.Exec(ctx, tx, `
			UPDATE deliveries SET attempts = attempts + 1, error = @error, failing_since = coalesce(failing_since, now()), stopped = @stopped,
				next_at = CASE WHEN @wait::interval > '0' THEN now() ELSE `+nextAttempt+` END,
				busy_until = CASE WHEN @wait::interval > '0' THEN now() + @wait::interval END
			WHERE id = @id AND next_at = @due`,
			pgx.StrictNamedArgs{"id": m.ID, "due": m.DueAt, "error": postgres.Storable(f.Cause), "wait": f.Wait, "stopped": stopped}); err != nil {
			return err
		}
		return postgres.Exec(ctx, tx, `UPDATE deliveries SET sender = '' WHERE id = $1`, m.ID)
	})
}
