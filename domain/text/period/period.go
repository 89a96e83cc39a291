// Package period reads the times that prose mentions as intervals, and compares them.
package period

import (
	"math"
	"time"

	"citewatch/domain/paper"
)

// A Period runs from the start of one day to the start of a later one, in UTC.
type Period struct{ From, Until time.Time }

// Of returns the year, month or day of a date, and whether the date is known.
func Of(d paper.Date) (Period, bool) {
	from := d.Time()
	switch len(d) {
	case len("2006"):
		return Period{from, from.AddDate(1, 0, 0)}, true
	case len("2006-01"):
		return Period{from, from.AddDate(0, 1, 0)}, true
	}
	return Period{from, from.AddDate(0, 0, 1)}, d != ""
}

func years(first, last int) Period {
	return Period{time.Date(first, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(last+1, 1, 1, 0, 0, 0, 0, time.UTC)}
}

// yearsBetween counts in seconds, as a time.Duration holds less than three centuries.
func yearsBetween(from, until time.Time) float64 {
	const secondsInYear = 365.2425 * 24 * 60 * 60
	return float64(until.Unix()-from.Unix()) / secondsInYear
}

// Years returns the period's length.
func (p Period) Years() float64 { return yearsBetween(p.From, p.Until) }

// Overlaps reports whether the periods share a day.
func (p Period) Overlaps(other Period) bool {
	return p.From.Before(other.Until) && other.From.Before(p.Until)
}

// Closeness is 1 if another period overlaps p, and halves with its distance from p in steps of
// half p's length, since a vague time is a vague memory. It is at most a half without overlap.
func (p Period) Closeness(other Period) float64 {
	const leastStep = 1.0 / 12
	if p.Overlaps(other) {
		return 1
	}
	gap := max(yearsBetween(p.Until, other.From), yearsBetween(other.Until, p.From))
	return math.Exp2(-1 - gap/max(p.Years()/2, leastStep))
}

// Label returns the period for reading: "1997", "Mar 2003" or "1996 to 1999".
func (p Period) Label() string {
	layout := "2 Jan 2006"
	switch {
	case p.From.YearDay() == 1 && p.Until.YearDay() == 1:
		layout = "2006"
	case p.From.Day() == 1 && p.Until.Day() == 1:
		layout = "Jan 2006"
	}
	first, last := p.From.Format(layout), p.Until.AddDate(0, 0, -1).Format(layout)
	if first == last {
		return first
	}
	return first + " to " + last
}
