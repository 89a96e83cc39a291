package deliver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/views/email"
)

// A Sender hands the outbox to a Mailer, and posts to webhooks.
// A process has only one, since it remembers the accepted messages that could not be recorded yet.
type Sender struct {
	Pool    *pgxpool.Pool
	Log     *slog.Logger
	Mailer  *Mailer
	BaseURL string

	// sending has the ids of the messages that a job is working on.
	sending sync.Map
	// accepted has the Message-IDs of those that the server has accepted, until that is recorded.
	accepted sync.Map
}

// Send makes one attempt on a message. A refusal is no error: the message stays in the outbox for later.
func (s *Sender) Send(ctx context.Context, id int64) error {
	if _, taken := s.sending.LoadOrStore(id, true); taken {
		return nil
	}
	defer s.sending.Delete(id)
	if err := s.attempt(ctx, id); !errors.Is(err, delivery.ErrNothingToSend) {
		return err
	}
	return nil
}

func (s *Sender) attempt(ctx context.Context, id int64) error {
	d, err := delivery.Claim(ctx, s.Pool, id, postgres.NameOf(s.Pool))
	if err != nil {
		return err
	}
	if _, accepted := s.accepted.Load(d.MessageID); accepted {
		return s.recordAccepted(ctx, d.MessageID, d.Accepted)
	}
	if d.DigestID != 0 {
		if err := s.writeDigest(ctx, &d); err != nil {
			return err
		}
	}
	if len(d.LabChanges) > 0 {
		if d.Message, err = email.LabChanges(ctx, d.Recipient, d.LabChanges, s.BaseURL); err != nil {
			return errors.Join(err, s.record(ctx, func(ctx context.Context) error { return d.Postpone(ctx, s.Pool, err) }))
		}
	}
	// Stopping within the conversation would leave it unknown whether the message went.
	switch refusal := s.Mailer.send(context.WithoutCancel(ctx), d); {
	case refusesRecipient(refusal, s.Mailer.from.Address, d.Recipient):
		s.Log.Warn("the mail server refused an address, which is paused", "message", id, "error", refusal)
		return s.record(ctx, func(ctx context.Context) error { return d.Bounce(ctx, s.Pool, errors.New(replyIn(refusal))) })
	case refusal != nil:
		s.Log.Warn("a message was not accepted and stays in the outbox", "message", id, "error", refusal)
		return s.record(ctx, func(ctx context.Context) error { return d.Postpone(ctx, s.Pool, explain(refusal)) })
	}
	s.accepted.Store(d.MessageID, true)
	return s.recordAccepted(ctx, d.MessageID, d.Accepted)
}

// writeDigest gives a digest's delivery its message. If that fails, the delivery is postponed like any other that fails.
func (s *Sender) writeDigest(ctx context.Context, d *delivery.Delivery) error {
	err := d.WriteDigest(ctx, s.Pool, func(user account.User, contents delivery.Contents) (delivery.Message, error) {
		return email.Digest{BaseURL: s.BaseURL, User: user, ID: d.DigestID, Contents: contents}.Message(ctx)
	})
	if err == nil || errors.Is(err, delivery.ErrNothingToSend) || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, s.record(ctx, func(ctx context.Context) error { return d.Postpone(ctx, s.Pool, err) }))
}

func (s *Sender) recordAccepted(ctx context.Context, messageID string, note func(context.Context, postgres.DB) error) error {
	if err := s.record(ctx, func(ctx context.Context) error { return note(ctx, s.Pool) }); err != nil {
		return err
	}
	s.accepted.Delete(messageID)
	return nil
}

const (
	recordRetry = 250 * time.Millisecond
	// recordGrace is how long a job that has been told to stop goes on trying.
	recordGrace = 5 * time.Second
)

// record writes down how an attempt ended, and keeps trying while the database is full or away.
func (s *Sender) record(job context.Context, write func(context.Context) error) error {
	ctx, giveUp := context.WithCancel(context.WithoutCancel(job))
	defer giveUp()
	defer context.AfterFunc(job, func() { time.AfterFunc(recordGrace, giveUp) })()
	for first := true; ; first = false {
		err := write(ctx)
		if err == nil {
			return nil
		}
		if first {
			s.Log.Warn("what became of a message cannot be recorded yet, and is kept in memory", "error", err)
		}
		if task.Sleep(ctx, recordRetry) != nil {
			return fmt.Errorf("record what became of a message: %w", err)
		}
	}
}
