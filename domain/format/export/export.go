// Package export writes records in the formats of reference managers and spreadsheets.
// Package format reads them back.
package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A Format is one way to write a list of papers.
type Format struct {
	Name      string // for addresses and flags
	Label     string // for people
	Extension string // with its dot
	MediaType string

	// write need not check each call: the writer remembers its first failure.
	write func(w *bufio.Writer, records iter.Seq[paper.Record]) error
}

// Formats returns every format, in the order in which to offer them.
func Formats() []Format {
	return []Format{
		{"bibtex", "BibTeX", ".bib", "application/x-bibtex; charset=utf-8", writeBibTeX},
		{"ris", "RIS", ".ris", "application/x-research-info-systems; charset=utf-8", writeRIS},
		{"csl", "CSL-JSON", ".json", "application/vnd.citationstyles.csl+json", writeCSL},
		{"csv", "CSV", ".csv", "text/csv; charset=utf-8", writeCSV},
	}
}

// Named returns the format that has this Name.
func Named(name string) (Format, bool) {
	formats := Formats()
	if i := slices.IndexFunc(formats, func(f Format) bool { return f.Name == name }); i >= 0 {
		return formats[i], true
	}
	return Format{}, false
}

// Write writes the records as one file, each as it comes and under a citation key of its own. It stops at the first error, theirs or w's.
func (f Format) Write(w io.Writer, records iter.Seq2[paper.Record, error]) error {
	buffered, keys := bufio.NewWriter(w), citationKeys{}
	var unread error
	err := f.write(buffered, func(yield func(paper.Record) bool) {
		for record, err := range records {
			if err != nil {
				unread = err
				return
			}
			record = fitForExport(record)
			record.ID = keys.next(record)
			// Writing nothing tells whether the writer has failed.
			if _, err := buffered.Write(nil); err != nil || !yield(record) {
				return
			}
		}
	})
	if err = cmp.Or(unread, err); err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", f.Label, err)
	}
	return nil
}

func fitForExport(r paper.Record) paper.Record {
	r.Sections, r.References = nil, nil
	// Cleaning puts every value on one line, so that none can start a field or a record.
	r = r.Clean()
	r.Tags = entry.Map(r.Tags, text.Tidy)
	r.Pages = entry.PageRange(r.Pages)
	// A work that is known only by an identifier is shown under it, but that is no title.
	isLabel := slices.ContainsFunc(r.IDs(), func(id paper.ID) bool { return id.Label() == r.Title })
	if id := paper.ParseID(r.Title); isLabel || id.Scheme() == paper.DOI {
		r.Title, r.DOI = "", cmp.Or(r.DOI, id.Record("").DOI)
	}
	return r
}

// A field is left out of a file if it has no value.
type field struct{ name, value string }

func present(fields []field) []field {
	return slices.DeleteFunc(fields, func(f field) bool { return f.value == "" })
}

// prefixed returns "" for an empty value.
func prefixed(prefix, value string) string {
	if value == "" {
		return ""
	}
	return prefix + value
}

func yearOf(r paper.Record) string {
	year, _, _ := strings.Cut(string(r.Date), "-")
	return year
}
