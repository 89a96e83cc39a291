package citation

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/text"
)

// maxWords bounds the work on something that is no reference. Long author lists stay within it.
const maxWords = 1000

// A word is a run of letters or a run of digits, so "1989b" and "D95" are two each.
type word struct {
	start, end int
	folded     string
	shape      shape
	gap        string // the punctuation before it, or a space if there is only that
}

type shape string

const (
	initial     shape = "A"
	twoCapitals shape = "AA"
	capitals    shape = "AAA"
	capitalised shape = "Aa"
	mixedCase   shape = "AaA"
	letter      shape = "a"
	lowerCase   shape = "aa"
	yearNumber  shape = "year"
	smallNumber shape = "9"
	largeNumber shape = "999"
	longNumber  shape = "99999"
)

func (s shape) isNumber() bool { return s == yearNumber || s[0] == '9' }

// splitWords returns the words of a reference, and after them an empty one that holds the last gap.
func splitWords(s string) []word {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }
	words := make([]word, 0, len(s)/4)
	for at := 0; ; {
		skip := strings.IndexFunc(s[at:], func(r rune) bool { return isLetter(r) || isDigit(r) })
		if skip < 0 || len(words) == maxWords {
			return append(words, word{start: len(s), end: len(s), shape: "end", gap: gapOf(s[at:])})
		}
		start, belongs := at+skip, isLetter
		if isDigit(rune(s[start])) {
			belongs = isDigit
		}
		end := len(s) - len(strings.TrimLeftFunc(s[start:], belongs))
		words = append(words, word{start: start, end: end, folded: text.Fold(s[start:end]), shape: shapeOf(s[start:end]), gap: gapOf(s[at:start])})
		at = end
	}
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// gapOf ignores spaces beside punctuation, which text from a PDF loses and gains freely.
func gapOf(between string) string {
	if between == " " {
		return between
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return -1
		case strings.ContainsRune("“”„«»", r):
			return '"'
		case strings.ContainsRune("‘’`´", r):
			return '\''
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return r
	}, between)
}

func shapeOf(s string) shape {
	length := utf8.RuneCountInString(s)
	if isDigit(rune(s[0])) {
		switch {
		case yearOf(s) != 0:
			return yearNumber
		case length <= 2:
			return smallNumber
		case length <= 4:
			return largeNumber
		}
		return longNumber
	}
	first, size := utf8.DecodeRuneInString(s)
	switch {
	case !unicode.IsUpper(first) && length == 1:
		return letter
	case !unicode.IsUpper(first):
		return lowerCase
	case length == 1:
		return initial
	case !strings.ContainsFunc(s[size:], unicode.IsUpper):
		return capitalised
	case strings.ContainsFunc(s, unicode.IsLower):
		return mixedCase
	case length == 2:
		return twoCapitals
	}
	return capitals
}

// yearOf returns the year that digits could be, or 0.
func yearOf(digits string) int {
	if year, _ := strconv.Atoi(digits); len(digits) == 4 && year >= 1500 && year < 2100 {
		return year
	}
	return 0
}
