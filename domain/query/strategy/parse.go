package strategy

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/query"
)

// A node is a *term, an *operation, a reference or an ownQuery.
type node interface{ isNode() }

// A term is words with no operator between them.
type term struct {
	text           string
	quoted, braced bool
	// tags is nil until the line has been read, if the term has none of its own.
	tags []tag
	// besideWords is set if another term stands beside it with no operator between.
	besideWords bool
	// scattered is set if the words may come in any order, with up to so many others between.
	scattered *int
}

// An operation joins two parts or, for AND and OR, any number.
type operation struct {
	operator operator
	parts    []node
	// distance is a Near without sides.
	distance query.Near
}

type (
	reference struct{ line *Line }
	// An ownQuery is a line in our own language.
	ownQuery struct{ query.Query }
)

func (*term) isNode()      {}
func (*operation) isNode() {}
func (reference) isNode()  {}
func (ownQuery) isNode()   {}

type parser struct {
	*grammar
	line    *Line
	symbols []symbol
	at      int
	depth   int
	// widest is set after a stray bracket was dropped. Up to that depth AND binds before OR, whatever the dialect says.
	widest int
}

func (p *parser) peek() symbol { return p.symbols[p.at] }

func (p *parser) parse() (node, error) {
	n, err := p.expression(0, nil)
	if err == nil && p.peek().kind != end {
		err = mistake("Remove it, or add ( where its group starts.", "a bracket closes nothing")
	}
	return n, err
}

func (p *parser) bindingOf(o operator) int {
	if p.depth < p.widest {
		return webOfScience.binding[o]
	}
	return p.binding[o]
}

// expression reads operands for as long as the operators between them bind tighter than some level. tags are those of a field around it.
func (p *parser) expression(level int, tags []tag) (node, error) {
	left, err := p.operand(tags)
	var joined *operation
	for links := 0; err == nil; {
		s := p.peek()
		if s.kind == closeBracket || s.kind == end {
			break
		}
		o := &operation{operator: s.operator}
		if s.kind != infix {
			if o, err = p.unwrittenOperator(); err != nil {
				break
			}
		} else if o.operator == near {
			o.distance = p.near(s.text)
		}
		if p.bindingOf(o.operator) <= level {
			break
		}
		if s.kind == infix {
			p.at++
		}
		var right node
		if right, err = p.expression(p.bindingOf(o.operator), tags); err != nil {
			break
		}
		if joined != nil && joined.operator == o.operator && (o.operator == and || o.operator == or) {
			joined.parts = append(joined.parts, right)
			continue
		}
		p.noteOrder(joined, o)
		o.parts = []node{left, right}
		left, joined, links = o, o, links+1
		if links > query.MaxDepth || o.distance.Between > query.MaxBetween {
			err = mistake("Split the line, or use AND.",
				"there are more than %d changes of operator in a row, or a distance of more than %d words", query.MaxDepth, query.MaxBetween)
		}
	}
	return left, err
}

// noteOrder marks a line in which the dialect's order makes OR bind before AND, as few readers expect.
func (p *parser) noteOrder(before, o *operation) {
	if before != nil && before.operator == or && o.operator == and {
		p.line.note("It mixes OR and AND without brackets. As in %s, the OR is read first.", p.label)
	}
}

// unwrittenOperator is what stands between two operands that are side by side.
func (p *parser) unwrittenOperator() (*operation, error) {
	if s := p.peek(); s.kind == field && p.tagsFollow {
		return nil, mistake("Remove one.", "“%s” follows another field tag", s.text)
	}
	// Words beside a line's number, or after a whole field, are far more often a note than a part of the search.
	before, after := p.symbols[p.at-1], p.peek()
	followsField := !p.tagsFollow && p.depth == 0 && before.kind == closeBracket && after.kind != field
	if p.needsOperators || followsField || before.isReference() || after.isReference() {
		return nil, mistake("Put AND or OR between them, remove what is a note, or choose the syntax that it was written in.",
			"there is no operator between “%s” and “%s”", before.text, after.text)
	}
	return &operation{operator: and}, nil
}

