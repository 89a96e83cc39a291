package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A passage seldom uses its source's own words, but the papers on the same subject together have most of them.
// So a paper gains from the fit of this many papers that are most like it, up to this share of their mean.
const neighbourCount, neighbourShare = 10, 0.7

// A paper whose neighbours' cosines add up to only this much gains half of that share, so that one which is like no other gains nothing.
const halfLikeness = 0.5

// A neighbour is a place in the shortlist, and the share of that paper's fit that is gained.
type neighbour struct {
	place int
	share float64
}

// findNeighbours gives each paper of a shortlist its neighbours there.
func findNeighbours(papers []*candidate) {
	for i, row := range cosines(papers) {
		var nearest []neighbour
		for j, cosine := range row {
			full := len(nearest) == neighbourCount
			if j == i || cosine == 0 || full && cosine <= nearest[neighbourCount-1].share {
				continue
			}
			at, _ := slices.BinarySearchFunc(nearest, cosine, func(n neighbour, cosine float64) int { return cmp.Compare(cosine, n.share) })
			nearest = slices.Insert(nearest, at, neighbour{j, cosine})[:min(len(nearest)+1, neighbourCount)]
		}
		total := halfLikeness
		for _, n := range nearest {
			total += n.share
		}
		for j := range nearest {
			nearest[j].share *= neighbourShare / total
		}
		papers[i].neighbours = nearest
	}
}

// A posting is a stem's weight in the paper at a place in the shortlist.
type posting struct {
	place  int
	weight float64
}

// cosines compares each two papers by TFIDF. Rarity is that among these papers, since what they all share tells none of them apart.
func cosines(papers []*candidate) [][]float64 {
	stems, squares := postingsOf(papers), make([]float64, len(papers))
	products := make([][]float64, len(papers))
	for i := range products {
		products[i] = make([]float64, len(papers))
	}
	for _, postings := range stems {
		rarity := math.Log(float64(len(papers)+1) / float64(len(postings)))
		for i, p := range postings {
			weight := rarity * math.Log1p(p.weight)
			postings[i].weight, squares[p.place] = weight, squares[p.place]+weight*weight
			for _, earlier := range postings[:i] {
				products[p.place][earlier.place] += weight * earlier.weight
			}
		}
	}
	for i, row := range products {
		for j, product := range row[:i] {
			if product > 0 {
				row[j] = product / math.Sqrt(squares[i]*squares[j])
				products[j][i] = row[j]
			}
		}
	}
	return products
}

// postingsOf returns, for each stem but the stop words, how often each paper has it.
func postingsOf(papers []*candidate) (stems [][]posting) {
	const stopWord = -1
	numbers := map[string]int{}
	read := func(place int, s query.Section, run string) {
		each := weightings[s].weight
		for stem := range strings.FieldsSeq(run) {
			switch n, known := numbers[stem]; {
			case !known && text.IsStopWord(stem):
				numbers[stem] = stopWord
			case !known:
				numbers[stem] = len(stems)
				stems = append(stems, []posting{{place, each}})
			case n == stopWord:
			case stems[n][len(stems[n])-1].place == place:
				stems[n][len(stems[n])-1].weight += each
			default:
				stems[n] = append(stems[n], posting{place, each})
			}
		}
	}
	for place, c := range papers {
		read(place, query.Title, c.TitleStems)
		read(place, query.Abstract, c.AbstractStems)
	}
	return stems
}

// withNeighbours adds to each paper's own fit what it gains from its neighbours'.
func withNeighbours(papers []*candidate, own []float64) []float64 {
	all := slices.Clone(own)
	for i, c := range papers {
		for _, n := range c.neighbours {
			all[i] += n.share * own[n.place]
		}
	}
	return all
}
