package query_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/text/discourse"
)

// shape spells a query with every bracket, and with stems for words.
func shape(q query.Query) string {
	joined := func(parts []query.Query, operator string) string {
		shapes := make([]string, len(parts))
		for i, part := range parts {
			shapes[i] = shape(part)
		}
		return "(" + strings.Join(shapes, operator) + ")"
	}
	switch q := q.(type) {
	case query.Phrase:
		words := strings.Join(q.Stems, "_")
		if q.Prefix != "" {
			words = strings.TrimPrefix(words+"_"+q.Prefix+"*", "_")
		}
		return strings.TrimPrefix(string(q.Field)+":"+words, ":")
	case query.Author:
		return fmt.Sprint("by ", q.Name.Surname, q.Name.Given)
	case query.Not:
		return "!" + shape(q.Query)
	case query.All:
		return joined(q, " & ")
	case query.AnyOf:
		return joined(q, " | ")
	case query.Purposed:
		return shape(q.Query) + " for " + string(q.Purpose)
	}
	return ""
}

func mustParse(t *testing.T, input string) query.Query {
	t.Helper()
	q, err := query.Parse(input)
	if err != nil {
		t.Fatalf("%.80s: %v", input, err)
	}
	return q
}

var readings = map[string]string{
	`otter diet`:                          `(otter & diet)`,
	`OTTERS Émigrés`:                      `(otter & emigr)`,
	`the otter`:                           `(the & otter)`,
	`"sea otters"`:                        `sea_otter`,
	`“sea otters”`:                        `sea_otter`,
	`IL-6`:                                `il_6`,
	`海獺`:                                  `海_獺`,
	`Mustel*`:                             `mustel*`,
	`"seas ott*"`:                         `sea_ott*`,
	`a OR b c`:                            `(a | (b & c))`,
	`a or b and c`:                        `(a | (b & c))`,
	`a || b && c`:                         `(a | (b & c))`,
	`(a OR b) c`:                          `((a | b) & c)`,
	`a NOT b OR c`:                        `((a & !b) | c)`,
	`a -b`:                                `(a & !b)`,
	`a - b`:                               `(a & b)`,
	`a not b`:                             `(a & not & b)`,
	`a NOT (b OR c)`:                      `(a & !(b | c))`,
	`"a OR b"`:                            `a_or_b`,
	`Title:(a OR body:b) c`:               `((title:a | body:b) & c)`,
	`header:a venue:b any:c abstract: d`:  `(header:a & venue:b & any:c & abstract:d)`,
	`author:"Mörk, I. B." author:Vale`:    `(by mork[i b] & by vale[])`,
	`Otters: a review`:                    `(otter & a & review)`,
	`a OR b purpose:limitations`:          `(a | b) for limitations`,
	`Purpose:Comparison a`:                `a for comparisons`,
	`title:(a purpose:drawbacks)`:         `title:a for advantages`,
	`Fit for purpose: a review of otters`: `(fit & for & purpos & a & review & of & otter)`,
}

func TestParse(t *testing.T) {
	for input, want := range readings {
		if got := shape(mustParse(t, input)); got != want {
			t.Errorf("%s is read as %s, want %s", input, got, want)
		}
	}
}

