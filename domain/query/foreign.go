package query

import (
	"regexp"
	"strings"
)

// A foreignForm is syntax of another search system. Read as words it would match nothing, and nobody would notice.
type foreignForm struct {
	pattern         *regexp.Regexp
	problem, advice string
}

const (
	unknownField    = "is a field tag that is not known here"
	unknownOperator = "is not an operator here"

	fieldAdvice    = "Write title:word, abstract:word or author:name, or put the words in quotation marks."
	distanceAdvice = "Write NEAR/3 for at most three words between, or PRE/3 to keep the order too. If it is a word, put it in quotation marks."
)

// foreignForms are tried on the rest of the query at the start of each bare word. Their first group is what the message names.
var foreignForms = []foreignForm{
	{regexp.MustCompile(`^[^\s()"]*?(\[[A-Za-z][A-Za-z /:~-]+\d*\])(?:$|\PL)`), unknownField, fieldAdvice},
	{regexp.MustCompile(`^([A-Za-z]{2,} ?=)`), unknownField, fieldAdvice},
	{regexp.MustCompile(`^([A-Z]{3,}(?:-[A-Z]+)+|[A-Z]{6,})\(`), unknownField, fieldAdvice},
	{regexp.MustCompile(`^[^\s()"]*?(\.[a-z]{2}(?:,[a-z]{2})*\.|\.[a-z]{2}(?:,[a-z]{2})+|:[a-z]{2}(?:,[a-z]{2})*|/(?:exp|de|mj))(?:$|[\s)])`),
		unknownField, fieldAdvice},
	{regexp.MustCompile(`^((?i:(?:next|onear|before|after|within|adj|[np])/\d+|(?:near|next|pre)\d+)|` +
		`(?i:near|pre|w)/[^\s\d]?|/\d+|NEXT|SAME|XOR|WITHIN)(?:$|[\s("])`),
		unknownOperator, distanceAdvice},
	{regexp.MustCompile(`^([^\s()"$]*\pL\$\d?)(?:$|[\s)])`),
		"has a $, which is no wildcard here", "Write * for any ending, or ? for one character or none."},
	{regexp.MustCompile(`^([^\s()"]*~\d*|\pL{4,}\^[\d.]+)(?:$|[\s)])`),
		"asks for similar words or a weight, which keywords do not have", `Use a wildcard, as in mustel*, or a distance, as in "otter diet"~3.`},
	{regexp.MustCompile(`^(!)[\pL("]`), unknownOperator, "Write NOT."},
	{regexp.MustCompile(`^(\{)`), "does not make a phrase here", "Use quotation marks."},
	{regexp.MustCompile(`^(#\d+)\b`),
		"refers to a line, and there is none", "Paste the whole strategy, with each search on a line of its own."},
	{regexp.MustCompile(`^(\d{4}\.\.\d*)`),
		"is a range of years", "Leave it out: an alert is for new papers, and a search has filters for dates."},
}

// ebscoDistance is an operator only between two terms. Elsewhere N2 is nitrogen.
var ebscoDistance = regexp.MustCompile(`^[NW]\d\d?$`)

func refuseForeign(input string, at int) error {
	word := input[at : at+wordLength(input[at:])]
	if isPlain := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz*") == ""; isPlain && !strings.HasPrefix(input[at+len(word):], " =") {
		return nil
	}
	const longest = 200 // bytes, which keeps the reading of a long query linear
	for _, form := range foreignForms {
		rest := input[at:min(len(input), at+longest)]
		if found := form.pattern.FindStringSubmatchIndex(rest); found != nil {
			return &Error{input, at + found[2], "“" + rest[found[2]:found[3]] + "” " + form.problem, form.advice}
		}
	}
	return nil
}

func refuseEBSCODistance(input string, symbols []symbol) error {
	for i := 1; i < len(symbols)-1; i++ {
		before, s, after := symbols[i-1].kind, symbols[i], symbols[i+1].kind
		isBetweenTerms := (before == words || before == closeBracket) && (after == words || after == openBracket)
		if s.kind == words && !s.quoted && isBetweenTerms && ebscoDistance.MatchString(s.text) {
			return &Error{input, s.offset, "“" + s.text + "” may be a word, or EBSCO's way to give a distance", distanceAdvice}
		}
	}
	return nil
}
