package paper

import (
	"math"
	"slices"

	"citewatch/domain/text"
)

// An abstract is the folded words of one, or nil if it is too short to say anything: "No abstract available".
type abstract []string

const (
	minAbstractWords = 20
	maxAbstractWords = 600
)

func readAbstract(s string) abstract {
	words := text.Words(s)
	if len(words) < minAbstractWords {
		return nil
	}
	return words[:min(len(words), maxAbstractWords)]
}

// phrases returns a hash of each run of length words, sorted and without repeats.
func (a abstract) phrases(length int) []Block {
	var phrases []Block
	for i := range len(a) - length + 1 {
		phrases = append(phrases, newBlock(a[i:i+length]...))
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// An abstractMatch says how much of their wording two abstracts share.
type abstractMatch int

const (
	// otherAbstract shares no more than most papers of one team do.
	otherAbstract abstractMatch = iota
	// relatedAbstract may be rewritten for a journal, or be that of the team's next paper.
	relatedAbstract
	unknownAbstract
	revisedAbstract
	sameAbstract
)

// compareAbstracts goes by the cosine of their pairs of words.
func compareAbstracts(a, b abstract) abstractMatch {
	const related, revised, same = 0.15, 0.4, 0.7
	if a == nil || b == nil {
		return unknownAbstract
	}
	these, those := a.phrases(2), b.phrases(2)
	shared := 0
	for _, pair := range these {
		if _, found := slices.BinarySearch(those, pair); found {
			shared++
		}
	}
	switch cosine := float64(shared) / math.Sqrt(float64(len(these)*len(those))); {
	case cosine >= same:
		return sameAbstract
	case cosine >= revised:
		return revisedAbstract
	case cosine >= related:
		return relatedAbstract
	}
	return otherAbstract
}