func (p *parser) operand(tags []tag) (n node, err error) {
	switch s := p.peek(); {
	case s.kind == field && !p.tagsFollow:
		if p.at++; p.peek().kind == field {
			return nil, mistake("Remove one.", "“%s” follows another field tag", p.peek().text)
		}
		return p.operand(s.tags)
	case s.kind == openBracket:
		n, err = p.group(tags)
	case s.isWords():
		n = p.term(tags)
	case p.at == 0:
		return nil, mistake("Put a word before it, or remove it.", "“%s” has nothing before it", s.text)
	default:
		return nil, mistake("Add one, or remove it.", "“%s” has no word after it", p.symbols[p.at-1].text)
	}
	if s := p.peek(); err == nil && s.kind == field && p.tagsFollow {
		p.at++
		applyTag(n, s)
	}
	return n, err
}

func (p *parser) group(tags []tag) (node, error) {
	if p.depth++; p.depth > query.MaxDepth {
		return nil, mistake("Remove some brackets.", "it is nested more than %d deep", query.MaxDepth)
	}
	p.at++
	n, err := p.expression(0, tags)
	if err == nil && p.peek().kind != closeBracket {
		err = mistake("Add ) where the group ends.", "a bracket is never closed")
	}
	p.depth, p.at = p.depth-1, min(p.at+1, len(p.symbols)-1)
	return n, err
}

// term reads one word or quotation, or several in a row where the dialect takes them together.
func (p *parser) term(tags []tag) node {
	first, count := p.peek(), p.wordsInARow(tags)
	t := &term{tags: tags, quoted: first.kind == quoted && count == 1, braced: first.kind == braced}
	words := make([]string, count)
	for i, s := range p.symbols[p.at : p.at+count] {
		words[i] = s.text
	}
	t.besideWords = p.at > 0 && p.symbols[p.at-1].isWords() || p.symbols[p.at+count].isWords()
	p.at += count
	t.text = strings.NewReplacer("( ", "(", " )", ")").Replace(strings.Join(words, " "))
	if count > 1 && p.sideBySide == asNeighbours && (tags == nil || tags[0].kind == inText) {
		t.scattered = new(neighbourDistance)
	}
	return t
}

func (p *parser) wordsInARow(tags []tag) int {
	rest := p.symbols[p.at:]
	count := slices.IndexFunc(rest, func(s symbol) bool { return !s.isWords() })
	switch {
	case p.grammar == &ovid:
		return max(count, headingLength(rest))
	case p.grammar == &pubmed:
		return max(1, slices.IndexFunc(rest, func(s symbol) bool { return s.kind != word || s.isReference() }))
	case p.sideBySide == asAllWords && (tags == nil || tags[0].kind == inText):
		return 1
	}
	return count
}

// headingLength returns how many symbols an unquoted heading takes that has "and" or brackets in it, such as
// "exp Wounds and Injuries/". Otherwise it is 0.
func headingLength(symbols []symbol) int {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(symbols[0].text, "*"))
	if symbols[0].text != "exp" && !unicode.IsUpper(first) {
		return 0
	}
	open, hasAnd := 0, false
	for i, s := range symbols {
		switch {
		case s.kind == field && s.tags[0] == headingTag && s.text[0] == '/' && open == 0:
			return i
		case s.kind == word && !strings.ContainsAny(strings.TrimPrefix(s.text, "*"), "*$?") && (i == 0 || s.text != "exp"):
		case s.text == "and" && !hasAnd:
			hasAnd = true
		case s.kind == openBracket:
			open++
		case s.kind == closeBracket && open > 0:
			open--
		default:
			return 0
		}
	}
	return 0
}

// applyTag gives a tag that follows a term or a group to all that has none yet.
func applyTag(n node, s symbol) {
	switch n := n.(type) {
	case *operation:
		for _, part := range n.parts {
			applyTag(part, s)
		}
	case *term:
		if n.tags != nil {
			return
		}
		if n.tags = s.tags; s.text[0] == '/' {
			asOvidHeading(n)
		}
		if _, distance, found := strings.Cut(strings.TrimRight(s.text, "] "), "~"); found {
			between, _ := strconv.Atoi(distance) // too many digits give the largest number
			n.scattered = &between
		}
	}
}
