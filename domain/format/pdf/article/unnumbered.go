package article

import (
	"math"
	"regexp"
	"slices"

	"citewatch/domain/format/pdf/layout"
)

// authorFirst matches "Mörk, I.", "Mörk IB,", "I. Mörk" and "Ida Mörk,", or a label such as "[MV31]".
var authorFirst = regexp.MustCompile(`^(?:\[\pL|(?:\p{Ll}{2,3} ){0,2}\p{Lu}[\pL'’-]+(?: \p{Lu}[\pL-]+)?(?:, \p{Lu}| \p{Lu}{1,3}\b)|` +
	`(?:\p{Lu}\.[ -]?)+\p{Lu}\pL|\p{Lu}\pL+ (?:\p{Lu}\. )*\p{Lu}[\pL-]+(?:[,.]| and ))`)

// unnumberedEntries splits the list at the start of lines by its indents, or else by its spacing or its words.
func (a article) unnumberedEntries(lines []layout.Line) []entry {
	lines = a.listLines(lines)
	if len(lines) == 0 {
		return nil
	}
	starts := startsByIndent(lines)
	if starts == nil {
		starts = startsBySpacing(lines)
	}
	var entries []entry
	for i, line := range lines {
		if i == 0 || starts[i] {
			entries = append(entries, nil)
		}
		entries[len(entries)-1] = append(entries[len(entries)-1], line)
	}
	return withoutTrailingText(entries)
}

// listLines returns the lines in the type of the list, up to the next heading.
func (a article) listLines(lines []layout.Line) []layout.Line {
	const sampleLines = 8
	const minHeadingDrop = 1.8
	if len(lines) == 0 {
		return nil
	}
	model := layout.Line{}
	model.Size = layout.Commonest(lines[:min(len(lines), sampleLines)], sizeOf)
	var list []layout.Line
	for _, p := range layout.Paragraphs(lines) {
		switch apart := len(list) > 0 && list[len(list)-1].Drop(p[0]) > minHeadingDrop; {
		case caption.MatchString(p[0].Text), isReferencesHeading(p[0]):
		case len(list) > 0 && isStandardHeading(p[0].Text) && (apart || !inListType(p[0], model)):
			return list
		case apart && a.isHeading(p) && !authorFirst.MatchString(p[0].Text) && (p[0].Size > largerType*model.Size || p[0].Emphasis() == layout.Bold):
			return list
		default:
			if end := slices.IndexFunc(p, func(l layout.Line) bool { return afterList.MatchString(l.Text) }); end >= 0 {
				p = p[:end]
			}
			list = append(list, filter(p, func(l layout.Line) bool { return inListType(l, model) })...)
		}
	}
	return list
}

// startsByIndent marks the lines that are indented as the first is, or returns nil if the list has no indents.
func startsByIndent(lines []layout.Line) []bool {
	const minIndent = 0.45    // ems
	const maxLinesToAStep = 8 // a list with indents steps in or out at least this often
	starts := make([]bool, len(lines))
	steps, firstIsIndented := 0, false
	for start, end := 0, 1; end <= len(lines); end++ {
		if end < len(lines) && lines[end-1].LeadsDownTo(lines[end]) {
			continue
		}
		column := lines[start:end]
		margin := slices.MinFunc(column, func(a, b layout.Line) int { return int(a.Left - b.Left) }).Left
		isIndented := func(l layout.Line) bool { return l.Left > margin+minIndent*l.Size }
		hasIndents := slices.ContainsFunc(column, isIndented)
		if start == 0 {
			firstIsIndented = isIndented(column[0])
		}
		for i := start; i < end; i++ {
			if hasIndents {
				starts[i] = isIndented(lines[i]) == firstIsIndented
			} else {
				starts[i] = i > 0 && readsAsStart(lines[i-1], lines[i])
			}
			if i > start && isIndented(lines[i]) != isIndented(lines[i-1]) {
				steps++
			}
		}
		start = end
	}
	if maxLinesToAStep*steps < len(lines) {
		return nil
	}
	return starts
}

// startsBySpacing marks the lines with more room above them than the closest have.
func startsBySpacing(lines []layout.Line) []bool {
	const wider = 1.12        // times the distance within an entry
	const maxLinesToAGap = 10 // a spaced list has a wider drop at least this often
	drops := make([]float64, len(lines))
	for i := 1; i < len(lines); i++ {
		drops[i] = lines[i-1].Drop(lines[i])
	}
	leading := slices.Sorted(slices.Values(drops))[min(len(lines)/4+1, len(lines)-1)]
	isWide := func(drop float64) bool { return drop > wider*leading && !math.IsInf(drop, 1) }
	wide := 0
	for _, drop := range drops {
		if isWide(drop) {
			wide++
		}
	}
	starts := make([]bool, len(lines))
	for i := 1; i < len(lines); i++ {
		if spaced := maxLinesToAGap*wide >= len(lines); spaced && !math.IsInf(drops[i], 1) {
			starts[i] = isWide(drops[i])
		} else {
			starts[i] = readsAsStart(lines[i-1], lines[i])
		}
	}
	return starts
}

var entryEnd = regexp.MustCompile(`(?:[^\p{Lu}]\.|\p{Lu}{2}\.|[\d)\]]|/\S+)$`)

func readsAsStart(before, line layout.Line) bool {
	return entryEnd.MatchString(before.Text) && authorFirst.MatchString(line.Text)
}

// withoutTrailingText ends the list where the entries stop having dates, and drops what strayed into it.
func withoutTrailingText(entries []entry) []entry {
	const maxStrays = 8
	var kept []entry
	strays := 0
	for _, e := range entries {
		if e.isDated() && len(e) <= maxEntryLines {
			kept, strays = append(kept, e), 0
		} else if strays++; strays > maxStrays {
			break
		}
	}
	return kept
}
