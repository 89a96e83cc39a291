package article

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/format/pdf/layout"
	"citewatch/domain/text"
)

var (
	sectionNumber = regexp.MustCompile(`^(?:\d\d?(?:\.\d\d?)*\.?|[IVX]+\.|[A-Z](?:\.\d\d?)+\.?|[A-H]\.) (?:\| )?`)
	caption       = regexp.MustCompile(`^(?i:fig(?:ure|\.)?|table|algorithm|listing|scheme|box) ?[A-Z]?[\dIVX]+(?:[.:]?$|[.:|] | [^a-z])`)

	// These are matched against a heading's letters, which include a Roman number.
	introduction      = regexp.MustCompile(`^i?(?:introduction|introducción|introdução|einleitung)(?:and\pL{0,20})?$`)
	referencesHeading = regexp.MustCompile(`^[ivx]{0,4}(?:references?(?:andnotes|cited|list)?|notesandreferences|` +
		`bibliography|(?:literature|works)cited|citedliterature|literatur(?:e|verzeichnis)?|` +
		`références|referencias|referências|bibliogra(?:phie|fía|fia))$`)
	standardHeading = regexp.MustCompile(`^[ivx]{0,4}(?:abstract|background|relatedwork|(?:materials?and)?methods|` +
		`results(?:anddiscussion)?|discussion|conclusions?|acknowledge?ments?|appendix[a-z]?|appendices|funding|` +
		`authors?contributions|(?:competing|conflicts?of)interests?|` +
		`(?:supplementary|supplemental|supporting)(?:materials?|information|data)|(?:figure)?(?:legends|captions)|figures|tables)$`)
)

// headingLetters is empty for a line that is too long to be a standard heading.
func headingLetters(s string) string {
	const maxBytes = 60
	if len(s) > maxBytes {
		return ""
	}
	return letters(s)
}

func isIntroduction(s string) bool { return introduction.MatchString(headingLetters(s)) }

func isStandardHeading(s string) bool {
	return isIntroduction(s) || standardHeading.MatchString(headingLetters(s))
}

func isReferencesHeading(l layout.Line) bool {
	return referencesHeading.MatchString(headingLetters(l.Text)) && (strings.ContainsFunc(l.Text, unicode.IsUpper) || !strings.HasSuffix(l.Text, "."))
}

// isHeading reports whether a paragraph is short, and set off from the text by its type or its number.
func (a article) isHeading(p layout.Paragraph) bool {
	const maxLines = 3
	// The least size of any heading, of a bold one, of one in italics or capitals, and of one that is merely large.
	const minSize, minBoldSize, minItalicSize, largeSize = 0.78, 0.88, 0.95, 1.08
	if len(p) > maxLines || p[0].Size < minSize*a.bodySize {
		return false
	}
	whole := a.text(p)
	name := sectionNumber.ReplaceAllString(whole, "")
	first, _ := utf8.DecodeRuneInString(name)
	if isStandardHeading(whole) {
		return !unicode.IsLower(first) || !strings.HasSuffix(whole, ".")
	}
	if !unicode.IsUpper(first) || !readsAsHeading(name) || isTableRow(p[0]) {
		return false
	}
	numbered, sentence := name != whole, strings.HasSuffix(name, ".")
	switch emphasis := min(p[0].Emphasis(), p.Last().Emphasis()); {
	case p[0].Size > largeSize*a.bodySize, emphasis == layout.Bold:
		return numbered || !sentence && p[0].Size > minBoldSize*a.bodySize
	case sentence:
		return false
	case emphasis == layout.Italic, !strings.ContainsFunc(name, unicode.IsLower):
		return numbered || len(p) == 1 && p[0].Size > minItalicSize*a.bodySize && !strings.ContainsFunc(name, unicode.IsDigit)
	}
	deeplyNumbered := strings.Count(whole[:len(whole)-len(name)], ".") > 1
	return numbered && len(p) == 1 && (p[0].Font.Name != a.bodyFont || deeplyNumbered)
}

// readsAsHeading rules out what is long, a formula, an address, a caption or the start of a sentence.
func readsAsHeading(name string) bool {
	const maxWords, minLetters = 20, 4
	if len(strings.Fields(name)) > maxWords || len(letters(name)) < max(minLetters, len(name)/2) {
		return false
	}
	return !caption.MatchString(name) && !strings.ContainsAny(name, "=@") && !strings.HasSuffix(name, ",") && !text.IsStopWord(letters(name))
}

// isTableRow reports whether a wide gap follows a word. A heading has such a gap only after its number.
func isTableRow(line layout.Line) bool {
	cells := line.Cells()
	return len(cells) > 1 && len(letters(cells[len(cells)-2].Text)) > len("III")
}
