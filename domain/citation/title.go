package citation

import (
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A titleMatch says how two titles relate. Counting changed letters would not do: a typo
// changes as many as tell "IL-6" from "IL-8", or "in mice" from "in rice".
type titleMatch int

const (
	unrelatedTitles titleMatch = iota
	// rewordedTitle shares most words, but each has some of its own or they differ in a number.
	rewordedTitle
	// shortenedTitle leaves out one word of the other, or its end.
	shortenedTitle
	// misspeltTitle differs in spelling and in small words only.
	misspeltTitle
	sameTitle
)

var smallWords = strings.Fields("a an and as at by for from in into of on part s the to with")

func contentWords(title string) []string {
	return slices.DeleteFunc(strings.Fields(title), func(word string) bool { return slices.Contains(smallWords, word) })
}

// noticeWords turn a paper's title into that of something written about it.
var noticeWords = strings.Fields("addendum comment correction corrigendum data erratum further reply response retraction revisited supplementary")

func compareTitles(a, b Sketch) titleMatch {
	if strings.ReplaceAll(a.Title, " ", "") == strings.ReplaceAll(b.Title, " ", "") {
		return sameTitle
	}
	if len(a.Title) > len(b.Title) {
		a, b = b, a
	}
	short, long := contentWords(a.Title), contentWords(b.Title)
	added, dropped := b.missing(short), a.missing(long)
	shared := min(len(short)-len(added), len(long)-len(dropped))
	own := slices.Concat(added, dropped)
	nearlySame := len(own) <= 2
	isNotice := func(word string) bool { return slices.Contains(noticeWords, word) }
	switch {
	case shared == 0, shared < min(len(added), len(dropped)), nearlySame && slices.ContainsFunc(own, isNotice):
		return unrelatedTitles
	case len(own) == 0:
		return misspeltTitle
	case shared < 2, nearlySame && slices.ContainsFunc(own, isSerial):
		return rewordedTitle
	case len(own) == 1:
		return shortenedTitle
	case len(added) == 0 && slices.Index(long, dropped[0]) >= shared-1:
		return shortenedTitle // it has lost its end
	}
	return rewordedTitle
}

// isSerial reports whether a word is of the kind that tells the papers of a series apart.
func isSerial(word string) bool {
	return len(word) == 1 || isDigit(rune(word[0])) || strings.Trim(word, "ivx") == ""
}

// missing returns the words that s does not have, even misspelt, split, run together or taken for an author.
func (s Sketch) missing(words []string) []string {
	others := slices.Concat(s.Surnames, strings.Fields(s.Title))
	runTogether := strings.Join(others, "")
	var missing []string
	for i, word := range words {
		found := slices.Contains(others, word)
		if !found && !isSerial(word) {
			found = len(word) > len("the") && strings.Contains(runTogether, word) ||
				i > 0 && strings.Contains(runTogether, words[i-1]+word) ||
				i+1 < len(words) && strings.Contains(runTogether, word+words[i+1]) ||
				slices.ContainsFunc(others, func(other string) bool {
					return paper.IsMisspelling(word, other) || text.Stem(word) == text.Stem(other)
				})
		}
		if !found {
			missing = append(missing, word)
		}
	}
	return missing
}
