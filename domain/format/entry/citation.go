package entry

import (
	"cmp"
	"regexp"
	"strings"

	"citewatch/domain/format/reply"
)

var (
	// afterVenue is where the numbers start in "Bogs. 8(6):1-9, 2031 Sep.", "Bogs. Vol.8(6), Sep 2031, pp. 1-9." or "Bogs (2031) 8:6".
	afterVenue = regexp.MustCompile(`\. +(?:Vol\. ?\d|\d+ ?[(:,]|\d+ (?:Suppl|Pt)|\d{4}\b|` +
		`\((?:pp|no pagination)|Conference: |Publish Ahead|[,:])| \(\d{4}\)[ .]`)
	volume    = regexp.MustCompile(`^\. +(?:Vol\. ?)?(\d+) ?(?:\(([^()p][^()]*)\)|[:(])`)
	pageRange = regexp.MustCompile(`(?::|\bpp\.? )([a-zA-Z]?\d+(?:-[a-zA-Z]?\d+)?)`)
	citedYear = regexp.MustCompile(`(?:[,.] +|[a-z] |\()((?:1[89]|20)\d\d)(?:[ .,)]|$)`)
)

// SetCitation takes the venue from a line that goes on to give volume, pages and year, as Ovid's "Source" does.
// Those fill the fields that are still empty.
func (e *Entry) SetCitation(citation string) {
	cut := afterVenue.FindStringIndex(citation)
	if cut == nil {
		e.Venue = citation
		return
	}
	e.Venue = citation[:cut[0]]
	numbers := citation[cut[0]:]
	if match := volume.FindStringSubmatch(numbers); match != nil {
		e.Volume, e.Issue = cmp.Or(e.Volume, match[1]), cmp.Or(e.Issue, strings.TrimSpace(match[2]))
	}
	if match := pageRange.FindStringSubmatch(numbers); match != nil && numbers[0] == '.' {
		e.Pages = cmp.Or(e.Pages, match[1])
	}
	if years := citedYear.FindAllStringSubmatch(pageRange.ReplaceAllString(numbers, ""), -1); years != nil {
		e.Date = cmp.Or(e.Date, reply.Date(years[len(years)-1][1]))
	}
}
