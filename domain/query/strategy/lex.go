package strategy

import (
	"regexp"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

type operator int

const (
	none operator = iota
	and
	or
	not
	near
)

func operatorNamed(word string) operator {
	switch strings.ToLower(word) {
	case "and":
		return and
	case "or":
		return or
	case "not":
		return not
	}
	return none
}

type symbolKind int

const (
	word symbolKind = iota
	quoted
	braced
	openBracket
	closeBracket
	infix
	field
	end
)

type symbol struct {
	kind     symbolKind
	text     string
	operator operator
	tags     []tag
}

func (s symbol) isWords() bool     { return s.kind == word || s.kind == quoted || s.kind == braced }
func (s symbol) isReference() bool { return s.kind == word && s.text[0] == '#' }
func (s symbol) endsTerm() bool    { return s.isWords() || s.kind == closeBracket }

// otherSyntax belongs to no dialect that is read, or to another than the line's. As a word it would match nothing.
var otherSyntax = regexp.MustCompile(`^(?:(?i:adj\d+|(?:near|next|pre|w|n|adj)/\d*|(?:near|next)\d+)|NEAR|NEXT|ADJ|SAME|XOR|~\d*|[$*])$|` +
	`(?i)[^\d]:|:[^\d]|^\.\pL\pL[.,]|\.(?:ti|ab|tw|mp)(?:[.,]|$)|/(?:exp|de|mj)?$|\[\pL[\pL /]+\]?$|=|^\{|\}$`)

type lexer struct {
	*grammar
	symbols []symbol
}

func (g *grammar) lex(line string) ([]symbol, error) {
	l := lexer{grammar: g}
	for rest := line; rest != ""; rest = strings.TrimLeft(rest, " ") {
		next, size, err := l.next(rest)
		if err != nil {
			return nil, err
		}
		rest = rest[size:]
		switch last := len(l.symbols) - 1; {
		case next.operator == not && last >= 0 && l.symbols[last].operator == and:
			l.symbols[last] = next // AND NOT
		case next.kind == word && len(text.Words(next.text)) == 0 && next.text != "*":
			// Lone punctuation separates words, as it does in papers.
		default:
			l.symbols = append(l.symbols, next)
		}
	}
	return append(l.symbols, symbol{kind: end}), nil
}

func (l *lexer) last() symbol {
	if len(l.symbols) == 0 {
		return symbol{kind: end}
	}
	return l.symbols[len(l.symbols)-1]
}

func (l *lexer) next(rest string) (next symbol, size int, err error) {
	afterTerm := l.last().endsTerm()
	tags, size, err := l.tagAt(rest, afterTerm)
	switch {
	case err != nil || tags != nil:
		return symbol{kind: field, text: rest[:size], tags: tags}, size, err
	case rest[0] == '(':
		return symbol{kind: openBracket, text: "("}, 1, nil
	case rest[0] == ')':
		return symbol{kind: closeBracket, text: ")"}, 1, nil
	case rest[0] == '"':
		inner, after, closed := strings.Cut(rest[1:], `"`)
		if !closed {
			return next, 0, mistake(`Add the " that is missing.`, "a quotation mark has no partner")
		}
		// A wildcard that has slipped out of the quotation marks belongs in them.
		if strings.HasPrefix(after, "*") {
			inner, after = inner+"*", after[1:]
		}
		return symbol{kind: quoted, text: strings.TrimSpace(inner)}, len(rest) - len(after), nil
	case rest[0] == '{' && l.grammar == &scopus && strings.Contains(rest, "}"):
		inner, after, _ := strings.Cut(rest[1:], "}")
		return symbol{kind: braced, text: strings.TrimSpace(inner)}, len(rest) - len(after), nil
	}

	written, err := l.wordAt(rest)
	next = symbol{kind: infix, text: written, operator: operatorNamed(written)}
	switch {
	case err != nil, next.operator != none:
	case l.isDistance(written, rest[len(written):]):
		next.operator = near
	case written == "*" && !afterTerm:
		next.kind = word // the star of a main topic
	case otherSyntax.MatchString(written):
		err = mistake("Put it in quotation marks if it is a word, or choose the syntax that the strategy was written in.",
			"“%s” is not %s's syntax", written, l.label)
	default:
		next.kind = word
	}
	return next, len(written), err
}

// wordAt returns all up to a space, a bracket, a quotation mark or a tag.
func (l *lexer) wordAt(rest string) (string, error) {
	for at := 1; at < len(rest); at++ {
		if strings.ContainsAny(rest[at:at+1], ` ()"`) {
			return rest[:at], nil
		}
		if l.tagsFollow && strings.ContainsAny(rest[at:at+1], "./[") {
			if tags, _, err := l.tagAt(rest[at:], true); tags != nil || err != nil {
				return rest[:at], err
			}
		}
	}
	return rest, nil
}

// isDistance reports whether a word is a proximity operator. One that may be a word, as "near" and "N2" may, must stand between two terms.
func (l *lexer) isDistance(written, after string) bool {
	if l.distance == nil || l.distance.FindString(written) != written {
		return false
	}
	following, _, _ := strings.Cut(strings.TrimSpace(after), " ")
	afterTerm := l.last().endsTerm() || l.tagsFollow && l.last().kind == field
	beforeTerm := following != "" && following[0] != ')' && operatorNamed(following) == none
	cannotBeWord := strings.Contains(written, "/") || len(written) > len("n255") || query.InCapitals(written) && len(written) == len("NEAR")
	return afterTerm && beforeTerm || cannotBeWord
}
