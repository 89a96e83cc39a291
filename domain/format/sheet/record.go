package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
)

var (
	// extraID finds the lines of Zotero's Extra field, which its CSV runs together.
	extraID = regexp.MustCompile(`(?:arXiv|PMID|DOI): ?\S+`)
	// notOfName is the id that Scopus adds to an author, or what RefWorks writes for a missing given name.
	notOfName   = regexp.MustCompile(` \(\d{6,}\)|, ?null(;|$)`)
	oneName     = regexp.MustCompile(`^[^,;]+, ?[^,;]+$|^(?:[^ ,;]+ ){1,3}[^ ,;]+ *$`)
	monthAndDay = regexp.MustCompile(`^[A-Za-z-]+(?: \d\d?)?$`)
	// asFraction is a whole number that has been through a data frame: "2031.0".
	asFraction = regexp.MustCompile(`^(\d+)[.,]00?$`)
	thousands  = regexp.MustCompile(`[.,' ](\d{3})\b`)
)

func entryOf(f entry.Fields) entry.Entry {
	number := func(columns ...string) string { return asFraction.ReplaceAllString(f.Text(columns...), "$1") }
	e := entry.Entry{Record: paper.Record{
		ID:          f.First("key", "id"),
		Title:       f.Text(titleColumn...),
		Authors:     authors(f),
		Venue:       f.Text(venueColumn...),
		Abstract:    f.Text(abstractColumn...),
		DOI:         f.First(doiColumn...),
		ArXiv:       f.First(arxivColumn...),
		PMID:        thousands.ReplaceAllString(strings.TrimPrefix(number(pmidColumn...), "PUBMED "), "$1"),
		OpenAlex:    openAlexID(f.First("id")),
		Volume:      number("volume", "journalvolume", "bibliovolume", "vl", "vo"),
		Issue:       number("issue", "journalissue", "issuenumber", "biblioissue", "is", "ip"),
		Collections: strings.Split(f.Text(collectionColumn...), ";"),
	}}
	e.SetType(f.Text("itemtype", "documenttype", "publicationtype", "referencetype", "doctype", "type", "dt"))
	e.SetPages(number(firstPageColumn...), number(lastPageColumn...))
	e.SetISSNs(f.All("issn", "eissn", "issns", "issnisbn", "primarylocationsourceissnl", "sn", "ei"))
	// A spreadsheet may have turned 2022-02 into "Feb-22", so only "FEB 22" borrows the year beside it.
	year, date := number(yearColumn...), f.First(dateColumn...)
	if monthAndDay.MatchString(date) {
		date = year + " " + date
	}
	e.SetDate(cmp.Or(date, year))
	if reply.Date(year).Year() != e.Date.Year() {
		e.Date = cmp.Or(reply.Date(year), e.Date)
	}
	if source := f.Text("so", "source"); source == e.Venue {
		e.SetCitation(source)
	}
	e.Identify(f.All(urlColumn...), append(extraID.FindAllString(f.First("extra"), -1), f.First("number")))
	return e
}

func openAlexID(id string) string {
	if !strings.Contains(id, "openalex.org/") {
		return "" // "W12" may be anyone's key
	}
	return id
}

func authors(f entry.Fields) []string {
	cell := strings.ReplaceAll(f.First(authorsColumn...), "|", ";")
	// Some exports put each name on a line of its own, but a long list may also just be wrapped.
	lines := strings.FieldsFunc(cell, func(r rune) bool { return r == '\n' || r == '\v' })
	if !slices.ContainsFunc(lines, func(line string) bool { return !oneName.MatchString(line) }) && len(lines) > 1 {
		cell = strings.Join(lines, ";")
	}
	cell = notOfName.ReplaceAllString(entry.Plain(cell), "$1")
	// Zotero always puts semicolons between names, so there a comma or an "and" is part of one.
	if isZotero := f.First("itemtype") != ""; isZotero || strings.Contains(cell, ";") {
		return entry.Map(strings.Split(cell, ";"), byline.FamilyFirst)
	}
	return entry.Map(byline.Split(cell), byline.FamilyFirst)
}
