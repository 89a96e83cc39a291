package search_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/search"
)

// The words are few, so that phrases meet by chance, and they share stems and starts in every way.
var (
	anyWord = rapid.SampledFrom([]string{"sea", "seas", "Seal", "otter", "Otters", "ottérs", "study", "studies", "studio", "dying", "die",
		"the", "not", "IL-6", "6", "Straße", "strasse", "海獺", "海", "mustelid", "mustelids", "vale", "fails", "IL6", "IL", "seaotter", "sea-otters", "otter's", "tumour", "tumors",
		"TNF-α", "TNFalpha", "alpha", "α", "C++", "C", "CD4+", "CD4", "positive", "AIDS", "aided", "MoS$_2$", "MoS2", "sea2", "non", "nondying", "multi-mode", "multimodal"})
	anyPrefix  = rapid.SampledFrom([]string{"se", "sea", "otter", "otters", "studi", "study", "dy", "di", "straß", "mustel", "mustelids", "il", "seaott", "tumour", "tumor", "tnfa", "nondy"})
	anyPattern = rapid.SampledFrom([]string{"tumo?r", "tum#r?", "s*ers", "*otter", "*ying", "se?otter", "il#6", "st?dy", "c?4", "o#ter*"})
	anyName    = rapid.SampledFrom([]string{"Ida Mörk", "I. B. Mork", "Ivo Mörk", "Mörk", "Rhea Vale", "R Vale", "Xiao-Wei Otter", "Xiaowei Otter", "Ann van Sea", "Ann VanSea", "Ida Moerk", "Rhea Vale-Otter", "Rhea Vale Mörk", "The Sea Group"})
	anyField   = rapid.SampledFrom([]string{"", "", "", "title:", "abstract:", "body:", "body:", "header:", "venue:", "any:"})
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed asks for others.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func drawProse(t *rapid.T, most int) string {
	prose := anyWord.Draw(t, "word")
	for range rapid.IntRange(0, most-1).Draw(t, "words") {
		prose += rapid.SampledFrom([]string{" ", " ", " ", "-", ", ", ". ", "/"}).Draw(t, "gap") + anyWord.Draw(t, "word")
	}
	return prose
}

// longFiller has more words than a tsvector has positions.
var longFiller = strings.Repeat("x ", 17_000)

func drawPaper(t *rapid.T, number int) paper.Record {
	r := paper.Record{DOI: fmt.Sprint("10.5555/random.", number), Title: fmt.Sprint("p", number, " ", drawProse(t, 4)), Venue: drawProse(t, 2),
		Authors: rapid.SliceOfN(anyName, 0, 3).Draw(t, "authors"), Affiliations: []string{drawProse(t, 2)}}
	if rapid.Bool().Draw(t, "has an abstract") {
		r.Abstract = drawProse(t, 20)
	}
	for range rapid.IntRange(0, 2).Draw(t, "sections") {
		r.Sections = append(r.Sections, paper.Section{Heading: drawProse(t, 1), Text: drawProse(t, 20)})
	}
	return r
}

func drawTerm(t *rapid.T) string {
	word := func() string { return anyWord.Draw(t, "word") }
	wild := func() string {
		if rapid.Bool().Draw(t, "is a prefix") {
			return anyPrefix.Draw(t, "prefix") + "*"
		}
		return anyPattern.Draw(t, "pattern")
	}
	switch rapid.IntRange(0, 6).Draw(t, "term") {
	case 0:
		return `"` + word() + `"`
	case 1:
		return `"` + word() + " " + drawProse(t, 2) + `"`
	case 2:
		return wild()
	case 3:
		return `"` + word() + " " + wild() + `"`
	case 4:
		return `"` + wild() + rapid.SampledFrom([]string{" ", "-", " * "}).Draw(t, "gap") + word() + `"`
	}
	return word()
}

func drawNear(t *rapid.T, depth int) string {
	side := func() string {
		switch rapid.IntRange(0, 2+depth).Draw(t, "side") {
		case 0:
			return "(" + drawTerm(t) + " OR " + drawTerm(t) + " OR " + drawTerm(t) + ")"
		case 3:
			return drawNear(t, 0)
		}
		return drawTerm(t)
	}
	return "(" + side() + rapid.SampledFrom([]string{" NEAR/0 ", " NEAR/3 ", " NEAR/9 ", " PRE/0 ", " PRE/4 ", " adj3 "}).Draw(t, "distance") + side() + ")"
}

func drawQuery(t *rapid.T, depth int) string {
	field := anyField.Draw(t, "field")
	switch form := rapid.IntRange(0, 4+min(depth, 1)*5).Draw(t, "form"); form {
	case 0, 1, 2:
		return field + drawTerm(t)
	case 3:
		return field + drawNear(t, 1)
	case 4:
		return `author:"` + anyName.Draw(t, "name") + `"`
	case 5:
		return "(" + drawQuery(t, depth-1) + " (" + drawQuery(t, depth-1) + " OR NOT " + drawQuery(t, depth-1) + "))"
	}
	operator := rapid.SampledFrom([]string{" ", " AND ", " OR ", " or ", " NOT ", " -"}).Draw(t, "operator")
	return field + "(" + drawQuery(t, depth-1) + operator + drawQuery(t, depth-1) + ")"
}

func TestSearchAlertsAndBruteForceAgree(t *testing.T) {
	s := newShelf(t)
	tried, matched, late := 0, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		var delivery library.Batch
		for number := range 4 {
			delivery.Items = append(delivery.Items, library.Item{Record: drawPaper(t, number)})
		}
		var typed []string
		for range 6 {
			typed = append(typed, drawQuery(t, 2)+rapid.SampledFrom([]string{"", "", "", " purpose:limitations"}).Draw(t, "purpose"))
		}
		// A query this long is settled by reading papers, and not in SQL.
		typed = append(typed, drawQuery(t, 1)+strings.Repeat(` OR "sea seal"`, 30))
		long := rapid.IntRange(0, 7).Draw(t, "long body") == 0
		if long {
			ending := "mustelid " + drawProse(t, 3)
			delivery.Items[0].Record.Sections = []paper.Section{{Text: longFiller + ending}}
			typed = append(typed, `body:"x `+ending+`"`)
		}
		queries := make([]query.Query, len(typed))
		for i := range typed {
			var err error
			queries[i], err = query.Parse(typed[i])
			must(err)
		}

		tx, err := s.db.Begin(s.Context())
		must(err)
		defer func() { must(tx.Rollback(s.Context())) }()
		outcomes, err := library.Store(s.Context(), tx, delivery, nil)
		must(err)
		alerted, index := make([][]library.WorkID, len(queries)), query.NewIndex(queries)
		for i, item := range delivery.Items {
			document := query.Analyse(item.Record)
			hits := index.Matching(document)
			for number, q := range queries {
				hit := slices.Contains(hits, number)
				if plainly := bruteForce(q, document); hit != plainly || hit != (len(query.Why(q, document)) > 0) {
					t.Fatalf("%s on %+v: an alert says %t, and brute force %t", typed[number], item.Record, hit, plainly)
				}
				if hit {
					alerted[number] = append(alerted[number], outcomes[i].Work)
				}
			}
		}
		for i, q := range queries {
			found, err := search.Works(s.Context(), tx, library.Public, search.Request{Query: q})
			must(err)
			if slices.Sort(found); !slices.Equal(found, alerted[i]) {
				t.Fatalf("%s: search finds %v, and alerts %v", typed[i], found, alerted[i])
			}
			tried, matched = tried+len(outcomes), matched+len(found)
		}
		if long && slices.Contains(alerted[len(queries)-1], outcomes[0].Work) {
			late++
		}
	})
	if matched < tried/20 || matched > tried*19/20 || late == 0 {
		t.Errorf("%d of %d pairs matched, %d late in a long body, so agreeing shows little", matched, tried, late)
	}
}
