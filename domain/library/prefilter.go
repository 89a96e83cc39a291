package library

import (
	"slices"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A prefilter is what the index of lexemes can tell about a query, before any row is read.
type prefilter struct {
	// needed is true of every row that matches. If sufficient is set, it is true of no other row.
	needed     tsquery
	sufficient bool
	// These pick the doubtful rows. Where mayMatch is true, the query may match although its SQL says no.
	// Where mayFail is true, it may fail although its SQL says yes.
	mayMatch, mayFail tsquery
	// checks counts the phrases and names that SQL has to look for in a row.
	checks int
}

func prefilterOf(q query.Query) prefilter {
	switch q := q.(type) {
	case query.Phrase:
		return phrasePrefilter(q)
	case query.Author:
		var surnames []tsquery
		for _, surname := range q.Person.Surnames() {
			surnames = append(surnames, lexeme(surnameTag, surname))
		}
		return prefilter{needed: anyOf(surnames...), mayMatch: noRow, mayFail: noRow, checks: 1}
	case query.Not:
		excluded := prefilterOf(q.Query)
		s := prefilter{needed: anyRow, sufficient: excluded.sufficient, checks: excluded.checks}
		s.mayMatch, s.mayFail = excluded.mayFail, excluded.mayMatch
		if s.sufficient {
			s.needed = excluded.needed.negated()
		}
		return s
	case query.AnyOf:
		return joinPrefilters(q, anyOf)
	case query.Near:
		both := joinPrefilters(query.Parts(q), allOf)
		return prefilter{needed: both.needed, mayMatch: both.needed, mayFail: noRow}
	}
	return joinPrefilters(query.Parts(q), allOf)
}

func joinPrefilters(parts []query.Query, join func(...tsquery) tsquery) prefilter {
	joined := prefilter{sufficient: true}
	var needed, mayMatch, mayFail []tsquery
	for _, part := range parts {
		s := prefilterOf(part)
		needed = append(needed, s.needed)
		mayMatch = append(mayMatch, s.mayMatch)
		mayFail = append(mayFail, s.mayFail)
		joined.sufficient = joined.sufficient && s.sufficient
		joined.checks += s.checks
	}
	joined.needed = join(needed...)
	joined.mayMatch = anyOf(mayMatch...)
	joined.mayFail = anyOf(mayFail...)
	if joined.sufficient {
		joined.checks = 1
	}
	return joined
}

// phrasePrefilter leaves in doubt what the SQL of a phrase does not look for: compounds, and joins of only some of its words.
func phrasePrefilter(p query.Phrase) prefilter {
	only := p.Words[0]
	isOneLexeme := p.Length == 1 && (only.Patterns == nil || only.Patterns[0].IsPrefix())
	s := prefilter{sufficient: isOneLexeme, mayFail: noRow, checks: 1}
	var needed, doubts []tsquery
	for section := range p.In.All() {
		covering := make([][]tsquery, p.Length)
		var unchecked []tsquery
		for _, w := range p.Words {
			single, compound := wordLexemes(w, section)
			for place := w.From; place < w.To; place++ {
				covering[place] = append(covering[place], single, compound)
			}
			unchecked = append(unchecked, compound)
			if joinsSomeWords := w.To-w.From > 1 && w.To-w.From < p.Length; joinsSomeWords {
				unchecked = append(unchecked, single)
			}
		}
		places := make([]tsquery, p.Length)
		for place := range places {
			places[place] = anyOf(covering[place]...)
		}
		here, outdated := allOf(places...), firstReleaseLexemes(p, section)
		needed = append(needed, here, outdated)
		if !s.sufficient {
			doubts = append(doubts, outdated, allOf(here, anyOf(unchecked...)))
		}
	}
	s.needed, s.mayMatch = anyOf(needed...), anyOf(doubts...)
	return s
}

// wordLexemes returns two conditions on a section's lexemes: that one of its tokens matches a word, and that one of its compounds does.
func wordLexemes(w query.Word, s query.Section) (single, compound tsquery) {
	stemTag, wordTag := sections[s].stemTag, sections[s].wordTag
	var singles, compounds []tsquery
	if w.Stemmed() {
		singles = append(singles, lexeme(stemTag, w.Stem))
		compounds = append(compounds, lexeme(stemTag+tightTag, w.Stem))
	}
	for _, spelling := range w.Spellings {
		singles = append(singles, lexeme(wordTag, spelling))
		compounds = append(compounds, lexeme(wordTag+tightTag, spelling))
	}
	for _, pattern := range w.Patterns {
		if pattern.Start == "" {
			return anyRow, noRow
		}
		singles = append(singles, lexeme(wordTag, pattern.Start)+":*")
		compounds = append(compounds, lexeme(wordTag+tightTag, pattern.Start)+":*")
	}
	for _, stem := range w.SpacedStems() {
		compounds = append(compounds, lexeme(stemTag+spacedTag, stem))
	}
	switch {
	case w.Single:
		compounds = nil
	case w.Signed:
		singles = nil
	}
	return anyOf(singles...), anyOf(compounds...)
}

// firstReleaseLexemes are those under which the first release filed a stemmed phrase, where they differ from today's.
// With them "tumour" and "TNF-α" still find a paper that waits to be reindexed.
func firstReleaseLexemes(p query.Phrase, s query.Section) tsquery {
	typed := p.TypedWords()
	if slices.ContainsFunc(typed, func(w query.Word) bool { return !w.Stemmed() || w.Signed }) {
		return noRow
	}
	lexemes, outdated := []tsquery{lexeme(currentFormat, "").negated()}, false
	for _, word := range text.Words(p.Typed) {
		lexemes = append(lexemes, lexeme(sections[s].stemTag, text.Stem(word)))
		outdated = outdated || text.RespellsWord(word)
	}
	if !outdated {
		return noRow
	}
	return allOf(lexemes...)
}
