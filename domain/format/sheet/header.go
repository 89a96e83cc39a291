package sheet

import (
	"slices"

	"citewatch/domain/format/entry"
)

// MaxLinesAbove is how far down a header is looked for.
const MaxLinesAbove = 50

// separators starts with the one least likely to cut up a sheet of one column.
const separators = "\t,;|"

type header struct {
	line      int
	separator rune
	headings  []string // as written
	columns   []string // what each holds, in the words of headings.go
	known     int      // how many of the columns are known
}

func newHeader(line int, separator rune, headings []string) header {
	h := header{line: line, separator: separator, headings: headings, columns: entry.Map(headings, columnName)}
	for _, column := range h.columns {
		if slices.Contains(known, column) {
			h.known++
		}
	}
	return h
}

func (h header) has(columns []string) bool {
	return slices.ContainsFunc(h.columns, func(column string) bool { return slices.Contains(columns, column) })
}

// IsHeader reports whether a line can only be the header of a table of papers. A lone "Title" may be the label of a field.
func IsHeader(line string) bool { return namingHeader(line, separators).known > 1 }

// findHeader returns false if the source is no table.
func findHeader(source, separators string) (header, bool) {
	if h := namingHeader(source, separators); h.known > 0 {
		return h, true
	}
	return headerByShape(source, separators)
}

// namingHeader finds a line with a heading for titles or identifiers. It takes the one with
// the most known columns, as a note above the table may have one too.
func namingHeader(source, separators string) header {
	var best header
	for number, line := range entry.Lines(source) {
		if number > MaxLinesAbove {
			break
		}
		for _, separator := range separators {
			cells, _ := looseCells(line, separator)
			h := newHeader(number, separator, cells)
			isBetterCut := h.known == best.known && h.line == best.line && len(h.columns) > len(best.columns)
			if h.has(namingColumns) && (h.known > best.known || isBetterCut) {
				best = h
			}
		}
	}
	return best
}
