package crawl

import (
	"errors"
	"time"

	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/openalex"
)

// A resolver is a Crawler for one job that makes many requests. It remembers which services have stopped
// answering, so that one dead service does not slow down a whole list.
type resolver struct {
	*Crawler
	down map[string]error
	// failures counts each service's failures in a row. A single one may be about a single paper.
	failures map[string]int
}

func (c *Crawler) newResolver() resolver {
	return resolver{Crawler: c, down: map[string]error{}, failures: map[string]int{}}
}

const failuresToGiveUp = 3

// errGivenUp is reported in place of the failures themselves, which name papers that other users asked for.
var errGivenUp = errors.New("it has just failed several times in a row")

// noteReply records how a request to a service ended. "There is no such paper or person" is a proper answer.
func (r resolver) noteReply(service string, failure error) {
	if failure == nil || errors.Is(failure, harvest.ErrUnknownPaper) || errors.Is(failure, openalex.ErrUnknownAuthor) {
		r.failures[service] = 0
		return
	}
	r.failures[service]++
	if busy, ok := errors.AsType[*fetch.BusyError](failure); ok {
		r.down[service] = busy
	} else if r.failures[service] >= failuresToGiveUp {
		r.down[service] = errGivenUp
	}
}

// whyDown returns the reason not to ask a service, or nil if it may be asked.
//
// A service that named a time may be asked again once that has passed. What was put off until then is due
// again, and a job that still refused it would take it up and put it off without end.
func (r resolver) whyDown(service string) error {
	if busy, ok := errors.AsType[*fetch.BusyError](r.down[service]); ok && !time.Now().Before(busy.Until) {
		delete(r.down, service)
	}
	return r.down[service]
}

// What was never tried waits less than what has failed, so that it comes first next time.
const (
	waitAfterSkipping = 20 * time.Minute
	waitAfterFailing  = 40 * time.Minute
)

// postponedUntil returns when to take up a look-up or an open copy whose service gave no answer.
func postponedUntil(cause error) time.Time {
	if busy, ok := errors.AsType[*fetch.BusyError](cause); ok {
		return busy.Until
	}
	if errors.Is(cause, errGivenUp) {
		return time.Now().Add(waitAfterSkipping)
	}
	return time.Now().Add(waitAfterFailing)
}
