package relevance

import (
	"cmp"
	"math"
	"slices"

	"citewatch/domain/library"
)

// A blend is a weighted sum of papers' vectors. Every model is one, less the features that the user has struck or that weigh too little.
type blend []blendPart

type blendPart struct {
	paper library.PaperID
	share float32
}

func (all examples) blend() blend {
	b := make(blend, len(all))
	for i, e := range all {
		b[i] = blendPart{e.PaperID, e.weight()}
	}
	return b
}

func (b blend) times(factor float32) blend {
	scaled := make(blend, len(b))
	for i, part := range b {
		scaled[i] = blendPart{part.paper, part.share * factor}
	}
	return scaled
}

// sum adds a blend up, leaving out some features.
func (s *space) sum(b blend, without []feature) vector {
	var touched []feature
	for _, part := range b {
		for _, c := range s.papers[part.paper] {
			if s.scratch[c.feature] == 0 {
				touched = append(touched, c.feature)
			}
			s.scratch[c.feature] += part.share * c.weight
		}
	}
	for _, f := range without {
		s.scratch[f] = 0
	}
	v := make(vector, 0, len(touched))
	for _, f := range touched {
		if weight := s.scratch[f]; weight != 0 {
			v = append(v, component{f, weight})
			s.scratch[f] = 0
		}
	}
	return v
}

// leastLeft is the least share of their squared lengths that a blend's papers keep, however they cancel out. Two papers that share words,
// references and authors have a product over 1, so subtracting one from the other would otherwise give a negative squared length.
const leastLeft = 0.25

// unit scales a blend to length 1. Each paper's features count as being that long by themselves, whatever parts it has.
func (s *space) unit(b blend) blend {
	direction := s.direction(b)
	squared := s.sum(b, nil).squaredLength() + direction.Dot(direction)/meaningWeight
	var apart float32
	for _, part := range b {
		apart += part.share * part.share
		squared += part.share * part.share * (1 - s.papers[part.paper].squaredLength())
	}
	return b.times(1 / sqrt(max(squared, leastLeft*apart)))
}

// heaviest returns the count components of v that weigh most either way, in that order.
func (s *space) heaviest(v vector, count int) vector {
	slices.SortFunc(v, func(a, b component) int {
		if order := cmp.Compare(max(b.weight, -b.weight), max(a.weight, -a.weight)); order != 0 {
			return order
		}
		return cmp.Compare(s.names[a.feature], s.names[b.feature])
	})
	return v[:min(len(v), count)]
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
