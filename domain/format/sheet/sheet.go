// Package sheet reads a table of papers that was saved as text: Zotero's CSV, a
// database's export, or a spreadsheet of one's own with a title or a DOI column.
package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
)

// footer is the first cell of a row of sums, or the fence under a table that was copied from a chat.
var footer = regexp.MustCompile("(?i)^(?:(?:grand |sub)?totals?:?|```)$")

// Read reads a record from each row below the header, by the chosen columns if there are any. Blank rows and repeated headers are no entries.
// If the titles may be in a column that is not recognised, the error is an *UnknownColumnsError.
func (c Columns) Read(s *entry.Stream) error { return c.read(s, separators) }

func (c Columns) read(s *entry.Stream, separators string) error {
	source := s.Head()
	h, isTable := findHeader(source, separators)
	if !isTable {
		return errors.New(`the table has no column headed "Title" or "DOI"`)
	}
	switch {
	case c != Columns{}:
		var err error
		if h, err = c.applyTo(h); err != nil {
			return err
		}
	case h.isSideways(source):
		return errors.New("the table has a row for each field: export it again with a column for each field")
	case h.has(titleColumn), h.has(namingColumns) && !h.mayHideTitles(source):
	default:
		return h.question(source)
	}
	// above is the header as it stands to the next piece, which may have only rows.
	above, hasTitles := h, false
	for p := range s.Pieces(func(text string) int { return lastRow(text, above) }) {
		list := above.entries(p.Text)
		hasTitles = hasTitles || slices.ContainsFunc(list.Records, func(r paper.Record) bool { return r.Title != "" })
		s.AddPiece(p, list.Records, list.Problems)
		above.line = 0
	}
	if s.IsEmpty() {
		return errors.New("the table has no rows below its header")
	}
	if s.HasRecords() && !hasTitles {
		const reason = "the table has no column of titles, so its papers are known only by their identifiers"
		s.Problems = append(s.Problems, paper.Problem{Line: max(h.line, 1), Reason: reason})
	}
	return nil
}

func (h header) entries(source string) (list entry.List) {
	for r := range rows(source, h) {
		switch {
		case r.fault != nil:
			list.Skip(r.line, r.fault.Error())
		case areBlank(r.cells), h.isRepeatedBy(r.cells):
		case footer.MatchString(r.cells[0]):
			list.Skip(r.line, "it ends the table and is not a paper")
		case len(r.cells) > len(h.columns) && !areBlank(r.cells[len(h.columns):]):
			list.Skip(r.line, fmt.Sprintf("it has %d cells, but the header has %d: put quotes around a cell that holds %q",
				len(r.cells), len(h.columns), h.separator))
		default:
			list.Add(r.line, entryOf(h.fields(r.cells)))
		}
	}
	return list
}

func areBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (h header) isRepeatedBy(cells []string) bool {
	return len(cells) > 1 && slices.EqualFunc(cells, h.headings, func(cell, heading string) bool { return columnName(cell) == columnName(heading) })
}

// placeholders are what R, databases and spreadsheets write in a cell that has no value.
var placeholders = []string{"NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "-", "[No abstract available]",
	"[No author name available]", "[Anonymous]"}

func (h header) fields(cells []string) entry.Fields {
	fields := entry.Fields{}
	for i, cell := range cells[:min(len(cells), len(h.columns))] {
		if cell = plainCell(cell); cell != "" && !slices.Contains(placeholders, cell) {
			fields.Add(h.columns[i], cell)
		}
	}
	// "Source" is the journal in a sheet that has no other column for it, and otherwise the database.
	if h.has(journalColumn) || databaseName.MatchString(fields.First("source")) {
		delete(fields, "source")
	}
	return fields
}
