package article

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/format/pdf/layout"
	"citewatch/domain/paper"
)

var (
	citationMark = regexp.MustCompile(`^ ?[\[(]?([1-9]\d{0,2}(?: ?[,–−-] ?[1-9]\d{0,2})*)[\])]?([,.]?)$`)
	// endsWord tells the place of a mark from that of an exponent, which follows a number, a symbol or a unit.
	endsWord      = regexp.MustCompile(`(?:\pL{3}|\p{Lu}{2}\d*|[\pL\d)%][.,;:]|\pL{2}\)|\d{4}\)?|[”’"])$`)
	bracketedMark = regexp.MustCompile(`\[\d{1,3}[\],–-]`)
	markSpelling  = strings.NewReplacer(" ", "", "–", "-", "−", "-")
)

// The fewest words of prose that make a sentence under a heading, a footnote, and a first section without a heading.
const minSentenceWords, minNoteWords, minSectionWords = 4, 8, 40

// sections returns the text under its headings. Captions and footnotes
// wait for the end of the paragraph that they interrupt.
func (a article) sections(lines []layout.Line, list bibliography) []paper.Section {
	superscript := withoutNoteMarks
	if list.numbered && citesBySuperscript(lines) {
		superscript = asCitation(len(list.entries))
	}
	body := body{words: a.words}
	paragraphs := layout.Paragraphs(lines)
	for i, p := range paragraphs {
		whole := a.spell(p, superscript)
		inBodyType := layout.SameSize(p[0].Size, a.bodySize)
		switch {
		case p[0].Page == 0 && (afterAbstract.MatchString(whole) || !inBodyType && smallPrint.MatchString(whole)):
		case a.opensSection(paragraphs[i:]):
			body.startSection(strings.Replace(whole, " | ", " ", 1))
		case caption.MatchString(whole), !inBodyType && isProse(whole, minNoteWords):
			body.asides = append(body.asides, whole)
		case inBodyType:
			body.addText(whole)
		}
	}
	body.startSection("")
	body.dropContents()
	// What is left of the header is no section.
	if len(body.sections) > 1 && body.sections[0].Heading == "" && !isProse(body.sections[0].Text, minSectionWords) {
		return body.sections[1:]
	}
	return body.sections
}

// opensSection reports whether the first paragraph is a heading with text under it, unlike that of a table's column.
func (a article) opensSection(paragraphs []layout.Paragraph) bool {
	const maxDepth = 3
	for depth, p := range paragraphs[:min(len(paragraphs), maxDepth+1)] {
		if !a.isHeading(p) {
			return depth > 0 && isProse(a.text(p), minSentenceWords)
		}
		if depth == 0 && (isStandardHeading(p[0].Text) || sectionNumber.MatchString(p[0].Text)) {
			return true
		}
	}
	return false
}

// A body gathers paragraphs into sections.
type body struct {
	words    layout.Vocabulary
	sections []paper.Section

	heading    string
	paragraphs []string
	// pieces are the parts of a paragraph that columns and formulas have broken, and asides wait for its end.
	pieces, asides []string
}

func (b *body) addText(s string) {
	if len(letters(s)) < 2 {
		return
	}
	if b.pieces = append(b.pieces, s); layout.EndsSentence(s) {
		b.endParagraph()
	}
}

func (b *body) endParagraph() {
	if len(b.pieces) > 0 {
		b.paragraphs = append(b.paragraphs, b.words.Join(b.pieces...))
	}
	b.paragraphs = append(b.paragraphs, b.asides...)
	b.pieces, b.asides = nil, nil
}

func (b *body) startSection(heading string) {
	if b.endParagraph(); b.heading != "" || len(b.paragraphs) > 0 {
		b.sections = append(b.sections, paper.Section{Heading: b.heading, Text: strings.Join(b.paragraphs, "\n")})
	}
	b.heading, b.paragraphs = heading, nil
}

// dropContents removes the table of contents: bare headings that come again.
func (b *body) dropContents() {
	remaining := map[string]int{}
	for _, section := range b.sections {
		remaining[letters(section.Heading)]++
	}
	b.sections = slices.DeleteFunc(b.sections, func(section paper.Section) bool {
		remaining[letters(section.Heading)]--
		return section.Text == "" && remaining[letters(section.Heading)] > 0
	})
}

// citesBySuperscript reports whether raised numbers outnumber those in brackets. Otherwise they point at footnotes.
func citesBySuperscript(lines []layout.Line) bool {
	raised, bracketed := 0, 0
	for _, line := range lines {
		level := line.Spell(func(before, mark string) string {
			if isCitation(before, mark) {
				raised++
			}
			return ""
		})
		bracketed += len(bracketedMark.FindAllString(level, -1))
	}
	return raised > bracketed
}

func isCitation(before, raised string) bool {
	const tailBytes = 12
	return citationMark.MatchString(raised) && endsWord.MatchString(before[max(0, len(before)-tailBytes):])
}

// asCitation writes a superscript that cites one of so many entries as "[3-5]".
func asCitation(entries int) func(before, raised string) string {
	return func(before, raised string) string {
		if !isCitation(before, raised) {
			return raised
		}
		mark := citationMark.FindStringSubmatch(raised)
		numbers := markSpelling.Replace(mark[1])
		if highest, _ := strconv.Atoi(numbers[strings.LastIndexAny(numbers, ",-")+1:]); highest > entries {
			return raised
		}
		return "[" + numbers + "]" + mark[2]
	}
}
