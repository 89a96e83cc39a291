package query

import (
	"cmp"
	"slices"

	"citewatch/domain/text"
)

// MaxBetween is the greatest distance that can be asked for, as in Scopus.
const MaxBetween = 255

// Near is satisfied by two sides in one section with few words between them. A side is a Phrase, a Near, or an AnyOf of those.
type Near struct {
	First, Second Query
	// Between is how many words may stand between the sides.
	Between int
	Ordered bool
	// SkipsStopWords leaves words such as "of" and "the" out of the count, as Ovid does.
	SkipsStopWords bool
}

// HasPlace reports whether q can be a side of a Near.
func HasPlace(q Query) bool {
	switch q := q.(type) {
	case Phrase, Near:
		return true
	case AnyOf:
		return !slices.ContainsFunc(q, func(part Query) bool { return !HasPlace(part) })
	}
	return false
}

// Matches implements Query.
func (n Near) Matches(d *Document) bool {
	for s := range (SectionsOf(n.First) & SectionsOf(n.Second)).All() {
		if len(n.runs(d, s)) > 0 {
			return true
		}
	}
	return false
}

// runsOf returns the places of a side in a section, in order.
func runsOf(side Query, d *Document, s Section) (found []run) {
	switch side := side.(type) {
	case Phrase:
		return side.runs(d, s)
	case Near:
		return side.runs(d, s)
	}
	for _, part := range Parts(side) {
		found = append(found, runsOf(part, d, s)...)
	}
	return sorted(found)
}

func sorted(runs []run) []run {
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(a.first-b.first, a.end-b.end) })
	return slices.Compact(runs)
}

// runs returns the stretches from one side to the other.
func (n Near) runs(d *Document, s Section) []run {
	firsts := runsOf(n.First, d, s)
	if len(firsts) == 0 {
		return nil
	}
	seconds := runsOf(n.Second, d, s)
	if len(seconds) == 0 {
		return nil
	}
	counted := n.countWords(d.Tokens(s))
	found := n.pair(firsts, seconds, counted)
	if !n.Ordered {
		found = append(found, n.pair(seconds, firsts, counted)...)
	}
	return sortAndLimit(found, len(counted))
}

// countWords returns how many words stand before each place. No distance reaches across an empty token.
func (n Near) countWords(tokens []text.Token) []int {
	counted := make([]int, len(tokens)+1)
	for i, token := range tokens {
		counted[i+1] = counted[i]
		switch {
		case token.Word == "":
			counted[i+1] += n.Between + 1
		case !n.SkipsStopWords || token.Word != "a" && !text.IsStopWord(token.Word):
			counted[i+1]++
		}
	}
	return counted
}

// pair joins each run with the later ones that are near enough. One word cannot be both sides,
// but a side may lie within another that is itself a Near: b in "a b c" is near (a NEAR c).
func (n Near) pair(earlier, later []run, counted []int) (found []run) {
	mayOverlap := !n.Ordered && (containsNear(n.First) || containsNear(n.Second))
	for _, a := range earlier {
		from := a.end
		if mayOverlap {
			from = a.first
		}
		at, _ := slices.BinarySearchFunc(later, from, func(b run, from int) int { return b.first - from })
		for _, b := range later[at:] {
			if counted[b.first]-counted[a.end] > n.Between {
				break
			}
			if both := (run{a.first, max(a.end, b.end)}); len(found) == 0 || found[len(found)-1] != both {
				found = append(found, both)
			}
		}
		if len(found) > maxRuns {
			found = sortAndLimit(found, 0)
		}
	}
	return found
}

// maxRuns is where a text that only repeats the same few words would start to fill the memory.
const maxRuns = 200_000

// sortAndLimit sorts runs. If there are far more than words, as wide distances between common words give, it keeps only the shortest
// and the longest from each start. Otherwise a chain of such distances would take seconds for one abstract.
func sortAndLimit(runs []run, words int) []run {
	const alwaysKept = 256
	if runs = sorted(runs); len(runs) <= alwaysKept+words {
		return runs
	}
	var kept []run
	for i, r := range runs {
		if i == 0 || i == len(runs)-1 || runs[i-1].first != r.first || runs[i+1].first != r.first {
			kept = append(kept, r)
		}
	}
	return kept
}

func containsNear(q Query) bool {
	_, isNear := q.(Near)
	return isNear || slices.ContainsFunc(Parts(q), containsNear)
}
