// Package pdftest writes PDFs of invented papers for tests.
package pdftest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"citewatch/domain/paper"
)

// A Paper is set in one column, with page numbers and numbered references. Only its title is needed.
type Paper struct {
	Title       string
	Authors     []string
	Affiliation string
	DOI         string
	Abstract    string
	// Sections cite as "[1]", or with a superscript as "^1^".
	Sections []paper.Section
	// References are without their numbers.
	References []string
}

// Bytes returns the paper as a PDF.
func (p Paper) Bytes() []byte { return File{Pages: p.Pages()}.Bytes() }

// Pages typesets the paper.
func (p Paper) Pages() []Page {
	var t typesetter
	t.paragraph(Bold, 17, p.Title)
	t.paragraph(Roman, 12, strings.Join(p.Authors, ", "))
	t.paragraph(Italic, 9, p.Affiliation)
	if p.DOI != "" {
		t.paragraph(Roman, 8, "DOI: "+p.DOI)
	}
	if p.Abstract != "" {
		t.paragraph(Bold, 12, "Abstract")
		t.paragraph(Roman, 10, p.Abstract)
	}
	for _, section := range p.Sections {
		// Without a heading, nothing would part the text from the abstract.
		t.paragraph(Bold, 12, cmp.Or(section.Heading, "Introduction"))
		for line := range strings.Lines(section.Text) {
			t.paragraph(Roman, 10, line)
		}
	}
	if len(p.References) > 0 {
		t.paragraph(Bold, 12, "References")
	}
	for i, reference := range p.References {
		t.paragraph(Roman, 10, fmt.Sprintf("[%d] %s", i+1, reference))
	}
	return t.pages
}

type typesetter struct {
	pages []Page
	y     float64
}

func (t *typesetter) paragraph(font Font, size float64, s string) {
	const width, meanLetterEms = 460, 0.5
	var line []string
	length := 0
	for word := range strings.FieldsSeq(s) {
		if length += len(word) + 1; float64(length)*meanLetterEms*size > width && len(line) > 0 {
			t.line(font, size, line)
			line, length = nil, len(word)
		}
		line = append(line, word)
	}
	if len(line) > 0 {
		t.line(font, size, line)
		t.y += 8
	}
}

func (t *typesetter) line(font Font, size float64, words []string) {
	const top, bottom = 70, 730
	if t.y += 1.2 * size; len(t.pages) == 0 || t.y > bottom {
		t.pages, t.y = append(t.pages, Text(Roman, 9, 300, 770, strconv.Itoa(len(t.pages)+1))), top
	}
	t.pages[len(t.pages)-1] += Text(font, size, 70, t.y, strings.Join(words, " "))
}
