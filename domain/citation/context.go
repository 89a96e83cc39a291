package citation

import (
	"strings"
	"unicode/utf8"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

const (
	maxContexts     = 3
	maxContextBytes = 500
)

// A marker is a place in a sentence that cites an entry of the bibliography.
type marker struct {
	at    int // a byte offset
	entry int
}

// A style finds the markers in a sentence.
type style func(sentence string) []marker

// AddContexts gives each reference of r that has none the first few sentences that cite it.
// Markers may be labels, as in "[3-5]" and "(3, 4)", or authors and a year.
func AddContexts(r *paper.Record) {
	if len(r.Sections) == 0 || len(r.References) == 0 {
		return
	}
	var sentences []string
	for _, section := range r.Sections {
		sentences = append(sentences, text.Sentences(section.Text)...)
	}
	for entry, contexts := range contextsInOwnStyle(sentences, r.References) {
		if len(r.References[entry].Contexts) == 0 {
			r.References[entry].Contexts = contexts
		}
	}
}

// contextsInOwnStyle tries each style of citing, and keeps the one that the paper uses.
// What looks like another style is an equation's number, an interval or a list.
func contextsInOwnStyle(sentences []string, references []paper.Reference) map[int][]string {
	best := contextsIn(sentences, labelStyle(references, '[', ']'))
	// Round brackets also number equations, so they must clearly win, and reach a third of the references.
	round := contextsIn(sentences, labelStyle(references, '(', ')'))
	if len(round) > 2*len(best) && 3*len(round) > len(references) {
		best = round
	}
	// Names with years are seldom chance, so they win even against more numbers if they reach half of the references.
	byName := contextsIn(sentences, authorYearStyle(references))
	if len(byName) > len(best) || 2*len(byName) > len(references) {
		best = byName
	}
	return best
}

// contextsIn returns the citing sentences of each entry that has any in a style.
func contextsIn(sentences []string, markersIn style) map[int][]string {
	contexts := map[int][]string{}
	lastQuoted := map[int]int{} // the sentence, counted from 1
	for i, sentence := range sentences {
		for _, m := range markersIn(sentence) {
			if len(contexts[m.entry]) < maxContexts && lastQuoted[m.entry] != i+1 {
				lastQuoted[m.entry] = i + 1
				contexts[m.entry] = append(contexts[m.entry], excerptAround(sentence, m.at))
			}
		}
	}
	return contexts
}

// excerptAround cuts a long sentence down to the words that lead up to an offset and a few after it.
func excerptAround(sentence string, at int) string {
	if len(sentence) <= maxContextBytes {
		return sentence
	}
	start := max(0, min(at-maxContextBytes*3/4, len(sentence)-maxContextBytes))
	excerpt := strings.ToValidUTF8(sentence[start:start+maxContextBytes], "")
	if start+maxContextBytes < len(sentence) {
		excerpt = text.Shorten(excerpt, utf8.RuneCountInString(excerpt)-1)
	}
	if start > 0 {
		excerpt = "…" + excerpt[strings.IndexByte(excerpt[:len(excerpt)/4], ' ')+1:]
	}
	return excerpt
}
