// Package citing remembers what OpenAlex has listed as citing each tracked work, and decides how much of a list to read again.
//
// OpenAlex can be asked only by date of publication, and a new citation may have any date: a paper that gives only
// its year is dated 1 January. So a list is read when its count of citations has changed, and further and further
// back until the rise is accounted for.
package citing

import (
	"time"

	"citewatch/domain/paper"
)

// A Span says how far back a list is read.
type Span int16

// The spans, the cheapest first.
const (
	UpToDate Span = iota
	Lately
	SinceLastYear
	Whole
)

const (
	latelyDays = 60
	// longestWhole is the longest list that is read to its start. In a longer one, a late citation from before last year is not noticed.
	longestWhole = 1000
	// searchedPerDay spaces out the searches for an unfound citation: a list of 1,000 is searched every five days.
	searchedPerDay = 200
	// reviewDays pass between the reads of a list whose count stands still, since a lost citation can hide a new one.
	reviewDays = 30
	// lagDays is how long a list is given to catch up with its count.
	lagDays = 3
)

// From returns the first day of publication that the span covers, or the zero time for all.
func (s Span) From(today time.Time) time.Time {
	switch s {
	case Lately:
		return today.AddDate(0, 0, -latelyDays)
	case SinceLastYear:
		return time.Date(today.Year()-1, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Time{}
}

// A list is what is known of OpenAlex's citations of one work. It is a row of citation_lists.
type list struct {
	Cited paper.ID
	// Count is OpenAlex's number of citations when it was last asked, or nil if it gave none.
	Count *int
	// KnownFrom is the day since which every citing work has been seen. It is nil until the first read.
	KnownFrom *time.Time
	// Unfound is how much of a rise in the count no read has accounted for.
	Unfound int
	// Shortfall is how many works the first whole read lacked. They are history when they turn up.
	Shortfall int
	// Span is how much is waiting to be read.
	Span Span
	// SearchedAt is when the unfound citations were last looked for, and ReviewAt when to read the list even if its count stands still.
	SearchedAt *time.Time
	ReviewAt   time.Time
}

func (l *list) knownWhole() bool { return l.KnownFrom != nil && l.KnownFrom.IsZero() }

// takeCount decides what to read now that OpenAlex has given this count. With urgent set, no search is put off.
func (l *list) takeCount(count *int, urgent bool, now time.Time) {
	switch {
	case count == nil || l.Count == nil:
		l.Span = max(l.Span, SinceLastYear)
	case *count != *l.Count:
		l.Span, l.Unfound = max(l.Span, Lately), max(0, l.Unfound+*count-*l.Count)
	}
	l.Count = count
	if urgent {
		l.SearchedAt = nil
	}
	if !now.Before(l.ReviewAt) {
		l.Span = max(l.Span, l.reviewSpan())
	}
	if l.Span == UpToDate {
		l.searchIfDue(now)
	}
}

func (l *list) reviewSpan() Span {
	isShort := l.Count != nil && *l.Count <= longestWhole
	if l.Shortfall > 0 || isShort && !l.knownWhole() {
		return Whole
	}
	return SinceLastYear
}

// searchIfDue looks further back for the citations that are still unfound, if it is the list's turn.
func (l *list) searchIfDue(now time.Time) {
	if l.Unfound == 0 || l.Count == nil {
		return
	}
	if l.SearchedAt == nil || !now.Before(l.SearchedAt.AddDate(0, 0, *l.Count/searchedPerDay)) {
		l.Span, l.SearchedAt = SinceLastYear, &now
	}
}

// A tally counts a list's works after a read.
type tally struct {
	// Unseen counts the works that it found among the days that had been read before.
	Unseen int
	// Total counts all the works that the list now has.
	Total int
}

// finishRead takes in a read that went back to from, and decides whether to read on.
// It returns how many of the unseen works are history that the first read had left out.
func (l *list) finishRead(from time.Time, found tally, now time.Time) (history int) {
	history = min(l.Shortfall, max(0, found.Unseen-l.Unfound))
	l.Shortfall -= history
	l.Unfound = max(0, l.Unfound-found.Unseen+history)

	span := l.Span
	l.Span = UpToDate
	if span == Lately {
		l.searchIfDue(now)
		return history
	}
	if span == Whole {
		l.Shortfall = 0
	}
	if l.KnownFrom == nil || from.Before(*l.KnownFrom) {
		l.KnownFrom = &from
		if span == Whole && l.Count != nil {
			l.Shortfall = max(0, *l.Count-found.Total)
		}
	}
	switch {
	case l.Unfound > 0 && span < Whole && l.knownWhole():
		l.Span = Whole
	case l.Shortfall > 0:
		l.Unfound, l.ReviewAt = 0, now
	case l.Unfound > 0:
		l.Unfound, l.ReviewAt = 0, now.AddDate(0, 0, lagDays)
	default:
		l.ReviewAt = now.AddDate(0, 0, reviewDays)
	}
	return history
}
