package citation

import (
	"slices"

	"citewatch/domain/paper"
)

// A Likeness says how sure it is that two sketches are of one work.
type Likeness int

// The degrees of likeness, in rising order.
const (
	// Different sketches say things that cannot both be true of one work.
	Different Likeness = iota
	// Unsure sketches have too little in common to be joined, and nothing against it.
	Unsure
	// Likely is enough to count citations together.
	Likely
	// Certain is enough for one side to take on the other's identifiers.
	Certain
)

// maxYearsApart covers the way from a report or a preprint into print.
const maxYearsApart = 3

// Compare judges whether two sketches are of one work.
func Compare(a, b Sketch) Likeness {
	p := sketchPair{a: a, b: b, authors: compareAuthors(a.Surnames, b.Surnames)}
	if a.Title == "" || b.Title == "" {
		return p.withoutTitles()
	}
	return p.withTitles()
}

// A sketchPair is two sketches that are being compared.
type sketchPair struct {
	a, b    Sketch
	authors Likeness
}

func (p sketchPair) bothDated() bool { return p.a.Year != 0 && p.b.Year != 0 }
func (p sketchPair) sameYear() bool  { return p.bothDated() && p.a.Year == p.b.Year }

func (p sketchPair) yearsFarApart() bool {
	return p.bothDated() && max(p.a.Year-p.b.Year, p.b.Year-p.a.Year) > maxYearsApart
}

// placesDiffer reports whether both give a volume and a page, and have no number in common.
func (p sketchPair) placesDiffer() bool {
	isShared := func(n int) bool { return slices.Contains(p.b.Numbers, n) }
	return len(p.a.Numbers) > 1 && len(p.b.Numbers) > 1 && !slices.ContainsFunc(p.a.Numbers, isShared)
}

// withoutTitles judges references as physics and chemistry print them: authors, volume, page and year.
func (p sketchPair) withoutTitles() Likeness {
	switch {
	case p.authors == Different:
		return Different
	case p.authors == Certain && p.sameYear() && isSamePlace(p.a.Numbers, p.b.Numbers):
		return Likely
	}
	return Unsure
}

func (p sketchPair) withTitles() Likeness {
	a, b, authors, title := p.a, p.b, p.authors, compareTitles(p.a, p.b)
	distinctive := paper.HasDistinctiveTitle(a.Title) && paper.HasDistinctiveTitle(b.Title)
	samePlace := isSamePlace(a.Numbers, b.Numbers) || isSamePages(a.Numbers, b.Numbers)
	otherYear := p.bothDated() && !p.sameYear()
	switch {
	case title == unrelatedTitles, otherYear && p.placesDiffer():
		return Different
	case authors == Different && (title < misspeltTitle || !samePlace):
		// In the same place, one may name a consortium and the other its members.
		return Different
	case title == sameTitle && distinctive && authors == Certain && !p.yearsFarApart():
		return Certain
	case samePlace && (authors >= Likely || title >= shortenedTitle):
		return Likely
	case title == rewordedTitle, p.yearsFarApart() && authors < Certain:
		return Different
	case title >= misspeltTitle && distinctive:
		return Likely
	case otherYear || p.placesDiffer():
		return Unsure
	case authors >= Likely && p.sameYear():
		return Likely
	case authors >= Likely && title == shortenedTitle && distinctive:
		return Likely
	case authors == Unsure && title == sameTitle && a.HasShortTitle() && (a.shortTitleIsEnough() || b.shortTitleIsEnough()):
		// One of them is no more than this title.
		return Likely
	}
	return Unsure
}

// compareAuthors allows for lists that are cut short, misspelt or in another order.
func compareAuthors(a, b []string) Likeness {
	if len(a) == 0 || len(b) == 0 {
		return Unsure
	}
	shared := 0
	for _, surname := range a {
		if slices.ContainsFunc(b, func(other string) bool { return paper.IsMisspelling(surname, other) }) {
			shared++
		}
	}
	switch {
	case paper.IsMisspelling(a[0], b[0]) && 2*shared > min(len(a), len(b)):
		return Certain
	case shared > 0:
		return Likely
	}
	return Different
}

// isSamePlace reports whether two lists give one volume and page, though one may leave out
// the issue or the last page, or shorten "683-690" to "683-90".
func isSamePlace(a, b []int) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < 2 || a[0] != b[0] {
		return false
	}
	for i, number := range a {
		isLastPage := i > 1 && i == len(a)-1
		at := slices.IndexFunc(b, func(other int) bool {
			return other == number || isLastPage && (other%100 == number || number%100 == other)
		})
		if at < 0 {
			return false
		}
		b = b[at+1:]
	}
	return true
}

// isSamePages reports whether two lists end in one range of pages.
func isSamePages(a, b []int) bool {
	if min(len(a), len(b)) < 2 {
		return false
	}
	pages := a[len(a)-2:]
	return pages[0] < pages[1] && slices.Equal(pages, b[len(b)-2:])
}

// Conflict reports whether two lists of identifiers name different papers:
// both have some of one scheme, and none of those in common.
func Conflict(a, b []paper.ID) bool {
	return slices.ContainsFunc(a, func(id paper.ID) bool {
		ofScheme := func(other paper.ID) bool { return other.Scheme() == id.Scheme() }
		return slices.ContainsFunc(b, ofScheme) &&
			!slices.ContainsFunc(b, func(other paper.ID) bool { return ofScheme(other) && slices.Contains(a, other) })
	})
}
