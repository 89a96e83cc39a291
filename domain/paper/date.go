package paper

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Date is "YYYY", "YYYY-MM" or "YYYY-MM-DD", so that dates sort as strings. It is empty when unknown.
type Date string

// NewDate builds a date from the parts that are valid; 0 stands for an unknown part.
func NewDate(year, month, day int) Date {
	switch {
	case year < 1000 || year > 9999:
		return ""
	case month < 1 || month > 12:
		return Date(strconv.Itoa(year))
	case day < 1 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() != day:
		return Date(fmt.Sprintf("%d-%02d", year, month))
	}
	return Date(fmt.Sprintf("%d-%02d-%02d", year, month, day))
}

// DateOf returns the day of t.
func DateOf(t time.Time) Date { return NewDate(t.Year(), int(t.Month()), t.Day()) }

var (
	clockTime   = regexp.MustCompile(`t?\d{1,2}:\d\d.*?( \d{4})?$`) // the year follows it in "Mon Sep 28 10:00:00 2031"
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	datePart    = regexp.MustCompile(`\d+|[a-z]{3,}`)
)

// ParseDate reads the spellings that sources and people use: "2031-9-28", "2031/09",
// "Sep 28, 2031", "28 September 2031", "28.09.2031" and timestamps. With an error it
// still returns as much as is certain, such as the year of "01/02/2031".
func ParseDate(s string) (Date, error) {
	spelled := strings.ToLower(strings.TrimSpace(s))
	if spelled == "" {
		return "", nil
	}
	spelled = compactDate.ReplaceAllString(clockTime.ReplaceAllString(spelled, "$1"), "$1-$2-$3")

	parts := splitDate(spelled)
	year, month, day, numbers := parts.year, parts.namedMonth, 0, parts.others
	switch {
	case NewDate(year, 0, 0) == "":
		return "", fmt.Errorf("the date %q has no four-digit year; write it as YYYY-MM-DD", s)
	case len(numbers) == 0:
	case month != 0:
		day = numbers[0]
	case len(numbers) == 1:
		month = numbers[0]
	case parts.yearFirst || numbers[1] > 12:
		month, day = numbers[0], numbers[1]
	case numbers[0] > 12 || numbers[0] == numbers[1] || strings.Contains(spelled, "."):
		day, month = numbers[0], numbers[1]
	default:
		return NewDate(year, 0, 0), fmt.Errorf("the date %q could be day first or month first; write it as YYYY-MM-DD", s)
	}
	date := NewDate(year, month, day)
	if month > 12 || (day != 0 && len(date) < len(time.DateOnly)) {
		return date, fmt.Errorf("the date %q is not in the calendar", s)
	}
	return date, nil
}

// dateParts are the parts of a date before it is known which number is the day.
type dateParts struct {
	year, namedMonth int
	others           []int
	yearFirst        bool
}

func splitDate(spelled string) (parts dateParts) {
	for _, part := range datePart.FindAllString(spelled, -1) {
		number, err := strconv.Atoi(part)
		switch {
		case err != nil:
			parts.namedMonth = cmp.Or(parts.namedMonth, monthNamed(part))
		case len(part) != len("2006"):
			parts.others = append(parts.others, number)
		case parts.year != 0:
			return parts // a range, such as "1998 Dec-1999 Jan", stands for its start
		default:
			parts.year, parts.yearFirst = number, len(parts.others) == 0
		}
	}
	return parts
}

func monthNamed(name string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}

// Time returns the first moment of the date in UTC, or the zero time if it is unknown.
func (d Date) Time() time.Time {
	t, err := time.Parse(time.DateOnly[:min(len(d), len(time.DateOnly))], string(d))
	if d == "" || err != nil {
		return time.Time{}
	}
	return t
}

// Year returns the year, or 0 if it is unknown.
func (d Date) Year() int {
	if t := d.Time(); !t.IsZero() {
		return t.Year()
	}
	return 0
}

// Label returns the date for reading: "28 Sep 2031", "Sep 2031" or "2031".
func (d Date) Label() string {
	switch len(d) {
	case len("2006-01-02"):
		return d.Time().Format("2 Jan 2006")
	case len("2006-01"):
		return d.Time().Format("Jan 2006")
	}
	return string(d)
}
