package citation_test

import (
	"slices"
	"testing"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
)

func sketch(author, title string, year int, place string) citation.Sketch {
	return citation.SketchOf(paper.Reference{Authors: []string{author}, Title: title, Year: year, Raw: place})
}

func TestCompare(t *testing.T) {
	const title = "Levels of IL-6 and TNF-α in otters: a field study"
	original := sketch("Ida Mörk", title, 2019, "12(3):101-119")
	for name, c := range map[string]struct {
		other citation.Sketch
		want  citation.Likeness
	}{
		"its preprint":           {sketch("I Mork", "Levels of IL6 and TNF-alpha in Otters. A Field Study", 2018, "arXiv:1801.00042"), citation.Certain},
		"a slip":                 {sketch("I Mork", "Levels of IL-6 and TNF-α in ottres: a field study", 2019, ""), citation.Likely},
		"no subtitle":            {sketch("I Mork", "Levels of IL-6 and TNF-α in otters", 2019, ""), citation.Likely},
		"only the title":         {sketch("", title, 0, ""), citation.Likely},
		"only the place":         {sketch("I Mork", "", 2019, "12, 101"), citation.Likely},
		"misquoted, same pages":  {sketch("I Mork", "Amounts of IL-6 and TNF-α in otters: a field study", 2019, "12, 101-19"), citation.Likely},
		"another page":           {sketch("I Mork", "", 2019, "12(3):120"), citation.Unsure},
		"another number":         {sketch("I Mork", "Levels of IL-8 and TNF-α in otters: a field study", 2019, ""), citation.Different},
		"another animal":         {sketch("I Mork", "Levels of IL-6 and TNF-α in eels: a field study", 2019, ""), citation.Different},
		"its sequel":             {sketch("I Mork", title+", part II", 2019, ""), citation.Different},
		"its erratum":            {sketch("I Mork", "Erratum: "+title, 2019, ""), citation.Different},
		"another author":         {sketch("Tom Reed", title, 2019, ""), citation.Different},
		"next year's, elsewhere": {sketch("I Mork", title, 2020, "13(4):55-70"), citation.Different},
	} {
		if got, back := citation.Compare(original, c.other), citation.Compare(c.other, original); got != c.want || back != c.want {
			t.Errorf("%s: got %d and back %d, want %d", name, got, back, c.want)
		}
		sharesBlock := slices.ContainsFunc(c.other.Blocks(), func(b citation.Block) bool { return slices.Contains(original.Blocks(), b) })
		if c.want >= citation.Likely && !sharesBlock {
			t.Errorf("%s would never be compared", name)
		}
	}
}

func TestAVagueReferenceDoesNotJoinRivals(t *testing.T) {
	rivals := []citation.Group{
		{Sketches: []citation.Sketch{sketch("Ida Mörk", otterTitle, 2019, "")}},
		{Sketches: []citation.Sketch{sketch("Tom Reed", otterTitle, 2005, "")}},
	}
	if got := new(citation.Group).Matches(sketch("", otterTitle, 0, ""), rivals); len(got) != 1 {
		t.Errorf("matches %v", got)
	}
}

func TestAnIdentifierPassesToAPaperOnlyWhenCertain(t *testing.T) {
	preprint := []citation.Group{{IDs: []paper.ID{"arxiv:1901.00042"}, Recorded: true, Sketches: []citation.Sketch{sketch("Ida Mörk", otterTitle, 2019, "")}}}
	article := citation.Group{IDs: []paper.ID{"doi:10.5555/otter.1"}}
	if len(article.Matches(sketch("I Mork", otterTitle, 2020, ""), preprint)) != 1 {
		t.Error("the same title and author do not match")
	}
	if len(article.Matches(sketch("I Mork", otterTitle+" and lakes", 2019, ""), preprint)) != 0 {
		t.Error("a longer title matches")
	}
}

func TestAReferenceJoinsNeitherTwoRecordsNorTwoIdentifiers(t *testing.T) {
	same := sketch("Ida Mörk", otterTitle, 2019, "")
	for name, c := range map[string]struct {
		a, b  citation.Group
		joins bool
	}{
		"a record and a reference": {citation.Group{Recorded: true}, citation.Group{}, true},
		"two records":              {citation.Group{Recorded: true}, citation.Group{Recorded: true}, false},
		"a DOI and a PMID":         {citation.Group{IDs: []paper.ID{"doi:10.5555/a"}}, citation.Group{IDs: []paper.ID{"pmid:42"}}, true},
		"two DOIs":                 {citation.Group{IDs: []paper.ID{"doi:10.5555/a"}}, citation.Group{IDs: []paper.ID{"doi:10.5555/b"}}, false},
	} {
		c.b.Sketches = []citation.Sketch{same}
		if got := c.a.Matches(same, []citation.Group{c.b}); (len(got) == 1) != c.joins {
			t.Errorf("%s: matches %v", name, got)
		}
	}
}

// Databases hold these values, so a change to either needs a migration.
func TestStoredKeysKeepTheirValues(t *testing.T) {
	s := sketch("Ida Mörk", "Moss on Stone Walls", 2019, "12, 101")
	if got := s.Wording(); got != "{moss on stone walls [mork] 2019 [12 101]}" {
		t.Errorf("the wording is %q", got)
	}
	if got := s.Blocks(); !slices.Contains(got, -6756894875986030742) {
		t.Errorf("it is filed under %v", got)
	}
}
