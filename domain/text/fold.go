// Package text turns prose into the words and stems that citewatch compares.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plainLetters spells the letters that Unicode does not decompose.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d",
	'þ': "th", 'ı': "i", 'ħ': "h", 'ς': "σ",
}

// Fold lowers the case of s and removes its accents and ligatures.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	var folded strings.Builder
	for _, r := range norm.NFKD.String(s) {
		r = unicode.ToLower(r)
		if plain, ok := plainLetters[r]; ok {
			folded.WriteString(plain)
		} else if !isAccent(r) && r != softHyphen {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

const softHyphen = '\u00ad'

// isAccent leaves out the marks of scripts in which they tell words apart, such as kana and Devanagari.
func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
