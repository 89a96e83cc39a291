package topic

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// Two groups are one subject if they have this share of the links that chance would put between them.
	sameSubject = 0.45
	maxClusters = 8
	minMembers  = 3
	maxRounds   = 20
)

// A partition puts each paper of a graph in a group.
type partition struct {
	graph
	groupOf []int
}

// cluster first cuts the papers into small, closely linked groups, so that even a minor subject gets one, and then joins the related groups.
func cluster(vectors []vector) [][]int {
	p := partition{graphOf(vectors), make([]int, len(vectors))}
	for paper := range p.groupOf {
		p.groupOf[paper] = paper
	}
	p.movePapers(1)
	p.join()
	p.movePapers(sameSubject)
	return p.clusters()
}

// clusters returns the largest groups. The papers of all others go together, or with the largest if they are few.
func (p partition) clusters() [][]int {
	members := map[int][]int{}
	for paper, group := range p.groupOf {
		members[group] = append(members[group], paper)
	}
	groups := slices.SortedFunc(maps.Values(members), func(a, b []int) int { return cmp.Or(len(b)-len(a), a[0]-b[0]) })
	kept := 0
	for kept < min(len(groups), maxClusters) && len(groups[kept]) >= minMembers {
		kept++
	}
	switch strays := slices.Concat(groups[kept:]...); {
	case len(strays) == 0:
		return groups
	case len(strays) < minMembers && kept > 0:
		groups[0] = append(groups[0], strays...)
		return groups[:kept]
	default:
		return append(groups[:kept], strays)
	}
}

func (p partition) degrees() (ofGroup map[int]float64, total float64) {
	ofGroup = map[int]float64{}
	for paper, group := range p.groupOf {
		if degree := p.degree(paper); degree > 0 {
			ofGroup[group], total = ofGroup[group]+degree, total+degree
		}
	}
	return ofGroup, total
}

// movePapers moves each paper to the group that it has most links with, less a share of those that chance would give it.
// This is the local step of Louvain clustering, with the share as its resolution.
func (p partition) movePapers(share float64) {
	degrees, total := p.degrees()
	for round, moved := 0, true; moved && round < maxRounds; round++ {
		moved = false
		for paper, home := range p.groupOf {
			links, own := map[int]float64{}, p.degree(paper)
			for _, l := range p.graph[paper] {
				links[p.groupOf[l.to]] += l.weight
			}
			degrees[home] -= own
			gain := func(group int) float64 { return links[group] - share*own*degrees[group]/total }
			best := home
			for _, l := range p.graph[paper] {
				if group := p.groupOf[l.to]; gain(group) > gain(best) {
					best = group
				}
			}
			degrees[best] += own
			p.groupOf[paper], moved = best, moved || best != home
		}
	}
}

// join merges the two groups that are most closely linked, for as long as they are one subject or there are too many.
func (p partition) join() {
	for {
		degrees, total := p.degrees()
		between := map[[2]int]float64{}
		for paper, group := range p.groupOf {
			for _, l := range p.graph[paper] {
				if other := p.groupOf[l.to]; other > group {
					between[[2]int{group, other}] += l.weight
				}
			}
		}
		var pair [2]int
		closest := math.Inf(-1)
		for _, candidate := range slices.SortedFunc(maps.Keys(between), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
			if linkShare := between[candidate] * total / degrees[candidate[0]] / degrees[candidate[1]]; linkShare > closest {
				pair, closest = candidate, linkShare
			}
		}
		if len(between) == 0 || closest < sameSubject && len(degrees) <= maxClusters {
			return
		}
		for paper, group := range p.groupOf {
			if group == pair[1] {
				p.groupOf[paper] = pair[0]
			}
		}
	}
}
