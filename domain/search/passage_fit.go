package search

import "math"

// The constants of finding a source were chosen on the first half of the topics of "citewatch-eval link".

// What the lesser terms count for, beside a word that is as rare.
const pairShare, rootShare, acronymShare = 0.25, 0.65, 0.65

// A paper stresses a word if it has it in its title or repeats it. A word that papers stress when they use it, such as
// "parser", names a subject. One that they use in passing, such as "following", may be as rare but does not.
// So a word's weight grows with the share of its papers that stress it, raised to this power.
const stressPower = 0.4

// That share is smoothed, as if usualStressPapers more papers had the word and usualStress of them stressed it.
const usualStress, usualStressPapers = 0.4, 2

// termUse counts the candidates that have a term, and those of them that stress it.
type termUse struct{ having, stressing int }

// scoreTerms finds the terms that each candidate shares with a passage, and what each is worth.
func scoreTerms(p Passage, stats statistics, candidates []*candidate) {
	uses := make([]termUse, len(p.terms.all))
	for _, c := range candidates {
		c.shared = p.sharedWith(c)
		for _, s := range c.shared {
			uses[s.number].having++
			if s.stressed {
				uses[s.number].stressing++
			}
		}
	}
	weights := make([]float64, len(p.terms.all))
	for _, t := range p.terms.all {
		weights[t.number] = t.weight(uses[t.number], stats, len(candidates))
	}
	for _, c := range candidates {
		for i, s := range c.shared {
			c.shared[i].score = weights[s.number] * s.strength()
		}
	}
}

// weight is the most that a term can add. The library counts only stems, so the candidates tell how rare the other terms are.
func (t *term) weight(use termUse, stats statistics, candidates int) float64 {
	switch t.kind {
	case word:
		stress := (float64(use.stressing) + usualStress*usualStressPapers) / float64(use.having+usualStressPapers)
		return stats.rarity(t.stem) * math.Pow(stress/usualStress, stressPower)
	case pair:
		return pairShare * stats.rarityOf(use.having)
	case root:
		return rootShare * stats.rarityOf(use.having+stats.Having[t.stem])
	case acronym:
		return acronymShare * stats.rarityOf(use.having+stats.Having[t.stem])
	default:
		return math.Log1p(float64(candidates) / float64(max(use.having, 1)))
	}
}

// strength is the share of its weight that a term gives to this paper.
func (s sharedTerm) strength() float64 {
	// A paper is mostly called by its first author's name.
	const laterAuthor = 0.5
	switch {
	case s.kind == author && !s.stressed:
		return laterAuthor
	case s.kind == author, s.kind == acronym:
		return 1
	}
	return s.count / (s.count + saturation)
}

// A focus says how much each term of a passage counts, by its number.
type focus []float64

// The words around a time say what happened then. A word's extra weight halves with this many subject
// words between them, down to the share that the rest of the passage keeps.
const focusHalfWords, distantShare = 10.0, 0.3

func (p Passage) wholeFocus() focus {
	f := make(focus, len(p.terms.all))
	for i := range f {
		f[i] = 1
	}
	return f
}

func (p Passage) focusAround(t Time) focus {
	f := make(focus, len(p.terms.all))
	for _, own := range p.terms.all {
		for _, place := range own.places {
			between := max(place-t.place, t.place-1-place)
			f[own.number] = max(f[own.number], distantShare+(1-distantShare)*math.Exp2(-float64(between)/focusHalfWords))
		}
	}
	return f
}

// ownFits returns each paper's score for the terms that it has itself.
func ownFits(papers []*candidate, f focus) []float64 {
	fits := make([]float64, len(papers))
	for i, c := range papers {
		for _, s := range c.shared {
			fits[i] += f[s.number] * s.score
		}
	}
	return fits
}
