package layout

import (
	"regexp"
	"strings"
)

// A Paragraph is lines that are set as one block. It ends with its column, even in mid-sentence.
type Paragraph []Line

var sentenceEnd = regexp.MustCompile(`[.?!:][)\]”’"']*(?:\[?\d[\d,–-]*\]?)?$`)

// EndsSentence reports whether s could be the end of a paragraph. A citation may follow the full stop.
func EndsSentence(s string) bool {
	const tailBytes = 24
	return sentenceEnd.MatchString(s[max(0, len(s)-tailBytes):])
}

// Paragraphs groups lines, which keep their order.
func Paragraphs(lines []Line) []Paragraph {
	leadings := NewLeadings(lines)
	var paragraphs []Paragraph
	start := 0
	for end := 1; end <= len(lines); end++ {
		if sofar := Paragraph(lines[start:end:end]); end == len(lines) || sofar.endsBefore(lines[end], leadings) {
			paragraphs = append(paragraphs, sofar)
			start = end
		}
	}
	return paragraphs
}

func (p Paragraph) endsBefore(next Line, leadings Leadings) bool {
	// These are in ems.
	const doubleSpacing, maxDrop, minIndent, muchShorter = 2.2, 3, 0.6, 4
	// These are multiples of the usual distance between lines.
	const clearSpace, someSpace = 1.6, 1.25

	last := p.Last()
	drop, leading := last.Drop(next), leadings.Of(last.Size)
	finished, short := EndsSentence(last.Text), p.hasRoomFor(next)
	otherFont := *last.Font != *next.Font
	switch {
	case !SameSize(last.Size, next.Size), drop > clearSpace*leading && drop > doubleSpacing, drop > maxDrop:
		return true
	case drop > someSpace*leading:
		return finished || short || otherFont || next.width() < last.width()-muchShorter*last.Size
	case len(p) == 1 && last.Emphasis() == Bold && otherFont && !strings.Contains(last.Text, " "):
		return true // a heading above a subheading
	case last.Emphasis() != next.Emphasis() && (short || finished && next.Emphasis() != Plain):
		return true
	}
	isIndented := len(p) > 1 && (next.Left-last.Left)/last.Size > minIndent
	return finished && (short || isIndented)
}

// hasRoomFor reports whether the first word of next would have fitted on the paragraph's last line.
func (p Paragraph) hasRoomFor(next Line) bool {
	const letterEms, spareEms = 0.5, 2
	width := next.width()
	if len(p) > 1 {
		width = max(width, p[len(p)-2].width())
	}
	firstWord, _, _ := strings.Cut(next.Text, " ")
	return width-p.Last().width() > (spareEms+letterEms*float64(len(firstWord)))*p.Last().Size
}

func (l Line) width() float64 { return l.Right - l.Left }

// Last returns the paragraph's last line.
func (p Paragraph) Last() Line { return p[len(p)-1] }
