package query

import (
	"strings"

	"citewatch/domain/text"
)

// CheckNotProse refuses a sentence, or a list with commas, as an interest. It would be read as all of its words
// together, which hardly any paper has. A search is not checked, since it may well be a pasted title.
func CheckNotProse(input string) error {
	const sentenceWords, sentenceStopWords, listCommas = 6, 2, 3
	symbols, err := lex(input)
	if err != nil {
		return err
	}
	count, stopWords, commas := 0, 0, 0
	for _, s := range symbols {
		if s.kind == end || s.kind == purpose {
			continue
		}
		if !s.mayBeProse() {
			return nil // whoever writes syntax means a query
		}
		count++
		if s.isFunctionWord() {
			stopWords++
		}
		commas += strings.Count(s.text, ",") + strings.Count(s.text, ";")
	}
	switch {
	case count >= sentenceWords && stopWords >= sentenceStopWords, count >= 2*sentenceWords && stopWords > 0:
		return &Error{input, 0, "this reads as a sentence, and hardly any paper has every word of one",
			`Keep the few words that matter, as in "sea otter" diet, or add papers on the subject as seeds. ` +
				"To ask for all these words after all, put AND between two of them."}
	case commas >= listCommas:
		return &Error{input, 0, "this reads as a list, and hardly any paper has everything in one",
			"Put OR between its items, or each on a line of its own."}
	}
	return nil
}

// mayBeProse reports whether a symbol is a bare word, or an "and" or "or" in lower case.
func (s symbol) mayBeProse() bool {
	return s.kind == words && !s.quoted && !strings.Contains(s.text, "*") || s.text == "and" || s.text == "or"
}

func (s symbol) isFunctionWord() bool {
	word := text.Fold(strings.Trim(s.text, ",.;?"))
	return s.kind == words && text.IsStopWord(word) || word == "a" || word == "i" || word == "my"
}
