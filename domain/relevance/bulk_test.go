package relevance

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"citewatch/domain/library"
)

func TestMultiplyingInBulkGivesEachDotProduct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// The higher a feature's number, the fewer have it.
	invent := func() (features string, weights []float32) {
		var names []string
		for number := range 400 {
			if random.IntN(2+number) == 0 {
				names, weights = append(names, fmt.Sprint("w", number)), append(weights, random.Float32()-0.3)
			}
		}
		return strings.Join(names, " "), weights
	}
	for _, count := range []int{1, 7, 100} {
		s, papers := newSpace(background{}), make([]library.PaperID, count)
		for i := range papers {
			papers[i] = library.PaperID(i + 1)
			s.papers[papers[i]] = s.parse(invent())
		}
		b := s.bulk(s.postings(papers))
		for _, rows := range []int{9, 2} {
			whole, cut := make([]vector, rows), make([]vector, rows)
			for i := range whole {
				features, weights := invent()
				whole[i], cut[i] = s.parse(features, weights), b.parse(features, weights)
			}
			for _, vectors := range [][]vector{whole, cut} {
				products := b.multiply(vectors)
				for i, v := range whole {
					s.withDense(v, func(weights []float32) {
						for place, id := range papers {
							if got, want := products.Row(i)[place], s.papers[id].dot(weights); max(got-want, want-got) > 1e-5 {
								t.Fatalf("among %d papers, vector %d times paper %d is %f, not %f", count, i, id, got, want)
							}
						}
					})
				}
			}
		}
	}
}
