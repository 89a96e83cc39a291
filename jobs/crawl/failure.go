package crawl

import (
	"context"
	"errors"
	"net/http"
	"time"

	"citewatch/domain/source"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/listing"
	"citewatch/jobs/proxy"
)

// In this package a "failure" is what went wrong with a source, a page or a service. It is recorded for people
// to read, and the work is tried again later. An "err" is a fault of the database, and fails the job.

// recordFailure calls record if there is a failure. A job that has been told to stop records nothing, since
// stopping is what made its request fail.
func recordFailure(ctx context.Context, failure error, record func() error) error {
	if failure == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return record()
}

// retryAfter returns when to try again after a failure: when the service said, or else by backing off.
func retryAfter(cause error, h source.Health) time.Time {
	if busy, ok := errors.AsType[*fetch.BusyError](cause); ok {
		return busy.Until
	}
	return h.Retry(time.Now())
}

// mustWait reports whether a failure is only a service's wish to be asked later.
func mustWait(failure error) bool { return errors.As(failure, new(*fetch.BusyError)) }

// isSiteWide reports whether a failure is about the whole site rather than one file.
func isSiteWide(failure error) bool {
	_, stoppedAtProxy := errors.AsType[*proxy.Error](failure)
	unreachable := stoppedAtProxy || errors.Is(failure, fetch.ErrOffline) || errors.Is(failure, fetch.ErrUnchecked)
	return unreachable || isThrottled(failure) || errors.Is(failure, fetch.ErrBotWall) || listing.HasStatus(failure, http.StatusForbidden)
}

// mayBeOutage reports whether a request got no reply, or a server's error. Several in a row mean that the site is down.
func mayBeOutage(failure error) bool {
	status, _ := errors.AsType[*fetch.StatusError](failure)
	return errors.As(failure, new(*fetch.UnreachableError)) || status != nil && status.Status >= http.StatusInternalServerError
}

// isThrottled reports whether a site asks us to slow down. arXiv does so with 406 too.
func isThrottled(failure error) bool {
	return mustWait(failure) || listing.HasStatus(failure, http.StatusTooManyRequests) || listing.HasStatus(failure, http.StatusNotAcceptable)
}
