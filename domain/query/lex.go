package query

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/text"
)

type symbolKind int

const (
	words symbolKind = iota
	prefix
	purpose
	openBracket
	closeBracket
	and
	or
	not
	near
	scatter // the ~3 after a quoted phrase
	end
)

type symbol struct {
	kind   symbolKind
	text   string
	offset int
	quoted bool
}

const quotes = `"“”„«»`

var (
	fieldPrefix = regexp.MustCompile(`^([A-Za-z]+):(\s?)`)
	// distance is our own NEAR/3 and PRE/3, or the same as Scopus, Ovid or Google Scholar write it.
	distance    = regexp.MustCompile(`^(?:(?i:(near|pre|w)/(\d+)|(adj)(\d*))|(AROUND) ?\((\d+)\)|(NEAR))(?:$|[\s(` + quotes + `])`)
	scatterMark = regexp.MustCompile(`^~(\d+)(?:$|[\s)])`)
)

func lex(input string) ([]symbol, error) {
	var symbols []symbol
	for at := 0; at < len(input); {
		next, size, err := lexOne(input, at)
		if err != nil {
			return nil, err
		}
		// Spaces and lone punctuation separate words, as they do in papers.
		if next.kind != words || strings.Contains(next.text, "*") || len(text.Words(next.text)) > 0 {
			symbols = append(symbols, next)
		}
		at += size
	}
	return append(symbols, symbol{kind: end, offset: len(input)}), refuseEBSCODistance(input, symbols)
}

// lexOne returns the symbol at an offset, and how many bytes it takes.
func lexOne(input string, at int) (next symbol, size int, err error) {
	rest := input[at:]
	first, width := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsSpace(first):
		return symbol{kind: words, text: "", offset: at}, width, nil
	case first == '(':
		return symbol{kind: openBracket, text: "(", offset: at}, width, nil
	case first == ')':
		return symbol{kind: closeBracket, text: ")", offset: at}, width, nil
	case first == '-' && len(rest) > 1 && rest[1] != ' ' && rest[1] != '-':
		return symbol{kind: not, text: "-", offset: at}, width, nil
	case strings.ContainsRune(quotes, first):
		length := strings.IndexAny(rest[width:], quotes)
		if length < 0 {
			return symbol{}, 0, &Error{input, at, "this quotation mark is never closed", `Add " after the phrase.`}
		}
		_, closing := utf8.DecodeRuneInString(rest[width+length:])
		return symbol{kind: words, text: rest[width : width+length], offset: at, quoted: true}, width + length + closing, nil
	case first == '~' && scatterMark.MatchString(rest):
		size = wordLength(rest)
		return symbol{kind: scatter, text: rest[:size], offset: at}, size, nil
	case distance.MatchString(rest):
		size = wordLength(rest)
		if strings.HasPrefix(rest, "AROUND") {
			size = strings.Index(rest, ")") + 1
		}
		return symbol{kind: near, text: rest[:size], offset: at}, size, nil
	}
	if next, size, err = lexPrefix(input, at); size > 0 || err != nil {
		return next, size, err
	}
	return lexWord(input, at)
}

// lexPrefix reads a field such as "title:", or a purpose. The size is 0 if neither stands at the offset.
func lexPrefix(input string, at int) (next symbol, size int, err error) {
	match := fieldPrefix.FindStringSubmatch(input[at:])
	if match == nil {
		return symbol{}, 0, nil
	}
	name, after := strings.ToLower(match[1]), input[at+len(match[0]):]
	// With a space after it, the colon may belong to a pasted title, as in "Open source: a review".
	isSpaced := match[2] != ""
	switch {
	case isField(name), scholarFields[name] != "" && (name != "source" || !isSpaced):
		return symbol{kind: prefix, text: name, offset: at}, len(match[0]), nil
	case isSpaced:
		return symbol{}, 0, nil
	case name == purposeName:
		value := after[:wordLength(after)]
		return symbol{kind: purpose, text: value, offset: at}, len(match[0]) + len(value), nil
	case after == "", strings.HasPrefix(after, "/"): // a last word, or a web address
		return symbol{}, 0, nil
	}
	return symbol{}, 0, &Error{input, at, "there is no section called “" + match[1] + "”",
		"Use title:, abstract:, body:, header:, author:, venue: or any:, or put the words in quotation marks."}
}

// lexWord reads a bare word, which may be an operator.
func lexWord(input string, at int) (next symbol, size int, err error) {
	size = wordLength(input[at:])
	next = symbol{kind: words, text: input[at : at+size], offset: at}
	switch {
	case strings.EqualFold(next.text, "and") || next.text == "&&":
		next.kind = and
	case strings.EqualFold(next.text, "or") || next.text == "|" || next.text == "||":
		next.kind = or
	case next.text == "NOT":
		next.kind = not
	default:
		err = refuseForeign(input, at)
	}
	return next, size, err
}

func wordLength(s string) int {
	if length := strings.IndexFunc(s, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()"+quotes, r) }); length >= 0 {
		return length
	}
	return len(s)
}
