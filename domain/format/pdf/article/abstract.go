package article

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/pdf/layout"
)

const (
	maxAbstractWords = 700
	// leadSize is that of the large opening sentence of a magazine, and minAbstractSize is above that of footnotes.
	leadSize, minAbstractSize = 1.15, 0.75
	// The paragraphs of an abstract are at most maxParagraphDrop apart, and its headed parts less than maxPartDrop.
	maxParagraphDrop, maxPartDrop = 3, 5
)

var (
	// abstractLabel may be letter-spaced. In Elsevier's journals it shares its line with another.
	abstractLabel = regexp.MustCompile(`^(?i:(?:a ?r ?t ?i ?c ?l ?e ?i ?n ?f ?o )?(?:a ?b ?s ?t ?r ?a ?c ?t|s ?u ?m ?m ?a ?r ?y|` +
		`résumé|resumen|resumo|zusammenfassung))(?: ?[.:|—–-]+ ?| |$)`)
	// abstractPart starts a part of a structured abstract.
	abstractPart = regexp.MustCompile(`^(?i:background|context|motivation|importance|rationale|objectives?|aims?|purpose|(?:study )?design|setting|` +
		`participants|patients|materials?|methods?|methodology|(?:principal |main |key )?(?:findings|results?|outcomes?)|discussion|` +
		`interpretation|conclusions?|significance|availability|` +
		`trial registration|case (?:presentation|report))\b(?:[/&, ]+\pL+){0,3}? ?(?:[.:—–]|$)`)
	// afterAbstract starts what follows an abstract, even within its paragraph.
	afterAbstract = regexp.MustCompile(`^(?:(?i:(?:additional |author )?k ?e ?y[ -]?w ?o ?r ?d ?s?\b|index terms|` +
		`ccs concepts|categories and subject|general terms|` +
		`acm reference|pacs\b|jel\b|msc\b|(?:\d{4} )?mathematics subject|doi\b|©|copyright\b|citation:|how to cite|cite this|abbreviations\b)|` +
		`Subjects?[ :]|Received\b|\S{1,3} (?:19|20)\d\d (?:The Author|Elsevier|Published))`)
	rightsNotice = regexp.MustCompile(` (?:©|Copyright ©?|Key ?words ?:).*`)
	// smallPrint is prose on a first page that is not about the paper's subject.
	smallPrint = regexp.MustCompile(`(?i)creative commons|all rights reserved|permission to|` +
		`this (?:article|work) (?:is|was) (?:an open|licensed|supported|distributed)|` +
		`^copyright|copyright (?:©|\d|is|held|holder)|competing interests|terms (?:and|&) conditions|open access archive|` +
		`correspond(?:ing author|ence)|to cite this|pdf file of an`)
)

// abstract returns the lines of the abstract, with its label, and the line that the abstract or else the text opens with.
func (a article) abstract(lines, title []layout.Line) (abstract []layout.Line, opening *layout.Line) {
	paragraphs := layout.Paragraphs(lines)
	if label := a.abstractLabel(lines); label >= 0 {
		return a.labelledAbstract(lines, label), &lines[label]
	}
	if len(title) == 0 {
		return nil, nil
	}
	first := -1
	for i, p := range paragraphs {
		if p[0].Page != title[0].Page || p[0].Baseline < title[0].Baseline || !a.couldOpenAbstract(p) {
			continue
		}
		if first < 0 || a.isAbove(p[0], paragraphs[first][0]) {
			first = i
		}
	}
	if first < 0 {
		return nil, nil
	}
	opening = &paragraphs[first][0]
	if first > 0 && isIntroduction(a.text(paragraphs[first-1])) {
		return nil, &paragraphs[first-1][0]
	}
	abstract, closed := a.extendAbstract(paragraphs[first:])
	if !closed && !a.standsOut(abstract) {
		return nil, opening
	}
	// The large opening sentence of a magazine may come before the names.
	if last := abstract[len(abstract)-1]; last.Size > leadSize*a.bodySize {
		isTextBelow := func(l layout.Line) bool { return layout.SameSize(l.Size, a.bodySize) && l.Baseline > last.Baseline }
		if i := slices.IndexFunc(lines, isTextBelow); i >= 0 {
			opening = &lines[i]
		}
	}
	return abstract, opening
}

// isAbove reports whether a line is clearly higher on the page than another, and not in a column to its right.
func (a article) isAbove(line, other layout.Line) bool {
	return line.Baseline < other.Baseline-2*a.bodySize && line.Left < other.Right
}

// couldOpenAbstract asks for more words the less a paragraph stands out. A magazine has one large sentence.
func (a article) couldOpenAbstract(p layout.Paragraph) bool {
	const minPlainWords, minMarkedWords = 25, 12
	whole, minWords := a.text(p), minPlainWords
	isLead := p[0].Size > leadSize*a.bodySize && strings.HasSuffix(whole, ".")
	if isLead || abstractPart.MatchString(whole) {
		minWords = minMarkedWords
	}
	return isProse(whole, minWords) && p[0].Size > minAbstractSize*a.bodySize && !smallPrint.MatchString(whole)
}

