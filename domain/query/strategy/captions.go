package strategy

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An export or an appendix puts headings and footnotes among the searches. Searched, they would shift the
// numbers of the lines, or take the place of the last one.

var captions = []*regexp.Regexp{
	// Database: Embase
	regexp.MustCompile(`^(?i:databases?(?:\(s\))?|search strategy|search name|` +
		`date (?:run|of search|searched)|search date|last saved)\s*:`),
	// Ovid MEDLINE(R) <1946 to May 2031>
	regexp.MustCompile(`^(?i:ovid medline|embase <|medline \(|pubmed \()`),
	// Terms for diet:
	regexp.MustCompile(`^[^()"*$]+:$`),
	// -----
	regexp.MustCompile(`^[^\pL\pN()]*$`),
	// # Searches Results
	regexp.MustCompile(`^(?i:(?:#|id|no\.?|search(?:es| number| id#?)?|set|line)\s+` +
		`(?:add to builder|search(?:es| terms?)?|query|results))\b[\pL\s/]*$`),
}

// label names a database or a block of a strategy.
var label = regexp.MustCompile(`^(?:(?:(?i:ovid|medline|embase|pubmed|psycinfo|cinahl|scopus|web of science|ebsco(?:host)?|` +
	`via|search|strategy)[\s()]*)+|` +
	`Population|Participants|Intervention|Exposure|Compar(?:ison|ator)|Outcomes?|Study design|` +
	`(?:Concept|Block|Appendix|Table) (?:[A-Z]?\d+|[A-Z])\b[\pL\s.:-]*)$`)

// isLabel is false in our own language, in which each row is a query.
func isLabel(row string, d Dialect) bool { return d != Own && label.MatchString(row) }

func isCaption(row string, d Dialect) bool {
	return isLabel(row, d) || slices.ContainsFunc(captions, func(caption *regexp.Regexp) bool { return caption.MatchString(row) })
}

var (
	// searchMarks are a wildcard, a quotation mark, a tag, or an operator that prose does not have.
	searchMarks = regexp.MustCompile(`[*$"\[]|/$|\.\pL\pL\b|[A-Z]{2}[=(]|\s(?:OR|AND|NOT|adj\d*)\s`)
	// usesLines starts a search that refers to others.
	usesLines = regexp.MustCompile(`(?i)^\(*[#S]?\d+\)* (?:and|or|not|use) |^(?:or|and) ?/|^(?:limit|remove duplicates from|from) #?\d`)
	// mayNameLine finds a number that stands by itself.
	mayNameLine = regexp.MustCompile(`(?i)(?:^|\(|\b(?:and|or|not) )[#S]?\d{1,3}(?:$|[\s)])`)
)

func isSurelySearch(row string) bool {
	return searchMarks.MatchString(row) || usesLines.MatchString(row)
}

// mayBeSearch takes "otter or mink" for a search, and "Diet or prey terms" for a caption.
func mayBeSearch(row string) bool {
	first, _ := utf8.DecodeRuneInString(row)
	return isSurelySearch(row) || !unicode.IsUpper(first) && strings.Contains(row, " or ")
}

// isFootnote reports whether the first of the remaining rows is past the end of the strategy: the line before it
// has combined others, and no row is left that could use another line.
func isFootnote(before *Line, remaining []row, d Dialect) bool {
	continuesLine := func(r row) bool {
		return r.number != "" || usesLines.MatchString(r.text) || mayNameLine.MatchString(r.text)
	}
	return d != Own && before != nil && usesLines.MatchString(before.Text) && !slices.ContainsFunc(remaining, continuesLine)
}
