package citation

import (
	"cmp"
	"slices"

	"citewatch/domain/paper"
)

// A Group is all that is known of one work from the references to it and from its records.
type Group struct {
	IDs      []paper.ID
	Sketches []Sketch
	Recorded bool // the library has a record of the paper itself
}

// Add takes in what another group knows.
func (g *Group) Add(other Group) {
	g.IDs, g.Recorded = append(g.IDs, other.IDs...), g.Recorded || other.Recorded
	g.Sketches = append(g.Sketches, other.Sketches...)
}

// Matches returns the indexes of the candidates that a new sketch of g shows to be the same work, the likeliest
// first. They also agree among themselves, so a vague reference never joins two works that it could equally mean.
func (g *Group) Matches(sketch Sketch, candidates []Group) []int {
	verdicts := make([]verdict, len(candidates))
	var alike []int
	for i, candidate := range candidates {
		if !g.MayJoin(candidate) {
			continue
		}
		if verdicts[i] = compareAll([]Sketch{sketch}, candidate.Sketches); verdicts[i].best >= g.requiredLikeness(candidate) {
			alike = append(alike, i)
		}
	}
	slices.SortStableFunc(alike, func(a, b int) int {
		return cmp.Or(
			cmp.Compare(verdicts[b].best, verdicts[a].best),
			cmp.Compare(candidates[b].rank(), candidates[a].rank()),
			cmp.Compare(verdicts[b].support, verdicts[a].support),
		)
	})
	var matches []int
	var joined Group
	for _, i := range alike {
		v := compareAll(joined.Sketches, candidates[i].Sketches)
		sureEnough := v.best == Certain || joined.requiredLikeness(candidates[i]) < Certain
		if joined.MayJoin(candidates[i]) && v.support >= 0 && sureEnough {
			matches = append(matches, i)
			joined.Add(candidates[i])
		}
	}
	return matches
}

// Contradicts reports whether all that other says is at odds with all that g says.
func (g *Group) Contradicts(other Group) bool {
	return len(g.Sketches) > 0 && len(other.Sketches) > 0 && compareAll(g.Sketches, other.Sketches).best == Different
}

// MayJoin reports whether identifiers allow two groups to be one. Two groups that both have records never may:
// only those records can say that they are one work, and a reference cannot.
func (g *Group) MayJoin(other Group) bool {
	return (!g.Recorded || !other.Recorded) && !Conflict(g.IDs, other.IDs)
}

// requiredLikeness is higher if both groups have a record or an identifier. A mistake would then give
// one paper the other's identifier, and so hide the other.
func (g *Group) requiredLikeness(other Group) Likeness {
	if g.rank() > 0 && other.rank() > 0 {
		return Certain
	}
	return Likely
}

// rank is 2 for a group with a record, 1 for one with an identifier to look up, and otherwise 0.
func (g *Group) rank() int {
	if g.Recorded {
		return 2
	}
	return min(len(g.IDs), 1)
}

// A verdict sums up the comparisons between two lists of sketches.
type verdict struct {
	best    Likeness
	support int // the pairs of sketches that agree, less those that are at odds
}

func compareAll(these, those []Sketch) verdict {
	var v verdict
	those = withoutVague(those)
	for _, a := range withoutVague(these) {
		for _, b := range those {
			likeness := Compare(a, b)
			v.best = max(v.best, likeness)
			if likeness >= Likely {
				v.support++
			} else if likeness == Different {
				v.support--
			}
		}
	}
	return v
}

// withoutVague leaves out a short title with no author, if more is known. It would fit every other work of that title.
func withoutVague(sketches []Sketch) []Sketch {
	isVague := func(s Sketch) bool { return len(s.Surnames) == 0 && s.HasShortTitle() }
	if len(sketches) < 2 || !slices.ContainsFunc(sketches, isVague) {
		return sketches
	}
	if fuller := slices.DeleteFunc(slices.Clone(sketches), isVague); len(fuller) > 0 {
		return fuller
	}
	return sketches
}