// abstractLabel returns the index of the line that starts with the label, or -1.
// A summary is an abstract only if it comes first and there is no other.
func (a article) abstractLabel(lines []layout.Line) int {
	found, begun := -1, false
	for i, line := range lines {
		label := abstractLabel.FindString(line.Text)
		rest := line.Text[len(label):]
		switch {
		case label == "" || rest != "" && label[0] >= 'a':
			begun = begun || isIntroduction(line.Text)
		case rest != "" && rest[0] >= 'a' && rest[0] <= 'z' && strings.TrimSpace(label) == strings.Trim(label, " .:"):
			// A sentence that starts with the word.
		case strings.HasSuffix(letters(label), "abstract") && (!begun || line.Page == 0 || rest == ""):
			return i
		case found < 0 && !begun && (rest == "" || line.Page == 0):
			found = i
		}
	}
	return found
}

func (a article) labelledAbstract(lines []layout.Line, label int) []layout.Line {
	heading := lines[label]
	if abstractLabel.FindString(heading.Text) != heading.Text {
		abstract, _ := a.extendAbstract(layout.Paragraphs(lines[label:]))
		return abstract
	}
	// The text under a heading need not have been set right after it.
	const maxDrop, fullLineBytes = 4.0, 40
	cells := heading.Cells()
	word, start, nearest := cells[len(cells)-1], label+1, maxDrop
	for i, line := range lines {
		if drop := word.Drop(line); drop < nearest && line.Overlaps(word) && (i == label+1 || len(line.Text) > fullLineBytes) {
			start, nearest = i, drop
		}
	}
	if start == len(lines) {
		return nil
	}
	abstract, _ := a.extendAbstract(layout.Paragraphs(lines[start:]))
	return append([]layout.Line{heading}, abstract...)
}

// extendAbstract takes the first paragraph and those that go on from it. It reports
// whether something that follows abstracts, such as the keywords, closed it.
func (a article) extendAbstract(paragraphs []layout.Paragraph) (abstract []layout.Line, closed bool) {
	structured := abstractPart.MatchString(abstractLabel.ReplaceAllString(paragraphs[0][0].Text, "")) || isIntroduction(paragraphs[0][0].Text)
	var last layout.Line // of prose
	var parts []string
	words := 0
	for _, p := range paragraphs {
		whole := a.text(p)
		part := letters(abstractPart.FindString(whole))
		// The text repeats the headings of a structured abstract.
		isPart := structured && part != "" && !slices.Contains(parts, part)
		parts = append(parts, part)
		if words > 0 {
			switch {
			case isNoteAtFoot(p[0], whole, last):
				continue
			case afterAbstract.MatchString(whole), isIntroduction(whole):
				return abstract, true
			case isPart && (last.Drop(p[0]) < maxPartDrop || !last.LeadsDownTo(p[0])):
			case words > maxAbstractWords, !a.continuesAbstract(p, whole, last):
				return abstract, false
			}
		}
		for i, line := range p {
			if i > 0 && afterAbstract.MatchString(line.Text) && (layout.EndsSentence(p[i-1].Text) || strings.Contains(line.Text, ":")) {
				return abstract, true
			}
			abstract = append(abstract, line)
		}
		if isBareHeading := part != "" && part == letters(whole) || isIntroduction(whole); isBareHeading {
			words = 0
		} else {
			last, words = p.Last(), words+len(strings.Fields(whole))
		}
	}
	return abstract, false
}

// isNoteAtFoot reports whether a paragraph is a note at the foot of a column, which interrupts the sentence on the line last.
func isNoteAtFoot(first layout.Line, whole string, last layout.Line) bool {
	interrupts := !layout.EndsSentence(last.Text) && first.Page <= last.Page+1 && last.Drop(first) > maxParagraphDrop
	return interrupts && (!layout.SameSize(first.Size, last.Size) || afterAbstract.MatchString(whole))
}

// continuesAbstract reports whether a paragraph is set like the abstract that has last as its last line so far.
func (a article) continuesAbstract(p layout.Paragraph, whole string, last layout.Line) bool {
	const minWords = 5
	if !layout.SameSize(p[0].Size, last.Size) || smallPrint.MatchString(whole) {
		return false
	}
	if !layout.EndsSentence(last.Text) {
		return true
	}
	sameEmphasis := p[0].Emphasis() == last.Emphasis() || p.Last().Emphasis() == last.Emphasis()
	return sameEmphasis && last.Drop(p[0]) <= maxParagraphDrop && isProse(whole, minWords) && !a.isHeading(p)
}

// standsOut reports whether lines are set unlike the running text, in type or in width.
func (a article) standsOut(lines []layout.Line) bool {
	width := func(l layout.Line) int { return int((l.Right - l.Left) / (3 * a.bodySize)) }
	return !layout.SameSize(lines[0].Size, a.bodySize) || layout.Commonest(lines, fontOf) != a.bodyFont ||
		layout.Commonest(lines, width) != layout.Commonest(a.lines, width)
}

func (a article) abstractText(abstract []layout.Line) string {
	whole := abstractLabel.ReplaceAllString(a.spell(abstract, withoutNoteMarks), "")
	return rightsNotice.ReplaceAllString(whole, "")
}
