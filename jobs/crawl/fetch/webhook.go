package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	// webhookTimeout is short, since a process that is told to stop waits for the answer.
	webhookTimeout = 20 * time.Second
	// webhookInterval keeps to the strictest of the chat services' rates.
	webhookInterval = time.Second
	// webhookReplyBytes is enough for any service's account of a failure.
	webhookReplyBytes = 16 << 10
	// webhookHost stands for the host in errors, because some webhooks have their secret in it.
	webhookHost = "the webhook's server"
)

// A Webhook is one POST of JSON to an address that a user has given, and that is a secret.
type Webhook struct {
	// Key is what it is paced under. It is stored, so it must not be made from the address.
	Key     string
	Address *url.URL
	Header  http.Header
	Body    []byte
}

// PostWebhook makes one attempt, and follows no redirect. A reply of any status is a Response, with the start of
// its body and without its URL. An error means that no reply came, and names no part of the address.
func (c *Client) PostWebhook(ctx context.Context, w Webhook) (response Response, failure error) {
	agent, err := c.userAgent(ctx)
	if err != nil {
		return Response{}, err
	}
	sent := false
	err = c.options.Pace(ctx, w.Key, func() time.Duration {
		response, failure = c.postOnce(ctx, w, agent)
		sent = true
		return webhookInterval
	})
	// Failing to note the pace must not hide that the message was accepted.
	if !sent {
		return Response{}, err
	}
	return response, failure
}

func (c *Client) postOnce(ctx context.Context, w Webhook, agent string) (Response, error) {
	timeout := min(c.options.Timeout, webhookTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, w.Address.String(), bytes.NewReader(w.Body))
	if err != nil || !isWeb(w.Address) {
		return Response{}, errNotWeb
	}
	for name, values := range w.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	request.Header.Set("User-Agent", agent)
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	if user := w.Address.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}

	transport, err := c.transportFor(limited, w.Address, Service{})
	if err != nil {
		return Response{}, c.describeFailure(ctx, webhookHost, err)
	}
	reply, err := transport.RoundTrip(request)
	if errors.As(err, new(*net.DNSError)) {
		return Response{}, errors.New("the name in the webhook's address could not be looked up")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return Response{}, fmt.Errorf("%s did not answer within %g seconds", webhookHost, timeout.Seconds())
	}
	if err != nil {
		return Response{}, c.describeFailure(ctx, webhookHost, err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(reply.Body, webhookReplyBytes)) // the status alone says whether it was accepted
	return Response{Status: reply.StatusCode, Header: reply.Header, Body: body}, nil
}
