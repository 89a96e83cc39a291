package openalex

import (
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"citewatch/domain/format/openalex"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/listing"
)

// ErrPaidPlan reports a request that OpenAlex keeps for paying customers. Asking again will not help.
var ErrPaidPlan = errors.New("this needs a paid OpenAlex plan")

// overloadRest is the wait after a 429 for going too fast, if it names no wait or keeps coming after the waits that it names.
const overloadRest = time.Minute

type credits int

// What each kind of request costs.
const (
	free        credits = 0
	listPrice   credits = 1
	searchPrice credits = 10
)

// isSpent reports whether a reply is the refusal for a spent allowance.
func isSpent(response fetch.Response) bool {
	if response.Status != http.StatusTooManyRequests {
		return false
	}
	_, err := openalex.Read(response.Body)
	return listing.HasCode(err, openalex.BudgetSpent)
}

// A budget is what OpenAlex last said about the day's credits. It holds paid requests back before they are refused.
type budget struct {
	hasKey bool
	mutex  sync.Mutex
	left   credits
	resets time.Time
}

// checkAffordable returns a BusyError if a request would cost more than is left today.
func (b *budget) checkAffordable(price credits) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if price > b.left && time.Now().Before(b.resets) {
		return b.spent(b.resets)
	}
	return nil
}

// note reads what is left from a reply's headers. Prepaid credit lifts the daily limit.
func (b *budget) note(header http.Header) {
	left, err := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	seconds, _ := strconv.Atoi(header.Get("X-RateLimit-Reset"))
	prepaid, _ := strconv.ParseFloat(header.Get("X-RateLimit-Prepaid-Remaining-USD"), 64)
	switch {
	case prepaid > 0:
		b.set(0, time.Time{})
	case err == nil:
		b.set(credits(max(left, 0)), time.Now().Add(time.Duration(seconds)*time.Second))
	}
}

// exhaust notes that nothing is left until midnight UTC, and returns the error that says so.
func (b *budget) exhaust() error {
	midnight := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1)
	b.set(0, midnight)
	return b.spent(midnight)
}

func (b *budget) spent(until time.Time) error {
	reason := "the day's allowance is spent. citewatch will then go on from the same place"
	if !b.hasKey {
		reason += ". Everyone on this network shares that allowance, " +
			"and an admin can get ten times as much with a free key (CITEWATCH_OPENALEX_KEY)"
	}
	return &fetch.BusyError{Name: label, Until: until, Reason: reason}
}

func (b *budget) set(left credits, resets time.Time) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.left, b.resets = left, resets
}
