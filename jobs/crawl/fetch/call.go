package fetch

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"
)

// maxReplyBytes is set by the largest PDF that is read.
const maxReplyBytes = 100 << 20

// A Request is one GET from a service, or one POST if it has a Form.
type Request struct {
	// Path is added to the service's address. Escape its variable parts with url.PathEscape.
	Path string
	// Query is added to any query that the service's address has.
	Query, Form url.Values
	Header      http.Header
	// Rest, if set, may lengthen the pause after a reply, such as one that announces a lower rate.
	Rest func(Response) time.Duration
	// IsOutOfQuota, if set, recognises a refusal for a spent allowance. The Retry-After of such a reply is ignored,
	// so that it does not hold up the service's free requests.
	IsOutOfQuota func(Response) bool
}

// Call asks a service. Services explain their failures in the body, so a reply of any status
// is a Response: see Response.Err. Only a challenge page in its place is an error, ErrBotWall.
func (c *Client) Call(ctx context.Context, s Service, r Request) (Response, error) {
	address, e, err := c.exchangeFor(s, r)
	if err != nil {
		return Response{}, err
	}
	return refuseBotWall(c.sendAndFollow(ctx, address, e))
}

// CallAsUser is Call for a service that takes a user's own key in a header. It follows no redirect, which could hand
// the key to another host. If json is not nil it is posted, and posted again after a reply with a Retry-After.
func (c *Client) CallAsUser(ctx context.Context, s Service, r Request, json []byte) (Response, error) {
	address, e, err := c.exchangeFor(s, r)
	if err != nil {
		return Response{}, err
	}
	agent, err := c.userAgent(ctx)
	if err != nil {
		return Response{}, err
	}
	e.header, e.body, e.bodyType = r.Header.Clone(), json, "application/json"
	e.header.Set("User-Agent", agent)
	return refuseBotWall(c.sendPaced(ctx, address, e))
}

// exchangeFor returns where a request goes, and how it is made.
func (c *Client) exchangeFor(s Service, r Request) (*url.URL, exchange, error) {
	if replacement, ok := c.options.ServiceURLs[s.Name]; ok {
		s.BaseURL = replacement.String()
	}
	address, err := ParseAddress(s.BaseURL)
	if err != nil {
		return nil, exchange{}, err
	}
	if r.Path != "" {
		address = address.JoinPath(r.Path)
	}
	if len(r.Query) > 0 {
		query := address.Query()
		maps.Copy(query, r.Query)
		address.RawQuery = query.Encode()
	}
	e := exchange{
		service:      s,
		header:       r.Header,
		rest:         r.Rest,
		isOutOfQuota: r.IsOutOfQuota,
		read:         func(reply *http.Response) ([]byte, error) { return readUpTo(reply, maxReplyBytes) },
	}
	if r.Form != nil {
		e.body = []byte(r.Form.Encode())
		e.bodyType = "application/x-www-form-urlencoded"
	}
	return address, e, nil
}

func refuseBotWall(response Response, err error) (Response, error) {
	if err == nil && response.isBotWall() {
		return Response{}, fmt.Errorf("%s: %w", response.URL.Host, ErrBotWall)
	}
	return response, err
}
