package topic

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/library"
	"citewatch/domain/text"
)

// A phrase is one or two words of a title.
type phrase struct {
	stems           []string
	spelling        string
	inside, outside int // titles that have it
}

// A name has a second phrase only if that has two words and scores this share of the first.
const secondPhraseShare = 0.3

// name calls a cluster by the one or two phrases that its titles have and the others lack.
func name(papers []library.Gist, members []int) string {
	ranked := slices.SortedFunc(maps.Values(countPhrases(papers, members)), func(a, b *phrase) int {
		return cmp.Or(cmp.Compare(b.score(), a.score()), cmp.Compare(a.spelling, b.spelling))
	})
	var chosen, usedStems []string
	var leastScore float64
	for _, p := range ranked {
		hasEnoughWords := len(p.stems) > len(chosen)
		repeatsWord := slices.ContainsFunc(p.stems, func(stem string) bool { return slices.Contains(usedStems, stem) })
		if len(chosen) < 2 && p.inside > 0 && p.score() >= leastScore && hasEnoughWords && !repeatsWord {
			chosen = append(chosen, p.spelling)
			usedStems = append(usedStems, p.stems...)
			leastScore = p.score() * secondPhraseShare
		}
	}
	joined := cmp.Or(text.Shorten(strings.Join(chosen, " and "), maxNameLength), leftOver)
	first, size := utf8.DecodeRuneInString(joined)
	return string(unicode.ToUpper(first)) + joined[size:]
}

// countPhrases counts the titles, inside a cluster and outside it, that have each phrase that may name it.
func countPhrases(papers []library.Gist, members []int) map[string]*phrase {
	isMember := map[int]bool{}
	for _, member := range members {
		isMember[member] = true
	}
	phrases, candidates := map[string]*phrase{}, candidatesOf(papers, members)
	for i, p := range papers {
		for key, found := range phrasesOf(p.Title) {
			if !candidates[key] {
				continue
			}
			if phrases[key] == nil {
				phrases[key] = found
			}
			if isMember[i] {
				phrases[key].inside++
			} else {
				phrases[key].outside++
			}
		}
	}
	return phrases
}

// score is high for a phrase that many of a cluster's titles have, and few others.
func (p *phrase) score() float64 {
	// Two words say more than one, unless they occur only once.
	const twoWordBonus = 3
	purity := float64(p.inside) / float64(p.inside+p.outside)
	return float64(p.inside) * purity * purity * math.Pow(twoWordBonus, float64(min(len(p.stems), p.inside)-1))
}

// candidatesOf returns the stems of the phrases that may name a cluster. Those are common in it, so a large one need not keep all in memory.
func candidatesOf(papers []library.Gist, members []int) map[string]bool {
	const maxTitles = 2000
	candidates := map[string]bool{}
	for i := 0; i < len(members); i += len(members)/maxTitles + 1 {
		for stems := range phrasesOf(papers[members[i]].Title) {
			candidates[stems] = true
		}
	}
	return candidates
}

// phrasesOf returns a title's phrases by their stems.
func phrasesOf(title string) map[string]*phrase {
	phrases := map[string]*phrase{}
	var before *phrase
	for _, token := range text.Tokens(title) {
		word := title[token.Start:token.End]
		isFiller := text.IsStopWord(token.Word) || token.Stem == "base" || token.Stem == "use" // "based on", "using"
		if isFiller || len(word) < 2 || !strings.ContainsFunc(word, unicode.IsLetter) {
			before = nil
			continue
		}
		if _, size := utf8.DecodeRuneInString(word); word[size:] == strings.ToLower(word[size:]) {
			word = strings.ToLower(word) // but not an acronym
		}
		single := &phrase{stems: []string{token.Stem}, spelling: word}
		phrases[token.Stem] = single
		if before != nil {
			phrases[before.stems[0]+" "+token.Stem] = &phrase{stems: []string{before.stems[0], token.Stem}, spelling: before.spelling + " " + word}
		}
		before = single
	}
	return phrases
}
