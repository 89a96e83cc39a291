package excerpt

import (
	"regexp"
	"strings"

	"citewatch/domain/text"
)

// A sentence is one of an abstract's, without its heading.
type sentence struct {
	text    string
	place   int
	section section
	// cued is the weight of its surest cue for each role.
	cued [roles]int
}

// A cue's weight runs from 1, a hint, to 9. From sureWeight on, it speaks of this paper wherever it stands.
const sureWeight = 8

// What a heading tells of the sentences under it, as a cue's weight.
const underAim, underResults = 3, 3

// weight says how surely the sentence has a role and can stand by itself. At 0 or less it has not.
func (s *sentence) weight(r role) int {
	weight := s.cued[r]
	switch {
	case r == examines && s.section == aim:
		weight = max(weight, underAim)
	case r == finds && s.section == results:
		weight = max(weight, underResults)
	case r == finds && (s.section == background || s.section == methods):
		return 0
	}
	return weight - s.cued[leans]
}

func (s *sentence) isOwnWork() bool {
	return s.weight(offers) > 0 || s.weight(examines) > 0 || s.weight(finds) >= sureWeight
}

// minWords leaves out fragments such as "Systematic review." and "Level 4."
const minWords = 4

// sentencesOf returns the sentences that can be quoted.
func sentencesOf(abstract string) (sentences []*sentence) {
	place, current := 0, unheaded
	abstract, _, _ = strings.Cut(abstract, "©") // the publisher's notice runs to the end
	for _, whole := range text.Sentences(abstract) {
		for _, prose := range unglued(whole) {
			current, prose = cutHeadings(current, prose)
			tokens := text.Tokens(prose)
			s := &sentence{text: prose, place: place, section: current, cued: cueWeights(tokens)}
			if place++; len(tokens) >= minWords && current != backMatter && s.cued[aside] == 0 {
				sentences = append(sentences, s)
			}
		}
	}
	return sentences
}

// glued is a full stop that has lost its space, as where a service drops an abstract's headings: "were included.The review".
var glued = regexp.MustCompile(`^(?:[a-z]{2}|.[\d)%\]]|[A-Z]{2})\.(?:[A-Z][a-z]+[ ,:-]|A |[A-Z]{4,}[ :])`)

func unglued(s string) (parts []string) {
	const before = 2 // the bytes that glued reads before the stop
	start := 0
	for at := before; at < len(s)-1; at++ {
		if s[at] == '.' && s[at+1] != ' ' && glued.MatchString(s[at-before:]) {
			parts, start = append(parts, s[start:at+1]), at+1
		}
	}
	return append(parts, strings.TrimSpace(s[start:]))
}
