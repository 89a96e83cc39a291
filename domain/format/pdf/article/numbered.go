package article

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"citewatch/domain/format/pdf/layout"
)

var entryLabel = regexp.MustCompile(`^(?:(\[) ?(\d{1,4}) ?\]\.?|(\()(\d{1,3})\)|(\d{1,4})( ?\.|\)| ))(?: *([^\d\s.–-])| +\d|$)`)

// cutLabel reads the number that starts an entry, given its first line and its text.
// The style is the punctuation around the number. The number is 0 if there is none.
func cutLabel(first layout.Line, whole string) (number int, style, rest string) {
	if raised := strings.TrimSpace(first.Spans[0].Text); first.Spans[0].Raised {
		if number, err := strconv.Atoi(raised); err == nil {
			return number, "raised", strings.TrimSpace(strings.TrimPrefix(whole, raised))
		}
	}
	if whole == "" || !strings.ContainsAny(whole[:1], "[(123456789") {
		return 0, "", whole
	}
	match := entryLabel.FindStringSubmatch(whole + " ")
	if match == nil {
		return 0, "", whole
	}
	number, _ = strconv.Atoi(match[2] + match[4] + match[5])
	return number, match[1] + match[3] + strings.TrimSpace(match[6]), strings.TrimSpace(whole[min(len(whole), len(match[0])-len(match[7])):])
}

func isFirstEntry(line layout.Line) bool {
	number, _, _ := cutLabel(line, line.Text)
	return number == 1
}

// numberedEntries follows the numbers from 1, which must be at the start of lines. It follows
// them past other text too, since a list may go on after a figure or a section on methods.
func (a article) numberedEntries(lines []layout.Line) []entry {
	const maxRemarkLines = 4 // before the first entry
	const minLabelSize, maxLabelSize = 0.8, 1.1
	for skipped := 0; len(lines) > 0 && !isFirstEntry(lines[0]); skipped++ {
		if lines = lines[1:]; skipped == maxRemarkLines {
			return nil
		}
	}
	if len(lines) == 0 {
		return nil
	}
	first := lines[0]
	_, listStyle, _ := cutLabel(first, first.Text)
	entries := []entry{{first}}
	latest, interrupted := 1, false
	for _, line := range lines[1:] {
		current := &entries[len(entries)-1]
		number, style, _ := cutLabel(line, line.Text)
		isNext := style == listStyle && line.Size > minLabelSize*first.Size && line.Size < maxLabelSize*first.Size && !current.hangs(line)
		switch {
		// One unreadable number must not end the list.
		case isNext && (number == latest+1 || number == latest+2 && !interrupted):
			entries, latest, interrupted = append(entries, entry{line}), number, false
		case !inListType(line, first):
			interrupted = interrupted || a.isHeading(layout.Paragraph{line})
		case !interrupted && current.goesOnWith(line):
			*current = append(*current, line)
		default:
			interrupted = true
		}
	}
	return entries
}

// hangs reports whether a line is indented under the entry, so that a number at its start is a page or a volume.
func (e entry) hangs(line layout.Line) bool {
	const minIndent = 1.1 // ems
	return e[0].LeadsDownTo(line) && line.Left > e[0].Left+minIndent*line.Size
}

func (e entry) goesOnWith(line layout.Line) bool {
	last := e[len(e)-1]
	if len(e) == maxEntryLines || isStandardHeading(line.Text) || afterList.MatchString(line.Text) || caption.MatchString(line.Text) {
		return false
	}
	const singleSpaced, doubleSpaced = 1.7, 2.8 // the greatest drops within an entry
	const unevenness = 1.35                     // of the drops within one entry
	drop := last.Drop(line)
	switch {
	case line.Page == last.Page && math.Abs(line.Baseline-last.Baseline) < line.Size/2:
		return true // the text after a label that stands far from it
	case !last.LeadsDownTo(line):
		return line.Page <= last.Page+1 && (!e.isDated() || !strings.HasSuffix(last.Text, ".") || !isProse(line.Text, minNoteWords))
	case len(e) > 1 && e[0].LeadsDownTo(e[1]):
		return drop < unevenness*e[0].Drop(e[1])
	}
	return drop < singleSpaced || drop < doubleSpaced && (e.hangs(line) || !layout.EndsSentence(last.Text))
}
