package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Distances, in ems of the text that they are in.
const (
	wordGap   = 0.2 // more is a space, whether or not the file has one
	wideGap   = 0.9 // more may part two cells of a row
	columnGap = 4.5 // more parts two lines on one baseline
)

// A superscript is at least minRise ems above the baseline, and smaller than maxRaisedSize times its line's type.
const minRise, maxRaisedSize = 0.15, 0.95

// sizeTolerance is the share by which sizes of type differ before a reader would see it.
const sizeTolerance = 0.04

// A Line is text on one baseline, within one column.
type Line struct {
	Spans       []Span
	Text        string
	Page        int
	Left, Right float64
	// Setting is that of most of the line.
	Setting
}

// A Span is a stretch of a line in one setting.
type Span struct {
	// Text starts with a space if one parts it from the span before.
	Text        string
	Left, Right float64
	Raised      bool // a superscript
	Apart       bool // further from the span before than words are
	Setting
}

func toLines(page int, glyphs []Glyph) []Line {
	var lines []Line
	for len(glyphs) > 0 {
		length := lineLength(glyphs)
		if line := newLine(page, toSpans(glyphs[:length])); line.Text != "" {
			lines = append(lines, line)
		}
		glyphs = glyphs[length:]
	}
	return lines
}

// lineLength counts the glyphs that continue the line of the first.
func lineLength(glyphs []Glyph) int {
	const (
		maxStepBack    = 3    // an exponent may step back over an index
		maxScriptShift = 0.62 // how far an exponent or an index is from the baseline
		dropCapital    = 1.9  // times the size of the text
	)
	main := glyphs[0].Setting
	for i := 1; i < len(glyphs); i++ {
		g, before := glyphs[i], glyphs[i-1]
		em, gap := max(main.Size, g.Size), g.Left-before.Right
		offBaseline := math.Abs(g.Baseline-main.Baseline) > maxScriptShift*em && math.Abs(g.Baseline-before.Baseline) > maxScriptShift*em
		if g.Angle != main.Angle || gap < -maxStepBack*em || gap > columnGap*em || offBaseline {
			return i
		}
		// The line is measured by its text, and not by a drop capital or a raised label before that.
		afterDropCapital := i == 1 && main.Size > dropCapital*g.Size && g.Baseline < main.Baseline-g.Size/2
		if afterDropCapital || g.Size >= main.Size {
			main = g.Setting
		}
	}
	return len(glyphs)
}

func toSpans(glyphs []Glyph) []Span {
	var spans []Span
	var text strings.Builder
	span := Span{Left: glyphs[0].Left, Setting: glyphs[0].Setting}
	for i, g := range glyphs {
		if i > 0 {
			gap := (g.Left - span.Right) / max(g.Size, span.Size)
			sameSetting := *g.Font == *span.Font && SameSize(g.Size, span.Size) && math.Abs(g.Baseline-span.Baseline) <= g.Size/10
			if gap > wideGap || !sameSetting {
				span.Text = text.String()
				spans = append(spans, span)
				span = Span{Left: g.Left, Right: g.Right, Apart: gap > wideGap, Setting: g.Setting}
				text.Reset()
			}
			if g.AfterSpace || gap > wordGap {
				text.WriteByte(' ')
			}
		}
		text.WriteString(g.text())
		span.Right = g.Right
	}
	span.Text = text.String()
	return append(spans, span)
}

func newLine(page int, spans []Span) Line {
	line := Line{Spans: spans, Page: page, Left: spans[0].Left, Right: spans[len(spans)-1].Right, Setting: mainSetting(spans)}
	var text strings.Builder
	for i, span := range spans {
		spans[i].Raised = span.Baseline < line.Baseline-minRise*line.Size && span.Size < maxRaisedSize*line.Size
		text.WriteString(span.Text)
	}
	line.Text = strings.TrimSpace(text.String())
	return line
}

// mainSetting is the commonest font on the commonest baseline, in the size of its capitals if it is in small capitals.
func mainSetting(spans []Span) Setting {
	type look struct {
		font           Font
		size, baseline int
	}
	if len(spans) == 1 {
		return spans[0].Setting
	}
	widths := map[look]float64{}
	lookOf := func(s Span) look { return look{*s.Font, int(2 * s.Size), int(s.Baseline)} }
	for _, span := range spans {
		widths[lookOf(span)] += (span.Right - span.Left) * span.Size
	}
	main := slices.MaxFunc(spans, func(a, b Span) int { return cmp.Compare(widths[lookOf(a)], widths[lookOf(b)]) })
	if size := main.Size; !strings.ContainsFunc(main.Text, unicode.IsLower) {
		for _, span := range spans {
			if math.Abs(span.Baseline-main.Baseline) < 1 && span.Size < 1.5*size && strings.ContainsFunc(span.Text, unicode.IsUpper) {
				main.Size = max(main.Size, span.Size)
			}
		}
	}
	return main.Setting
}

// SameSize reports whether two sizes of type would look alike.
func SameSize(a, b float64) bool { return math.Abs(a-b) <= sizeTolerance*max(a, b) }

// Cells parts the line at its wide gaps.
func (l Line) Cells() []Line {
	var cells []Line
	start := 0
	for end := 1; end <= len(l.Spans); end++ {
		if end == len(l.Spans) || l.Spans[end].Apart {
			cells = append(cells, newLine(l.Page, slices.Clone(l.Spans[start:end])))
			start = end
		}
	}
	return cells
}

// Spell returns the text of the line, with each superscript as the given function writes it.
// That gets the text before the superscript too.
func (l Line) Spell(superscript func(before, raised string) string) string {
	var text, raised strings.Builder
	for i, span := range l.Spans {
		if !span.Raised {
			text.WriteString(span.Text)
			continue
		}
		raised.WriteString(span.Text)
		if i+1 == len(l.Spans) || !l.Spans[i+1].Raised {
			text.WriteString(superscript(text.String(), raised.String()))
			raised.Reset()
		}
	}
	return strings.TrimSpace(text.String())
}

// Overlaps reports whether one line is partly above the other.
func (l Line) Overlaps(other Line) bool { return l.Left < other.Right && other.Left < l.Right }

// Drop returns how far next is below the line, in ems. It is infinite if next is not further down the same column.
func (l Line) Drop(next Line) float64 {
	const maxSideStep = 4 // ems
	otherColumn := next.Left > l.Right+maxSideStep*l.Size || next.Right < l.Left-maxSideStep*l.Size
	if next.Page != l.Page || next.Baseline <= l.Baseline || otherColumn {
		return math.Inf(1)
	}
	return (next.Baseline - l.Baseline) / min(l.Size, next.Size)
}

// An Emphasis is a way of setting a whole line off from the text around it.
type Emphasis int

// The kinds of emphasis. Bold italics count as bold.
const (
	Plain Emphasis = iota
	Italic
	Bold
)

// Emphasis returns the emphasis that all words of the line have.
func (l Line) Emphasis() Emphasis {
	bold, italic := l.Font.Bold, l.Font.Italic
	for _, span := range l.Spans {
		if !span.Raised && len(span.Text) > 4 && strings.ContainsFunc(span.Text, unicode.IsLetter) {
			bold, italic = bold && span.Font.Bold, italic && span.Font.Italic
		}
	}
	switch {
	case bold:
		return Bold
	case italic:
		return Italic
	}
	return Plain
}

// LeadsDownTo reports whether next is further down the same column.
func (l Line) LeadsDownTo(next Line) bool { return !math.IsInf(l.Drop(next), 1) }
