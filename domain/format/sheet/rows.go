package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"

	"citewatch/domain/format/entry"
)

var errOpenQuote = errors.New("a quote in it is never closed")

type row struct {
	line  int
	cells []string
	fault error
	// left is the length of the text from this row on, and mayGoOn is set if more text could change the row.
	left    int
	mayGoOn bool
}

// rows yields the rows below the header. One that breaks the rules of quoting is
// taken to end with its line, so that an open quote does not swallow those below.
func rows(source string, h header) iter.Seq[row] {
	return func(yield func(row) bool) {
		for range h.line {
			_, source, _ = strings.Cut(source, "\n")
		}
		for line := h.line + 1; source != ""; {
			rest := strings.TrimLeft(source, "\n")
			r := row{line: line + len(source) - len(rest), left: len(rest)}
			reader := newReader(rest, h.separator)
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			r.cells, source = cells, rest[reader.InputOffset():]
			r.mayGoOn = source == ""
			if err != nil {
				var first string
				first, source, _ = strings.Cut(rest, "\n")
				r.cells, r.fault = looseCells(first, h.separator)
			}
			line = r.line + strings.Count(rest[:len(rest)-len(source)], "\n")
			if !yield(r) {
				return
			}
		}
	}
}

// lastRow is an entry.Cutter for the text of a table.
func lastRow(text string, h header) (at int) {
	for r := range rows(text, h) {
		if at = len(text) - r.left; r.mayGoOn && r.left < entry.MaxOpenBytes {
			break
		}
	}
	if strings.Trim(text, "\n") == "" && h.line == 0 {
		return len(text)
	}
	return at
}

// looseCells reads one line, in which quotes may be part of the text.
func looseCells(line string, separator rune) ([]string, error) {
	reader := newReader(line+"\n", separator)
	reader.LazyQuotes = true
	cells, err := reader.Read()
	switch {
	case err == nil && !strings.HasSuffix(cells[len(cells)-1], "\n"):
		return cells, nil
	case strings.Count(line, `"`)%2 == 0:
		return strings.Split(line, string(separator)), nil
	}
	return nil, errOpenQuote
}

func newReader(source string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(source))
	reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
	return reader
}
