package person

import "slices"

// A Authorship says whether a paper is by the person who is meant.
type Authorship int

const (
	// Theirs is a paper by the person who is meant.
	Theirs Authorship = iota
	// Doubtful is one that may be by the person or by a namesake.
	Doubtful
	// Namesakes is one by somebody else of that name.
	Namesakes
)

// Judge weighs a paper against those that the user has said are the person's, and are not. It is a namesake's
// only if it is firmly tied to one of theirs and not at all to the person's, since a wrong guess would hide it.
func Judge(t Trace, theirs, notTheirs []Trace) Authorship {
	toPerson, toNamesake := t.closestTie(theirs), t.closestTie(notTheirs)
	switch {
	case toNamesake == firm && toPerson == none && !t.fitsTwoAuthors:
		return Namesakes
	case toPerson == firm && toNamesake < firm, toPerson == loose && toNamesake == none:
		return Theirs
	case toNamesake != none, len(theirs) > 0, t.byMiddleName:
		return Doubtful
	}
	return Theirs
}

// Groups returns the places of the papers that are likely by one person each, the largest group first.
func Groups(traces []Trace) [][]int {
	var groups [][]int
	for _, group := range firmGroups(traces) {
		// A paper that is alone joins a group if it has a loose tie with just that one.
		if len(group) == 1 {
			if near := groupsTiedTo(traces[group[0]], groups, traces); len(near) == 1 {
				groups[near[0]] = append(groups[near[0]], group[0])
				continue
			}
		}
		groups = append(groups, group)
	}
	for _, group := range groups {
		slices.Sort(group)
	}
	return largestFirst(groups)
}

// groupsTiedTo returns the places of the groups of several papers that t has any tie with.
func groupsTiedTo(t Trace, groups [][]int, traces []Trace) (tied []int) {
	for g, group := range groups {
		if len(group) > 1 && slices.ContainsFunc(group, func(i int) bool { return traces[i].tieTo(t) != none }) {
			tied = append(tied, g)
		}
	}
	return tied
}

// firmGroups groups papers by chains of firm ties.
func firmGroups(traces []Trace) (groups [][]int) {
	taken := make([]bool, len(traces))
	for first := range traces {
		if taken[first] {
			continue
		}
		group := []int{first}
		taken[first] = true
		for at := 0; at < len(group); at++ {
			for i := range traces {
				if !taken[i] && traces[group[at]].tieTo(traces[i]) == firm {
					group, taken[i] = append(group, i), true
				}
			}
		}
		groups = append(groups, group)
	}
	return largestFirst(groups)
}

func largestFirst(groups [][]int) [][]int {
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	return groups
}
