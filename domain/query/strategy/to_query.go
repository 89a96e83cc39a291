package strategy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

// buildQueries gives the strategy and its lines their queries.
func (s *Strategy) buildQueries() error {
	f := newConverter(queryTarget{s.Dialect.grammar()})
	whole, err := f.convert(s.result, nil, wanted)
	if err != nil {
		return err
	}
	if whole.form == nil || !query.AsksForSomething(*whole.form) {
		return mistake("Add words for its subject.", "the result has nothing that can be looked for in a paper's words")
	}
	s.Query = *whole.form
	if len(s.Searches()) == 1 {
		s.Query = query.Parts(s.Query)[0]
	}

	var unused []*Line
	for _, l := range s.Searches() {
		at := slices.IndexFunc([]role{wanted, excluded, spared}, func(r role) bool {
			_, used := f.done[lineInRole{l, r}]
			return used
		})
		if at < 0 {
			unused = append(unused, l)
		} else if r := f.done[lineInRole{l, role(at)}]; r.form != nil {
			l.Query = *r.form
		}
	}
	for _, l := range unused {
		r, err := f.convertLine(l, wanted)
		if err != nil {
			return err
		}
		l.note("The last line does not use this one, so it finds nothing for you.")
		if r.form != nil {
			l.Query = *r.form
		}
	}
	return nil
}

// A queryTarget is the target that makes our own queries.
type queryTarget struct{ *grammar }

type queryReading = reading[query.Query]

func (queryTarget) Own(q ownQuery, _ *Line, _ role) (queryReading, error) {
	topic, _ := query.Topic(q.Query)
	return exactly(topic), nil
}

func (queryTarget) Line(l *Line, _ role, q query.Query) query.Query {
	return &query.Line{Query: q, Name: l.Name}
}

func (queryTarget) Join(o operator, parts []query.Query) query.Query {
	switch o {
	case or:
		var all query.AnyOf
		for _, part := range parts {
			if inner, ok := part.(query.AnyOf); ok {
				all = append(all, inner...)
			} else {
				all = append(all, part)
			}
		}
		return all
	case not:
		return query.All{parts[0], query.Not{Query: parts[1]}}
	}
	return query.All(parts)
}

func (queryTarget) Near(o *operation, sides []query.Query, l *Line, r role) queryReading {
	n := o.distance
	n.First, n.Second = sides[0], sides[1]
	shareSection := query.SectionsOf(n.First)&query.SectionsOf(n.Second) != 0
	if query.HasPlace(n.First) && query.HasPlace(n.Second) && shareSection {
		n.SkipsStopWords = n.SkipsStopWords && r != excluded
		return exactly[query.Query](n)
	}
	if r == excluded {
		l.note("A distance to more than words and phrases cannot be measured, so it excludes nothing.")
		return untestable[query.Query]()
	}
	l.note("A distance to more than words and phrases cannot be measured, so it is read as AND.")
	return exactly[query.Query](query.All(sides))
}

// checkTags are headings that indexers give to nearly every paper, and that authors do not write.
var checkTags = []string{"human", "humans", "male", "female"}

func (m queryTarget) Term(t *term, l *Line, r role) (queryReading, error) {
	var in query.Sections
	for _, own := range t.tags {
		if own.kind == inText {
			in |= own.in
		}
	}
	first := slices.MinFunc(t.tags, func(a, b tag) int { return int(a.kind - b.kind) })
	hasKeywords := slices.ContainsFunc(t.tags, func(own tag) bool { return own.kind == asHeading })
	hasIndexing := m.hasHeadings && (hasKeywords || slices.ContainsFunc(t.tags, tag.takesInIndexing))
	name := strings.ToLower(t.text)
	isCheckTag := first.kind == asHeading && slices.Contains(checkTags, name) || hasIndexing && name == "humans"
	switch {
	case in != 0 && r == spared && hasIndexing:
		l.note("The database would spare a paper from this exclusion by its indexing too. That is not known here, so it excludes nothing.")
	case in != 0 && !isCheckTag:
		if hasKeywords && r != excluded {
			in |= query.InSummary // the words of a keyword stand there, if anywhere
		}
		return m.words(t, in, r)
	case first.kind == asAuthor:
		author, err := query.ByAuthor(strings.Trim(t.text, "*$? "))
		return exactly[query.Query](author), err
	case first.kind == asDate:
		l.note("Its dates are dropped, since an alert is for the papers to come.")
		return assumedTrue[query.Query](), nil
	case r != wanted:
		l.note("Indexing is not known here, so it excludes nothing.")
	case isCheckTag, first == languageTag:
		l.note("“%s” cannot be tested here, and is taken to hold for every paper.", text.Shorten(t.text, maxQuotedLength))
		return assumedTrue[query.Query](), nil
	case first.kind == asIndexing:
		l.note("“%s” cannot be tested here, and is left out.", text.Shorten(t.text, maxQuotedLength))
	case first.kind == asType:
		l.note("Publication types, subsets and subheadings are not known here. " +
			"By themselves they keep no paper out. As alternatives to words, they count as their own words.")
		return m.typeWords(t)
	default:
		l.note("Headings and keywords count as their words, in the title or abstract. Narrower headings are not known.")
		words, err := m.heading(t)
		words.byHeadings = true
		return words, err
	}
	return untestable[query.Query](), nil
}

