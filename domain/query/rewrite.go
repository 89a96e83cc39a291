package query

import (
	"strings"

	"citewatch/domain/text"
)

// Respellable returns, in order, the whole words that a query asks for in a paper's prose, with their places in it.
// Operators, names, venues, prefixes and exclusions are not among them.
func Respellable(input string) []text.Token {
	q, err := Parse(input)
	if err != nil {
		return nil
	}
	asked := map[string]bool{}
	for _, p := range Phrases(q) {
		for _, w := range p.TypedWords() {
			asked[w.Stem] = asked[w.Stem] || w.Patterns == nil && p.In != InVenue && p.In != InHeader
		}
	}
	symbols, _ := lex(input) // it has just been parsed
	var found []text.Token
	for _, s := range symbols {
		if s.kind != words {
			continue
		}
		start := s.offset + strings.Index(input[s.offset:], s.text)
		for _, token := range text.Tokens(s.text) {
			token.Start, token.End = token.Start+start, token.End+start
			if asked[token.Stem] && !strings.HasPrefix(input[token.End:], "*") {
				found = append(found, token)
			}
		}
	}
	return found
}

// Narrowed returns input with a phrase that a field must have too. The empty phrase changes nothing.
func Narrowed(input string, field Field, phrase string) string {
	phrase = text.Tidy(strings.Map(func(r rune) rune {
		if strings.ContainsRune(quotes, r) {
			return ' '
		}
		return r
	}, phrase))
	if phrase == "" {
		return input
	}
	if q, err := Parse(input); err == nil {
		topic, _ := Topic(q)
		if _, bindsLoosely := topic.(AnyOf); bindsLoosely {
			input = "(" + input + ")"
		}
	}
	isPlainWord := len(text.Tokens(phrase)) == 1 && !strings.ContainsAny(phrase, " ():-") && len(phrase) > len("and")
	if isPlainWord && field != authorField {
		return strings.TrimSpace(input + " " + string(field) + ":" + phrase) // in quotation marks it would not be stemmed
	}
	return strings.TrimSpace(input + " " + string(field) + `:"` + phrase + `"`)
}

// WithNOT returns the query with each lower-case "not", which is read as a word,
// turned into the operator. A form offers it when it differs from what was typed.
func WithNOT(input string) string {
	symbols, err := lex(input)
	if err != nil {
		return input
	}
	for _, s := range symbols {
		if strings.EqualFold(s.text, "not") && !s.quoted {
			input = input[:s.offset] + "NOT" + input[s.offset+len(s.text):]
		}
	}
	return input
}

// Within returns input with field as the place to look for its words.
func Within(field Field, input string) string {
	input = strings.TrimSpace(input)
	if field == "" {
		return input
	}
	if symbols, err := lex(input); err == nil && len(symbols) == 2 {
		return string(field) + ":" + input
	}
	return string(field) + ":(" + input + ")"
}
