package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A Pacer runs request when it is key's turn, one at a time for each key, and lets the
// next one start only after the rest that request returns. If the wait would be long,
// it returns a *BusyError without running request.
type Pacer func(ctx context.Context, key string, request func() (rest time.Duration)) error

// A BusyError says that a service or host may not be asked again yet.
type BusyError struct {
	Name  string
	Until time.Time
	// Reason, if set, says why, and what would help.
	Reason string
}

func (e *BusyError) Error() string {
	message := fmt.Sprintf("%s may not be asked again until %s", e.Name, e.Until.UTC().Format("2 Jan 15:04 MST"))
	if e.Reason != "" {
		return message + ", because " + e.Reason
	}
	return message
}

// A Service is a web API with terms of its own, so robots.txt does not apply to it.
type Service struct {
	// Name is the key under which the service is paced and its address can be replaced.
	// A service without one, such as an admin's repository or feed, is paced by its host.
	Name    string
	BaseURL string
	// Interval is the least time between two requests.
	Interval time.Duration
	// PacedAs, if set, names another service whose rate this one counts against.
	PacedAs string
}

// ArXiv is arXiv's OAI-PMH service. Its rate covers arXiv's feeds and pages too.
var ArXiv = Service{Name: "arxiv", BaseURL: "https://oaipmh.arxiv.org/oai", Interval: 3 * time.Second}

const (
	hostInterval = time.Second
	// longestRetryAfter keeps one absurd header from silencing a host for good.
	longestRetryAfter = 24 * time.Hour
)

// paceOf returns the key under which a request to address waits, and the rest that follows it.
func (s Service) paceOf(address *url.URL) (key string, rest time.Duration) {
	host := strings.ToLower(address.Host)
	switch {
	case s.Name != "":
		return cmp.Or(s.PacedAs, s.Name), s.Interval
	case strings.HasSuffix("."+host, ".arxiv.org"):
		return ArXiv.Name, ArXiv.Interval
	}
	return host, max(s.Interval, hostInterval)
}

// retryAfter returns how long an overloaded server asked to be left alone, if it did.
func (r Response) retryAfter() (wait time.Duration, asked bool) {
	// Some servers send the header with every reply.
	if r.Status != http.StatusTooManyRequests && r.Status != http.StatusServiceUnavailable {
		return 0, false
	}
	value := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(value); err == nil {
		wait = time.Until(date)
	} else {
		return 0, false
	}
	return min(wait, longestRetryAfter), true
}

// AskedWait returns how long an overloaded server asked to be left alone in its Retry-After, or 0 if it did not.
func (r Response) AskedWait() time.Duration {
	wait, _ := r.retryAfter()
	return max(wait, 0)
}
