package query

import (
	"fmt"
	"slices"
	"strings"
)

// Explain says in words how a query was read.
func Explain(q Query) string {
	in := SectionsOf(q)
	if topic, purpose := Topic(q); purpose != "" {
		return Explain(topic) + ", ordered by what is said of " + purpose.Label()
	}
	switch {
	case !looksOnlyIn(q, in):
		return explain(q, Explain)
	case len(Parts(q)) == 0:
		return explainWords(q) + " " + in.place()
	}
	return explainWords(q) + ", " + in.place()
}

// looksOnlyIn reports whether the place can be named once for the whole query.
func looksOnlyIn(q Query, in Sections) bool {
	switch q := q.(type) {
	case Phrase:
		return q.In == in
	case Author, *Line:
		return false
	}
	return !slices.ContainsFunc(Parts(q), func(part Query) bool { return !looksOnlyIn(part, in) })
}

func explainWords(q Query) string { return explain(q, explainWords) }

func explain(q Query, explainPart func(Query) string) string {
	var parts []string
	if _, named := q.(*Line); !named {
		for _, part := range Parts(q) {
			if len(Parts(part)) > 1 {
				parts = append(parts, "("+explainPart(part)+")")
			} else {
				parts = append(parts, explainPart(part))
			}
		}
	}
	switch q := q.(type) {
	case Phrase:
		return q.explain()
	case Author:
		return "an author named “" + q.Typed + "”"
	case *Line:
		return "line " + q.Name
	case Near:
		return parts[0] + " " + q.explain() + " " + parts[1]
	case All:
		return strings.Join(parts, " and ")
	case AnyOf:
		return strings.Join(parts, " or ")
	}
	return "not " + parts[0]
}

func (p Phrase) explain() string {
	first := p.Words[0]
	switch {
	case p.Length > 1:
		return "“" + p.Typed + "”"
	case len(first.Patterns) > 0 && first.Patterns[0].IsPrefix():
		return "“" + first.Patterns[0].Start + "…”"
	case len(first.Patterns) > 0:
		return "a word like “" + p.Typed + "”"
	case len(first.Spellings) > 0:
		return "exactly “" + p.Typed + "”"
	}
	return "“" + p.Typed + "”"
}

func (n Near) explain() string {
	distance := fmt.Sprintf("at most %d words", n.Between)
	if n.Between == 1 {
		distance = "at most 1 word"
	}
	switch {
	case n.Between == 0 && n.Ordered:
		return "right before"
	case n.Between == 0:
		return "next to"
	case n.Ordered:
		return distance + " before"
	}
	return distance + " away from"
}
