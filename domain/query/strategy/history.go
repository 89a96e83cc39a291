package strategy

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A history is the lines read so far, which later ones can refer to.
type history struct {
	lines  []*Line
	byName map[string]*Line
	// total is how many lines the strategy has.
	total    int
	referred bool
	// The words and the depth that references have added to the line being read.
	words, depth int
}

func newHistory(total int) *history { return &history{byName: map[string]*Line{}, total: total} }

// read gives a line its node, and adds it to the history.
func (h *history) read(l *Line, d Dialect) (err error) {
	if h.byName[l.Name] != nil {
		return mistake("Number the lines in order, or paste one strategy at a time.", "the number %s is used a second time", l.Name)
	}
	h.words, h.depth = 0, 0
	if l.node, err = h.parse(l, d); err != nil {
		return err
	}
	l.words, l.depth = h.words+len(text.Words(l.Text)), h.depth+1
	if l.words > maxWrittenOut || l.depth > query.MaxDepth {
		return mistake("Use each line less often, or split the strategy.",
			"the lines that it refers to have more than %d words when written out, or go more than %d deep", maxWrittenOut, query.MaxDepth)
	}
	h.lines, h.byName[l.Name] = append(h.lines, l), l
	return nil
}

var cochraneHeading = regexp.MustCompile(`(?i)\bMeSH descriptor\b`)

func (h *history) parse(l *Line, d Dialect) (node, error) {
	line, widest := withoutDoubledBracket(l.Text)
	if widest > 0 {
		l.note("It has one bracket too many, which is left out. Check that the groups are as you meant them.")
	}
	if d != Own {
		if command, err := h.command(l); command != nil || err != nil {
			return command, err
		}
	}
	if found := cochraneHeading.FindString(line); found != "" {
		return nil, mistake("Paste the review's strategy for MEDLINE instead.",
			"“%s” is the Cochrane Library's syntax, which citewatch does not read", found)
	}
	if d == Own {
		q, err := query.Parse(line)
		return ownQuery{q}, err
	}
	if line = withoutShorthand(l, line, d); line == "" {
		return nil, mistake("Remove its number, or add its search.", "there are no words to look for")
	}
	line, err := h.spellOutLists(mendTypos(l, line, d))
	if err != nil {
		return nil, err
	}
	p := parser{grammar: d.grammar(), line: l, widest: widest}
	if p.symbols, err = p.lex(line); err != nil {
		return nil, err
	}
	n, err := p.parse()
	if err != nil {
		return nil, err
	}
	if o, ok := n.(*operation); ok {
		withoutSelf(l, o)
	}
	return h.resolve(n, p.grammar)
}

// withoutShorthand rewrites a database's special forms into ones that its grammar reads.
func withoutShorthand(l *Line, line string, d Dialect) string {
	switch d {
	case Ovid:
		return mendOvid(l, line)
	case PubMed:
		return dateRange.ReplaceAllString(line, "")
	case WoS:
		return withFieldTags(line)
	case Scopus:
		return scopusYears.ReplaceAllString(line, "PUBDATETXT($1)")
	}
	return line
}

// spellOutLists turns or/1-3 into (#1 or #2 or #3).
func (h *history) spellOutLists(line string) (spelled string, err error) {
	references := 0
	return listedLines.ReplaceAllStringFunc(line, func(list string) string {
		parts := listedLines.FindStringSubmatch(list)
		var names []string
		for span := range strings.SplitSeq(strings.NewReplacer(" ", "", "#", "").Replace(parts[2]+parts[3]), ",") {
			from, to, isRange := strings.Cut(span, "-")
			if !isRange {
				to = from
			}
			first, firstErr := strconv.Atoi(from)
			last, lastErr := strconv.Atoi(to)
			if firstErr != nil || lastErr != nil || last < first || last-first >= maxWrittenOut-references {
				err = mistake("Write it as or/1-5.", "“%s” is not a range of earlier lines", span)
				return ""
			}
			for number := first; number-first <= last-first; number++ {
				names, references = append(names, fmt.Sprint("#", number)), references+1
			}
		}
		return " (" + strings.Join(names, " "+parts[1]+parts[4]+" ") + ") "
	}), err
}

var lineName = regexp.MustCompile(`^(# ?|[Ss])?(\d+)$`)

// resolve turns the terms that name lines into references, and gives the other untagged ones the dialect's default.
func (h *history) resolve(n node, g *grammar) (resolved node, err error) {
	switch n := n.(type) {
	case *operation:
		for i := 0; i < len(n.parts) && err == nil; i++ {
			n.parts[i], err = h.resolve(n.parts[i], g)
		}
	case *term:
		if name := lineName.FindStringSubmatch(n.text); name != nil && h.namesLine(n, name[1], name[2], g) {
			return h.refer(name[2])
		}
		switch {
		case n.tags != nil:
		case g == &pubmed && bareSubsets.MatchString(n.text):
			n.tags = []tag{indexingTag}
		default:
			n.tags = []tag{g.untagged}
		}
	}
	return n, err
}

// namesLine tells a reference from a number that is a word, as in "type 2" or 2020.
func (h *history) namesLine(t *term, prefix, number string, g *grammar) bool {
	const longestName = 3
	switch {
	case t.quoted || t.tags != nil && !strings.HasPrefix(prefix, "#"):
		return false
	case prefix != "":
		return prefix[0] == '#' || g.linePrefix != "" && h.total > 1
	}
	return h.total > 1 && len(number) <= longestName && !t.besideWords
}

func (h *history) refer(number string) (node, error) {
	line := h.byName[strings.TrimLeft(number, "0")]
	if line == nil {
		return nil, mistake("Correct the number, or put it in quotation marks if it is a word.", "there is no earlier line %s", number)
	}
	h.referred, h.words, h.depth = true, min(h.words+line.words, maxWrittenOut+1), max(h.depth, line.depth)
	return reference{line}, nil
}

func (h *history) union() node {
	all := &operation{operator: or}
	for _, l := range h.lines {
		all.parts = append(all.parts, reference{l})
	}
	return all
}
