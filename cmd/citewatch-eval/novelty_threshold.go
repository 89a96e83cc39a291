package main

import (
	"cmp"
	"slices"
)

// foldCount is the number of folds in every cross-validation.
const foldCount = 5

// A scoredItem is a text's novelty score beside its label.
type scoredItem struct {
	score float64
	novel bool
}

// A crossValidation has the folds of a set.
type crossValidation [][]scoredItem

// A confusion counts the items of each label that a threshold keeps and hides.
type confusion struct{ novelKept, novelHidden, redundantKept, redundantHidden int }

// test judges each fold by a threshold that was chosen on the others, and adds up the counts.
// choose is given the items in order of rising score.
func (folds crossValidation) test(choose func([]scoredItem) float64) (c confusion) {
	for i, fold := range folds {
		others := slices.Concat(slices.Concat(folds[:i], folds[i+1:])...)
		slices.SortFunc(others, func(a, b scoredItem) int { return cmp.Compare(a.score, b.score) })
		threshold := choose(others)
		for _, item := range fold {
			*c.cell(item.novel, item.score >= threshold)++
		}
	}
	return c
}

// bestThreshold returns the threshold with the highest mean of the two labels' F1.
func bestThreshold(items []scoredItem) (threshold float64) {
	var c confusion
	for _, item := range items {
		*c.cell(item.novel, true)++
	}
	best := 0.0
	for i, item := range items {
		// No threshold can separate items that have the same score.
		firstOfItsScore := i == 0 || item.score > items[i-1].score
		if firstOfItsScore && c.meanF() > best {
			best, threshold = c.meanF(), item.score
		}
		*c.cell(item.novel, true)--
		*c.cell(item.novel, false)++
	}
	return threshold
}

// carefulThreshold returns the threshold that keeps 95% of the novel items.
func carefulThreshold(items []scoredItem) float64 {
	const hiddenPercent = 5
	novel := slices.DeleteFunc(items, func(item scoredItem) bool { return !item.novel })
	if len(novel) == 0 {
		return 0
	}
	return novel[len(novel)*hiddenPercent/100].score
}

func (c *confusion) cell(novel, kept bool) *int {
	switch {
	case novel && kept:
		return &c.novelKept
	case novel:
		return &c.novelHidden
	case kept:
		return &c.redundantKept
	}
	return &c.redundantHidden
}

func (c *confusion) novel() retrieval {
	return retrieval{answered: c.novelKept + c.redundantKept, labelled: c.novelKept + c.novelHidden, right: c.novelKept}
}

func (c *confusion) redundant() retrieval {
	return retrieval{answered: c.redundantHidden + c.novelHidden, labelled: c.redundantHidden + c.redundantKept, right: c.redundantHidden}
}

func (c *confusion) meanF() float64 { return (c.novel().f1() + c.redundant().f1()) / 2 }
