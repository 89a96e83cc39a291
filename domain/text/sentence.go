package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// leadingAbbreviations always have more of their sentence after them.
	leadingAbbreviations = strings.Fields(`e.g eg i.e ie cf vs viz approx ca fig figs eq eqs eqn eqns ref refs sect tab
		ch chap vol vols pp suppl thm alg dr drs prof mr mrs st mt`)
	// closingAbbreviations may end a sentence, and so may initials.
	closingAbbreviations = strings.Fields(`al etc resp inc ltd co corp jr sr sp spp subsp var cv no nos sec ed eds def app
		dept univ proc natl acad sci jan feb mar apr jun jul aug sep sept oct nov dec`)
	// openers are the words whose capital shows that a sentence starts, since they are not names.
	openers = strings.Fields(`A After All Also Although An As At Because Both But By Each Figure Finally First For From
		Furthermore Given Hence Here However If In Indeed It Its Many Moreover Most Note On One Our Second Since Some Such
		Table That The Their Then There Therefore These They This Those Thus To Together Using We When While With`)

	initials = regexp.MustCompile(`^(?:\p{Lu}|\pL{1,2}(?:\.-?\pL)+)$`)
	// trailingMarker is a citation set after the full stop, as superscripts are.
	trailingMarker = regexp.MustCompile(`^(?:,?\[[\d,;\pZ\p{Pd}]+\])+`)
)

const openingMarks, closingMarks = `([{"'“‘«`, `)]}"'”’»`

// Sentences splits prose into its sentences. A line break always ends one; the full
// stop of an abbreviation, an initial or a number does not.
func Sentences(s string) []string {
	var sentences []string
	for line := range strings.Lines(s) {
		for line = strings.TrimSpace(line); line != ""; {
			end := sentenceEnd(line)
			sentences, line = append(sentences, line[:end]), strings.TrimSpace(line[end:])
		}
	}
	return sentences
}

func sentenceEnd(s string) int {
	for at, r := range s {
		switch r {
		case '。', '？', '！':
			return at + utf8.RuneLen(r)
		case '.', '?', '!':
			rest := strings.TrimLeft(s[at+1:], closingMarks)
			if strings.HasPrefix(rest, "[") {
				rest = rest[len(trailingMarker.FindString(rest)):]
			}
			if next := strings.TrimLeftFunc(rest, unicode.IsSpace); len(next) < len(rest) && breaksBetween(s[:at], r, next) {
				return len(s) - len(rest)
			}
		}
	}
	return len(s)
}

func breaksBetween(before string, stop rune, after string) bool {
	last := strings.TrimLeftFunc(before[strings.LastIndexAny(before, " \u00a0([")+1:], func(r rune) bool { return !isWordRune(r) })
	next, _, _ := strings.Cut(after, " ")
	next = strings.TrimLeft(next, openingMarks)
	switch abbreviation := strings.ToLower(last); {
	case stop != '.':
	case slices.Contains(leadingAbbreviations, abbreviation):
		return false
	case slices.Contains(closingAbbreviations, abbreviation), len(last) <= len("U.S.S.R") && initials.MatchString(last):
		return slices.Contains(openers, strings.TrimSuffix(next, ","))
	}
	// "mRNA" and "p53" can open a sentence, where "coli" cannot.
	return strings.ContainsFunc(next, func(r rune) bool { return isWordRune(r) && !unicode.IsLower(r) })
}
