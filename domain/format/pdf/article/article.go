// Package article finds the parts of a scholarly paper in the lines of its pages.
//
// A drop is the distance from one line down to the next, in ems: about 1.2 within a paragraph. Sizes of type are
// given as multiples of another, usually that of the running text. The limits on both come from how journals set their pages.
package article

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"citewatch/domain/citation"
	"citewatch/domain/format/pdf/layout"
	"citewatch/domain/paper"
)

// HeaderPages is how far into a file the header may reach, behind a cover sheet or a manuscript's title page.
const HeaderPages = 3

// Sizes of type beside another.
const (
	visiblyLarger = 1.04
	// Type between smallerType and largerType passes for the same in recognised text, whose sizes are uneven.
	smallerType, largerType = 0.93, 1.07
)

// An article is the text of a paper, ready to be searched for its parts.
type article struct {
	furniture, lines []layout.Line
	// The type of the running text.
	bodySize float64
	bodyFont string
	leading  float64 // in ems
	words    layout.Vocabulary
}

func newArticle(pages []layout.Page) article {
	var a article
	a.furniture, a.lines = layout.Separate(pages)
	a.words = layout.NewVocabulary(a.lines)
	// In a short review, the references outweigh the text.
	text := a.lines
	if end := slices.IndexFunc(text, isReferencesHeading); end > len(text)/5 {
		text = text[:end]
	}
	a.bodySize = layout.Commonest(text, sizeOf)
	a.bodyFont = layout.Commonest(text, fontOf)
	a.leading = layout.NewLeadings(text).Of(a.bodySize)
	return a
}

func sizeOf(l layout.Line) float64 { return math.Round(l.Size*10) / 10 }

func fontOf(l layout.Line) string { return l.Font.Name }

// Header returns what the first pages, if there are any, and the file's properties say about the paper.
func Header(pages []layout.Page, properties Properties) paper.Record {
	a := newArticle(pages[:min(len(pages), HeaderPages)])
	_, rest := a.bibliography()
	return a.header(rest, properties).record
}

// Read returns the whole paper.
func Read(pages []layout.Page, properties Properties) paper.Record {
	a := newArticle(pages)
	list, rest := a.bibliography()
	head := a.header(rest, properties)
	record := head.record
	for _, entry := range list.entries {
		record.References = append(record.References, citation.Parse(entry))
	}
	record.Sections = a.sections(slices.DeleteFunc(rest, head.holds), list)
	citation.AddContexts(&record)
	return record
}

// text returns lines as running text, with their superscripts in line.
func (a article) text(lines []layout.Line) string {
	return a.spell(lines, func(_, raised string) string { return raised })
}

func (a article) spell(lines []layout.Line, superscript func(before, raised string) string) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Spell(superscript)
	}
	return a.words.Join(texts...)
}

// inPageOrder sorts a copy of the lines of one page from the top down.
func inPageOrder(lines []layout.Line) []layout.Line {
	return slices.SortedStableFunc(slices.Values(lines), func(a, b layout.Line) int {
		return cmp.Compare(int(a.Baseline/layout.RowTolerance), int(b.Baseline/layout.RowTolerance))
	})
}

func filter(lines []layout.Line, keep func(layout.Line) bool) []layout.Line {
	var kept []layout.Line
	for _, line := range lines {
		if keep(line) {
			kept = append(kept, line)
		}
	}
	return kept
}

// letters reduces text to what survives letter-spacing, small capitals and numbering.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// isProse tells sentences from names, addresses, tables and formulas.
func isProse(s string, minWords int) bool {
	words, plain := 0, 0
	for word := range strings.FieldsSeq(s) {
		words++
		if isPlainWord(strings.TrimRight(word, ".,;:")) {
			plain++
		}
	}
	return words >= minWords && 2*plain >= words
}

// isPlainWord reports whether a word has only small letters and hyphens.
func isPlainWord(word string) bool {
	isOther := func(r rune) bool { return r != '-' && (!unicode.IsLetter(r) || unicode.IsUpper(r)) }
	return len(word) > 1 && !strings.ContainsFunc(word, isOther)
}
