package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// Limits of one query, or of a whole strategy. The largest published one that we know has 10,000 bytes and 1,400 words.
const (
	MaxBytes     = 100_000
	MaxWords     = 10_000
	MaxDepth     = 100
	maxNameBytes = 200
)

// Parse reads a query. A mistake is reported as an *Error.
func Parse(input string) (Query, error) {
	if len(input) > MaxBytes {
		return nil, &Error{input, 0, fmt.Sprintf("the query is longer than %d characters", MaxBytes), "Split it into several."}
	}
	symbols, err := lex(input)
	if err != nil {
		return nil, err
	}
	p := parser{input: input, symbols: symbols}
	p.fromScholar = slices.ContainsFunc(symbols, func(s symbol) bool { return s.kind == prefix && scholarFields[s.text] != "" })
	wanted, err := p.takePurpose()
	if err != nil {
		return nil, err
	}
	if p.peek().kind == end {
		return nil, &Error{input, 0, "there are no words to look for", "Type a word or a “quoted phrase”."}
	}
	q, err := p.expression("")
	if err != nil {
		return nil, err
	}
	if stray := p.peek(); stray.kind != end {
		return nil, p.errorAt(stray, "this bracket closes nothing", "Remove it, or add ( before it.")
	}
	if !AsksForSomething(q) {
		exclusion := p.symbols[slices.IndexFunc(p.symbols, func(s symbol) bool { return s.kind == not })]
		return nil, p.errorAt(exclusion, "an exclusion stands alone and would match nearly every paper",
			"Say what you want first, as in: otter NOT sea.")
	}
	if wanted != "" {
		return Purposed{q, wanted}, nil
	}
	return q, nil
}

type parser struct {
	input        string
	symbols      []symbol
	at           int
	depth, terms int
	fromScholar  bool
}

func (p *parser) peek() symbol { return p.symbols[p.at] }

func (p *parser) take(kind symbolKind) bool {
	if p.peek().kind != kind {
		return false
	}
	p.at++
	return true
}

func (p *parser) errorAt(s symbol, problem, advice string) error {
	return &Error{p.input, s.offset, problem, advice}
}

// expression reads up to a closing bracket or the end. AND binds tighter than OR, except in a query that was written for Google Scholar.
func (p *parser) expression(field Field) (Query, error) {
	if p.fromScholar {
		return p.conjunction(field, func(field Field) (Query, error) { return p.alternatives(field, p.neighbours) })
	}
	return p.alternatives(field, func(field Field) (Query, error) { return p.conjunction(field, p.neighbours) })
}

