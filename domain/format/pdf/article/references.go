package article

import (
	"regexp"
	"slices"

	"citewatch/domain/format/pdf/layout"
)

// maxEntryLines is room for a long list of authors. More is text that was mistaken for an entry.
const maxEntryLines = 25

var dated = regexp.MustCompile(`\b(?:1[6-9]|20)\d\d[a-z]?\b|https?:|(?i:in press|to appear|forthcoming|n\.d\.)`)

var webAddress = regexp.MustCompile(`^\S*[./]\S+$|https?:|doi`)

// afterList starts what publishers print after the last reference, often in the same type.
var afterList = regexp.MustCompile(`^(?:©|Copyright\b|How to cite|Cite this|Citation:|Conflicts? of [Ii]nterest|Publisher[’']s [Nn]ote|` +
	`Received\b|Edited by|Open Access\b|License statement|Disclaimer|Submit your)`)

// A bibliography is a paper's list of references.
type bibliography struct {
	// entries keep their numbers only if those are not their places in the list.
	entries  []string
	numbered bool
}

// An entry is the lines of one reference.
type entry []layout.Line

// bibliography returns the list of references, and all lines that are not in it.
// Of several lists, or headings that only look like one's, the fullest wins.
func (a article) bibliography() (bibliography, []layout.Line) {
	var best []entry
	var list bibliography
	taken := map[place]bool{}
	consider := func(entries []entry, numbered bool) {
		if count := countDated(entries); count > 0 && count >= countDated(best) && 3*count >= len(entries) {
			best, list.numbered = entries, numbered
		}
	}
	for _, heading := range a.lastIndexes(isReferencesHeading) {
		lines := a.lines[heading+1:]
		if numbered := a.numberedEntries(lines); len(numbered) > 0 {
			consider(numbered, true)
		} else {
			consider(a.unnumberedEntries(lines), false)
		}
		taken[placeOf(a.lines[heading])] = true
	}
	// Journals of physics, among others, print no heading.
	const leastUnheaded = 3
	if len(best) < leastUnheaded {
		for _, first := range a.lastIndexes(isFirstEntry) {
			if entries := a.numberedEntries(a.lines[first:]); countDated(entries) >= max(leastUnheaded, len(entries)*2/3) {
				consider(entries, true)
			}
		}
	}

	for _, e := range best {
		whole := a.text(e)
		if number, _, rest := cutLabel(e[0], whole); list.numbered && number == len(list.entries)+1 {
			whole = rest
		}
		list.entries = append(list.entries, whole)
		for _, line := range e {
			taken[placeOf(line)] = true
		}
	}
	return list, filter(a.lines, func(l layout.Line) bool { return !taken[placeOf(l)] })
}

// lastIndexes returns where the last few lines of a kind are, which bounds the search in a book.
func (a article) lastIndexes(is func(layout.Line) bool) []int {
	const limit = 20
	var indexes []int
	for i, line := range a.lines {
		if is(line) {
			indexes = append(indexes, i)
		}
	}
	return indexes[max(0, len(indexes)-limit):]
}

func countDated(entries []entry) int {
	count := 0
	for _, e := range entries {
		if e.isDated() {
			count++
		}
	}
	return count
}

func (e entry) isDated() bool {
	return slices.ContainsFunc(e, func(l layout.Line) bool { return dated.MatchString(l.Text) })
}

// inListType allows for the uneven sizes of recognised text, and for web addresses in another font.
func inListType(line, first layout.Line) bool {
	const minAddressSize, maxAddressSize = 0.8, 1.15
	within := func(least, most float64) bool { return line.Size > least*first.Size && line.Size < most*first.Size }
	return within(smallerType, largerType) || within(minAddressSize, maxAddressSize) && webAddress.MatchString(line.Text)
}
