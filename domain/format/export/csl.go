package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/paper"
)

type cslName struct {
	Family  string `json:"family,omitempty"`
	Given   string `json:"given,omitempty"`
	Suffix  string `json:"suffix,omitempty"`
	Literal string `json:"literal,omitempty"`
}

type cslDate struct {
	Parts [1][]int `json:"date-parts"`
}

func writeCSL(w *bufio.Writer, records iter.Seq[paper.Record]) error {
	fmt.Fprint(w, "[")
	separator := ""
	for r := range records {
		item, err := json.MarshalIndent(cslItemOf(r), "  ", "  ")
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\n  %s", separator, item)
		separator = ","
	}
	fmt.Fprint(w, "\n]\n")
	return nil
}

// A cslItem is one paper. Its venue is in ContainerTitle or in Publisher, as its kind has it.
type cslItem struct {
	DOI            string    `json:"DOI,omitempty"`
	ISSN           string    `json:"ISSN,omitempty"`
	PMID           string    `json:"PMID,omitempty"`
	URL            string    `json:"URL,omitempty"`
	Abstract       string    `json:"abstract,omitempty"`
	Annote         string    `json:"annote,omitempty"`
	Author         []cslName `json:"author,omitempty"`
	CitationKey    string    `json:"citation-key"`
	ContainerTitle string    `json:"container-title,omitempty"`
	Genre          string    `json:"genre,omitempty"`
	ID             string    `json:"id"`
	Issue          string    `json:"issue,omitempty"`
	Issued         *cslDate  `json:"issued,omitempty"`
	Keyword        string    `json:"keyword,omitempty"`
	Note           string    `json:"note,omitempty"`
	Page           string    `json:"page,omitempty"`
	Publisher      string    `json:"publisher,omitempty"`
	Title          string    `json:"title,omitempty"`
	Type           string    `json:"type"`
	Volume         string    `json:"volume,omitempty"`
}

func cslItemOf(r paper.Record) cslItem {
	k := kindOf(r)
	item := cslItem{
		ID: r.ID, CitationKey: r.ID, Type: k.csl, Genre: k.remark,
		Title: r.Title, Author: cslNames(r.Authors), Abstract: r.Abstract,
		Volume: r.Volume, Issue: r.Issue, Page: r.Pages, ISSN: strings.Join(r.ISSNs, ", "),
		DOI: r.DOI, PMID: r.PMID, Note: prefixed("arXiv:", r.ArXiv), URL: r.URL,
		Keyword: strings.Join(r.Tags, ", "), Annote: r.Note,
	}
	if k.cslVenue == "publisher" {
		item.Publisher = r.Venue
	} else {
		item.ContainerTitle = r.Venue
	}
	if r.Date != "" {
		year, month, day := r.Date.Time().Date()
		known := 1 + strings.Count(string(r.Date), "-")
		item.Issued = &cslDate{[1][]int{[]int{year, int(month), day}[:known]}}
	}
	return item
}

func cslNames(authors []string) []cslName {
	names := make([]cslName, len(authors))
	for i, author := range authors {
		if parts := byline.PartsOf(author); parts.Given == "" {
			names[i] = cslName{Literal: author}
		} else {
			names[i] = cslName{Family: parts.Family, Given: parts.Given, Suffix: parts.Suffix}
		}
	}
	return names
}
