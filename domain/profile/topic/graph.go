package topic

import (
	"cmp"
	"slices"
)

// A graph has the links of each paper. Every link is there in both directions.
type graph [][]link

type link struct {
	to     int
	weight float64
}

const (
	maxNeighbours = 10
	// maxLandmarks bounds the papers that each is compared with, so that a large library takes linear time.
	maxLandmarks = 2000
)

// graphOf links each paper with those most like it. In a large library it looks for them only among an even sample, the landmarks.
func graphOf(vectors []vector) graph {
	neighbours, stride := min(maxNeighbours, 2+len(vectors)/10), len(vectors)/maxLandmarks+1
	having := map[int][]link{}
	for landmark := 0; landmark*stride < len(vectors); landmark++ {
		for _, f := range vectors[landmark*stride] {
			having[f.term] = append(having[f.term], link{landmark, f.weight})
		}
	}
	g, cosines := make(graph, len(vectors)), make([]float64, len(vectors)/stride+1)
	for paper, v := range vectors {
		clear(cosines)
		for _, f := range v {
			for _, l := range having[f.term] {
				cosines[l.to] += f.weight * l.weight
			}
		}
		var nearest []link
		for landmark, cosine := range cosines {
			other := landmark * stride
			amongNearest := len(nearest) < neighbours || cosine > nearest[neighbours-1].weight
			if other != paper && cosine > 0 && amongNearest {
				at, _ := slices.BinarySearchFunc(nearest, cosine, func(l link, cosine float64) int { return cmp.Compare(cosine, l.weight) })
				nearest = slices.Insert(nearest, at, link{other, cosine})
				nearest = nearest[:min(len(nearest), neighbours)]
			}
		}
		for _, l := range nearest {
			g[paper], g[l.to] = append(g[paper], l), append(g[l.to], link{paper, l.weight})
		}
	}
	return g
}

func (g graph) degree(paper int) (sum float64) {
	for _, l := range g[paper] {
		sum += l.weight
	}
	return sum
}
