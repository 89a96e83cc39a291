package deliver

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"citewatch/domain/delivery"
	"citewatch/domain/postgres"
	"citewatch/jobs/crawl/fetch"
	"citewatch/views/chat"
)

// Webhooks makes the requests to chats, through the crawler's guard.
type Webhooks interface {
	PostWebhook(context.Context, fetch.Webhook) (fetch.Response, error)
}

// Post hands a channel its messages in order, and takes its turn if that has come.
// A refusal is no error: the message stays in the outbox for later, and so do those behind it.
func (s *Sender) Post(ctx context.Context, webhooks Webhooks, channel delivery.ChannelID) error {
	write := func(p delivery.Post) ([]delivery.Part, error) { return chat.Parts(p, s.BaseURL) }
	for {
		id, err := delivery.NextChatMessage(ctx, s.Pool, channel)
		if errors.Is(err, delivery.ErrNothingToSend) {
			if opened, err := delivery.OpenPost(ctx, s.Pool, channel, write); err != nil || !opened {
				return err
			}
			continue
		}
		if err == nil {
			err = s.attemptPost(ctx, webhooks, id)
		}
		if errors.Is(err, delivery.ErrNothingToSend) {
			return nil // whoever has the message goes on with the rest
		}
		if err != nil {
			return err
		}
	}
}

func (s *Sender) attemptPost(ctx context.Context, webhooks Webhooks, id int64) error {
	if _, taken := s.sending.LoadOrStore(id, true); taken {
		return delivery.ErrNothingToSend
	}
	defer s.sending.Delete(id)
	m, err := delivery.ClaimChatMessage(ctx, s.Pool, id, postgres.NameOf(s.Pool))
	if err != nil {
		return err
	}
	if _, accepted := s.accepted.Load(m.MessageID); !accepted {
		// Stopping within the request would leave it unknown whether the message went.
		if failure := postMessage(context.WithoutCancel(ctx), webhooks, m); failure.Cause != nil {
			s.Log.Warn("a webhook did not accept a message", "channel", m.ChannelID, "service", m.Service, "error", failure.Cause)
			return s.record(ctx, func(ctx context.Context) error { return m.Failed(ctx, s.Pool, failure) })
		}
		s.accepted.Store(m.MessageID, true)
	}
	return s.recordAccepted(ctx, m.MessageID, m.Accepted)
}

// postMessage sends a message to its webhook. It returns the zero Failure if the message is accepted.
func postMessage(ctx context.Context, webhooks Webhooks, m delivery.ChatMessage) delivery.Failure {
	address, err := fetch.ParseAddress(m.Address)
	if err != nil {
		return delivery.Failure{Cause: err, Gone: true}
	}
	request := fetch.Webhook{Key: fmt.Sprint("channel ", m.ChannelID), Address: address, Body: []byte(m.Body)}
	switch m.Service {
	case delivery.Discord:
		// Without this, Discord answers before it knows whether the message is saved.
		query := address.Query()
		query.Set("wait", "true")
		address.RawQuery = query.Encode()
	case delivery.SignedJSON:
		if request.Header, err = signature(m, time.Now()); err != nil {
			return delivery.Failure{Cause: err, Gone: true}
		}
	}
	response, err := webhooks.PostWebhook(ctx, request)
	if err != nil {
		return delivery.Failure{Cause: err}
	}
	return failureIn(m.Service, response)
}

// signature returns the headers of Standard Webhooks.
func signature(m delivery.ChatMessage, at time.Time) (http.Header, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(m.SigningSecret, delivery.SigningSecretPrefix))
	if err != nil || len(key) == 0 {
		return nil, errors.New("the channel's secret is damaged; make a new one")
	}
	timestamp := strconv.FormatInt(at.Unix(), 10)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(m.MessageID + "." + timestamp + "." + m.Body))
	return http.Header{
		"Webhook-Id":        {m.MessageID},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}, nil
}
