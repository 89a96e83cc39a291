package relevance

import (
	"cmp"
	"slices"
	"strings"

	"citewatch/domain/textmodel/matrix"
)

// A feature is common if one paper in so many has it. From there on, multiplying
// all papers' weights in a matrix is quicker than following its postings.
const commonAmong = 16

// A bulkMultiplier multiplies many vectors at once with some papers. The few common features make most of that work, so they go through a matrix.
type bulkMultiplier struct {
	postings postings
	// numbers has only the features that the papers have. It is far smaller than the space's, and so quicker to look in.
	numbers map[string]feature
	// rows has, for each common feature, its row in weights plus 1. It has 0 for any other.
	rows    []int32
	common  int
	weights matrix.Packed
	// products is reused from call to call.
	products []float32
}

func (s *space) bulk(p postings) *bulkMultiplier {
	var common []feature
	numbers := map[string]feature{}
	for f, posts := range p.byFeature {
		if len(posts) > 0 {
			numbers[s.names[f]] = feature(f)
		}
		if len(posts) > 1 && len(posts)*commonAmong >= len(p.products) {
			common = append(common, feature(f))
		}
	}
	// Features are numbered as they come. In the order of their names, every process rounds alike.
	slices.SortFunc(common, func(a, b feature) int { return cmp.Compare(s.names[a], s.names[b]) })
	b := &bulkMultiplier{postings: p, numbers: numbers, rows: make([]int32, len(p.byFeature)), common: len(common)}
	weights := matrix.New(len(common), len(p.products))
	for row, f := range common {
		b.rows[f] = int32(row + 1)
		addPostings(weights.Row(row), p.byFeature[f], 1)
	}
	b.weights.Set(weights)
	return b
}

// parse is space.parse, but leaves out the features that none of the papers has.
func (b *bulkMultiplier) parse(features string, weights []float32) vector {
	v := make(vector, 0, len(weights))
	for _, weight := range weights {
		var name string
		name, features, _ = strings.Cut(features, " ")
		if f, ok := b.numbers[name]; ok {
			v = append(v, component{f, weight})
		}
	}
	return v
}

// multiply returns a row for each vector, with its dot product with each paper. The next call overwrites it.
func (b *bulkMultiplier) multiply(vectors []vector) matrix.Matrix {
	papers := len(b.postings.products)
	b.products = slices.Grow(b.products[:0], len(vectors)*papers)
	products := matrix.Of(b.products, len(vectors), papers)
	if b.common == 0 {
		clear(b.products[:len(vectors)*papers])
	} else {
		matrix.Multiply(products, b.commonParts(vectors), &b.weights)
	}
	for i, v := range vectors {
		for _, c := range v {
			if int(c.feature) < len(b.rows) && b.rows[c.feature] == 0 {
				addPostings(products.Row(i), b.postings.byFeature[c.feature], c.weight)
			}
		}
	}
	return products
}

func (b *bulkMultiplier) commonParts(vectors []vector) matrix.Matrix {
	parts := matrix.New(len(vectors), b.common)
	for i, v := range vectors {
		for _, c := range v {
			if int(c.feature) < len(b.rows) && b.rows[c.feature] > 0 {
				parts.Row(i)[b.rows[c.feature]-1] = c.weight
			}
		}
	}
	return parts
}
