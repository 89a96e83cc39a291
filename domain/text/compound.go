package text

import (
	"slices"
	"strings"
)

// A Compound is another way to read some tokens, as one word: "IL-6" as il6, "health care" as healthcare,
// "Crohn's" as crohn, "C++" and "HER2-positive" with their signs, "COVID19" without its number, and "Bi2Se3" as each of its elements.
type Compound struct {
	// Word is in American spelling. A short piece of a formula has none, so that "Ca" finds Ca2+ but the exact CO does not find CO2.
	Word, Stem string
	// Tokens is how many it takes.
	Tokens int
	// Spaced is set if there is a space in it. Such a reading is more often chance, so it counts only by its stem.
	Spaced bool
}

// Limits of a compound. Ordinary ones have two parts, but "YBa(2)Cu(3)O(7)" has six and "H 2 O 2" four.
const (
	maxParts       = 8
	maxSpacedParts = 4
)

// A StartFilter says whether any compound of interest, spaced or not, starts with head and one more byte.
// It spares EachCompound the stemming of nearly every pair of words in a text, and may say yes in error.
type StartFilter func(head string, next byte, spaced bool) bool

// EachCompound visits the compounds that start with the first token. Without a filter it visits all.
func EachCompound(tokens []Token, wanted StartFilter, visit func(Compound)) {
	first := &tokens[0]
	if first.Word == "" {
		return
	}
	word := first.American()
	if first.isFormula() {
		eachPiece(word, visit)
	}
	if len(tokens) > 1 && tokens[1].Gap == Apostrophe && tokens[1].Word == "s" {
		visit(Compound{Word: word, Stem: first.Stem, Tokens: 2})
		visit(Compound{Word: word + "s", Stem: analyse(word + "s").stem, Tokens: 2})
	}
	for count, spaced := 1, false; ; count++ {
		if sign := tokens[count-1].Sign(); sign != "" {
			visit(Compound{Word: word + sign, Stem: word + sign, Tokens: count, Spaced: spaced})
		}
		if count == len(tokens) {
			return
		}
		next := &tokens[count]
		if next.Gap != Tight && next.Gap != Space {
			return
		}
		if sign := spelledSign(next.Word); sign != "" {
			visit(Compound{Word: word + sign, Stem: word + sign, Tokens: count + 1, Spaced: spaced})
		}
		tail := next.American()
		spaced = spaced || next.Gap == Space
		if wanted != nil && !wanted(word, tail[0], spaced) {
			return
		}
		if !joins(tokens[:count+1], spaced) || len(word)+len(tail) > maxWordBytes {
			return
		}
		word += tail
		head := word[:len(word)-len(tail)+1]
		// If stemming takes the whole tail away, as from "organ IC", the words only look like one.
		if stem := stemOfJoined(word, spaced); strings.HasPrefix(stem, head) {
			visit(Compound{Word: word, Stem: stem, Tokens: count + 1, Spaced: spaced})
		}
	}
}

// stemOfJoined keeps chance pairs of words out of the memo.
func stemOfJoined(word string, spaced bool) string {
	if spaced {
		return Stem(word)
	}
	return analyse(word).stem
}

func spelledSign(word string) string {
	switch word {
	case "positive":
		return signs[plus]
	case "negative":
		return signs[minus]
	}
	return ""
}

// joins reports whether the last of some tokens may be written in one with those before it.
func joins(parts []Token, spaced bool) bool {
	head, tail := &parts[len(parts)-2], &parts[len(parts)-1]
	isCharge := head.isFormula() && tail.Gap == Tight && tail.Sign() != ""
	joinsNumbers := isDigit(head.Word[len(head.Word)-1]) && isDigit(tail.Word[0]) && !isCharge
	switch {
	case len(parts) > maxParts, spaced && len(parts) > maxSpacedParts, joinsNumbers, parts[0].Gap == Apostrophe:
		return false
	case tail.Gap == Tight:
		return true
	case !formsCompounds(head.Word) || !formsCompounds(tail.Word):
		return false
	}
	// The "Cu" of "Ba 2 Cu" is a chemical element after a count.
	isElement := len(parts) > 2 && len(tail.Word) == 2 && isDigit(head.Word[0]) && len(parts[0].Word) <= 2
	return isSymbol(tail.Word) || isElement || len(parts) == 2 && opensCompounds(head.Word)
}

// particles are the stop words that are parts of others, as in "follow up" and "over weight".
var particles = strings.Fields("off out over through under up well")

// formsCompounds keeps "a typical" from atypical, and "the rapist" from therapist.
func formsCompounds(word string) bool {
	return word != "a" && (!IsStopWord(word) || slices.Contains(particles, word))
}

// isSymbol holds for what is added to a name: a letter, a Greek letter or a short number.
func isSymbol(word string) bool {
	const longestNumber = 4
	return len(word) == 1 || isDigit(word[0]) && len(word) <= longestNumber || isGreekName(word)
}

// opensCompounds holds for short words, and for the longer ones that end as "immuno" and "anti" do.
func opensCompounds(word string) bool {
	const longest = 8
	return len(word) <= longest || strings.HasSuffix(word, "o") || strings.HasSuffix(word, "i")
}
