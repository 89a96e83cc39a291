package query

import (
	"slices"
	"strings"

	"citewatch/domain/text/discourse"
)

const purposeName = "purpose"

// Purposed is a query with what is wanted about its topic. The purpose orders the matches and hides none.
type Purposed struct {
	Query
	Purpose discourse.Purpose
}

// Topic returns q without its purpose, and that purpose if it has one.
func Topic(q Query) (Query, discourse.Purpose) {
	if purposed, ok := q.(Purposed); ok {
		return purposed.Query, purposed.Purpose
	}
	return q, ""
}

// For returns input with the purpose p in place of any that it has. The empty purpose changes nothing.
func For(p discourse.Purpose, input string) string {
	symbols, err := lex(input)
	if p == "" || err != nil {
		return input
	}
	for _, s := range slices.Backward(symbols) {
		if s.kind == purpose {
			input = input[:s.offset] + input[s.offset+len(purposeName+":"+s.text):]
		}
	}
	return strings.TrimSpace(input) + " " + purposeName + ":" + string(p)
}

// takePurpose removes the purpose from the symbols, since it holds for the whole query wherever it stands.
func (p *parser) takePurpose() (discourse.Purpose, error) {
	var wanted discourse.Purpose
	for i, s := range p.symbols {
		if s.kind != purpose {
			continue
		}
		named, known := discourse.ParsePurpose(s.text)
		switch {
		case !known:
			return "", p.errorAt(s, "there is no purpose called “"+s.text+"”", "Use purpose:advantages, purpose:comparisons or purpose:limitations.")
		case wanted != "":
			return "", p.errorAt(s, "the query has a purpose already", "Keep one of the two.")
		case i > 0 && slices.Contains([]symbolKind{not, prefix, or}, p.symbols[i-1].kind):
			return "", p.errorAt(s, "a purpose cannot follow “"+p.symbols[i-1].text+"”", "It holds for the whole query: put it at the end.")
		}
		wanted = named
	}
	p.symbols = slices.DeleteFunc(p.symbols, func(s symbol) bool { return s.kind == purpose })
	return wanted, nil
}

// Aptness says how well the paper behind some evidence serves the query's purpose, from 0 to 1.
func Aptness(evidence []Evidence) (aptness float64) {
	for _, e := range evidence {
		aptness = max(aptness, e.Aptness)
	}
	return aptness
}
