package citereport

import (
	"regexp"
	"time"

	"citewatch/domain/invalid"
	"citewatch/domain/paper"
)

// A Period is a range of days of publication, both included. Either end may be empty.
type Period struct{ From, Until paper.Date }

// ParsePeriod reads two days as YYYY-MM-DD. A year or a month stands for the whole of it.
func ParsePeriod(from, until string) (p Period, err error) {
	if p.From, _, err = parseDays(from); err != nil {
		return p, err
	}
	if _, p.Until, err = parseDays(until); err != nil {
		return p, err
	}
	if p.Until != "" && p.From > p.Until {
		return p, invalid.Input("The first date is after the second.")
	}
	return p, nil
}

var yearMonthDay = regexp.MustCompile(`^[1-9]\d{3}(-\d\d){0,2}$`)

func parseDays(typed string) (first, last paper.Date, err error) {
	if date := paper.Date(typed); typed == "" || yearMonthDay.MatchString(typed) && !date.Time().IsZero() {
		return firstDay(date), lastDay(date), nil
	}
	return "", "", invalid.Input("“%s” is not a date. Write it as YYYY-MM-DD.", typed)
}

// firstDay and lastDay return the ends of a year or a month. They leave a day, and an unknown date, as it is.
func firstDay(d paper.Date) paper.Date {
	if d == "" {
		return ""
	}
	return (d + "-01-01")[:len(time.DateOnly)]
}

func lastDay(d paper.Date) paper.Date {
	switch len(d) {
	case len("2006"):
		return d + "-12-31"
	case len("2006-01"):
		return paper.DateOf(d.Time().AddDate(0, 1, -1))
	}
	return d
}

// AllTime reports whether both ends are open.
func (p Period) AllTime() bool { return p == Period{} }

// has reports whether a date is in the period. A year or a month counts as its first day, so that adjoining periods
// never share a paper. A paper without a date is only in all time.
func (p Period) has(published paper.Date) bool {
	day := firstDay(published)
	return p.AllTime() || day != "" && day >= p.From && (p.Until == "" || day <= p.Until)
}

// cuts reports whether a year or a month lies partly inside the period and partly outside.
func (p Period) cuts(published paper.Date) bool {
	first, last := firstDay(published), lastDay(published)
	cutByStart := first < p.From && p.From <= last
	cutByEnd := p.Until != "" && first <= p.Until && p.Until < last
	return cutByStart || cutByEnd
}
