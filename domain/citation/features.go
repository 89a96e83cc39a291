package citation

import (
	"math/bits"
	"strings"

	"citewatch/domain/citation/tagger"
)

// After any change to the features in this file, the model must be trained again: see model.go.

// A trait is the hash of one property of a word or a phrase.
type trait = tagger.Feature

const fnvOffset, fnvPrime = 2166136261, 16777619

func traitOf[S ~string](s S) trait {
	hash := trait(fnvOffset)
	for i := range len(s) {
		hash = (hash ^ trait(s[i])) * fnvPrime
	}
	return hash
}

// magnitude tells small counts apart and large ones only roughly.
func magnitude(n int) trait { return trait(bits.Len(uint(n * n))) }

type wordTraits struct{ word, shape, gap trait }

// A phrase is the words between two separating marks.
type phrase struct {
	first, last int
	style       trait // its length, and how much of it is in lower case or numbers
}

// featuresOf describes each word by itself, its neighbours, its phrase and its place in the whole.
func featuresOf(words []word) [][]tagger.Feature {
	traits := make([]wordTraits, len(words))
	for i, w := range words {
		traits[i] = wordTraits{traitOf(w.folded), traitOf(w.shape), traitOf(w.gap)}
		if w.shape.isNumber() {
			traits[i].word = traits[i].shape
		}
	}
	at := func(i int) wordTraits {
		if i < 0 || i >= len(traits) {
			return wordTraits{}
		}
		return traits[i]
	}
	count := len(words) - 1
	phrases := phrasesOf(words[:count])
	years := 0
	for _, w := range words {
		if w.shape == yearNumber {
			years++
		}
	}

	const featuresPerWord = 48
	all := make([]tagger.Feature, 0, count*featuresPerWord)
	features := make([][]tagger.Feature, count)
	var past history
	for n, p := range phrases {
		before, after := phrases[max(n-1, 0)], phrases[min(n+1, len(phrases)-1)]
		for i := p.first; i <= p.last; i++ {
			from := len(all)
			add := func(parts ...trait) {
				hash := trait(len(all)-from+1) * fnvPrime
				for _, part := range parts {
					hash = (hash ^ part ^ hash>>15) * fnvPrime
				}
				all = append(all, hash)
			}
			w, this, left, right := words[i], at(i), at(i-1), at(i+1)
			past.enter(w.gap)

			add()
			add(this.word)
			add(this.shape)
			add(this.gap)
			add(traitOf(w.folded[:min(4, len(w.folded))]))
			add(traitOf(w.folded[max(0, len(w.folded)-3):]))
			add(this.shape, magnitude(len(w.folded)), right.gap)

			add(left.word)
			add(right.word)
			add(at(i - 2).word)
			add(at(i + 2).word)
			add(left.word, this.gap)
			add(this.gap, this.word)
			add(this.word, right.gap)
			add(left.word, this.word)
			add(this.gap, this.shape)
			add(left.shape, this.gap)
			add(left.shape, this.gap, this.shape)
			add(this.gap, this.shape, right.gap)
			add(this.shape, right.gap, right.shape)
			add(left.gap, left.shape, this.gap)
			add(this.gap, this.shape, right.gap, right.shape)
			add(at(i-2).shape, left.gap, left.shape, this.gap, this.shape)
			add(this.shape, right.gap, right.shape, at(i+2).gap, at(i+2).shape)
			add(left.shape, this.gap, this.shape, right.gap, right.shape)

			opensPhrase := magnitude(min(i-p.first, 1))
			add(p.style, opensPhrase)
			add(at(p.first).word, opensPhrase)
			add(at(p.last).word, opensPhrase)
			add(at(p.first).gap, at(p.last+1).gap, at(p.last+1).shape, opensPhrase)
			add(at(p.last+1).word, opensPhrase)
			add(before.style, at(p.first).gap, opensPhrase)
			add(after.style, at(p.last+1).gap, opensPhrase)
			add(at(before.first).word, opensPhrase)

			add(magnitude(i))
			add(magnitude(count - i))
			add(past.quotes%2, min(past.quotes, 3), this.gap)
			add(past.quotes % 2)
			add(past.brackets, this.shape)
			add(min(past.years, 2), magnitude(years), this.shape)
			add(min(past.numbers, 3), min(past.prose, 3))
			add(past.lastBreak, this.gap, min(past.prose, 2))
			// How the reference starts gives its style away, and so what its marks mean.
			add(at(0).shape, at(1).gap, at(1).shape, this.gap)
			add(at(0).shape, at(1).gap, at(1).shape, left.shape, this.gap, this.shape)

			features[i] = all[from:]
			past.pass(w)
		}
	}
	return features
}

// A history is what came before a word.
type history struct{ quotes, brackets, years, numbers, prose, lastBreak trait }

func (h *history) enter(gap string) {
	for _, r := range strings.ReplaceAll(gap, "''", `"`) {
		switch r {
		case '"':
			h.quotes++
		case '(', '[':
			h.brackets = 1
		case ')', ']':
			h.brackets = 0
		}
	}
}

func (h *history) pass(w word) {
	switch {
	case w.shape == yearNumber:
		h.years++
	case w.shape.isNumber():
		h.numbers++
	case w.shape == lowerCase && len(w.folded) > len("and"):
		h.prose++
	}
	if separates(w.gap) {
		h.lastBreak = traitOf(w.gap)
	}
}

func separates(gap string) bool { return strings.ContainsAny(gap, `.,;"()[]?`) }

func phrasesOf(words []word) []phrase {
	var phrases []phrase
	var first, lower, numbers int
	for i, w := range words {
		if w.shape == lowerCase {
			lower++
		} else if w.shape.isNumber() {
			numbers++
		}
		if i+1 == len(words) || separates(words[i+1].gap) {
			style := magnitude(i+1-first)<<16 | magnitude(min(lower, 4))<<8 | magnitude(min(numbers, 1))
			phrases = append(phrases, phrase{first, i, style})
			first, lower, numbers = i+1, 0, 0
		}
	}
	return phrases
}
