package novelty

import (
	"math"
	"math/bits"

	"github.com/jackc/pgx/v5/pgtype"

	"citewatch/domain/library"
)

// signs say which numbers of a vector are positive, 64 to a word. Two vectors differ in each with a chance of their angle over π.
type signs struct {
	count int
	words []uint64
}

func signsOf(b pgtype.Bits) signs {
	s := signs{count: int(b.Len), words: make([]uint64, (len(b.Bytes)+7)/8)}
	for i, eight := range b.Bytes {
		s.words[i/8] |= uint64(eight) << (i % 8 * 8)
	}
	return s
}

// signMargin is in standard deviations. It loses about one in 30,000 of the pairs that are just on a bound, and fewer of any others.
const signMargin = 4

// minSignShare is the least share of count signs on which two vectors of some similarity can be expected to agree.
func minSignShare(similarity float64, count int) float64 {
	differing := math.Acos(min(similarity, 1)) / math.Pi
	return 1 - differing - signMargin*math.Sqrt(differing*(1-differing)/float64(count))
}

// A signIndex finds the papers whose signs are so like a new paper's that they may have minSimilarity.
type signIndex struct {
	minSimilarity float64
	// count is how many signs each has, of which mostDiffering may differ.
	count, mostDiffering int
	// words has the signs of the new papers, one after another.
	papers []library.PaperID
	words  []uint64
	found  overlaps
}

func (x *signIndex) addNew(a abstract) {
	if a.signs.count == 0 {
		return
	}
	x.count = a.signs.count
	x.papers = append(x.papers, a.paper)
	x.words = append(x.words, a.signs.words...)
	x.mostDiffering = int(float64(x.count) * (1 - x.minShare(x.minSimilarity)))
}

func (x *signIndex) minShare(similarity float64) float64 {
	return minSignShare(similarity, max(x.count, 1))
}

func (x *signIndex) add(earlier abstract) {
	// It has no vector, or the model has been changed since the new papers were read.
	if earlier.signs.count != x.count {
		return
	}
	own := earlier.signs.words
	for i, paper := range x.papers {
		differing := 0
		for at, word := range x.words[i*len(own):][:len(own)] {
			differing += bits.OnesCount64(word ^ own[at])
		}
		if differing <= x.mostDiffering && paper != earlier.paper {
			x.found[paper] = append(x.found[paper], overlap{earlier.paper, earlier.work, 1 - float64(differing)/float64(x.count)})
		}
	}
}
