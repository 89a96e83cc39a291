package topic

import (
	"math"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/text"
)

// A vector is a paper's words, weighed within the user's library and of length 1.
type vector []feature

type feature struct {
	term   int
	weight float64
}

func vectorsOf(papers []library.Gist) []vector {
	type usage struct{ papers, titles float64 }
	var usages []usage
	numbers := map[string]int{}
	vectors := make([]vector, len(papers))
	for i, p := range papers {
		// The title counts twice.
		for _, token := range text.Tokens(p.Title + " " + p.Title + " " + p.Abstract) {
			if text.IsStopWord(token.Word) {
				continue
			}
			term, known := numbers[token.Stem]
			if !known {
				term = len(usages)
				numbers[token.Stem] = term
				usages = append(usages, usage{})
			}
			at := slices.IndexFunc(vectors[i], func(f feature) bool { return f.term == term })
			if at < 0 {
				at = len(vectors[i])
				vectors[i] = append(vectors[i], feature{term: term})
				usages[term].papers++
				if inTitle := token.Start < len(p.Title); inTitle {
					usages[term].titles++
				}
			}
			vectors[i][at].weight++
		}
	}
	for i, v := range vectors {
		v = slices.DeleteFunc(v, func(f feature) bool { return usages[f.term].papers < 2 || usages[f.term].titles == 0 })
		length := 0.0
		for j, f := range v {
			// The words that name a subject are common in its library, so rarity alone would weigh them too little.
			// The last factor makes up for that, since they are in many titles.
			u := usages[f.term]
			v[j].weight = (1 + math.Log(f.weight)) * math.Log(1+float64(len(papers))/u.papers) * math.Log(1+u.titles)
			length = math.Hypot(length, v[j].weight)
		}
		for j := range v {
			v[j].weight /= length
		}
		vectors[i] = v
	}
	return vectors
}
