package strategy

import (
	"regexp"
	"strings"
)

// Published strategies have slips of copying. Those mended here can be read in only one way, or in one that loses no paper.

// withoutDoubledBracket drops a bracket that is doubled at the very start or end of a line and has no partner. Its partner may have been
// meant anywhere, so up to the depth that it returns AND is to be read before OR: no grouping finds a paper which that one misses.
func withoutDoubledBracket(line string) (mended string, widestDepth int) {
	packed := strings.ReplaceAll(line, " ", "")
	switch lowest, last := depths(line); {
	case last == 1 && strings.HasPrefix(packed, "((") && strings.HasSuffix(packed, ")") && lowest == 2:
		return line[1:], 2
	case last == -1 && strings.HasSuffix(packed, "))") && lowest >= 0:
		return strings.TrimSuffix(line, ")"), 1
	}
	return line, 0
}

// depths returns how many brackets are open at the end of s, and the fewest that are open at any point
// from its second bracket until its last byte. Brackets within quotation marks do not count.
func depths(s string) (lowest, last int) {
	quoted, brackets := false, 0
	for at, b := range []byte(s) {
		if b == '"' {
			quoted = !quoted
		}
		if quoted || b != '(' && b != ')' {
			continue
		}
		brackets++
		if b == '(' {
			last++
		} else {
			last--
		}
		if at < len(s)-1 && (brackets == 2 || brackets > 2 && last < lowest) {
			lowest = last
		}
	}
	return lowest, last
}

func depth(s string) int {
	_, open := depths(s)
	return open
}

var (
	starAfterBracket = regexp.MustCompile(`(\pL)(\)+)\*`)
	quoteBeforeTag   = regexp.MustCompile(`^([^"]*\pL)"( ?\[[^"]*)$`)
	// explosion is Ovid's "exp", which PubMed does unasked.
	explosion = regexp.MustCompile(`(?i)(^|\(|\b(?:or|and) )exp (\pL)`)
)

func mendTypos(l *Line, line string, d Dialect) string {
	if starAfterBracket.MatchString(line) {
		l.note("A * after a bracket is read as belonging to the word before it.")
		line = starAfterBracket.ReplaceAllString(line, "$1*$2")
	}
	if d == PubMed {
		line = explosion.ReplaceAllString(quoteBeforeTag.ReplaceAllString(line, "$1$2"), "$1$2")
	}
	return line
}

// withoutSelf drops a line's own number from a long list of alternatives, to which it could add nothing.
func withoutSelf(l *Line, o *operation) {
	const shortest = 5 // in a short list it more likely stands for another line
	if o.operator != or || len(o.parts) < shortest {
		return
	}
	if t, ok := o.parts[len(o.parts)-1].(*term); ok && !t.quoted && t.tags == nil && strings.TrimLeft(t.text, "#S") == l.Name {
		l.note("It names itself, and that is left out. Check that no line is missing.")
		o.parts = o.parts[:len(o.parts)-1]
	}
}
