package subject

import (
	"math"
	"slices"

	"citewatch/domain/text"
)

// fillerStems are of words that papers in every field use.
var fillerStems = stemSet(`analysis application approach based better change compare data different effect efficacy efficient especially
	evaluate evaluation focus framework general impact improve including influence interest latest make mainly method my new novel outcome
	paper particular patient people problem recent related research result review role science study systematic technique topic
	treatment understand use using work affect cause lab group phd thesis am me do`)

func stemSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, token := range text.Tokens(words) {
		set[token.Stem] = true
	}
	return set
}

func isFiller(t text.Token) bool {
	return text.IsStopWord(t.Word) || fillerStems[t.Stem] || t.Word == "a" || t.Word == "i" || t.Word == "s"
}

// termsOf returns the stems that say something, and each two of them that stand side by side.
func termsOf(passage string) (stems, pairs []string) {
	previous := ""
	for _, token := range text.Tokens(passage) {
		if isFiller(token) {
			previous = ""
			continue
		}
		stems = append(stems, token.Stem)
		if previous != "" {
			pairs = append(pairs, previous+" "+token.Stem)
		}
		previous = token.Stem
	}
	return stems, pairs
}

// A wordIndex has the weight of each term in each entry that has it.
type wordIndex map[string]map[int]float64

// One word of a longer phrase is weak evidence, however many phrases have it: "recognition" is not "speech recognition".
const wordOfPhrase, mostFromPhrases = 0.25, 0.5

// indexWords gives each of an entry's phrases a weight of about one, and lowers that of a term which many entries have.
func indexWords(entries []entry) wordIndex {
	index := wordIndex{}
	raise := func(term string, entry int, weight float64) {
		if index[term] == nil {
			index[term] = map[int]float64{}
		}
		index[term][entry] = max(index[term][entry], weight)
	}
	for i, e := range entries {
		for _, phrase := range e.phrases {
			stems, pairs := termsOf(phrase)
			for _, pair := range pairs {
				raise(pair, i, 1/float64(len(pairs)))
			}
			for _, stem := range stems {
				if len(stems) == 1 {
					raise(stem, i, 1)
				} else {
					raise(stem, i, min(index[stem][i]+wordOfPhrase, mostFromPhrases))
				}
			}
		}
	}
	for _, weights := range index {
		rarity := math.Log(1+float64(len(entries))/float64(len(weights))) / math.Log(1+float64(len(entries)))
		for i := range weights {
			weights[i] *= rarity
		}
	}
	return index
}

// scores adds up, for each of some number of entries, the terms that it shares with a passage.
// A word that is a whole phrase of only one entry scores 1.
func (index wordIndex) scores(passage string, entries int) []float64 {
	scores := make([]float64, entries)
	stems, pairs := termsOf(passage)
	for _, term := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(stems, pairs)))) {
		for i, weight := range index[term] {
			scores[i] += weight
		}
	}
	return scores
}
