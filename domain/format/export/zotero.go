package export

import (
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// Zotero refuses a field of more than 64 KB, and a name of more than 255 characters.
const zoteroFieldLength, zoteroNameLength = 15_000, 250

// ZoteroFields returns a record as an item for Zotero's Web API. An identifier that its type has no field for goes into Extra.
func ZoteroFields(r paper.Record) zoteroapi.Fields {
	r = fitForExport(r)
	k := kindOf(r)
	f := zoteroapi.Fields{
		ItemType: k.zotero, Title: r.Title, Date: string(r.Date), URL: r.Link(),
		AbstractNote: text.Shorten(r.Abstract, zoteroFieldLength),
	}
	switch k {
	case article:
		f.PublicationTitle, f.Volume, f.Issue, f.Pages, f.DOI, f.ISSN = r.Venue, r.Volume, r.Issue, r.Pages, r.DOI, strings.Join(r.ISSNs, ", ")
	case conference:
		f.ProceedingsTitle, f.Volume, f.Pages, f.DOI = r.Venue, r.Volume, r.Pages, r.DOI
	case preprint:
		f.Repository, f.DOI, f.ArchiveID = r.Venue, r.DOI, prefixed("arXiv:", r.ArXiv)
	case chapter:
		f.BookTitle, f.Volume, f.Pages = r.Venue, r.Volume, r.Pages
	case thesis:
		f.University = r.Venue
	case report:
		f.Institution = r.Venue
	default:
		f.Publisher = r.Venue
	}
	var extra []string
	if f.DOI == "" && r.DOI != "" {
		extra = append(extra, "DOI: "+r.DOI)
	}
	if f.ArchiveID == "" && r.ArXiv != "" {
		extra = append(extra, "arXiv: "+r.ArXiv)
	}
	if r.PMID != "" {
		extra = append(extra, "PMID: "+r.PMID)
	}
	f.Extra = strings.Join(extra, "\n")
	for _, author := range r.Authors {
		f.Creators = append(f.Creators, zoteroCreator(text.Shorten(author, zoteroNameLength)))
	}
	return f
}

func zoteroCreator(author string) zoteroapi.Creator {
	parts := byline.PartsOf(author)
	if parts.Given == "" {
		return zoteroapi.Creator{CreatorType: "author", Name: author}
	}
	return zoteroapi.Creator{CreatorType: "author", FirstName: parts.Given + prefixed(", ", parts.Suffix), LastName: parts.Family}
}
