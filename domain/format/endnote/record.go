package endnote

import (
	"regexp"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
)

// pubMed is a database whose accession numbers are PMIDs.
var pubMed = regexp.MustCompile(`(?i)\b(?:nlm|pubmed|medline)\b`)

func entryOf(f entry.Fields) entry.Entry {
	e := entry.Entry{Record: paper.Record{
		Title:        f.Text("title"),
		Authors:      entry.Map(entry.SplitLines(f.Preferred("authors", "secondary-authors")), byline.FamilyFirstPlain),
		Venue:        f.Text("secondary-title", "full-title", "alt-title", "abbr-1", "publisher"),
		Abstract:     f.Text("abstract"),
		DOI:          f.Text("electronic-resource-num"),
		Volume:       f.Text("volume"),
		Issue:        f.Text("number", "issue"),
		Affiliations: reply.Distinct(entry.Map(entry.SplitLines(f.All("auth-address")), entry.Plain)),
	}}
	if pubMed.MatchString(strings.Join(f.All("remote-database-provider", "remote-database-name"), " ")) {
		e.PMID = paper.ParseAs(paper.PMID, f.First("accession-num")).Value()
	}
	// A type that has only its number means nothing outside EndNote.
	e.SetType(strings.Trim(f.First("ref-type"), "0123456789"), f.First("work-type"))
	e.SetYearAndDate(f.First("year"), f.First("date"))
	e.SetPages(f.Text("pages"), "")
	e.SetISSNs(f.All("isbn"))
	e.Identify(f.All("related-urls", "web-urls"), f.All("notes", "accession-num"))
	return e
}
