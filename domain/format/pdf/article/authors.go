package article

import (
	"math"
	"slices"
	"strings"

	"citewatch/domain/format/pdf/layout"
)

// Drops around a byline.
const (
	maxListDrop     = 2.7 // between the lines of one list of names, which may be double-spaced
	maxAddressDrop  = 1.5 // from a name to the address under it
	maxSubtitleDrop = 2   // from a title to its subtitle
	maxAboveDrop    = 6   // from names above a title down to it
)

// authors returns the names on the title's page, and the lines that they are on. The first names
// below the title show the type that the others are in, whether they form a list or a grid.
// The opening is the first line of the abstract or of the text, if one was found.
func (a article) authors(page, title []layout.Line, opening *layout.Line) (names []string, byline []layout.Line) {
	first, found := a.firstByline(page, title, opening)
	if !found {
		return nil, nil
	}
	alike := func(l layout.Line) bool {
		beside := math.Abs(l.Baseline-first.Baseline) < 2
		inType := func(s layout.Setting) bool {
			return *s.Font == *first.Font && (beside || layout.SameSize(s.Size, first.Size))
		}
		return (inType(l.Setting) || inType(l.Spans[0].Setting)) && l.Baseline > first.Baseline-first.Size && !isPast(l, opening, first)
	}
	addressesAlike := slices.ContainsFunc(page, func(l layout.Line) bool {
		return alike(l) && (institution.MatchString(l.Text) || notName.MatchString(l.Text) || strings.Contains(l.Text, "@"))
	})
	for i := 0; i < len(page); i++ {
		line := page[i]
		if !alike(line) || addressesAlike && placeOf(line) != placeOf(first) && isAddress(line, page, alike) {
			continue
		}
		start, list := i, bylineText(line)
		for i+1 < len(page) && alike(page[i+1]) && page[i].Drop(page[i+1]) < maxListDrop && continuesList(list, page[i], page[i+1]) {
			list += lineBreak(page[i], page[i+1]) + bylineText(page[i+1])
			i++
		}
		listed := slices.DeleteFunc(namesIn(list), func(name string) bool { return slices.Contains(names, name) })
		// A line that also names an institution is left for the affiliations.
		if names = append(names, listed...); len(listed) > 0 && !institution.MatchString(page[i].Text) {
			byline = append(byline, page[start:i+1]...)
		}
	}
	return names, byline
}

// firstByline returns the nearest line of names below the title, or else just above or beside it.
func (a article) firstByline(page, title []layout.Line, opening *layout.Line) (layout.Line, bool) {
	const reach = 8 // lines
	top, bottom := title[0], title[len(title)-1]
	hasNames := func(l layout.Line) bool { return len(namesIn(bylineText(l))) > 0 }
	page = inPageOrder(page)
	below := filter(page, func(l layout.Line) bool { return l.Baseline > bottom.Baseline && !isPast(l, opening, l) })
	under := filter(below, func(l layout.Line) bool { return slices.ContainsFunc(title, l.Overlaps) })
	above := filter(page, func(l layout.Line) bool { return l.Drop(top) < maxAboveDrop })
	slices.Reverse(above)
	beside := filter(page, func(l layout.Line) bool {
		return l.Right < top.Left && l.Baseline > top.Baseline-top.Size && l.Size >= a.bodySize
	})

	for _, candidates := range [][]layout.Line{under, below, above, beside} {
		candidates = filter(candidates[:min(len(candidates), reach)], hasNames)
		if len(candidates) == 0 {
			continue
		}
		if len(candidates) > 1 && isSubtitle(candidates[0], bottom, candidates[1]) {
			return candidates[1], true
		}
		return candidates[0], true
	}
	return layout.Line{}, false
}

// isSubtitle tells a subtitle in capitals from the names below it. It reads like a name, but has no initials, marks or commas.
func isSubtitle(line, title, names layout.Line) bool {
	return !isMarked(line) && isMarked(names) && line.Size > visiblyLarger*names.Size &&
		len(strings.Fields(line.Text)) > 2 && title.Drop(line) < maxSubtitleDrop
}

// isPast reports whether a line comes after the opening. Beside it, the column of the first name may go on.
func isPast(line layout.Line, opening *layout.Line, first layout.Line) bool {
	if opening == nil || opening.Page != line.Page {
		return false
	}
	beside := first.Baseline > opening.Baseline-first.Size && line.Right < opening.Left
	return line.Baseline > opening.Baseline-line.Size && !beside
}

// isMarked reports whether a line has the punctuation of a list of people.
func isMarked(line layout.Line) bool { return strings.ContainsAny(bylineText(line), ",.*∗†") }

// isAddress reports whether a line stands close under another in the same type, as a
// town does under a name. In a stack of names each has its mark.
func isAddress(line layout.Line, page []layout.Line, alike func(layout.Line) bool) bool {
	return !endsRaised(line) && !hasAffiliation(line) && slices.ContainsFunc(page, func(above layout.Line) bool {
		return above.Overlaps(line) && above.Drop(line) < maxAddressDrop && alike(above)
	})
}

func endsRaised(line layout.Line) bool { return line.Spans[len(line.Spans)-1].Raised }

func endsOpen(line layout.Line) bool {
	return !endsRaised(line) && strings.ContainsAny(line.Text[len(line.Text)-1:], ",;&-") || strings.HasSuffix(strings.ToLower(line.Text), " and")
}

// continuesList reports whether a list of names runs on from one line to the next.
func continuesList(list string, line, next layout.Line) bool {
	nextText := bylineText(next)
	reachesAffiliations := hasAffiliation(line) || institution.MatchString(line.Text) || institution.MatchString(nextText)
	startsWithMark := strings.HasPrefix(nextText, ",")
	if reachesAffiliations || startsWithMark && !isMarked(line) {
		return false
	}
	if endsOpen(line) || strings.HasPrefix(strings.ToLower(next.Text), "and ") {
		return true
	}
	// A row of a grid has its affiliations below it, and a list is over after its "and".
	_, afterAnd, closed := strings.Cut(line.Text, " and ")
	isGrid := len(line.Cells()) > 1 && !strings.Contains(line.Text, ",")
	isOver := closed && len(strings.Fields(afterAnd)) > 1
	if (isOver || isGrid) && !endsRaised(next) {
		return false
	}
	if len(namesIn(nextText)) > 1 {
		return true
	}
	names := len(namesIn(list))
	addsName := len(namesIn(list+lineBreak(line, next)+nextText)) > names
	isLastSurname := len(strings.Fields(next.Text)) == 1 && (closed || endsRaised(next))
	return names > 1 && (addsName || isLastSurname)
}

// lineBreak returns what stands for the break between two lines of names: nothing in a word, a space in a name.
func lineBreak(line, next layout.Line) string {
	before, after := nameSeparator.Split(bylineText(line), -1), nameSeparator.Split(bylineText(next), 2)
	tail, head := before[len(before)-1], after[0]
	switch {
	case strings.HasSuffix(tail, "-"):
		return ""
	case !strings.HasSuffix(tail, ".") && isName(strings.Fields(tail), false) && isName(strings.Fields(head), false):
		return ","
	}
	return " "
}
