package medline

import (
	"cmp"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/pubmed"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
)

func entryOf(f entry.Fields) entry.Entry {
	people := entry.Map(entry.Map(f.Preferred("FAU", "AU", "FED"), entry.Plain), byline.FamilyFirst)
	e := entry.Entry{Record: paper.Record{
		ID:           f.First("PMID"),
		PMID:         f.First("PMID"),
		DOI:          doi(f),
		Title:        f.Text("TI", "BTI", "TT"),
		Authors:      append(people, entry.Map(f.All("CN"), entry.Plain)...),
		Venue:        f.Text("JT", "TA", "BTI"),
		Abstract:     f.Text("AB", "OAB"),
		Volume:       f.Text("VI"),
		Issue:        f.Text("IP"),
		Affiliations: reply.Distinct(entry.Map(f.All("AD"), entry.Plain)),
	}}
	if strings.HasPrefix(e.Title, "[Not Available]") {
		e.Title = cmp.Or(f.Text("TT"), e.Title)
	}
	if e.Venue == e.Title {
		e.Venue = f.Text("PB")
	}
	for _, id := range f.All("AUID") {
		e.AuthorIDs = append(e.AuthorIDs, paper.ParseAs(paper.ORCID, id))
	}
	e.AuthorIDs = reply.Distinct(e.AuthorIDs)
	e.SetDate(f.First("DP", "DEP"))
	e.SetPages(f.Text("PG"), "")
	e.SetISSNs(f.All("IS"))
	pubmed.ApplyTypes(&e.Record, f.All("PT"))
	return e
}

// doi reads only the record's own identifiers. Other tags give the DOIs of comments, errata and cited papers.
func doi(f entry.Fields) string {
	for _, id := range f.All("LID", "AID") {
		if value, found := strings.CutSuffix(strings.ToLower(id), "[doi]"); found {
			return strings.Join(strings.Fields(value), "")
		}
	}
	return ""
}
