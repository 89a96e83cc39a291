package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/format/entry"
)

// Columns say where a sheet keeps each field. They count from 1, since headings may be
// blank or repeated, and 0 means that no column holds the field. The zero value chooses nothing.
type Columns struct {
	Title    int `json:"title,omitempty"`
	Authors  int `json:"authors,omitempty"`
	Year     int `json:"year,omitempty"` // or a whole date
	Venue    int `json:"venue,omitempty"`
	Abstract int `json:"abstract,omitempty"`
	DOI      int `json:"doi,omitempty"`
	// NoHeadings means that the row which was taken for the headings is the first paper.
	NoHeadings bool `json:"no_headings,omitempty"`
}

// An UnknownColumnsError reports a sheet in which no column of titles was recognised.
type UnknownColumnsError struct {
	// Headings and Sample, the first row below them, are equally long. Long cells are shortened.
	Headings []string `json:"headings"`
	Sample   []string `json:"sample"`
	// Recognised holds the columns that were recognised, as a start for the choice.
	Recognised Columns `json:"recognised"`
}

func (e *UnknownColumnsError) Error() string {
	const maxNamed = 12
	named := entry.Map(e.Headings[:min(len(e.Headings), maxNamed)], strconv.Quote)
	if len(e.Headings) > maxNamed {
		named = append(named, "…")
	}
	return fmt.Sprintf(`no column of titles was recognised among %s: put the heading "Title" above it`, strings.Join(named, ", "))
}

// A field is one of those in Columns, with the headings that stand for it.
type field struct {
	position *int
	headings []string
}

func (c *Columns) fields() []field {
	return []field{
		{&c.Title, titleColumn}, {&c.Authors, authorsColumn}, {&c.Year, slices.Concat(yearColumn, dateColumn)},
		{&c.Venue, venueColumn}, {&c.Abstract, abstractColumn}, {&c.DOI, doiColumn},
	}
}

func (h header) question(source string) *UnknownColumnsError {
	sample := make([]string, len(h.headings))
	if below := h.sample(source); below != nil {
		copy(sample, below[0])
	}
	shown := func(cell string) string { return entry.Excerpt(plainCell(cell)) }
	question := &UnknownColumnsError{Headings: entry.Map(h.headings, shown), Sample: entry.Map(sample, shown)}
	question.Recognised.NoHeadings = h.known == 0 && !h.looksLikeHeadings()
	for _, f := range question.Recognised.fields() {
		for _, heading := range slices.Backward(f.headings) {
			if i := slices.Index(h.columns, heading); i >= 0 {
				*f.position = i + 1
			}
		}
	}
	return question
}

// applyTo renames the chosen columns. Those of other fields, such as the volume, are still read by their headings.
func (c Columns) applyTo(h header) (header, error) {
	columns := slices.Clone(h.columns)
	if c.NoHeadings {
		clear(columns)
		h.line, h.headings = h.line-1, nil
	}
	var taken []int
	for _, f := range c.fields() {
		for i, column := range columns {
			if slices.Contains(f.headings, column) && !slices.Contains(taken, i+1) {
				columns[i] = ""
			}
		}
		switch position := *f.position; {
		case position == 0:
		case position < 0 || position > len(columns):
			return h, fmt.Errorf("the table has no column %d", position)
		case slices.Contains(taken, position):
			return h, fmt.Errorf("column %d was chosen twice", position)
		default:
			columns[position-1], taken = f.headings[0], append(taken, position)
		}
	}
	if h.columns = columns; !h.has(namingColumns) {
		return h, errors.New("choose the column of the titles or of the DOIs")
	}
	return h, nil
}
