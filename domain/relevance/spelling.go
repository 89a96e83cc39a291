package relevance

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A Spelling has, for each stem and phrase that is worth showing, the words as some papers write them.
type Spelling map[string]string

// SpellingOf returns the spelling of some records.
func SpellingOf(records ...paper.Record) Spelling {
	spelling := Spelling{}
	for _, r := range records {
		// The abstract comes first because titles are often capitalised.
		spelling.read(r.Abstract)
		spelling.read(r.Title)
		for _, section := range r.Sections {
			spelling.read(section.Text)
		}
	}
	return spelling
}

func (s Spelling) read(passage string) {
	tokens := text.Tokens(passage)
	gapAfter := func(i int) string {
		if i < 0 || i == len(tokens)-1 {
			return ""
		}
		return passage[min(tokens[i].End, tokens[i+1].Start):tokens[i+1].Start]
	}
	word := func(i int) string { return lowerUnlessAcronym(passage[tokens[i].Start:tokens[i].End]) }
	for i, token := range tokens {
		// The "cross" of "cross-lingual" says nothing by itself, nor does the "resource languages" of "low-resource languages".
		if s[token.Stem] == "" && gapAfter(i) != "-" && len(word(i)) > 1 && strings.ContainsFunc(word(i), unicode.IsLetter) {
			s[token.Stem] = word(i)
		}
		gap := gapAfter(i - 1)
		if gap != " " && gap != "-" || word(i-1) == "a" {
			continue
		}
		if phrase := tokens[i-1].Stem + phraseJoint + token.Stem; s[phrase] == "" {
			s[phrase] = word(i-1) + gap + word(i)
			if gapAfter(i-2) == "-" {
				s[phrase] = word(i-2) + "-" + s[phrase]
			}
		}
	}
}

func lowerUnlessAcronym(word string) string {
	if _, size := utf8.DecodeRuneInString(word); word[size:] == strings.ToLower(word[size:]) {
		return strings.ToLower(word)
	}
	return word
}

// Words spells the first few of the stems and phrases that it can. No word comes twice, and a phrase takes the place of its words.
func (s Spelling) Words(features []string, limit int) []string {
	// second is empty for a stem.
	type term struct{ name, first, second string }
	terms := make([]term, len(features))
	for i, name := range features {
		first, second, _ := strings.Cut(name, phraseJoint)
		terms[i] = term{name, first, second}
	}
	words, said := make([]string, 0, limit), make([]string, 0, 2*limit)
	canSay := func(t term) bool {
		return !slices.Contains(said, t.first) && !slices.Contains(said, t.second) && s[t.name] != ""
	}
	for _, t := range terms {
		if len(words) == limit {
			break
		}
		if at := slices.IndexFunc(terms, func(phrase term) bool {
			return phrase.second != "" && (t.name == phrase.name || t.name == phrase.first || t.name == phrase.second) && canSay(phrase)
		}); at >= 0 {
			t = terms[at]
		}
		if !canSay(t) {
			continue
		}
		words = append(words, s[t.name])
		said = append(said, t.first)
		if t.second != "" {
			said = append(said, t.second)
		}
	}
	return words
}
