package layout

import "math"

// Distances between the lines of a paragraph, in ems.
const minLeading, singleSpacing, maxLeading = 0.9, 1.15, 3

// Leadings are the commonest distances between lines, in ems, for each whole size of type.
type Leadings map[float64]float64

// NewLeadings measures lines that are in the order of reading.
func NewLeadings(lines []Line) Leadings {
	counts := map[[2]float64]int{}
	leadings, most := Leadings{}, map[float64]int{}
	for i := 1; i < len(lines); i++ {
		drop := lines[i-1].Drop(lines[i])
		if drop < minLeading || drop > maxLeading || !SameSize(lines[i-1].Size, lines[i].Size) {
			continue
		}
		size, leading := math.Round(lines[i].Size), math.Round(drop*20)/20
		key := [2]float64{size, leading}
		if counts[key] += len(lines[i-1].Text); counts[key] > most[size] {
			leadings[size], most[size] = leading, counts[key]
		}
	}
	return leadings
}

// Of returns the leading of a size, which is at least that of single spacing.
func (l Leadings) Of(size float64) float64 { return max(singleSpacing, l[math.Round(size)]) }
