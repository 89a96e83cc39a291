package views

import (
	"fmt"
	"maps"
	"net/url"
	"slices"

	"citewatch/domain/citereport"
	"citewatch/domain/library"
	"citewatch/views/route"
	"citewatch/views/words"
)

// A CitationHead is what all the pages of a citation report have at the top.
type CitationHead struct {
	Subject citereport.Subject
	// Trackers are all the user's profiles that have a report.
	Trackers []citereport.Tracker
	// From and Until are as they were typed. Problem says why they were refused, and Filter is what they mean if they were not.
	From, Until, Problem string
	Filter               citereport.Filter
	// Author is the user's name, if the papers are theirs and it is known.
	Author string
	// Whole is set if lists are not to be cut into pages, for printing.
	Whole bool
}

// The parameters in the address of a citation report, beside its dates.
const (
	WithoutSelfParameter = "without_self"
	WholeParameter       = "whole"
	CitedParameter       = "of"
)

// filtered returns an address with the page's filter.
func (h CitationHead) filtered(address string) string {
	query := url.Values{"from": {h.From}, "until": {h.Until}, WithoutSelfParameter: {either(h.Filter.WithoutSelf, "yes", "")}}
	if maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" }); len(query) == 0 {
		return address
	}
	return address + "?" + query.Encode()
}

func (h CitationHead) tabs() []tab {
	id := h.Subject.ID
	return []tab{{"Report", h.filtered(route.CitationReport(id))}, {"Sentences", h.filtered(route.CitingSentences(id))},
		{"Is this yours?", h.filtered(route.OwnPapers(id))}, {"Not citing", h.filtered(route.NotCiting(id))}}
}

func (h CitationHead) reportTabs() (tabs []tab) {
	for _, t := range h.Trackers {
		tabs = append(tabs, tab{t.Name, h.filtered(route.CitationReport(t.ID))})
	}
	return tabs
}

// scope says which citations count, in a line that stands on a printed page too.
func (h CitationHead) scope() string {
	return "Citations of " + words.Count(len(h.Subject.Papers), "paper") + either(h.Author == "", "", " by "+brief(h.Author)) + ", " + h.choice()
}

func (h CitationHead) choice() string {
	return either(h.Filter.AllTime(), "for all time", "in papers published "+periodInWords(h.Filter.Period)) +
		either(h.Filter.WithoutSelf, ", without self-citations", "") + "."
}

func periodInWords(p citereport.Period) string {
	switch {
	case p.Until == "":
		return "since " + p.From.Label()
	case p.From == "":
		return "up to " + p.Until.Label()
	}
	return "from " + p.From.Label() + " to " + p.Until.Label()
}

// countingNotes says how the citations were counted that could have been counted otherwise.
func countingNotes(r citereport.Report) (said []string) {
	say := func(count int, one, several string) {
		if count > 0 {
			said = append(said, words.Count(count, "citation")+" "+either(count == 1, one, several))
		}
	}
	if r.AllTime() {
		say(r.Undated, "has no date. It is in the totals, but in no year.", "have no date. They are in the totals, but in no year.")
	} else {
		say(r.Undated, "has no date, and is left out of every range of dates.", "have no date, and are left out of every range of dates.")
	}
	const cut = " only a year or a month, which this range cuts through. Such a paper counts as published on the first day of it."
	say(r.Straddling, "has"+cut, "have"+cut)
	const authorless = " as by others because one of the two papers names no authors."
	say(r.Authorless, "counts"+authorless, "count"+authorless)
	say(r.Private, "is from a paper that only you have imported.", "are from papers that only you have imported.")
	return said
}

// gapWords has what is said of a gap after a number of papers, and under one paper.
var gapWords = map[citereport.Gap]struct{ ofSome, ofOne string }{
	citereport.Failing:    {"OpenAlex could not be read for %s.", "OpenAlex could not be read"},
	citereport.Unfinished: {"OpenAlex is still being read for %s.", "Still being read"},
	citereport.Stale:      {"OpenAlex has not been asked for days about %s.", "Not checked for days"},
	citereport.RecentOnly: {"Only the recent citations were read for %s with more than 1,000.", "Only recent citations were read"},
	citereport.Short:      {"OpenAlex lists fewer citations than it counts for %s.", "OpenAlex lists fewer than it counts"},
	citereport.Unlisted:   {"OpenAlex has no record of %s, so only this library's papers were checked.", "Not in OpenAlex"},
	citereport.Unasked: {"OpenAlex is not asked about %s found by name, so only this library's papers were checked. " +
		"Follow the author by ORCID to include it.", ""},
}

// shortfalls says why the counts may be too low.
func shortfalls(c citereport.Coverage) (said []string) {
	if len(c.UnreadPeople) > 0 {
		said = append(said, "The list of works by "+brief(words.List(c.UnreadPeople))+" has not been read to its end at OpenAlex.")
	}
	for _, gap := range slices.Sorted(maps.Keys(c.Gaps)) {
		if gap != citereport.NoGap {
			said = append(said, fmt.Sprintf(gapWords[gap].ofSome, words.Count(c.Gaps[gap], "paper")))
		}
	}
	behind := 0
	for _, s := range c.Sources {
		if isNotDelivering(s) || s.Watermark == nil {
			behind++
		}
	}
	if behind > 0 {
		said = append(said, words.Number(behind)+" of this library's sources "+either(behind == 1, "is", "are")+" not up to date.")
	}
	if c.Linking {
		said = append(said, "Some reference lists are still being read.")
	}
	return said
}

// readingRemark is for a row of the table. It is empty where the gap is that of every paper, which is said once above.
func readingRemark(c citereport.Coverage, work library.WorkID) string {
	switch r := c.Papers[work]; {
	case r.Gap == citereport.RecentOnly:
		return "Read since " + r.Since.Label() + " only. OpenAlex counts " + words.Number(r.Counted) + " in all"
	case r.Gap == citereport.Short:
		return "OpenAlex counts " + words.Number(r.Counted) + " in all, but lists fewer"
	case c.Gaps[r.Gap] < len(c.Papers):
		return gapWords[r.Gap].ofOne
	}
	return ""
}

func proposalEntry(p citereport.Proposal, paper library.Paper) Entry {
	const shown = 3
	why := "By " + brief(p.Printed)
	switch more := len(p.Coauthors) - shown; {
	case more > 1:
		why += ", with " + brief(words.List(append(p.Coauthors[:shown:shown], words.Number(more)+" more"))) + " of your co-authors"
	case len(p.Coauthors) > 0:
		why += ", with your " + either(len(p.Coauthors) == 1, "co-author ", "co-authors ") + brief(words.List(p.Coauthors))
	case p.Likely:
		why += ", on a subject or from an institution of yours"
	default:
		why += ". Little but the name fits"
	}
	return Entry{Paper: paper, whys: plainReason(why)}
}

func closeEntry(c citereport.ClosePaper, paper library.Paper) Entry {
	why := words.Sentence{{Text: "Close in wording to "}, {Text: words.Title(c.To.Title), Work: c.To.WorkID, Title: true}}
	if c.SharedReferences > 0 {
		why = append(why, words.Sentence{{Text: ", with " + words.Count(c.SharedReferences, "reference") + " in common"}}...)
	}
	return Entry{Paper: paper, whys: []words.Why{{Sentence: why}}}
}
