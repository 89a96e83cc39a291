package layout

import (
	"cmp"
	"maps"
	"slices"
	"unicode"
)

// A Page is the lines of a page, in the order in which they were set. That is
// nearly always the order of reading within the text, but not around it.
type Page []Line

// NewPage gathers glyphs into lines, and may change them. Pages are numbered from 0.
func NewPage(number int, glyphs []Glyph) Page {
	glyphs = slices.DeleteFunc(glyphs, func(g Glyph) bool { return g.Size < 1 })
	return toLines(number, mendAccents(glyphs))
}

// Footprint estimates the bytes that the page takes, with the copies of its lines that reading it makes.
func (p Page) Footprint() int {
	const lineBytes, spanBytes = 500, 100
	total := 0
	for _, line := range p {
		total += lineBytes + spanBytes*len(line.Spans) + 4*len(line.Text)
	}
	return total
}

// Legible reports whether the pages have text to speak of. A scan may have a
// stamp on each page, and a font without a Unicode table gives mere symbols.
func Legible(pages []Page) bool {
	const lettersPerPage, minLetters = 150, 20
	letters, all := 0, 0
	_, lines := Separate(pages)
	for _, line := range lines {
		for _, r := range line.Text {
			all++
			if unicode.IsLetter(r) {
				letters++
			}
		}
	}
	return letters > lettersPerPage*(len(pages)-1) && letters > all/4 && letters > minLetters
}

// Commonest returns the value that is true of the most text.
func Commonest[T cmp.Ordered](lines []Line, value func(Line) T) T {
	lengths := map[T]int{}
	for _, line := range lines {
		lengths[value(line)] += len(line.Text)
	}
	var commonest T
	most := 0
	for _, v := range slices.Sorted(maps.Keys(lengths)) {
		if lengths[v] > most {
			commonest, most = v, lengths[v]
		}
	}
	return commonest
}
