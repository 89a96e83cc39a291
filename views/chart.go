package views

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"citewatch/views/words"
)

// A bar is one column of a chart. Its faint part, if any, is included in its value.
type bar struct {
	label        string
	value, faint int
}

func (b bar) title() string {
	if b.faint > 0 {
		return fmt.Sprintf("%s: %d, or %d without self-citations", b.label, b.value, b.value-b.faint)
	}
	return fmt.Sprintf("%s: %d", b.label, b.value)
}

// A plot lays bars out. Across it measures in percent and down in pixels, so it fits any width and its text is never stretched.
type plot []bar

// The measures of a plot, in pixels. chart.css has the same font size, and changes from narrow to wide at wideChart.
const (
	chartTop, chartBase, chartHeight = 18, 138, 158
	narrowChart, wideChart           = 320, 640
	chartCharacter, chartGap         = 6.5, 4
	// fewestSlots keeps a few bars from becoming slabs.
	fewestSlots = 6
)

func (p plot) tallest() (at int) {
	for i, b := range p {
		if b.value > p[at].value {
			at = i
		}
	}
	return at
}

func (p plot) hasFaint() bool { return slices.ContainsFunc(p, func(b bar) bool { return b.faint > 0 }) }

func (p plot) slots() float64 { return float64(max(len(p), fewestSlots)) }

// across returns the place of a number of slots from the left.
func (p plot) across(slots float64) string { return fmt.Sprintf("%.3f%%", 100*slots/p.slots()) }

// height gives anything above zero at least a pixel.
func (p plot) height(value int) int {
	top := max(1, p[p.tallest()].value)
	return (value*(chartBase-chartTop) + top - 1) / top
}

// slotsFor returns how many slots a text of some length needs at a width.
func (p plot) slotsFor(characters int, width float64) int {
	return 1 + int((float64(characters)*chartCharacter+chartGap)*p.slots()/width)
}

func (p plot) valuesFit(width float64) bool {
	return p.slotsFor(len(words.Number(p[p.tallest()].value)), width) == 1
}

// A chartText is a value above a bar or a label below one.
type chartText struct {
	text, x, anchor string
	y               int
}

// texts returns as much as fits a width: every value or else the highest, and labels at even steps back from the last.
func (p plot) texts(width float64) (texts []chartText) {
	longest := 0
	for _, b := range p {
		longest = max(longest, utf8.RuneCountInString(b.label))
	}
	step, allValues, tallest := p.slotsFor(longest+1, width), p.valuesFit(width), p.tallest()
	if step > 1 {
		step = p.slotsFor(longest*3/2+1, width) // one that is moved in from the edge must not touch the next
	}
	for i, b := range p {
		if allValues || i == tallest {
			texts = append(texts, p.textAt(i, words.Number(b.value), chartBase-p.height(b.value)-4, width))
		}
		if (len(p)-1-i)%step == 0 {
			texts = append(texts, p.textAt(i, b.label, chartHeight-5, width))
		}
	}
	return texts
}

// textAt centres a text on a bar, unless it would then stick out of the picture.
func (p plot) textAt(i int, text string, y int, width float64) chartText {
	middle, half := float64(i)+0.5, float64(utf8.RuneCountInString(text))*chartCharacter/2*p.slots()/width
	switch {
	case middle < half:
		return chartText{text, "0", "start", y}
	case middle+half > p.slots():
		return chartText{text, "100%", "end", y}
	}
	return chartText{text, p.across(middle), "middle", y}
}

// columns cuts the bars into up to three tables that can stand side by side.
func (p plot) columns() [][]bar {
	const shortest, most = 6, 3
	return slices.Collect(slices.Chunk([]bar(p), max(shortest, (len(p)+most-1)/most)))
}
