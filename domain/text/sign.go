package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A sign is written after a word and belongs to it, as in C++ and HER2-. It is an index into signs.
type sign uint8

const (
	plus sign = 1 + iota
	doublePlus
	sharp
	minus
)

var (
	signs = [...]string{plus: "+", doublePlus: "++", sharp: "#", minus: "-"}
	// signPattern finds a sign that is bare, in brackets or within markup.
	signPattern = regexp.MustCompile(`^(?:\(([-+−]|\+\+)\)|((?:` + markup + `){0,4})(\+\+|[+⁺#♯⁻−-]))`)
)

// signAfter returns the sign of the word that ends at some place of s, and how many bytes it takes.
func signAfter(s string, end int) (sign, uint8) {
	rest := s[end:]
	isPlainHyphen := len(rest) > 1 && rest[0] == '-' && isWordRune(rune(rest[1]))
	mayStartSign := rest != "" && (rest[0] >= utf8.RuneSelf || strings.ContainsAny(rest[:1], `+-#($^{<\`))
	if isPlainHyphen || !mayStartSign {
		return 0, 0
	}
	found := signPattern.FindStringSubmatch(rest)
	if found == nil {
		return 0, 0
	}
	before, _ := utf8.DecodeLastRuneInString(s[:end])
	after, _ := utf8.DecodeRuneInString(rest[len(found[0]):])
	isSetOff := found[1] != "" || strings.ContainsAny(found[2], "^<") || strings.ContainsAny(found[3], "⁺⁻")
	endsSymbol := unicode.IsUpper(before) || unicode.IsNumber(before)
	joinsWords := isWordRune(after) || strings.ContainsRune(`-$\{[(`, after)
	size := uint8(len(found[0]))
	switch found[1] + found[3] {
	case "++":
		return doublePlus, size
	case "+", "⁺":
		// CD4+CD25+ has two signs, and salt+pepper none.
		if isSetOff || endsSymbol || !isWordRune(after) {
			return plus, size
		}
	case "#", "♯":
		if !isWordRune(after) {
			return sharp, size
		}
	default:
		// ER- has a sign. "pre- and post-" has none, nor has HER2-positive.
		if isSetOff || endsSymbol && !joinsWords {
			return minus, size
		}
	}
	return 0, 0
}
