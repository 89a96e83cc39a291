package search_test

import (
	"fmt"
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
		"the", "not", "IL-6", "6", "Straße", "strasse", "海獺", "海", "mustelid", "mustelids", "vale", "fails"})
	anyPrefix = rapid.SampledFrom([]string{"se", "sea", "otter", "otters", "studi", "study", "dy", "di", "straß", "mustel", "mustelids", "il"})
	anyName   = rapid.SampledFrom([]string{"Ida Mörk", "I. B. Mork", "Ivo Mörk", "Mörk", "Rhea Vale", "R Vale", "Xiao-Wei Otter", "Xiaowei Otter", "Ann van Sea"})
	anyField  = rapid.SampledFrom([]string{"", "", "", "title:", "abstract:", "body:", "body:", "header:", "venue:", "any:"})
)

func drawProse(t *rapid.T, most int) string {
	prose := anyWord.Draw(t, "word")
	for range rapid.IntRange(0, most-1).Draw(t, "words") {
		prose += rapid.SampledFrom([]string{" ", " ", ", ", ". ", "/"}).Draw(t, "gap") + anyWord.Draw(t, "word")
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

func drawQuery(t *rapid.T, depth int) string {
	field := anyField.Draw(t, "field")
	switch form := rapid.IntRange(0, 4+min(depth, 1)*5).Draw(t, "form"); form {
	case 0:
		return field + anyWord.Draw(t, "word")
	case 1:
		return field + `"` + anyWord.Draw(t, "word") + " " + drawProse(t, 2) + `"`
	case 2:
		return field + anyPrefix.Draw(t, "prefix") + "*"
	case 3:
		return field + `"` + anyWord.Draw(t, "word") + " " + anyPrefix.Draw(t, "prefix") + `*"`
	case 4:
		return `author:"` + anyName.Draw(t, "name") + `"`
	case 5:
		return "(" + drawQuery(t, depth-1) + " (" + drawQuery(t, depth-1) + " OR NOT " + drawQuery(t, depth-1) + "))"
	}
	operator := rapid.SampledFrom([]string{" ", " AND ", " OR ", " or ", " NOT ", " -"}).Draw(t, "operator")
	return field + "(" + drawQuery(t, depth-1) + operator + drawQuery(t, depth-1) + ")"
}

func TestSearchAndAlertsAgree(t *testing.T) {
	s := newShelf(t)
	tried, matched, late := 0, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		var delivery library.Delivery
		for number := range 4 {
			delivery.Items = append(delivery.Items, library.Item{Record: drawPaper(t, number)})
		}
		var typed []string
		for range 6 {
			typed = append(typed, drawQuery(t, 2)+rapid.SampledFrom([]string{"", "", "", " purpose:limitations"}).Draw(t, "purpose"))
		}
		long := rapid.IntRange(0, 15).Draw(t, "long body") == 0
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
			for _, number := range index.Matching(query.Analyse(item.Record)) {
				alerted[number] = append(alerted[number], outcomes[i].Work)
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
