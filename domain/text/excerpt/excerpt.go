// Package excerpt picks the sentences of an abstract that say what the paper did or found. It quotes, and never rewords.
package excerpt

import (
	"slices"
	"unicode/utf8"

	"citewatch/domain/text"
)

// MaxLength is the most characters that an excerpt has, apart from its ellipses: two sentences of usual length.
const MaxLength = 440

// maxAbstract is how many characters are read. A longer "abstract" is mostly a whole paper in the wrong field.
const maxAbstract = 6000

// An offer this short, such as "We propose a new approach to this problem", leaves it to the next sentence to say what it is.
const bareOfferBytes = 90

// lastSentenceWeight is what the last sentence of a study's abstract weighs as a finding. That is where the conclusion is if no wording marks one.
const lastSentenceWeight = 6

// Of returns one or two sentences of an abstract in their order, with an ellipsis for what lies between them.
// Where nothing tells which to take, as in another language than English, they are its first.
func Of(abstract string) string {
	sentences := sentencesOf(text.Shorten(abstract, maxAbstract))
	if len(sentences) == 0 {
		return text.Shorten(text.Tidy(abstract), MaxLength)
	}
	first, second := pick(sentences)
	if second == nil {
		return text.Shorten(first.text, MaxLength)
	}
	if second.place < first.place {
		first, second = second, first
	}
	between := " "
	if second.place > first.place+1 {
		between = " … "
	}
	return first.text + between + second.text
}

// pick returns the sentence that tells most, and another that there is room for, or nil.
func pick(sentences []*sentence) (first, second *sentence) {
	if at := slices.IndexFunc(sentences, func(s *sentence) bool { return s.section == conclusion }); at >= 0 {
		return sentences[at], afterConclusion(sentences, at)
	}
	// What comes before the paper's own work is what others have found.
	own := sentences[max(0, slices.IndexFunc(sentences, (*sentence).isOwnWork)):]
	offer, work, finding := best(own, offers), best(own, examines), best(own, finds)
	if offer != nil && (finding == nil || offer.place <= finding.place) {
		next := following(own, slices.Index(own, offer))
		if len(offer.text) < bareOfferBytes {
			return offer, fitting(offer, next)
		}
		return offer, fitting(offer, best(without(own, offer), finds), next)
	}
	if last := own[len(own)-1]; work != nil && work != last && (finding == nil || finding.weight(finds) < lastSentenceWeight) {
		finding = last
	}
	switch {
	case finding != nil && work != nil && work.place < finding.place:
		return finding, fitting(finding, work, best(without(own, finding), finds))
	case finding != nil:
		return finding, fitting(finding, best(without(own, finding), finds))
	case work != nil:
		return work, nil
	}
	return sentences[0], fitting(sentences[0], following(sentences, 0))
}

// afterConclusion returns what best adds to a structured abstract's first conclusion: what the paper offers, more of the conclusion, or the aim.
func afterConclusion(sentences []*sentence, at int) *sentence {
	next := following(sentences, at)
	if next != nil && next.section != conclusion {
		next = nil
	}
	return fitting(sentences[at], best(sentences[:at], offers), next, best(sentences[:at], examines))
}

// best returns the earliest of the sentences that most surely have a role, or nil.
func best(sentences []*sentence, r role) (found *sentence) {
	most := 0
	for _, s := range sentences {
		if s.weight(r) > most {
			found, most = s, s.weight(r)
		}
	}
	return found
}

// fitting returns the first of some sentences, any of which may be nil, that there is room for beside the one taken.
func fitting(taken *sentence, choices ...*sentence) *sentence {
	for _, s := range choices {
		if s != nil && utf8.RuneCountInString(taken.text+s.text) <= MaxLength {
			return s
		}
	}
	return nil
}

func without(sentences []*sentence, left *sentence) []*sentence {
	return slices.DeleteFunc(slices.Clone(sentences), func(s *sentence) bool { return s == left })
}

func following(sentences []*sentence, at int) *sentence {
	if at+1 == len(sentences) {
		return nil
	}
	return sentences[at+1]
}