// typeWords lets the words of a type stand in for it. An abbreviation that is not known has none, and may hold for any paper.
func (m queryTarget) typeWords(t *term) (queryReading, error) {
	name := cmp.Or(subheadings[strings.ToLower(t.text)], t.text)
	if len(name) <= len("dt") {
		return assumedTrue[query.Query](), nil
	}
	standIn, err := m.heading(&term{text: name, tags: t.tags})
	return queryReading{form: standIn.form, untestable: true}, err
}

func (m queryTarget) words(t *term, in query.Sections, r role) (queryReading, error) {
	if in == query.InVenue && text.IsStopWord(strings.ToLower(t.text)) {
		return untestable[query.Query](), nil // a journal's "and" is often printed as &
	}
	if words := strings.Fields(t.text); len(words) > 1 && t.tags[0] == untaggedTag && !t.quoted {
		return m.allWords(words, t, r)
	}
	own := query.Term{Typed: t.text, In: in, Wildcards: m.wildcards, Exact: r == excluded || !m.stems(t)}
	if t.braced {
		own.Wildcards = query.Wildcards{}
	}
	if t.scattered != nil && (r != excluded || m.sideBySide != asNeighbours) {
		q, err := own.Scattered(*t.scattered)
		return exactly(q), err
	}
	phrase, err := own.Phrase()
	return exactly[query.Query](phrase), err
}

// allWords is for PubMed, where only a tag or quotation marks make a phrase.
func (m queryTarget) allWords(words []string, t *term, r role) (queryReading, error) {
	var all query.All
	for _, word := range words {
		if r != excluded && text.IsStopWord(strings.ToLower(word)) {
			continue // PubMed drops them
		}
		own, err := m.words(&term{text: word, tags: t.tags}, query.InSummary, r)
		if err != nil {
			return own, err
		}
		all = append(all, *own.form)
	}
	if len(all) == 0 {
		return untestable[query.Query](), nil
	}
	return exactly[query.Query](all), nil
}

var (
	// headingExtras are a subheading, a qualifier in brackets, and the "as Topic" of MeSH.
	headingExtras = regexp.MustCompile(`(?i)\s*/\s*\pL[^/]*$|\s+[(\[].*|\s+as topic$|\+$`)
	twoNames      = regexp.MustCompile(`(?i)^([\pL-]+) (?:and|&) ([\pL-]+)$`)
)

// heading asks for a heading's words in any order, since many are inverted: "Infant, Newborn". One such as "Oceans and Seas" has two names.
func (m queryTarget) heading(t *term) (queryReading, error) {
	name, join := headingExtras.ReplaceAllString(t.text, ""), and
	if twoNames.MatchString(name) {
		join = or
	}
	var parts []query.Query
	for typed := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == ' ' || r == ',' }) {
		if words := text.Words(typed); len(words) == 0 || len(words) == 1 && text.IsStopWord(words[0]) {
			continue
		}
		phrase, err := query.Term{Typed: typed, In: query.InSummary, Wildcards: m.wildcards}.Phrase()
		if err != nil {
			return queryReading{}, err
		}
		parts = append(parts, phrase)
	}
	switch len(parts) {
	case 0:
		return m.words(t, query.InSummary, wanted)
	case 1:
		return exactly(parts[0]), nil
	}
	words := m.Join(join, parts)
	// The words may also be written in one, as in "Breast Feeding".
	whole, err := query.Term{Typed: name, In: query.InSummary, Wildcards: m.wildcards}.Phrase()
	if err == nil && whole.Length == 2 && len(whole.WholeWords()) > 0 {
		words = query.AnyOf{whole, words}
	}
	return exactly(words), nil
}
