package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"citewatch/domain/text"
)

// A Term is a word or a phrase as it was typed, with how it is to be read.
type Term struct {
	Typed     string
	In        Sections
	Wildcards Wildcards
	// Exact has each word find only itself and its plural, rather than all words with its stem.
	Exact bool
}

// Limits of a term with wildcards. Fewer letters would match nearly every paper, and more wildcards take long to try.
const (
	minWildcardLetters = 2
	maxWildcards       = 20
)

// Phrase reads the term. A mistake is reported as an *Error.
func (t Term) Phrase() (Phrase, error) {
	marked := t.Wildcards.mark(t.Typed)
	tokens := text.Tokens(marked)
	if err := t.check(tokens); err != nil {
		return Phrase{}, err
	}
	p := Phrase{In: t.In, Typed: t.Typed, Length: len(tokens)}
	for at, token := range tokens {
		p.Words = append(p.Words, t.wordsOf(at, token, marked[token.Start:token.End])...)
		text.EachCompound(tokens[at:], nil, func(c text.Compound) {
			if w, ok := t.joined(at, tokens[at:at+c.Tokens], c); ok {
				p.Words = append(p.Words, w)
			}
		})
	}
	return p, nil
}

// check refuses a term that has no word, or whose wildcards go beyond the limits.
func (t Term) check(tokens []text.Token) error {
	allLetters, mostWildcards := 0, 0
	for _, token := range tokens {
		own := letters(token.Word)
		allLetters += own
		mostWildcards = max(mostWildcards, utf8.RuneCountInString(token.Word)-own)
	}
	switch {
	case len(tokens) == 0:
		return t.mistake("“"+t.Typed+"” has no word to look for", "Remove it.")
	case mostWildcards > 0 && allLetters < minWildcardLetters:
		return t.mistake(fmt.Sprintf("a wildcard needs at least %d letters beside it", minWildcardLetters), "Type more of the word, as in mustel*.")
	case mostWildcards > maxWildcards:
		return t.mistake(fmt.Sprintf("a word has more than %d wildcards", maxWildcards), "Use one * in their place.")
	}
	return nil
}

func (t Term) mistake(problem, advice string) error {
	return &Error{Query: t.Typed, Problem: problem, Advice: advice}
}

// wordsOf returns the word for one token of the term, and for an acronym its plural or singular too.
func (t Term) wordsOf(at int, token text.Token, typed string) []Word {
	if sign := token.Sign(); sign != "" && !strings.ContainsAny(token.Word, marks) {
		return []Word{{From: at, To: at + 1, Stem: token.American() + sign, Signed: true}}
	}
	w := t.word(at, at+1, token.Word, token.Stem)
	if other := singularOrPlural(typed, token.Word); other != "" && w.Stemmed() {
		return []Word{w, {From: at, To: at + 1, Stem: other}}
	}
	return []Word{w}
}

// singularOrPlural returns the stem of an acronym's plural, or of its singular, where that is not its own.
func singularOrPlural(typed, word string) string {
	const pluralEnd = len("As")
	if singular, isPlural := strings.CutSuffix(word, "s"); isPlural && text.UnstemmedPlural(singular) != "" {
		if end := typed[len(typed)-pluralEnd:]; InCapitals(end[:1]) && end[1] == 's' {
			return text.StemOf(singular)
		}
	}
	return text.UnstemmedPlural(word)
}

// joined returns the word that some of a term's tokens make together, unless it would say less than they do.
func (t Term) joined(at int, parts []text.Token, c text.Compound) (Word, bool) {
	signed := strings.ContainsAny(c.Word, "+-#")
	dropsSign := parts[len(parts)-1].Sign() != "" && !signed
	standsForAnyWord := c.Spaced && slices.ContainsFunc(parts, func(part text.Token) bool { return letters(part.Word) == 0 })
	if len(parts) == 1 || dropsSign || standsForAnyWord || signed && strings.ContainsAny(c.Word, marks) {
		return Word{}, false
	}
	if signed {
		return Word{From: at, To: at + len(parts), Stem: c.Stem, Signed: true}, true
	}
	w := t.word(at, at+len(parts), c.Word, c.Stem)
	w.Single = w.Single || c.Spaced
	// A longer word loses more of its ending: "multimode" has the stem of "multimodal", though "mode" has not that of "modal".
	last := parts[len(parts)-1]
	head, endsInLast := strings.CutSuffix(c.Word, last.American())
	overStemmed := endsInLast && len(c.Stem) < len(head+last.Stem)
	if overStemmed && w.Stemmed() && last.Gap != text.Apostrophe {
		for _, form := range text.Inflections(last.American()) {
			w.Spellings = append(w.Spellings, head+form)
		}
	}
	return w, true
}

func (t Term) word(from, to int, spelled, stem string) Word {
	w := Word{From: from, To: to, Stem: stem}
	switch {
	case strings.ContainsAny(spelled, marks):
		w.Patterns = patternsOf(spelled)
		// The start of a word stands in for its stem, and is cut to one where that is safe.
		start := w.Patterns[0].Start
		w.Stem, w.Single = start, start == ""
		if strings.HasPrefix(start, text.Stem(start)) {
			w.Stem = text.Stem(start)
		}
	case t.Exact:
		w.Spellings = text.WithPlurals(spelled)
	}
	return w
}

// Scattered reads the term as its words in any order, with at most so many others among them. Each word may
// be that far from the rest, so with three or more it finds a little more than was asked.
func (t Term) Scattered(between int) (Query, error) {
	parts := slices.DeleteFunc(strings.Fields(t.Typed), func(part string) bool { return len(text.Words(part)) == 0 })
	if between > MaxBetween || len(parts) > MaxDepth {
		return nil, t.mistake(fmt.Sprintf("a distance can be at most %d words, among at most %d", MaxBetween, MaxDepth), "Use AND instead.")
	}
	if len(parts) < 2 {
		return t.Phrase()
	}
	var q Query
	for i, part := range parts {
		t.Typed = part
		p, err := t.Phrase()
		switch {
		case err != nil:
			return nil, err
		case i == 0:
			q = p
		default:
			// The words still to come may be among those between.
			q = Near{First: q, Second: p, Between: between + len(parts) - 1 - i}
		}
	}
	return q, nil
}
