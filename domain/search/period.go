package search

import (
	"regexp"
	"strings"

	"citewatch/domain/invalid"
	"citewatch/domain/paper"
)

var (
	year = regexp.MustCompile(`\b\d{4}\b`)
	// rangeSign parts two dates. A bare hyphen does so only before a year, since 2010-12 is a month.
	rangeSign = regexp.MustCompile(`(?i)^(.*\d{4}.*?)(?:\s+(?:to|until|and|-)\s+|\s*(?:–|—|\.\.+)\s*)(.*\d{4}.*)$` +
		`|^(\d{4}(?:-\d\d?){0,2})[-/, ]+(\d{4}(?:-\d\d?){0,2})$`)
)

// ParsePeriod reads what was typed as From and Until. Either may be empty, and one of them may hold the whole range.
func ParsePeriod(typedFrom, typedUntil string) (from, until paper.Date, err error) {
	for _, typed := range []string{typedFrom, typedUntil} {
		if len(year.FindAllString(typed, 2)) < 2 {
			continue
		}
		ends := rangeSign.FindStringSubmatch(typed)
		if ends == nil || typedFrom != "" && typedUntil != "" {
			return "", "", invalid.Input("“%s” has more than one year. Put the first date under From, and the last under Until.", typed)
		}
		typedFrom, typedUntil = ends[1]+ends[3], ends[2]+ends[4]
		break
	}
	if from, err = paper.ParseDate(typedFrom); err == nil {
		until, err = paper.ParseDate(typedUntil)
	}
	// From June 2020 until 2020 is in order, although it sorts the other way.
	isReversed := until != "" && from > until && !strings.HasPrefix(string(from), string(until))
	switch {
	case err != nil:
		return "", "", invalid.Input("The filter cannot be read: %w.", err)
	case isReversed:
		return "", "", invalid.Input("The range from %s until %s is reversed. Swap the two dates.", from.Label(), until.Label())
	}
	return from, until, nil
}
