package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// maxWordBytes keeps gene sequences and the like within the size of an index entry.
const maxWordBytes = 120

// Words returns the folded runs of letters and digits in s. Stored keys are made of them, so their spelling
// must not change. To compare prose, use Tokens.
func Words(s string) []string {
	var words []string
	eachRun(s, func(start, end int) {
		if word := foldWord(s[start:end]); word != "" {
			words = append(words, word)
		}
	})
	return words
}

// Stem returns the Snowball English stem of a folded word.
func Stem(word string) string {
	// Every ending that it takes off or changes has one of these letters last.
	if word == "" || !strings.ContainsAny(word[len(word)-1:], "cdegilmnrsty") {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// firstCJK is where the blocks of Chinese and Japanese start. Most characters lie below it, and skip the slower test.
const firstCJK = 0x2e80

// eachRun visits each run of letters and digits. A character of Chinese or Japanese is a run by itself.
func eachRun(s string, visit func(start, end int)) {
	start, standsAlone := -1, false
	flush := func(end int) {
		if start >= 0 {
			visit(start, end)
		}
		start = -1
	}
	for i, r := range s {
		switch {
		case !standsAlone && start >= 0 && 'a' <= r && r <= 'z':
			// By far the commonest case, and so the first.
		case r == softHyphen || r >= utf8.RuneSelf && unicode.IsMark(r):
			// Part of the word before it, if there is one.
		case isWordRune(r) || r == increment:
			unspaced := r == increment || r >= firstCJK && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
			if unspaced || standsAlone {
				flush(i)
			}
			if start < 0 {
				start = i
			}
			standsAlone = unspaced
		default:
			flush(i)
		}
	}
	flush(len(s))
}

func foldWord(raw string) string {
	word := Fold(raw)
	if !isASCII(raw) {
		// Folding can bring punctuation in: ½ becomes 1⁄2.
		word = strings.Map(func(r rune) rune {
			if isWordRune(r) || unicode.IsMark(r) {
				return r
			}
			return -1
		}, word)
	}
	if len(word) > maxWordBytes {
		word = strings.ToValidUTF8(word[:maxWordBytes], "")
	}
	return word
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
