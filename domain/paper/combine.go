package paper

import (
	"cmp"
	"slices"
)

// Combine puts the records of one work together. Each field comes from the first record that has it, and references
// and other lists from all of them. What belongs to one record alone is left out: its ID, its open copy and its collections.
func Combine(records []Record) Record {
	var all Record
	for _, r := range records {
		all.Title, all.Abstract = cmp.Or(all.Title, r.Title), cmp.Or(all.Abstract, r.Abstract)
		all.Date, all.Type, all.URL = cmp.Or(all.Date, r.Date), cmp.Or(all.Type, r.Type), cmp.Or(all.URL, r.Link())
		all.DOI, all.ArXiv = cmp.Or(all.DOI, r.DOI), cmp.Or(all.ArXiv, r.ArXiv)
		all.PMID, all.OpenAlex = cmp.Or(all.PMID, r.PMID), cmp.Or(all.OpenAlex, r.OpenAlex)
		if all.Venue == "" || all.Venue == r.Venue {
			all.Venue, all.Volume = r.Venue, cmp.Or(all.Volume, r.Volume)
			all.Issue, all.Pages = cmp.Or(all.Issue, r.Issue), cmp.Or(all.Pages, r.Pages)
		}
		if all.Authors == nil {
			all.Authors = r.Authors
		}
		if all.Sections == nil {
			all.Sections = r.Sections
		}
		all.Affiliations, all.AuthorIDs = union(all.Affiliations, r.Affiliations), union(all.AuthorIDs, r.AuthorIDs)
		all.ISSNs, all.Categories = union(all.ISSNs, r.ISSNs), union(all.Categories, r.Categories)
		all.Versions, all.Updates = union(all.Versions, r.Versions), union(all.Updates, r.Updates)
		all.References = append(all.References, r.References...)
	}
	return all
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