func TestMistakesHaveAPlaceAndAdvice(t *testing.T) {
	for _, c := range []struct {
		input    string
		position int
		problem  string
	}{
		{``, 1, "no words"},
		{` ?! `, 1, "no words"},
		{`purpose:limitations`, 1, "no words"},
		{`Mörk "sea otter`, 6, "never closed"},
		{`a (b OR c`, 3, "never closed"},
		{`a b) c`, 4, "closes nothing"},
		{`a ()`, 3, "no word after it"},
		{`OR a`, 1, "nothing before it"},
		{`a AND`, 3, "no word after it"},
		{`a OR OR b`, 3, "no word after it"},
		{`a title:`, 3, "no word after it"},
		{`NOT a`, 1, "stands alone"},
		{`a OR -b`, 6, "stands alone"},
		{`purpose:limitations -b`, 21, "stands alone"},
		{`é titel:a`, 3, "no section called “titel”"},
		{`otters[tiab]`, 7, "PubMed"},
		{`a o*`, 3, "at least 2 letters"},
		{`ot*er`, 1, "can only end"},
		{`author:Mör*`, 8, "not a name"},
		{`a purpose:fun`, 3, "no purpose called “fun”"},
		{`a purpose:limitations purpose:comparisons`, 23, "a purpose already"},
		{`a NOT purpose:limitations b`, 7, "cannot follow “NOT”"},
		{strings.Repeat("a ", 1000), 1001, "more than 500 words"},
		{`"` + strings.Repeat("a ", 501) + `"`, 1, "more than 500 words"},
		{strings.Repeat("(", 100) + "a" + strings.Repeat(")", 100), 31, "nested more than 30 deep"},
		{"a " + strings.Repeat("NOT ", 100) + "b", 123, "nested more than 30 deep"},
		{strings.Repeat("a", 20_001), 1, "longer than 20000"},
	} {
		_, err := query.Parse(c.input)
		mistake, ok := errors.AsType[*query.Error](err)
		if !ok || mistake.Position() != c.position || !strings.Contains(mistake.Problem, c.problem) || mistake.Advice == "" {
			t.Errorf("%.50s: got %v, want %q at character %d", c.input, err, c.problem, c.position)
		}
	}
}

func TestQueriesAtTheLimitsAreRead(t *testing.T) {
	if got := len(query.Phrases(mustParse(t, strings.Repeat("a OR ", 499)+"b"))); got != 500 {
		t.Errorf("got %d of 500 words", got)
	}
	if got := shape(mustParse(t, strings.Repeat("(", 29)+"a"+strings.Repeat(")", 29))); got != "a" {
		t.Errorf("got %s within 29 brackets", got)
	}
}

func TestRewriting(t *testing.T) {
	var respellable []string
	typed := `Ottres OR title:"sea urchn" -mink author:Vale venue:Kelp mustel* purpose:limitations`
	for _, word := range query.Respellable(typed) {
		respellable = append(respellable, typed[word.Start:word.End])
	}
	for _, c := range [][2]string{
		{query.Within("title", "otter"), "title:otter"},
		{query.Within("title", "a OR b"), "title:(a OR b)"},
		{query.WithNOT(`a not b "not c"`), `a NOT b "not c"`},
		{query.For(discourse.Limitations, "a purpose:comparison"), "a purpose:limitations"},
		{query.For("", "a purpose:comparison"), "a purpose:comparison"},
		{query.Narrowed("a OR b", "venue", `Wet "Mammals"`), `(a OR b) venue:"Wet Mammals"`},
		{query.Narrowed("", "author", "I Mörk"), `author:"I Mörk"`},
		{strings.Join(respellable, " "), "Ottres sea urchn"},
		{query.Explain(mustParse(t, "a b purpose:limitations")), "“a” and “b”, in the title or abstract, ordered by what is said of limitations"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	for input := range readings {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		q, err := query.Parse(input)
		if err != nil {
			mistake, ok := errors.AsType[*query.Error](err)
			if !ok || mistake.Advice == "" || mistake.Position() > utf8.RuneCountInString(input)+1 {
				t.Fatalf("%q is refused with %#v", input, err)
			}
			return
		}
		// A paper made of the query's own words matches it more often than not.
		d := query.Analyse(paper.Record{Title: input, Abstract: "However, it fails to. " + input, Authors: []string{input}}.Clean())
		matches := q.Matches(d)
		if indexed := len(query.NewIndex([]query.Query{q}).Matching(d)) == 1; indexed != matches {
			t.Errorf("%q matches: %t, but through an index: %t", input, matches, indexed)
		}
		if explained := len(query.Why(q, d)) > 0; explained != matches {
			t.Errorf("%q matches: %t, but has evidence: %t", input, matches, explained)
		}
		if query.Explain(q) == "" || q.Matches(query.Analyse(paper.Record{})) {
			t.Errorf("%q asks for nothing", input)
		}
		for _, word := range query.Respellable(input) {
			if word.End > len(input) {
				t.Errorf("%q has no word at %d", input, word.Start)
			}
		}
	})
}
