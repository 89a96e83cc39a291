package paper

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/text"
)

// One team often writes papers whose titles differ in a word, a letter or a sign: the same survey in Zambia and in
// Gambia, HER2+ and HER2- patients, a trial's protocol and its results. These rules tell such siblings from slips.

// A swap is a word of one title, and the word that the other has in its place.
type swap struct {
	ours, theirs string
	// oneTypoApart is set if they are one slip apart.
	oneTypoApart bool
}

// swapped returns the one word in which two titles differ, if that is all.
func swapped(a, b title) (s swap, found bool) {
	ours, theirs := a.ownWords(b), b.ownWords(a)
	if len(ours) != 1 || len(theirs) != 1 || len(a.words) == 1 {
		return swap{}, false
	}
	return swap{ours[0], theirs[0], IsMisspelling(ours[0], theirs[0])}, true
}

// ownWords returns the words that the other title lacks in any form, even split or run together.
func (t title) ownWords(other title) (own []string) {
	for i, word := range t.words {
		isShared := false
		for j, theirs := range other.words {
			isShared = isShared || theirs.Stem == word.Stem || other.joinsInto(j, word.Word) || t.joinsInto(i, theirs.Word)
		}
		isSecondHalf := i > 0 && slices.ContainsFunc(other.words, func(theirs text.Token) bool {
			return theirs.Word == t.words[i-1].Word+word.Word
		})
		if !isShared && !isSecondHalf {
			own = append(own, word.Word)
		}
	}
	return own
}

// A signedWord is a word with a sign that belongs to it: HER2+, HER2-negative, C#, or the (-) before a compound.
type signedWord struct{ word, sign string }

var (
	signedWordPattern = regexp.MustCompile(`([\pL\d]*)(?:\(([-+−–])\)|(\+\+|[+⁺⁻#])|([-−–])(?:[\s,/]|$)|[- ](positive|negative)\b)`)
	plainSigns        = strings.NewReplacer("−", "-", "–", "-", "⁻", "-", "negative", "-", "⁺", "+", "positive", "+")
)

func signsOf(title string) (all []signedWord) {
	if !strings.ContainsAny(title, "+-−–⁺⁻#") && !strings.Contains(title, "tive") {
		return nil
	}
	for _, found := range signedWordPattern.FindAllStringSubmatch(strings.ToLower(title), -1) {
		all = append(all, signedWord{found[1], plainSigns.Replace(strings.Join(found[2:], ""))})
	}
	return all
}

// haveOppositeSigns reports whether one word has a different sign in each title. A missing sign says nothing, since databases drop them.
func haveOppositeSigns(a, b title) bool {
	return slices.ContainsFunc(a.signedWords, func(ours signedWord) bool {
		isOpposite := func(theirs signedWord) bool {
			return theirs.word == ours.word && !slices.Contains(a.signedWords, theirs)
		}
		return !slices.Contains(b.signedWords, ours) && slices.ContainsFunc(b.signedWords, isOpposite)
	})
}

var (
	// protocolClause is as in ": protocol for a trial", "[Protocol]" and "a review protocol".
	protocolClause = regexp.MustCompile(`(?i)(?:^|[:.,?(\[—–-] ?)(?:an? |the )?protocol\b|\b(?:study|trial|research|review|analysis) protocol\b`)
	// studyDesign tells the protocol of a study from that of a laboratory method.
	studyDesign = regexp.MustCompile(`(?i)\b(?:trials?|study|review|analysis|survey|cohort|evaluation|research)\b|protocol\W*$`)
	studyPlan   = regexp.MustCompile(`(?i)\b(?:rationale,? (?:and )?(?:study )?design|design and rationale|statistical analysis plan)\b`)
)

// announcesStudy holds for the title of a paper that says what a study will do.
func announcesStudy(title string) bool {
	return protocolClause.MatchString(title) && studyDesign.MatchString(title) || studyPlan.MatchString(title)
}

// areSiblings reports whether the titles say that the records are two papers, however alike the rest is.
func (p pair) areSiblings() bool {
	if haveOppositeSigns(p.a.title, p.b.title) {
		return true
	}
	twoIDsAtOneStage := p.sameStage() && p.haveDifferentIDs()
	if twoIDsAtOneStage && p.abstract == otherAbstract && p.a.title.printed != p.b.title.printed {
		return true
	}
	s, found := swapped(p.a.title, p.b.title)
	if !found {
		return false
	}
	abstractsRepeatTheirWords := p.a.abstract.usesOnly(s.ours, s.theirs) && p.b.abstract.usesOnly(s.theirs, s.ours)
	areNames := p.a.title.isName(s.ours) && p.b.title.isName(s.theirs)
	switch {
	case s.oneTypoApart && (abstractsRepeatTheirWords || !p.abstractsAllowCopy()):
		return true
	case s.oneTypoApart:
		// A typo is seldom in a word's first letter. In a name, or between two DOIs, the difference is more often meant.
		inFirstLetter := s.ours[0] != s.theirs[0] && s.ours[1:] == s.theirs[1:]
		return p.abstract == unknownAbstract && (inFirstLetter || areNames || twoIDsAtOneStage)
	case p.sameStage():
		return abstractsRepeatTheirWords
	}
	// A journal often has a word of a preprint changed, in its abstract too. It does not move the study to another country.
	return areNames && (abstractsRepeatTheirWords || p.abstract < revisedAbstract)
}

func (a abstract) usesOnly(word, other string) bool {
	return slices.Contains(a, word) && !slices.Contains(a, other)
}

// isName reports whether a word of the title stands out by its capital, as the name of a place does.
func (t title) isName(word string) bool { return slices.Contains(t.names, word) }

var capitalised = regexp.MustCompile(`^\p{Lu}\p{Ll}+$`)

// namesOf returns the words that start with a capital, but none if the title is set with most of its words so.
func namesOf(s string, words []text.Token) (names []string) {
	for i, word := range words {
		if i > 0 && capitalised.MatchString(s[word.Start:word.End]) {
			names = append(names, word.Word)
		}
	}
	if 2*len(names) > len(words) {
		return nil
	}
	return names
}

// isProtocolAndStudy reports whether one record announces a study and the other, which is not earlier, does not.
// The other way round, a journal has only added "study protocol" to a preprint's title.
func (p pair) isProtocolAndStudy() bool {
	protocol, study := p.a, p.b
	if study.title.protocol {
		protocol, study = study, protocol
	}
	isCutShort := p.sameStage() && study.title.isStartOrEndOf(protocol.title) && !p.haveDifferentIDs()
	wasRetitled := study.preprint && !protocol.preprint || p.abstract == sameAbstract
	return protocol.title.protocol && !study.title.protocol && !isCutShort && !wasRetitled
}
