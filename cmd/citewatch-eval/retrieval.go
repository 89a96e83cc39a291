package main

import "fmt"

// ratio is 0 if there is no whole.
func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// A retrieval counts the answers that were given, those that the labels call for, and those that are both.
type retrieval struct{ answered, labelled, right int }

// count adds one item, which was given as an answer or not, and should have been or not.
func (r *retrieval) count(answered, labelled bool) {
	if answered {
		r.answered++
	}
	if labelled {
		r.labelled++
	}
	if answered && labelled {
		r.right++
	}
}

func (r retrieval) precision() float64 { return ratio(r.right, r.answered) }

func (r retrieval) recall() float64 { return ratio(r.right, r.labelled) }

func (r retrieval) f1() float64 { return ratio(2*r.right, r.answered+r.labelled) }

// cells returns precision, recall and F1 for a row of a table.
func (r retrieval) cells() string {
	return fmt.Sprintf("%.3f\t%.3f\t%.3f", r.precision(), r.recall(), r.f1())
}

// A tally counts the right answers among the questions whose answer is known.
type tally struct{ right, known int }

func (t *tally) count(right bool) {
	t.known++
	if right {
		t.right++
	}
}

func (t tally) share() float64 { return ratio(t.right, t.known) }

// A membership is the group that an item is labelled with, and the one that it was put in.
type membership struct{ label, answer string }

// A clustering counts the items that have each membership.
type clustering map[membership]int

// sizes returns the number of items in each labelled group, and in each answered one.
func (c clustering) sizes() (labelled, answered map[string]int) {
	labelled, answered = map[string]int{}, map[string]int{}
	for m, items := range c {
		labelled[m.label] += items
		answered[m.answer] += items
	}
	return labelled, answered
}

// pairs judges the pairs of items that share a group.
func (c clustering) pairs() retrieval {
	labelled, answered := c.sizes()
	return retrieval{answered: pairsWithin(answered), labelled: pairsWithin(labelled), right: pairsWithin(c)}
}

func pairsWithin[Group comparable](sizes map[Group]int) (pairs int) {
	for _, size := range sizes {
		pairs += size * (size - 1) / 2
	}
	return pairs
}

// repeats counts each record beyond the first of a paper. One is caught if it is put with another record of its paper.
func (c clustering) repeats() (caught tally) {
	labelled, _ := c.sizes()
	for _, items := range labelled {
		caught.known += items - 1
	}
	for _, items := range c {
		caught.right += items - 1
	}
	return caught
}

// wrongMerges counts each paper beyond the first in a group, which a reader would lose.
func (c clustering) wrongMerges() int {
	_, answered := c.sizes()
	return len(c) - len(answered)
}
