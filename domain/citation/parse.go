// Package citation reads references, tells which of them cite the same work,
// and finds the sentences that cite them.
package citation

import (
	"cmp"
	"slices"
	"strings"

	"citewatch/domain/citation/tagger"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

const (
	authorsField tagger.Field = iota + 1
	titleField
	yearField
	venueField
)

// Parse reads the fields of a printed reference. Those that it cannot find stay empty.
func Parse(raw string) paper.Reference { return shipped().Parse(raw) }

// Complete parses a reference that comes without a title. What its source said outranks what is read.
func Complete(ref paper.Reference) paper.Reference {
	if ref.Title != "" || ref.Raw == "" {
		return ref
	}
	read := Parse(ref.Raw)
	ref.Title, ref.Year, ref.Venue = read.Title, cmp.Or(ref.Year, read.Year), cmp.Or(ref.Venue, read.Venue)
	ref.DOI, ref.ArXiv, ref.PMID = cmp.Or(ref.DOI, read.DOI), cmp.Or(ref.ArXiv, read.ArXiv), cmp.Or(ref.PMID, read.PMID)
	if len(ref.Authors) == 0 {
		ref.Authors = read.Authors
	}
	return ref
}

// Parse is the function Parse with this parser's model.
func (p *Parser) Parse(raw string) paper.Reference {
	ref := paper.Reference{Raw: text.Tidy(raw)}
	entry := WithoutLabel(ref.Raw)
	words := splitWords(entry)
	fields := p.model.Tag(featuresOf(words))
	textOf := func(field tagger.Field) string {
		start, end := spanOf(fields, field)
		if start == end {
			return ""
		}
		return withOwnPunctuation(entry, words[start].start, words[end-1].end)
	}
	ref.Authors, ref.Title, ref.Venue = splitAuthors(textOf(authorsField)), textOf(titleField), textOf(venueField)
	ref.Year = likeliestYear(words, fields)
	addIdentifiers(&ref, entry)
	return ref
}

// spanOf returns the run of words that are in a field, which may be empty.
func spanOf(fields []tagger.Field, field tagger.Field) (start, end int) {
	start = max(slices.Index(fields, field), 0)
	for end = start; end < len(fields) && fields[end] == field; {
		end++
	}
	return start, end
}

// withOwnPunctuation returns s[start:end] with the marks beside it that are part of it and do not merely separate it.
func withOwnPunctuation(s string, start, end int) string {
	end = len(s) - len(strings.TrimLeft(s[end:], "?!+#%*"))
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"“", "”"}, {"‘", "’"}, {"$", "$"}, {`"`, `"`}} {
		opened, closed := strings.Count(s[start:end], pair[0]), strings.Count(s[start:end], pair[1])
		odd := pair[0] == pair[1] && opened%2 == 1
		switch {
		case (closed > opened || odd) && strings.HasSuffix(s[:start], pair[0]):
			start -= len(pair[0])
		case (opened > closed || odd) && strings.HasPrefix(s[end:], pair[1]):
			end += len(pair[1])
		}
	}
	return s[start:end]
}

// likeliestYear falls back on a year within the venue, as in "Proc. ICML 2019".
func likeliestYear(words []word, fields []tagger.Field) int {
	for _, wanted := range []tagger.Field{yearField, venueField} {
		for i, field := range fields {
			if field == wanted && words[i].shape == yearNumber {
				return yearOf(words[i].folded)
			}
		}
	}
	return 0
}
