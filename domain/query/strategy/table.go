package strategy

import (
	"regexp"
	"slices"
	"strings"
)

// A history is often copied as a table, in which the search is one cell of several.

const (
	// count is a number of records, as in 345, 12,345, 12.345 or 12 345.
	count = `(?:\d{1,3}(?:[,. ]\d{3})+|\d+)`
	// button is what a history has beside a search, to be clicked or to say how it was run.
	button = `(?:Add|Advanced|Basic|Display|Details|Edit|Delete|More|Rerun|View Results|Most Recent|Best Match)`
)

var (
	// sideCell is a count, a time of day, a date or some buttons.
	sideCell = regexp.MustCompile(`^(?:\(?(?:n ?= ?)?` + count + `\)?|\d\d?:\d\d(?::\d\d)?|\d{4}[/-]\d\d[/-]\d\d|` +
		button + `(?: ` + button + `)*)$`)
	// barredRow is a row of a table in Markdown.
	barredRow  = regexp.MustCompile(`^\|.*\|.*\|$`)
	bareNumber = regexp.MustCompile(`^[#S]?` + count + `\.?$`)
)

// withTabs turns the bars of a Markdown table into tabs.
func withTabs(row string) string {
	if !barredRow.MatchString(row) {
		return row
	}
	return Tidy(strings.ReplaceAll(row, "|", "\t"))
}

// withoutCountRows is for a table that was pasted with each cell in a row of its own: a number, its search, its count.
func withoutCountRows(rows []string) []string {
	var filled []int
	for i, row := range rows {
		if row != "" {
			filled = append(filled, i)
		}
	}
	isNumber := func(at int) bool { return bareNumber.MatchString(rows[filled[at]]) }
	var counts []int
	for at := 2; at < len(filled); at++ {
		followsSearch := isNumber(at) && !isNumber(at-1) && !continues(rows[filled[at-1]], "")
		if followsSearch && (at+1 == len(filled) || isNumber(at+1)) {
			counts = append(counts, filled[at])
		}
	}
	if len(counts) < 2 {
		return rows
	}
	for _, at := range counts {
		rows[at] = ""
	}
	return rows
}

// searchCell returns the cell of a line that holds its search.
func searchCell(l *Line) (string, error) {
	all := strings.Split(l.Text, "\t")
	var cells []string
	for _, cell := range all {
		switch last := len(cells) - 1; {
		case last >= 0 && continues(cells[last], cell):
			cells[last] += " " + cell
		case !sideCell.MatchString(cell):
			cells = append(cells, cell)
		}
	}
	switch len(cells) {
	case 0:
		return all[0], nil // it is the number of another line
	case 1:
		return cells[0], nil
	}
	at := slices.IndexFunc(cells, func(cell string) bool { return searchWord.MatchString(cell) || isSurelySearch(cell) })
	if at < 0 {
		return "", mistake("Leave only the search in the line.", "there are several cells, and none is plainly the search")
	}
	others := slices.Concat(cells[:at], cells[at+1:])
	l.note("It is a row of a table. The other cells are not searched: %s.", strings.Join(others, "; "))
	return cells[at], nil
}
