package source

import (
	"time"

	"citewatch/domain/paper"
)

// Health says how the recent attempts to read a source, or to poll an interest, have gone.
type Health struct {
	LastSuccessAt *time.Time
	FailingSince  *time.Time // nil while it works
	Failures      int        // in a row
	Error         string
	NextAt        time.Time
}

// SQL for the tables that have a Health's columns: to select it, and to set it after an attempt.
const (
	HealthColumns = `last_success_at, failing_since, failures, error, next_at`
	Succeeded     = `last_success_at = now(), failing_since = NULL, failures = 0, error = ''`
	FailedAgain   = `failing_since = coalesce(failing_since, now()), failures = failures + 1`
)

// ReportFailingAfter is how long something may fail before the digests of those who depend on it say so.
const ReportFailingAfter = 3 * 24 * time.Hour

// Failing reports whether the last attempt failed.
func (h Health) Failing() bool { return h.FailingSince != nil }

// HasBeenRetried reports whether the last few attempts have all failed, for longer than a passing fault lasts.
// Attempts in quick succession, as when an admin presses "Run now", prove no more than one.
func (h Health) HasBeenRetried() bool {
	const passingFault = 10 * time.Minute
	return h.Failures >= 2 && h.Failing() && time.Since(*h.FailingSince) >= passingFault
}

// Untried reports whether the first attempt has yet to end.
func (h Health) Untried() bool { return h.LastSuccessAt == nil && !h.Failing() }

// Retry returns when to try again after one more failure. The wait doubles from
// five minutes to about ten hours; a source is never given up.
func (h Health) Retry(now time.Time) time.Time {
	const firstWait, mostDoublings = 5 * time.Minute, 7
	return now.Add(firstWait << min(h.Failures, mostDoublings))
}

// CameWhileFailing reports whether a paper was published after a source or an interest was added, while its first
// read kept failing. What a first read finds is history, but such a paper is still news.
func (h Health) CameWhileFailing(published paper.Date, added time.Time) bool {
	return h.LastSuccessAt == nil && h.Failing() && published >= paper.DateOf(added.UTC())
}
