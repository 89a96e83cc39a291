package query

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"citewatch/domain/text"
)

// Wildcards says which characters stand for others. Databases disagree on that.
type Wildcards struct {
	// Any stands for any number of characters, One for just one, and Optional for one or none.
	Any, One, Optional string
	// Counted is set if a digit after Any, at the end of a word, says how many characters it takes at most.
	Counted bool
}

// OwnWildcards are those of the keyword language. It has ? as Ovid does, so that both wom?n and colo?r find what their writer meant.
var OwnWildcards = Wildcards{Any: "*", One: "#", Optional: "?"}

// Before a term is split into words, its wildcards are replaced by these marks, so that they stay within their word.
// Unicode counts them as letters (they stand for click sounds), and no paper's words have them.
const (
	anyMark      = "ǀ"
	oneMark      = "ǁ"
	optionalMark = "ǂ"
	marks        = anyMark + oneMark + optionalMark
)

var (
	countedWildcard = regexp.MustCompile(anyMark + `[1-9]\b`)
	// notWildcards are the sign of C#, a # or ? that belongs to no word, and a ? after a lone letter.
	notWildcards = regexp.MustCompile(`(^|[^\pL\pN])(?:\pL#|#+|\?+)([^\pL\pN]|$)|(^|\s)#|^.\?+$`)
)

// mark replaces the wildcards of a term by the marks.
func (w Wildcards) mark(typed string) string {
	if !strings.ContainsAny(typed, w.Any+w.One+w.Optional) {
		return typed
	}
	literal := notWildcards.FindAllStringIndex(typed, -1)
	var marked strings.Builder
	for at, r := range typed {
		for len(literal) > 0 && literal[0][1] <= at {
			literal = literal[1:]
		}
		switch isLiteral := len(literal) > 0 && literal[0][0] <= at; {
		case strings.ContainsRune(w.Any, r):
			marked.WriteString(anyMark)
		case strings.ContainsRune(w.One, r) && !isLiteral:
			marked.WriteString(oneMark)
		case strings.ContainsRune(w.Optional, r) && !isLiteral:
			marked.WriteString(optionalMark)
		default:
			marked.WriteRune(r)
		}
	}
	if !w.Counted {
		return marked.String()
	}
	return countedWildcard.ReplaceAllStringFunc(marked.String(), func(counted string) string {
		most, _ := strconv.Atoi(counted[len(anyMark):]) // it is one digit
		return strings.Repeat(optionalMark, most)
	})
}

// A Pattern is a word with wildcards.
type Pattern struct {
	// Start is all before the first wildcard.
	Start string
	// whole is nil if any ending will do.
	whole *regexp.Regexp
	// inner is the first letters after a wildcard. Most words lack them, and need not be tried against the expression.
	inner string
	// Expression is the regular expression for a whole word, which neither a space nor a slash is part of.
	Expression string
}

var wildcardExpressions = strings.NewReplacer(anyMark, `[^ /]*`, oneMark, `[^ /]`, optionalMark, `[^ /]?`)

// patternsOf returns the patterns for a folded word with marks, in its own spelling and in American.
func patternsOf(word string) []Pattern {
	if strings.Trim(word, marks) == "" {
		word = oneMark + anyMark // any word
	}
	first := strings.IndexAny(word, marks)
	start, rest := word[:first], word[first:]
	patterns := []Pattern{newPattern(start, rest)}
	americanRest := knownLetters.ReplaceAllStringFunc(rest, text.AmericanEnd)
	if americanRest != rest {
		patterns = append(patterns, newPattern(start, americanRest))
	}
	for _, americanStart := range text.AmericanStarts(start) {
		patterns = append(patterns, newPattern(americanStart, americanRest))
	}
	return patterns
}

var knownLetters = regexp.MustCompile(`[^` + marks + `]+`)

func newPattern(start, rest string) Pattern {
	p := Pattern{Start: start, inner: knownLetters.FindString(rest), Expression: start + wildcardExpressions.Replace(rest)}
	if rest != anyMark {
		p.whole = regexp.MustCompile("^" + p.Expression + "$") // words hold no character that it treats specially
	}
	return p
}

// IsPrefix reports whether every word with the pattern's start fits it.
func (p Pattern) IsPrefix() bool { return p.whole == nil }

func (p Pattern) fits(word string) bool {
	return strings.HasPrefix(word, p.Start) && (p.whole == nil || strings.Contains(word, p.inner) && p.whole.MatchString(word))
}

// letters counts those of a word that are not marks.
func letters(word string) int {
	return utf8.RuneCountInString(word) - strings.Count(word, anyMark) - strings.Count(word, oneMark) - strings.Count(word, optionalMark)
}
