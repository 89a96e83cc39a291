package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// edgeRows is how many rows at the top and at the bottom of a page may be running heads.
const edgeRows = 4

// RowTolerance is how many points two baselines may be apart and still make one row.
const RowTolerance = 3

var pageNumber = regexp.MustCompile(`(?i)^[-–— ]*(?:page )?\d{1,5}(?: ?(?:of|/) ?\d+)?[-–— ]*$`)

// Separate tells the content of the pages from their furniture: running heads and feet,
// page numbers, watermarks and whatever runs up a margin. Line numbers are in neither.
func Separate(pages []Page) (furniture, content []Line) {
	pages = withoutLineNumbers(pages)
	upright := Commonest(slices.Concat(pages...), func(l Line) int { return l.Angle })
	// Where each text stands on the pages that have it near an edge.
	places := map[string][]Line{}
	depths := make([][]int, len(pages))
	for p, page := range pages {
		depths[p] = rowsFromEdge(page, upright)
		for i, line := range page {
			if depths[p][i] < edgeRows {
				places[lettersOf(line)] = append(places[lettersOf(line)], line)
			}
		}
	}
	for p, page := range pages {
		for i, line := range page {
			depth := depths[p][i]
			isPageNumber := depth == 0 && pageNumber.MatchString(line.Text)
			isRunningHead := depth < edgeRows && recurs(line, places[lettersOf(line)], depth, len(pages))
			if line.Angle != upright || isPageNumber || isRunningHead {
				furniture = append(furniture, line)
			} else {
				content = append(content, line)
			}
		}
	}
	return furniture, content
}

// rowsFromEdge counts for each line the rows between it and the nearer of the top and the bottom.
func rowsFromEdge(page Page, upright int) []int {
	var rows []float64
	for _, line := range page {
		if line.Angle == upright {
			rows = append(rows, line.Baseline)
		}
	}
	slices.Sort(rows)
	rows = slices.CompactFunc(rows, func(a, b float64) bool { return math.Abs(a-b) < RowTolerance })
	depths := make([]int, len(page))
	for i, line := range page {
		row, _ := slices.BinarySearch(rows, line.Baseline-RowTolerance)
		depths[i] = max(0, min(row, len(rows)-1-row))
	}
	return depths
}

// lettersOf leaves out the page number that a running head may hold.
func lettersOf(line Line) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, line.Text)
}

// recurs reports whether enough other pages have the line's text at its height.
// The shorter the text and the deeper in the page, the likelier that is by chance.
func recurs(line Line, alike []Line, depth, pages int) bool {
	const shortText, mostNeeded = 12, 5
	needed := 1
	if len(lettersOf(line)) < shortText || depth > 1 {
		needed = max(1, min(pages/3, mostNeeded))
	}
	lastPage := -1
	for _, other := range alike {
		samePlace := math.Abs(other.Baseline-line.Baseline) < RowTolerance && SameSize(other.Size, line.Size)
		if samePlace && other.Page != line.Page && other.Page != lastPage {
			if lastPage, needed = other.Page, needed-1; needed == 0 {
				return true
			}
		}
	}
	return false
}
