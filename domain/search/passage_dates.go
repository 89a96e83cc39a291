package search

import (
	"math"
	"slices"

	"citewatch/domain/text/period"
)

// An attachment is how firmly a passage gives a time as the date of some paper.
type attachment int

const (
	loose attachment = iota
	toFinding
	toName
)

// dateGains raise a paper's score by a factor of 1 + gain if its date is a time in the passage. So to overtake the best fit,
// a paper needs a tenth of its score if the time is attached to its author, a third if to a finding, and four fifths if to nothing.
var dateGains = [...]float64{toName: 9, toFinding: 2, loose: 0.25}

// attachmentTo takes a time that is cited with names for the date of a paper by those people, or of one whose authors are unknown.
func (t Time) attachmentTo(c *candidate) attachment {
	switch {
	case len(t.names) > 0 && (c.Authors == "" || slices.ContainsFunc(t.names, c.isBy)):
		return toName
	case t.ofFinding:
		return toFinding
	}
	return loose
}

// raisedByDates gives each paper its best score over the passage's times, since a passage may refer to several papers.
// An attached time raises the fit to the words around it, and a loose one the fit to the whole passage.
func (p Passage) raisedByDates(papers []*candidate, fit func(focus) []float64) []float64 {
	whole := fit(p.wholeFocus())
	raised, around := slices.Clone(whole), make([][]float64, len(p.Times))
	for i, t := range p.Times {
		around[i] = fit(p.focusAround(t))
	}
	for i, c := range papers {
		published, known := period.Of(c.Date)
		if !known {
			continue
		}
		for j, t := range p.Times {
			// Squared, so that the next year counts a quarter: people who give a year mostly have it right.
			closeness := math.Pow(t.Closeness(published), 2)
			asLoose := whole[i] * (1 + dateGains[loose]*closeness)
			asAttached := around[j][i] * (1 + dateGains[t.attachmentTo(c)]*closeness)
			raised[i] = max(raised[i], asLoose, asAttached)
		}
	}
	return raised
}
