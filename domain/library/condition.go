package library

import (
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/query"
)

// A Condition is SQL about a row w of paper_words or of cited_words.
type Condition struct {
	SQL  string
	Args []any
}

// Parameter adds an argument and returns its placeholder.
func (c *Condition) Parameter(value any) string {
	c.Args = append(c.Args, value)
	return "$" + strconv.Itoa(len(c.Args))
}

// A Plan finds a query's matches in two steps. SQL settles most rows. The others, such as those that may have two words
// near each other, are Doubtful: the caller reads them, asks the query itself, and passes its Verdicts on to Matching.
type Plan struct {
	query query.Query
	prefilter
}

// Verdicts say of doubtful works whether they match.
type Verdicts struct{ Matching, Failing []WorkID }

// PlanFor returns the plan for a query.
func PlanFor(q query.Query) Plan { return Plan{q, prefilterOf(q)} }

// tooLongForSQL reports whether checking phrase by phrase would take longer than reading each paper once.
func (p Plan) tooLongForSQL() bool {
	const mostChecks = 24
	return p.checks > mostChecks
}

// Doubtful returns the condition for the rows that SQL cannot settle, or nil if there can be none. Its parameters follow args.
func (p Plan) Doubtful(args ...any) *Condition {
	c := &Condition{Args: args}
	switch {
	case p.tooLongForSQL():
		c.SQL = c.hasLexemes(p.needed)
	case p.mayFail != noRow:
		c.SQL = c.hasLexemes(allOf(p.needed, anyOf(p.mayMatch, p.mayFail)))
	case p.mayMatch != noRow:
		c.SQL = c.hasLexemes(allOf(p.needed, p.mayMatch)) + " AND NOT " + c.beyondLexemes(p.query)
	default:
		return nil
	}
	return c
}

// Matching returns the condition for just the rows that the query matches. Its parameters follow args.
func (p Plan) Matching(v Verdicts, args ...any) *Condition {
	c := &Condition{Args: args}
	if p.tooLongForSQL() {
		c.SQL = "w.work_id = ANY (" + c.Parameter(v.Matching) + ")"
		return c
	}
	c.SQL = c.hasLexemes(p.needed)
	if p.sufficient {
		return c
	}
	rest := c.beyondLexemes(p.query)
	if len(v.Failing) > 0 {
		rest += " AND NOT " + c.isAmong(v.Failing)
	}
	if len(v.Matching) > 0 {
		rest += " OR " + c.isAmong(v.Matching)
	}
	c.SQL += " AND (" + rest + ")"
	return c
}

// isAmong returns SQL for a row being of one of the works. It uses a subquery because Postgres hashes that under every plan.
func (c *Condition) isAmong(works []WorkID) string {
	return "w.work_id IN (SELECT unnest(" + c.Parameter(works) + "::bigint[]))"
}

func (c *Condition) hasLexemes(q tsquery) string {
	if q == anyRow || q == noRow {
		return strconv.FormatBool(q == anyRow)
	}
	return "w.lexemes @@ " + c.Parameter(string(q)) + "::tsquery"
}

// beyondLexemes is what remains to be checked of a row that the index has found for q.
func (c *Condition) beyondLexemes(q query.Query) string {
	switch q := q.(type) {
	case query.All:
		return c.join(slices.DeleteFunc(slices.Clone(q), func(part query.Query) bool { return prefilterOf(part).sufficient }), " AND ")
	case query.Purposed, *query.Line:
		return c.beyondLexemes(query.Parts(q)[0])
	}
	return c.holds(q)
}

// holds returns SQL that says whether a row matches q. It is right for every row that is not doubtful.
func (c *Condition) holds(q query.Query) string {
	if s := prefilterOf(q); s.sufficient {
		return c.hasLexemes(s.needed)
	}
	switch q := q.(type) {
	case query.Phrase:
		return c.hasPhrase(q)
	case query.Author:
		return "(w.authors ~ " + c.Parameter(q.Person.Pattern()) + ")"
	case query.Near:
		return "false" // every row that may match a distance is doubtful
	case query.Not:
		return "(NOT " + c.holds(q.Query) + ")"
	case query.AnyOf:
		return c.join(q, " OR ")
	}
	return c.join(query.Parts(q), " AND ")
}

func (c *Condition) join(queries []query.Query, operator string) string {
	parts := make([]string, len(queries))
	for i, q := range queries {
		parts[i] = c.holds(q)
	}
	return "(" + strings.Join(parts, operator) + ")"
}

// hasPhrase looks for the words as they were typed, and for all of them written in one.
func (c *Condition) hasPhrase(p query.Phrase) string {
	var places []string
	for _, words := range append([][]query.Word{p.TypedWords()}, p.WholeWords()...) {
		for s := range p.In.All() {
			places = append(places, c.hasWords(words, s))
		}
	}
	return "(" + strings.Join(places, " OR ") + ")"
}

// hasWords returns SQL for a section having words in a row. It uses the runs of stems where it can. Those are stored
// in the row itself, while the lexemes and the full runs are mostly so long that Postgres must fetch them from elsewhere.
func (c *Condition) hasWords(words []query.Word, s query.Section) string {
	var stems []string
	var lexemes []tsquery
	for _, w := range words {
		single, _ := wordLexemes(w, s)
		lexemes = append(lexemes, single)
		if w.Stemmed() {
			stems = append(stems, w.Stem)
		}
	}
	isPlainWord := len(words) == 1 && words[0].Patterns == nil
	switch needed := allOf(lexemes...); {
	case needed == noRow:
		return "false"
	case len(stems) == len(words) && query.InSummary.Has(s):
		return c.hasStems(stems, s)
	case isPlainWord && query.InSummary.Has(s):
		var places []string
		for _, stem := range words[0].Stems() {
			places = append(places, c.hasStems([]string{stem}, s))
		}
		return "(" + strings.Join(places, " OR ") + ") AND " + c.hasLexemes(needed)
	default:
		return c.hasLexemes(needed) + " AND w." + sections[s].column + " ~ " + c.Parameter(runPattern(words))
	}
}

func (c *Condition) hasStems(stems []string, s query.Section) string {
	return "strpos(w." + sections[s].column + "_stems, " + c.Parameter(StemRun(stems)) + ") > 0"
}
