package strategy

import (
	"regexp"
	"slices"
	"strings"
)

// A Dialect is the syntax of one database.
type Dialect string

// The dialects. Own is citewatch's keyword language.
const (
	Own    Dialect = ""
	Ovid   Dialect = "ovid"
	PubMed Dialect = "pubmed"
	Scopus Dialect = "scopus"
	WoS    Dialect = "wos"
	EBSCO  Dialect = "ebsco"
)

// Dialects lists them as they are offered.
var Dialects = []Dialect{Own, Ovid, PubMed, Scopus, WoS, EBSCO}

// Label is the dialect's name in a sentence.
func (d Dialect) Label() string {
	if d == Own {
		return "citewatch"
	}
	return d.grammar().label
}

// Name is what a file, a form or a flag calls the dialect.
func (d Dialect) Name() string {
	if d == Own {
		return "citewatch"
	}
	return string(d)
}

// Choose returns the dialect with a name or, if the name is empty, the one that a text's marks tell.
func Choose(name, input string) (Dialect, error) {
	if name = strings.TrimSpace(name); name == "" {
		return Detect(input), nil
	}
	at := slices.IndexFunc(Dialects, func(d Dialect) bool { return strings.EqualFold(d.Name(), name) || strings.EqualFold(d.Label(), name) })
	if at < 0 {
		return Own, mistake("Use ovid, pubmed, scopus, wos, ebsco or citewatch.", "there is no dialect called “%s”", name)
	}
	return Dialects[at], nil
}

// A mark is something that only some dialects write.
type mark struct {
	dialect Dialect
	pattern *regexp.Regexp
}

// startsTerm is the start of a row, a line's number, a bracket or an operator.
const startsTerm = `(?m:^|\(|\b(?i:and|or|not) |^\W*S?\d+\W*\s(?:[\d,]+\s)?)\s*`

func newMark(d Dialect, patterns ...string) mark {
	return mark{d, regexp.MustCompile("(?:" + strings.Join(patterns, ")|(?:") + ")")}
}

var (
	// fieldMarks settle the dialect, by a majority if a strategy has those of several.
	fieldMarks = []mark{
		newMark(Ovid,
			`(?im)\.(?:ti|ab|tw|mp|af|sh|fs|pt|kw|kf|hw|su|au|jn)(?:\.|,[a-z]{2})(?:$|[\s),.])`, // otter.ti,ab.
			`(?im)\.(?:tw|mp)(?:$|[\s)])`,                                      // otter.tw
			`(?im)[\pL\d"]/(?:$|[ \t]+(?:or|and|not)\s|\s+[(\[\d]|\))`,         // Otters/
			`(?i)\b(?:or|and)/\d+[-,]|\blimit \d+ to\b|\bexp \*?\pL[^\n()]*/`), // or/1-3, limit 4 to, exp Otters/ph
		newMark(PubMed, `(?i)[\pL\d"*)] ?\[(?:`+pubmedTagNames()+`)(?: ?:[^\]]*)?\]`), // otter[tiab]
		newMark(Scopus,
			`(?i)(?:\bTITLE-ABS(?:-KEY)?(?:-AUTH)?|\bLIMIT-TO)\s*\(`,
			`\b(?:TITLE|ABS|KEY|AUTHKEY|INDEXTERMS|SRCTITLE|AUTH|AFFIL|DOCTYPE)\s*\(|\bALL\(|\bPUBYEAR\b`),
		newMark(WoS,
			`\b(?i:TS)\s?=|`+startsTerm+`(?:TI|AB|AK|KP|SO|AU|ALL|PY|DT|WC|OG|AD)\s?=`,
			`\bTOPIC: ?\(|\s\((?:Topic|Title|Abstract|All Fields|Document Types)\)`),
		newMark(EBSCO,
			startsTerm+`(?:TI|TX|MH|MM|AB|SU|DE|KW|PT|MW|AU) ?["(]`,                      // MH "Otters"
			startsTerm+`(?:(?:TI|TX) \p{Ll}|(?:TI|TX|AB|SU|KW) \pL+\*)`,                  // TI otter, but not TI RADS or MM patients
			`(?m)^S\d+\W*\s(?:TI|TX|AB|MH|MM|SU|DE|KW) \pL`,                              // S1 AB otter
			startsTerm+`(?:TI|AB|SU|DE|KW) \pL.* (?:AND|OR|NOT) (?:TI|AB|SU|DE|KW) \pL`), // AB otter AND AB diet
	}
	// weakMarks are tried in order if there are none of those.
	weakMarks = []mark{
		newMark(Own, `(?i)(?:^|[\s(-])(?:(?:all)?in)?(?:title|abstract|body|header|venue|any|author|purpose|text):\S`),
		newMark(Ovid, `(?i)[^\s(]\s+adj\d*[\s(]`),
		newMark(Scopus, `(?i)[\s)]w/\d+[\s(]`, `(?:^|[\s(])\{[^{}]+\}(?:$|[\s)])`),      // otter W/3 diet, {sea otter}
		newMark(WoS, `(?s)NEAR[/\s].*(?:\pL\$|#\d)|\pL\$.*NEAR[/\s]`, `[\s)]SAME[\s(]`), // colo$r NEAR/2 fur
		newMark(EBSCO,
			`(?i)[)"]\s+[NW]\d\d?\s|\s[NW]\d\d?\s+["(]`,                                      // "sea otter" N3 diet
			`(?i)\*\s+(?:W\d\d?|N[013-9]|N\d\d)\s|\*\s+N2\s+\pL+\*`,                          // otter* N3 diet, but N2 may be nitrogen
			`(?i)(?s:\n.*)\bS\d+ (?:AND|OR|NOT) \(?S\d|^.*\bS\d+ (?:AND|OR|NOT) \(?S\d.*\n`), // S1 AND S2
		newMark(PubMed, `(?is)\n.*#\d+\)* (?:and|or|not)\s|#\d+\)* (?:and|or|not)\s.*\n|\n.*\s(?:and|or|not) \(*#\d`), // #1 AND #2
		newMark(Ovid,
			`(?:\pL\p{Ll}|\pL{4})\$\d?(?:$|[\s)"])`,                             // otter$, but not US$
			`(?i)\n(?:\W*\d+\W+)?(?:combine )?\(*\d+\)* (?:and|or|not)\s`,       // 1 and 2
			`(?i)\n.*\s(?:and|or|not) \(*\d{1,3}\)*(?:\s*\(\d+\))?\s*(?:\n|$)`), // otter and 2
	}
	// notSyntax is TeX and web addresses, whose $ and / say nothing of the dialect.
	notSyntax = regexp.MustCompile(`(?:^|[\s("-])\$[^\s$]+\$|\w+://\S+`)
)

// Detect tells a text's dialect by its marks. With none it is our own.
func Detect(input string) Dialect {
	const enough = 20_000 // bytes
	input = notSyntax.ReplaceAllString(normalise(input[:min(len(input), enough)]), " ")
	best, most := Own, 0
	for _, m := range fieldMarks {
		if count := len(m.pattern.FindAllStringIndex(input, -1)); count > most {
			best, most = m.dialect, count
		}
	}
	if most > 0 {
		return best
	}
	for _, m := range weakMarks {
		if m.pattern.MatchString(input) {
			return m.dialect
		}
	}
	return Own
}