func (p *parser) alternatives(field Field, read func(Field) (Query, error)) (Query, error) {
	var parts AnyOf
	for more := true; more; more = p.take(or) {
		part, err := read(field)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return parts, nil
}

func (p *parser) conjunction(field Field, read func(Field) (Query, error)) (Query, error) {
	var parts All
	for more := true; more; more = p.take(and) || !slices.Contains([]symbolKind{or, closeBracket, end}, p.peek().kind) {
		part, err := read(field)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return parts, nil
}

// neighbours reads operands with distances between them, from left to right.
func (p *parser) neighbours(field Field) (Query, error) {
	q, err := p.operand(field)
	for links := 1; err == nil && p.peek().kind == near; links++ {
		operator := p.peek()
		p.at++
		n := nearOf(operator.text)
		if n.Second, err = p.operand(field); err != nil {
			return nil, err
		}
		n.First = q
		q, err = n, p.checkNear(n, operator, links)
	}
	return q, err
}

// checkNear refuses a distance that cannot be measured. links is how many stand in a row, this one included.
func (p *parser) checkNear(n Near, operator symbol, links int) error {
	switch {
	case n.Between > MaxBetween:
		return p.errorAt(operator, fmt.Sprintf("a distance can be at most %d words", MaxBetween), "Use AND instead.")
	case !HasPlace(n.First) || !HasPlace(n.Second):
		return p.errorAt(operator, "each side of “"+operator.text+"” must be a word, a phrase, or several joined by OR",
			"Move AND, NOT and names out of its brackets.")
	case SectionsOf(n.First)&SectionsOf(n.Second) == 0:
		return p.errorAt(operator, "the sides of “"+operator.text+"” are in different sections",
			"Name the section once, as in title:(otter NEAR/3 diet).")
	case p.depth+links > MaxDepth:
		return p.errorAt(operator, fmt.Sprintf("the query is nested more than %d deep", MaxDepth), "Split it into several.")
	}
	return nil
}

// nearOf returns the Near, still without sides, that an operator stands for.
func nearOf(operator string) Near {
	const bareNear = 15 // as in Web of Science
	name := strings.ToLower(strings.TrimRight(operator, "0123456789/() "))
	digits := strings.Trim(operator[len(name):], "/() ")
	number, _ := strconv.Atoi(digits) // too many digits give the largest number
	switch {
	case name == "adj":
		return Near{Between: max(0, number-1), Ordered: digits == "", SkipsStopWords: true}
	case digits == "":
		return Near{Between: bareNear}
	}
	return Near{Between: number, Ordered: name == "pre"}
}

func (p *parser) operand(field Field) (Query, error) {
	first := p.peek()
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > MaxDepth:
		return nil, p.errorAt(first, fmt.Sprintf("the query is nested more than %d deep", MaxDepth), "Remove some brackets.")
	case p.take(not):
		excluded, err := p.operand(field)
		return Not{excluded}, err
	case p.take(prefix):
		field = cmp.Or(scholarFields[first.text], Field(first.text))
		if coversRest := strings.HasPrefix(first.text, "all"); coversRest {
			return p.expression(field)
		}
		return p.operand(field)
	case p.take(openBracket):
		inner, err := p.expression(field)
		if err == nil && !p.take(closeBracket) {
			err = p.errorAt(first, "this bracket is never closed", "Add ) where the group ends.")
		}
		return inner, err
	case p.take(words):
		return p.term(field, first)
	case first.kind == scatter:
		return nil, p.errorAt(first, "“"+first.text+"” must follow words in quotation marks", `Write it as "otter diet"~3.`)
	case p.at == 0:
		return nil, p.errorAt(first, "“"+first.text+"” has nothing before it", "Put a word before it, or remove it.")
	}
	before := p.symbols[p.at-1]
	return nil, p.errorAt(before, "“"+before.text+"” has no word after it", "Add one, or remove it.")
}

func (p *parser) term(field Field, s symbol) (q Query, err error) {
	if p.terms += max(1, len(text.Words(s.text))); p.terms > MaxWords {
		return nil, p.errorAt(s, fmt.Sprintf("the query has more than %d words", MaxWords), "Split it into several.")
	}
	t, after := Term{Typed: text.Tidy(s.text), In: fields[field], Wildcards: OwnWildcards}, p.peek()
	switch {
	case field == authorField && strings.Contains(t.Typed, "*"):
		return nil, p.errorAt(s, "a name cannot have a *", "Write the whole surname. Given names may be initials.")
	case field == authorField && paper.NamesSeveral(t.Typed):
		return nil, p.errorAt(s, "this may be more than one name", "Give one person at a time, with the given names first.")
	case field == authorField:
		q, err = ByAuthor(t.Typed)
	case s.quoted && p.take(scatter):
		between, _ := strconv.Atoi(after.text[len("~"):]) // too many digits give the largest number
		q, err = t.Scattered(between)
	default:
		q, err = ownPhrase(t, s.quoted)
	}
	if mistake, ok := errors.AsType[*Error](err); ok {
		return nil, p.errorAt(s, mistake.Problem, mistake.Advice)
	}
	return q, err
}

// acronymPlural is one such as LLMs, which means the same as LLM.
var acronymPlural = regexp.MustCompile(`^(\pL*\p{Lu}[\p{Lu}\d]+)s$`)

// ownPhrase stems a term, unless it is one word in capitals or in quotation marks.
func ownPhrase(t Term, quoted bool) (Phrase, error) {
	p, err := t.Phrase()
	if err != nil || p.Length > 1 {
		return p, err
	}
	if plural := acronymPlural.FindStringSubmatch(t.Typed); plural != nil {
		t.Typed = plural[1]
	}
	t.Exact = quoted || InCapitals(t.Typed)
	if !t.Exact {
		return p, nil
	}
	return t.Phrase()
}

// InCapitals reports whether a word has capital letters and no others.
func InCapitals(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper) && !strings.ContainsFunc(word, unicode.IsLower)
}
