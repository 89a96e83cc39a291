package query

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/text"
)

// firstReleaseSymbol finds the symbols of the first release's language: a quotation, a field, a purpose, a bracket, a minus or a word.
var firstReleaseSymbol = regexp.MustCompile(`[` + quotes + `][^` + quotes + `]*[` + quotes + `]|(?i:title|abstract|body|header|venue|any|author):|` +
	`(?i:purpose):[^\s()]+|[()]|-+|[^\s()` + quotes + `]+`)

// FromFirstRelease rewrites a query of the first release so that it finds all that it found then. That release
// stemmed every word, and read all but a final * as punctuation. Distances and wildcards, with which
// it could find nothing, are left to mean what their writer wanted, if the query can be read so.
func FromFirstRelease(input string) string {
	withSyntax := rewriteTerms(input, true)
	if _, err := Parse(withSyntax); err == nil {
		return withSyntax
	}
	return rewriteTerms(input, false)
}

func rewriteTerms(input string, keepsSyntax bool) string {
	type context struct{ excluded, isName bool }
	groups, next := []context{{}}, context{}
	rest := input
	return firstReleaseSymbol.ReplaceAllStringFunc(input, func(symbol string) string {
		_, rest, _ = strings.Cut(rest, symbol)
		switch lower := strings.ToLower(symbol); {
		case symbol == "NOT", symbol == "-" && !strings.HasPrefix(rest, " "):
			next.excluded = !next.excluded
		case symbol == "(":
			groups = append(groups, next)
		case symbol == ")":
			groups = groups[:max(1, len(groups)-1)]
			next = groups[len(groups)-1]
		case symbol[0] == '-', lower == "and", lower == "or", strings.HasPrefix(lower, purposeName+":"):
		case strings.HasSuffix(lower, ":") && isField(strings.TrimSuffix(lower, ":")):
			next.isName = lower == string(authorField)+":"
		default:
			own := next
			next = groups[len(groups)-1]
			switch {
			case own.isName:
			case keepsSyntax && syntaxThatFoundNothing.MatchString(symbol):
				return strings.ReplaceAll(symbol, "$", "*")
			default:
				return rewriteTerm(symbol, own.excluded)
			}
		}
		return symbol
	})
}

var syntaxThatFoundNothing = regexp.MustCompile(`^(?i:(?:near|pre|w)/\d+|adj\d*|~\d+|"?\pL+[?#]\pL+[*$]?"?)$`)

func rewriteTerm(symbol string, excluded bool) string {
	stub, truncated := strings.CutSuffix(strings.TrimRight(strings.Trim(symbol, quotes), ",;. "), "*")
	old := text.Words(stub)
	switch {
	case len(old) == 0 && strings.Trim(symbol, "&|") == "":
		return symbol
	case len(old) == 0:
		return ""
	}
	// "organisation" had the stem of "organisational". Their American spellings have two.
	widened := false
	for i, word := range old {
		stem := text.Stem(word)
		isTruncated := truncated && i == len(old)-1
		if !excluded && !isTruncated && strings.HasSuffix(stem, "is") && text.StemOf(word) != stem {
			old[i], widened = stem+"*", true
		}
	}
	if !widened && meansAsBefore(symbol, truncated, excluded) {
		return symbol
	}
	rewritten := strings.Join(old, " ")
	if truncated {
		rewritten += "*"
	}
	if symbols, err := lex(rewritten); len(old) > 1 || err != nil || symbols[0].kind != words {
		return `"` + rewritten + `"`
	}
	if strings.HasSuffix(stub, "$") && !excluded && !strings.HasSuffix(rewritten, "*") && len(rewritten) >= minWildcardLetters {
		return "(" + rewritten + " OR " + rewritten + "*)" // it was surely meant as Ovid's truncation
	}
	return rewritten
}

// meansAsBefore reports whether a symbol finds today all that it found in the first release.
// An exclusion may have become more exact, since the query then finds more.
func meansAsBefore(symbol string, truncated, excluded bool) bool {
	q, err := Parse(symbol)
	p, isPhrase := q.(Phrase)
	if err != nil || !isPhrase || ebscoDistance.MatchString(symbol) {
		return false
	}
	typed := p.TypedWords()
	if last := typed[len(typed)-1]; truncated && last.Patterns != nil && last.Patterns[0].IsPrefix() {
		typed = typed[:len(typed)-1]
	}
	return !slices.ContainsFunc(typed, func(w Word) bool { return w.Patterns != nil || !excluded && (w.Signed || w.Spellings != nil) })
}
