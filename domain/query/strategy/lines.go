package strategy

import (
	"regexp"
	"strconv"
	"strings"

	"citewatch/domain/text"
)

// typography is what word processors and journals make of a strategy's signs.
var typography = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\u2028", "\n", "\ufeff", "", "\u200b", "", "\u00a0", " ", "\u2009", " ", "\u202f", " ",
	"“", `"`, "”", `"`, "„", `"`, "‟", `"`, "«", `"`, "»", `"`, "″", `"`,
	"‐", "-", "‑", "-", "‒", "-", "–", "-", "∗", "*", "⁎", "*", "＊", "*")

func normalise(input string) string { return typography.Replace(input) }

// Tidy returns a strategy as it is stored: its rows tidied, without blank ones at its ends. A tab stays, since it parts the cells of a table.
func Tidy(input string) string {
	rows := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(input), "\n")
	for i, row := range rows {
		cells := strings.FieldsFunc(row, func(r rune) bool { return r == '\t' })
		for j, cell := range cells {
			cells[j] = text.Tidy(cell)
		}
		rows[i] = strings.TrimSpace(strings.Join(cells, "\t"))
	}
	return strings.Trim(strings.Join(rows, "\n"), "\n")
}

var (
	// lineNumber is "12 ", "12. ", "#12: ", "S12 " or "(12) " at the start of a row.
	lineNumber = regexp.MustCompile(`^(?:(?:# ?|S)(\d{1,4})(?:[.:)]\s*|\s+|$|([(#"]))|\(?(\d{1,4})(?:[.:)]\s*|\s+|$))`)
	// continuesLine starts a row that continues the one before, and endsUnfinished ends one that the next continues.
	continuesLine  = regexp.MustCompile(`^(?:(?i:and|or|not|adj\d*|(?:near|w|pre)/\d+)|NEAR)(?:$|[\s("])|^\)|^-[\pL"(]`)
	endsUnfinished = regexp.MustCompile(`(?:^|[\s)])(?:(?i:and|or|not|adj\d*|(?:near|w|pre)/\d+)|NEAR|TITLE-ABS-KEY)$|=$`)
)

// A row is a line of the text, which may be only a part of a search.
type row struct {
	at           int
	text         string
	number, rest string
}

// splitLines puts rows together into searches and captions, and names the searches.
func splitLines(input string, d Dialect) (lines []*Line) {
	rows := readRows(input)
	numbered := isNumbered(rows, d)
	var open *Line
	start := func(name string, r row, search string) {
		open = &Line{Name: name, Row: r.at, Text: search}
		lines = append(lines, open)
	}
	for i, r := range rows {
		isWhole := open == nil || depth(open.Text) <= 0
		switch {
		case numbered && r.number != "" && (isWhole || follows(r.number, open.Name)):
			start(r.number, r, r.rest)
		case open != nil && continues(open.Text, r.text) && (!isWhole || !isLabel(r.text, d)):
			open.Text = strings.TrimSpace(open.Text + " " + r.text)
		case len(rows) > 1 && (isCaption(r.text, d) || isFootnote(open, rows[i:], d)),
			numbered && (open == nil || !mayBeSearch(r.text)):
			lines = append(lines, &Line{Row: r.at, Text: text.Tidy(r.text)})
		case open == nil:
			start("1", r, r.text)
		case numbered && !isFinished.MatchString(open.Text):
			open.Text += " " + r.text
		default:
			last, _ := strconv.Atoi(open.Name) // it is a few digits
			start(strconv.Itoa(last+1), r, r.text)
		}
	}
	return lines
}

// isFinished holds for a search that ends in a tag, a bracket or a number. A row after it has only lost its own number.
var isFinished = regexp.MustCompile(`(?:[/\])\d]|[.,]\pL\pL\.?)$`)

func readRows(input string) (rows []row) {
	for i, line := range withoutCountRows(strings.Split(Tidy(normalise(input)), "\n")) {
		if line = withTabs(line); line == "" {
			continue
		}
		r := row{at: i + 1, text: line}
		// In "1 or 2" the first number is a reference.
		if found := lineNumber.FindStringSubmatch(line); found != nil && !continuesLine.MatchString(line[len(found[0]):]) {
			r.number, r.rest = strings.TrimLeft(found[1]+found[3], "0"), found[2]+line[len(found[0]):]
		}
		rows = append(rows, r)
	}
	return rows
}

// isNumbered tells printed numbers from searches that happen to start with one, such as "3 D imaging", by their being in sequence.
func isNumbered(rows []row, d Dialect) bool {
	var numbers []string
	unnumbered, before := 0, ""
	for _, r := range rows {
		switch {
		case r.number != "":
			numbers, before = append(numbers, r.number), r.rest
		case len(numbers) > 0 && continues(before, r.text):
			before += " " + r.text
		case !isCaption(r.text, d):
			unnumbered++
		}
	}
	inSequence := 0
	for i := 1; i < len(numbers); i++ {
		if follows(numbers[i], numbers[i-1]) {
			inSequence++
		}
	}
	if len(numbers) == 1 {
		return numbers[0] == "1" && unnumbered == 0 && d != Own
	}
	mostInSequence := inSequence > 0 && 2*inSequence >= len(numbers)
	fewUnnumbered := unnumbered/2 <= inSequence+1
	return mostInSequence && fewUnnumbered
}

// follows allows for a history that lists its last search first.
func follows(number, before string) bool {
	a, _ := strconv.Atoi(number) // both are a few digits
	b, _ := strconv.Atoi(before)
	return a == b+1 || a == b-1
}

func isNewestFirst(searches []*Line) bool {
	first, _ := strconv.Atoi(searches[0].Name) // both are a few digits
	last, _ := strconv.Atoi(searches[len(searches)-1].Name)
	return first > last
}

func continues(before, next string) bool {
	before = cutCount.ReplaceAllString(before, "$1")
	const tailBytes = 20 // room for the longest operator
	return before == "" || depth(before) > 0 || endsUnfinished.MatchString(before[max(0, len(before)-tailBytes):]) || continuesLine.MatchString(next)
}
