package delivery

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/task"
)

// A ChannelState is a channel with what its page says about it.
type ChannelState struct {
	Channel
	// Waiting counts the papers that have not been posted, whether they are in a message yet or not.
	Waiting int
	// PostedAt is when a post was last accepted, if one has been.
	PostedAt *time.Time
	// AddressWorked is set if a post or a test has been accepted since the channel got its present address.
	AddressWorked bool
	// Message is the first that has not been accepted, and Test the last test. Either may be nil.
	Message, Test *MessageState
}

// A MessageState says what has become of a message to a webhook.
type MessageState struct {
	ID       int64
	Papers   int
	Accepted bool
	// Error says why the last attempt failed, if it did. One that is Stopped is not tried again by itself.
	Error   string
	Stopped bool
	// Since is when it was accepted, or else began to fail, or else was written.
	Since  time.Time
	NextAt time.Time
}

// messageState makes a MessageState of a delivery to the channel c.
const messageState = `json_build_object(
	'ID', id, 'Papers', papers, 'Accepted', accepted_at IS NOT NULL, 'Error', error, 'Stopped', stopped,
	'Since', coalesce(accepted_at, failing_since, created_at),
	'NextAt', greatest(next_at, (SELECT max(busy_until) FROM deliveries WHERE channel_id = c.id)))`

// Channels returns the channels of one of a user's profiles, the oldest first.
func Channels(ctx context.Context, db postgres.DB, user account.UserID, of profile.ID) ([]ChannelState, error) {
	channels, err := postgres.All[ChannelState](ctx, db, `
		SELECT `+channelColumns+`,
		       (SELECT count(DISTINCT work_id) FROM unposted_reasons WHERE channel_id = c.id)
		       + (SELECT coalesce(sum(papers), 0) FROM chat_outbox WHERE channel_id = c.id) AS waiting,
		       (SELECT max(accepted_at) FROM deliveries WHERE channel_id = c.id AND NOT is_test) AS posted_at,
		       EXISTS (SELECT FROM deliveries WHERE channel_id = c.id AND accepted_at > c.address_set_at) AS address_worked,
		       (SELECT `+messageState+` FROM deliveries WHERE id = (SELECT min(id) FROM chat_outbox WHERE channel_id = c.id)) AS message,
		       (SELECT `+messageState+` FROM deliveries WHERE channel_id = c.id AND is_test ORDER BY id DESC LIMIT 1) AS test
		FROM channels c JOIN profiles p ON p.id = c.profile_id WHERE p.user_id = $1 AND p.id = $2 ORDER BY c.id`, user, of)
	if err != nil {
		return nil, fmt.Errorf("list channels: %w", err)
	}
	for i, c := range channels {
		withheld, err := withheldWorks(ctx, db, user, c.Channel)
		if err != nil {
			return nil, err
		}
		channels[i].Waiting = max(0, c.Waiting-len(withheld))
	}
	return channels, nil
}

// FailingChannels returns how many of the installation's channels have a message whose last attempt failed.
func FailingChannels(ctx context.Context, db postgres.DB) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(DISTINCT channel_id) FROM chat_outbox WHERE failing_since IS NOT NULL`)
}

// TestChannel has write make a test message, and queues it in place of the last, unless that one is still waiting.
func TestChannel(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID, write func(Post) (Part, error)) error {
	return withChannel(ctx, db, user, id, func(tx pgx.Tx, c Channel) error {
		waiting, err := postgres.Value[bool](ctx, tx, `
			WITH ended AS (DELETE FROM deliveries WHERE channel_id = $1 AND is_test AND (stopped OR accepted_at IS NOT NULL))
			SELECT EXISTS (SELECT FROM deliveries WHERE channel_id = $1 AND is_test AND NOT stopped AND accepted_at IS NULL)`, id)
		if err != nil || waiting {
			return err
		}
		post, err := emptyPost(ctx, tx, user, c)
		if err != nil {
			return err
		}
		part, err := write(post)
		if err != nil {
			return fmt.Errorf("write a test message: %w", err)
		}
		if err := addPart(ctx, tx, c, part, true); err != nil {
			return err
		}
		return task.Enqueue(ctx, tx, task.Post{ChannelID: int64(id)})
	})
}

// RetryChannel has a channel's waiting messages tried now, or as soon as its service allows.
func RetryChannel(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID) error {
	return withChannel(ctx, db, user, id, func(tx pgx.Tx, _ Channel) error { return tryAgain(ctx, tx, id) })
}

// SkipMessage gives up a message that has failed, so that one which a service will never take does not hold up the rest.
func SkipMessage(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID, message int64) error {
	return withChannel(ctx, db, user, id, func(tx pgx.Tx, _ Channel) error {
		if err := postgres.Change(ctx, tx, `
			DELETE FROM deliveries WHERE channel_id = $1 AND id = $2 AND accepted_at IS NULL AND failing_since IS NOT NULL`, id, message); err != nil {
			return err
		}
		return tryAgain(ctx, tx, id)
	})
}

// makeDue has the waiting messages of the channel $1 tried now, even if they had stopped.
const makeDue = `UPDATE deliveries SET stopped = false, next_at = now() WHERE channel_id = $1 AND accepted_at IS NULL AND NOT is_test`

func tryAgain(ctx context.Context, tx pgx.Tx, id ChannelID) error {
	if err := postgres.Exec(ctx, tx, makeDue, id); err != nil {
		return fmt.Errorf("have messages tried again: %w", err)
	}
	return task.Enqueue(ctx, tx, task.Post{ChannelID: int64(id)})
}
