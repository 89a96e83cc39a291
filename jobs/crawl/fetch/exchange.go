package fetch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	maxRedirects = 10
	maxAttempts  = 3
)

// A bodyReader reads as much of a reply's body as is wanted.
type bodyReader func(*http.Response) ([]byte, error)

// An exchange is one request with the redirects and retries that follow from it.
type exchange struct {
	service Service
	header  http.Header
	// body, if set, is posted as bodyType.
	body     []byte
	bodyType string
	read     bodyReader
	// admit, if set, may refuse an address before it is asked for.
	admit func(context.Context, *url.URL) error
	// rest, if set, may lengthen the pause after a reply.
	rest func(Response) time.Duration
	// isOutOfQuota is the request's IsOutOfQuota.
	isOutOfQuota func(Response) bool
}

// sendAndFollow makes a request and follows its redirects. It does that itself, so that every hop is admitted and paced.
func (c *Client) sendAndFollow(ctx context.Context, address *url.URL, e exchange) (Response, error) {
	agent, err := c.userAgent(ctx)
	if err != nil {
		return Response{}, err
	}
	e.header = e.header.Clone()
	if e.header == nil {
		e.header = http.Header{}
	}
	e.header.Set("User-Agent", agent)
	e.header.Set("Accept", cmp.Or(e.header.Get("Accept"), "*/*")) // some servers take a request without one for a robot's

	for range maxRedirects + 1 {
		if e.admit != nil {
			if err := e.admit(ctx, address); err != nil {
				return Response{}, err
			}
		}
		response, err := c.sendPaced(ctx, address, e)
		if err != nil || !isRedirect(response.Status) {
			return response, err
		}
		next, err := address.Parse(response.Header.Get("Location"))
		if err != nil || !isWeb(next) {
			return Response{}, fmt.Errorf("%s redirects to something that is not a web address", address.Host)
		}
		if next.Host != address.Host || next.Scheme != address.Scheme {
			e.header.Del("Authorization")
			e.body = nil // it may hold a key too
		}
		address = next
	}
	return Response{}, fmt.Errorf("%s redirects more than %d times", address.Host, maxRedirects)
}

// sendPaced makes a request when the pacer allows it, and repeats it after a reply with a Retry-After.
func (c *Client) sendPaced(ctx context.Context, address *url.URL, e exchange) (response Response, failure error) {
	key, interval := e.service.paceOf(address)
	for range maxAttempts {
		again := false
		err := c.options.Pace(ctx, key, func() time.Duration {
			response, failure = c.send(ctx, address, e)
			if failure != nil || e.isOutOfQuota != nil && e.isOutOfQuota(response) {
				return interval
			}
			var wait time.Duration
			wait, again = response.retryAfter()
			if e.rest != nil {
				wait = max(wait, min(e.rest(response), longestRetryAfter))
			}
			return max(wait, interval)
		})
		if err != nil {
			return Response{}, err
		}
		if !again {
			break
		}
	}
	return response, failure
}

func (c *Client) send(ctx context.Context, address *url.URL, e exchange) (Response, error) {
	limited, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	method := http.MethodGet
	if e.body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(limited, method, address.String(), bytes.NewReader(e.body))
	if err != nil {
		return Response{}, errNotWeb
	}
	request.Header = e.header.Clone()
	if e.body != nil {
		request.Header.Set("Content-Type", e.bodyType)
	}

	transport, err := c.transportFor(limited, address, e.service)
	if err != nil {
		return Response{}, c.describeFailure(ctx, address.Host, err)
	}
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return Response{}, &UnreachableError{c.describeFailure(ctx, address.Host, err)}
	}
	defer reply.Body.Close()
	response := Response{Status: reply.StatusCode, Header: reply.Header, URL: address}
	if !isRedirect(reply.StatusCode) {
		if response.Body, err = e.read(reply); err != nil {
			return Response{}, c.describeFailure(ctx, address.Host, err)
		}
	}
	return response, nil
}

// readUpTo counts bytes after decompression, so a small reply cannot unpack into a huge one.
func readUpTo(reply *http.Response, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(reply.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, fmt.Errorf("%w (over %d MB)", ErrTooLarge, limit>>20)
	}
	return body, err
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

// ParseAddress reads an absolute http or https address, and drops its fragment.
func ParseAddress(s string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(s))
	if err != nil || !isWeb(address) {
		return nil, errNotWeb
	}
	address.Fragment = ""
	return address, nil
}

func isWeb(address *url.URL) bool {
	return address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
}
