package citereport

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/export"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// paperHeadings are spelled as in the other exports.
var paperHeadings = []string{"Title", "Author", "Publication Year", "Date", "Publication Title", "DOI", "arXiv", "PMID", "Url"}

// invertedNames remembers how a sheet spells each name, since the same ones come in row after row.
type invertedNames map[string]string

func (n invertedNames) of(name string) string {
	inverted, known := n[name]
	if !known {
		inverted = byline.Inverted(name)
		n[name] = inverted
	}
	return inverted
}

func paperCells(p library.Paper, names invertedNames) []string {
	arXiv := p.ArXiv
	if arXiv != "" {
		arXiv = "arXiv:" + arXiv // or a spreadsheet would take it for a number
	}
	return []string{p.Title, strings.Join(entry.Map(p.Authors, names.of), "; "), yearOf(p), string(p.Date), p.Venue, p.DOI, arXiv, p.PMID, p.Link}
}

func yearOf(p library.Paper) string {
	year, _, _ := strings.Cut(string(p.Date), "-")
	return year
}

// WriteCitations writes CSV with a row for each citation.
func (r Report) WriteCitations(ctx context.Context, db postgres.DB, w io.Writer) error {
	headings := slices.Concat(paperHeadings, []string{"Cited Paper", "Cited DOI", "Cited Year", "Self-citation", "Citing Sentences"})
	answers := map[Authorship]string{ByOthers: "no", SelfCitation: "yes", AuthorsUnknown: "unknown"}
	names := invertedNames{}
	var readErr error
	err := export.WriteSheet(w, headings, func(yield func([]string) bool) {
		for c, err := range r.Each(ctx, db) {
			if err != nil {
				readErr = err
				return
			}
			cited := []string{c.Cited.Title, c.Cited.DOI, yearOf(c.Cited), answers[c.Authorship], strings.Join(c.Sentences, "\n")}
			if !yield(append(paperCells(c.Citing, names), cited...)) {
				return
			}
		}
	})
	return cmp.Or(readErr, err)
}

// WriteRows writes CSV with a row for each of the subject's papers.
func (r Report) WriteRows(w io.Writer) error {
	headings := slices.Concat(paperHeadings, []string{"Citations", "Without Self-citations"})
	names := invertedNames{}
	return export.WriteSheet(w, headings, func(yield func([]string) bool) {
		for _, row := range r.Rows {
			if !yield(append(paperCells(row.Paper, names), strconv.Itoa(row.Citations), strconv.Itoa(row.ByOthers()))) {
				return
			}
		}
	})
}
