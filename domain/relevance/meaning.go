package relevance

import (
	"context"
	"maps"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
)

const (
	// meaningWeight is what the cosine of two meanings counts for, beside that of their features.
	meaningWeight = 0.3
	// fewPapers is added to the count when the centre is averaged. In a small library each paper is a large
	// part of the mean, and subtracting all of it would take away what that paper means.
	fewPapers = 20
)

// centreOf returns what all of a library's papers have in common. Left in, it would make any two of them alike.
func centreOf(meanings map[library.PaperID]meaning.Vector) (centre meaning.Vector) {
	for _, id := range slices.Sorted(maps.Keys(meanings)) {
		centre = addMeaning(centre, meanings[id], 1/float32(len(meanings)+fewPapers))
	}
	return centre
}

// addMeaning adds a multiple of v to sum, which may be nil.
func addMeaning(sum, v meaning.Vector, factor float32) meaning.Vector {
	if len(sum) == 0 && len(v) > 0 {
		sum = make(meaning.Vector, len(v))
	}
	for i, x := range v {
		sum[i] += factor * x
	}
	return sum
}

// loadMeanings fetches those that the space lacks, if it goes by meaning at all.
func (s *space) loadMeanings(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	if len(s.background.Centre) == 0 {
		return nil
	}
	found, err := meaning.Of(ctx, db, slices.DeleteFunc(slices.Clone(papers), func(id library.PaperID) bool { return s.meanings[id] != nil }))
	for id, v := range found {
		s.setMeaning(id, v)
	}
	return err
}

func (s *space) setMeaning(id library.PaperID, v meaning.Vector) {
	if len(v) == 0 || len(v) != len(s.background.Centre) {
		return
	}
	v = addMeaning(v, s.background.Centre, -1)
	length := sqrt(v.Dot(v))
	for i := range v {
		v[i] /= length
	}
	s.meanings[id] = v
}

func (s *space) likenessInMeaning(a, b library.PaperID) float32 {
	return meaningWeight * max(s.meanings[a].Dot(s.meanings[b]), 0)
}

// direction adds up the meanings of a blend, weighted for multiplying with a paper's. It is nil if none of it has one.
func (s *space) direction(b blend) (sum meaning.Vector) {
	for _, part := range b {
		sum = addMeaning(sum, s.meanings[part.paper], meaningWeight*part.share)
	}
	return sum
}

// aboveChance is what an encoded paper gets for the product of its meaning with a direction.
func (s *space) aboveChance(product float32) float32 { return max(product-s.background.Chance, 0) }

// meaningTerm is aboveChance for any paper. One that has not been encoded gets what is usual for its score on words.
func (s *space) meaningTerm(standIn, words, product float32, encoded bool) float32 {
	if !encoded {
		return standIn * max(words, 0)
	}
	return s.aboveChance(product)
}

// standIn returns how much the papers that score best on words get for their meaning, for each point of that score.
func (t fitter) standIn(words, products []float32) float32 {
	const sampleSize = 50
	var forWords, forMeaning float32
	for _, place := range highest(words, sampleSize) {
		if t.past.encoded[place] && words[place] > 0 {
			forWords, forMeaning = forWords+words[place], forMeaning+t.aboveChance(products[place])
		}
	}
	if forWords == 0 {
		return 0
	}
	return forMeaning / forWords
}
