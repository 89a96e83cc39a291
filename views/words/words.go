// Package words says things the same way on pages and in email.
package words

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/library"
	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
)

// Number writes n with thousands separators.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// CountUpTo is Count for a number that was counted no further than one beyond library.CountedAhead.
func CountUpTo(n int, noun string) string {
	if n > library.CountedAhead {
		return "over " + Count(library.CountedAhead, noun)
	}
	return Count(n, noun)
}

// Count writes "1 paper" or "2 papers".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List writes "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// QuotedList is List with each item in quotation marks.
func QuotedList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = "“" + item + "”"
	}
	return List(quoted)
}

// ListSome is List for the first few items, with a count of the rest: "a, b and 3 others".
func ListSome(items []string, few int) string {
	if rest := len(items) - few; rest > 1 {
		items = append(items[:few:few], Count(rest, "other"))
	}
	return List(items)
}

// Authors shortens a long list but keeps its last name, who often leads the group.
func Authors(authors []string) string {
	const shown = 5
	if len(authors) > shown+1 {
		authors = slices.Concat(authors[:shown-1], []string{"…", authors[len(authors)-1]})
	}
	names := make([]string, len(authors))
	for i, name := range authors {
		names[i] = text.Shorten(name, NameLength)
	}
	return strings.Replace(strings.Join(names, ", "), ", …,", " …", 1)
}

// FirstAuthor writes "Ida Mörk", "Ida Mörk and Bo Tarn" or "Ida Mörk et al.".
func FirstAuthor(authors []string) string {
	if len(authors) > 2 {
		return text.Shorten(authors[0], NameLength) + " et al."
	}
	return text.Shorten(List(authors), NameLength)
}

// GroupName names a part of a digest. A profile has no name left once it is deleted.
func GroupName(g delivery.Group) string {
	if g.FromColleagues {
		return "From colleagues"
	}
	return cmp.Or(g.Profile, "A profile that you no longer have")
}

// Source writes where and when a paper appeared.
func Source(p library.Paper) string {
	return Dotted(text.Shorten(p.Venue, venueLength), p.Date.Label())
}

// Dotted joins the parts that are not empty with dots between them.
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Warnings returns the labels that a reader should see before relying on a paper.
func Warnings(p library.Paper) []string {
	var labels []string
	for _, fact := range slices.Backward(p.Facts) {
		if label, ok := warningLabels[fact]; ok {
			labels = append(labels, label)
		}
	}
	return labels
}

var warningLabels = map[library.Fact]string{library.Retracted: "Retracted", library.Concern: "Expression of concern", library.Corrected: "Corrected"}

// Ago writes how long ago t was, or how soon it will be.
func Ago(t time.Time) string {
	elapsed := time.Since(t)
	switch {
	case elapsed <= -time.Minute:
		return "in " + span(-elapsed)
	case elapsed < 0:
		return "in a moment"
	case elapsed < time.Minute:
		return "just now"
	}
	return span(elapsed) + " ago"
}

func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Hour:
		return Count(int(d.Minutes()), "minute")
	case d < 2*day:
		return Count(int(d.Round(time.Hour).Hours()), "hour")
	}
	return Count(int(d.Round(day)/day), "day")
}

// Cadence writes when a user's digests go out.
func Cadence(s account.Schedule) string {
	at := fmt.Sprintf(" at %02d:00 (%s)", s.Hour, strings.ReplaceAll(s.TimeZone, "_", " "))
	switch s.Cadence {
	case account.Immediate:
		return "as papers arrive, at most once an hour"
	case account.Daily:
		return "daily" + at
	case account.Weekly:
		return "on " + s.Weekday.String() + "s" + at
	}
	return "never"
}

// AsSentence starts a message, such as an error's, with a capital letter and ends it with a full stop.
func AsSentence(message string) string {
	if message == "" {
		return ""
	}
	// A word such as "arXiv" or "example.org" keeps its spelling.
	first, _, _ := strings.Cut(message, " ")
	isPlainWord := first == strings.ToLower(first) && !strings.ContainsAny(first, ".:/")
	if isPlainWord && message[0] < utf8.RuneSelf {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	if !strings.HasSuffix(message, ".") {
		message += "."
	}
	return message
}

// Purpose names a purpose as a choice.
func Purpose(p discourse.Purpose) string { return strings.TrimSuffix(AsSentence(p.Label()), ".") }
