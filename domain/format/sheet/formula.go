package sheet

import (
	"regexp"
	"strings"
)

// formulaStart includes the apostrophes that are there already, so that Guard can be undone.
// It includes white space, which some spreadsheets pass over.
var formulaStart = regexp.MustCompile(`^['\s]*[=+@-]`)

var textFormula = regexp.MustCompile(`^="([^"]*)"$`)

// Guard puts an apostrophe before a cell that a spreadsheet would take for a formula. Reading a sheet takes it off again.
func Guard(cell string) string {
	if formulaStart.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// plainCell takes off what keeps a spreadsheet from changing a value: an apostrophe, or ="…" around it.
func plainCell(cell string) string {
	cell = strings.TrimSpace(cell)
	if match := textFormula.FindStringSubmatch(cell); match != nil {
		return match[1]
	}
	if formulaStart.MatchString(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}
