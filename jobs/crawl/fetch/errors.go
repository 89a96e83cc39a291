package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"

	"citewatch/domain/format/webpage"
	"citewatch/jobs/proxy"
)

var (
	// ErrBotWall reports a challenge page, whatever status it came with.
	ErrBotWall = webpage.ErrBotWall
	// ErrRobots reports a page that its site has closed to crawlers.
	ErrRobots = errors.New("the site's robots.txt does not let crawlers read this page")
	// ErrTooLarge reports a reply over the size limit.
	ErrTooLarge = errors.New("the reply is too large")

	errNotWeb = errors.New("the address is not a web address that starts with http:// or https://")
)

// describeFailure turns a failed request to host into a message for people. It leaves out the text of err, which can quote the reply.
func (c *Client) describeFailure(ctx context.Context, host string, err error) error {
	for _, refusal := range []error{ErrOffline, ErrNotPublic} {
		if errors.Is(err, refusal) {
			return fmt.Errorf("%s was not contacted: %w", host, refusal)
		}
	}
	var (
		name        *net.DNSError
		proxied     *proxy.Error
		certificate *tls.CertificateVerificationError
	)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the request to %s was stopped: %w", host, ctx.Err())
	case errors.Is(err, ErrUnchecked):
		return fmt.Errorf("%s was not contacted: %w", host, ErrUnchecked)
	case errors.As(err, &proxied):
		return fmt.Errorf("%s was not reached: %w", host, proxied)
	case errors.Is(err, ErrTooLarge):
		return fmt.Errorf("%s: %w", host, err)
	case errors.As(err, &name) && name.IsNotFound:
		return fmt.Errorf("there is no server named %s", host)
	case errors.As(err, &name):
		return fmt.Errorf("the name %s could not be looked up; the network may be down", host)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s did not answer within %g seconds", host, c.options.Timeout.Seconds())
	case errors.As(err, &certificate):
		return fmt.Errorf("the security certificate of %s is not valid", host)
	case errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("%s refused the connection", host)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return fmt.Errorf("%s closed the connection before its reply was complete", host)
	}
	return fmt.Errorf("the connection to %s failed", host)
}
