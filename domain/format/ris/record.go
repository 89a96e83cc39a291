package ris

import (
	"cmp"
	"slices"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
)

func entryOf(f entry.Fields) entry.Entry {
	e := entry.Entry{Record: paper.Record{
		ID:           f.First("ID"),
		Title:        f.Text("TI", "T1", "CT"),
		Authors:      entry.Map(entry.SplitLines(f.Preferred("AU", "A1", "ED", "A2")), byline.FamilyFirstPlain),
		Venue:        f.Text("JF", "T2", "JO", "BT", "JA", "J2", "J1", "PB"),
		Abstract:     abstract(f),
		DOI:          f.Text("DO", "DI"),
		PMID:         pmid(f),
		Volume:       f.Text("VL"),
		Issue:        f.Text("IS"),
		Affiliations: reply.Distinct(entry.Map(entry.SplitLines(f.All("AD")), entry.Plain)),
	}}
	e.SetType(f.First("TY"), f.First("M3"))
	if e.Title == "" && e.Type == "book" {
		e.Title, e.Venue = f.Text("BT"), f.Text("PB")
	}
	e.SetYearAndDate(f.First("PY", "Y1"), f.First("DA", "Y1"))
	e.SetPages(f.Text("SP"), f.Text("EP"))
	e.SetISSNs(f.All("SN"))
	// Some publishers put the DOI where the standard has a free field.
	e.DOI = cmp.Or(e.DOI, string(paper.ParseAs(paper.DOI, f.First("M3"))), string(paper.ParseAs(paper.DOI, f.First("L3"))))
	e.Identify(f.All("UR", "L2"), f.All("N1", "AN"))
	return e
}

// abstract drops the bare heading that ScienceDirect gives for a missing one.
func abstract(f entry.Fields) string {
	whole := entry.Plain(strings.Join(reply.Distinct(f.Preferred("AB", "N2")), " "))
	if whole == "Abstract" {
		return ""
	}
	return whole
}

// pmidTags says where each database puts the PMID. In any other's export, those tags hold other numbers.
var pmidTags = []struct{ database, tag string }{{"nlm", "AN"}, {"pubmed", "AN"}, {"embase", "C5"}, {"scopus", "C2"}}

func pmid(f entry.Fields) string {
	databases := entry.Map(f.All("DB", "DP"), strings.ToLower)
	for _, place := range pmidTags {
		if slices.Contains(databases, place.database) {
			return paper.ParseAs(paper.PMID, f.First(place.tag)).Value()
		}
	}
	return ""
}
