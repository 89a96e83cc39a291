package query

import (
	"cmp"
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/text/discourse"
)

// Evidence is what a query found in one section of a paper.
type Evidence struct {
	Section string   `json:"section"`
	Words   []string `json:"words"` // as the paper spells them
	Quote   Quote    `json:"quote,omitempty"`
	// Purpose is set if this is the passage that best serves the query's purpose. Aptness
	// then says how well the whole paper does, from 0 to 1.
	Purpose discourse.Purpose `json:"purpose,omitempty"`
	Aptness float64           `json:"aptness,omitempty"`
}

const maxEvidenceWords = 8

type span struct{ start, end int }

func inTextOrder(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) }

// Why returns, section by section, the words that make d satisfy q. If q has
// a purpose, the passage that serves it best comes last.
func Why(q Query, d *Document) []Evidence {
	found := findings{document: d}
	if purposed, ok := q.(Purposed); ok {
		found.add(purposed.Query)
		return append(found.evidence(), purposed.bestPassage(d, found.phrases)...)
	}
	found.add(q)
	return found.evidence()
}

func (f *findings) evidence() (evidence []Evidence) {
	for s, spans := range f.spans {
		if len(spans) > 0 {
			slices.SortFunc(spans, inTextOrder)
			spans = withoutInner(spans)
			source := f.document.section(Section(s)).text
			evidence = append(evidence, Evidence{Section: Section(s).String(), Words: spellings(source, spans), Quote: quote(source, spans)})
		}
	}
	if len(f.authors) > 0 {
		evidence = append(evidence, Evidence{Section: "authors", Words: f.authors})
	}
	return evidence
}

// withoutInner drops the spans, which are in order, that lie within an earlier one.
func withoutInner(spans []span) []span {
	outer := spans[:1]
	for _, s := range spans {
		if s.end > outer[len(outer)-1].end {
			outer = append(outer, s)
		}
	}
	return outer
}

// findings are the places and the authors in those branches of a query that a document satisfies.
type findings struct {
	document *Document
	spans    [sectionCount][]span
	phrases  []Phrase
	authors  []string
}

// add takes in what q finds, and reports whether the document satisfies it. If not, nothing is added.
func (f *findings) add(q Query) (satisfied bool) {
	switch q := q.(type) {
	case All:
		before := *f
		if slices.ContainsFunc(q, func(part Query) bool { return !f.add(part) }) {
			*f = before
			return false
		}
		return true
	case AnyOf:
		for _, part := range q {
			satisfied = f.add(part) || satisfied
		}
		return satisfied
	case Phrase:
		return f.addPhrase(q, func(Section, run) bool { return true })
	case Near:
		return f.addNear(q)
	case *Line:
		return f.add(q.Query)
	case Author:
		if !q.Matches(f.document) {
			return false
		}
		for _, author := range f.document.authors {
			if q.pattern.MatchString(paper.Byline([]string{author})) && !slices.Contains(f.authors, author) {
				f.authors = append(f.authors, author)
			}
		}
		return true
	}
	return q.Matches(f.document)
}

// addPhrase takes in the matches of a phrase that count.
func (f *findings) addPhrase(p Phrase, counts func(Section, run) bool) (satisfied bool) {
	for s := range p.In.All() {
		section := f.document.section(s)
		for _, r := range p.runs(f.document, s) {
			if counts(s, r) {
				f.spans[s], satisfied = append(f.spans[s], section.shown(section.spanOf(r))), true
			}
		}
	}
	if satisfied {
		f.phrases = append(f.phrases, p)
	}
	return satisfied
}

// addNear takes in the words of both sides, but only where they are near each other.
func (f *findings) addNear(n Near) (satisfied bool) {
	var stretches [sectionCount][]run
	for s := range SectionsOf(n).All() {
		stretches[s] = n.runs(f.document, s)
	}
	for _, p := range Phrases(n) {
		satisfied = f.addPhrase(p, func(s Section, r run) bool {
			return slices.ContainsFunc(stretches[s], func(around run) bool { return around.first <= r.first && r.end <= around.end })
		}) || satisfied
	}
	return satisfied
}

// plainSpelling mends a match that starts or ends inside TeX's braces, as in \textbf{P}arsing.
var plainSpelling = strings.NewReplacer("\n", " ", "{", "", "}", "")

func spellings(source string, spans []span) []string {
	var words []string
	for _, s := range spans {
		word := plainSpelling.Replace(source[s.start:s.end])
		if !slices.ContainsFunc(words, func(seen string) bool { return strings.EqualFold(seen, word) }) {
			words = append(words, word)
		}
		if len(words) == maxEvidenceWords {
			break
		}
	}
	return words
}
