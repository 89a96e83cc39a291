package library_test

import (
	"fmt"
	"slices"
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// All papers and references here are invented.
var (
	otterPaper = paper.Record{Title: "Seasonal diet of otters in upland rivers", Authors: []string{"Ida Mörk", "Rhea Vale"},
		Date: "2019", DOI: "10.5555/otter.1", Venue: "Journal of Wet Mammals", Volume: "12", Pages: "101-119"}
	otterByDOI   = paper.Reference{DOI: "10.5555/otter.1"}
	otterPrinted = paper.Reference{Raw: "[4] I. Mörk and R. Vale. Seasonal diet of otters in upland rivers. J. Wet Mamm., 12:101–119, 2019."}
	otterGarbled = paper.Reference{Raw: "Mork I, Vale R (2019) Seasonal diet of ottres in up- land rivers. Journal of Wet Mammals 12(3):101-19"}
	otterNoTitle = paper.Reference{Raw: "I. Mörk and R. Vale, J. Wet Mamm. 12, 101 (2019)."}
	otterInFull  = paper.Reference{Raw: otterPrinted.Raw + " doi:10.5555/otter.1"}
)

func TestVariantsJoinThePaperBeforeAndAfterItArrives(t *testing.T) {
	variants := []paper.Reference{otterByDOI, otterPrinted, otterGarbled, otterNoTitle, {Title: otterPaper.Title}}
	for _, arrival := range []int{0, 2, len(variants)} {
		t.Run(fmt.Sprint("after ", arrival), func(t *testing.T) {
			l := newTestLibrary(t)
			var cited []func() []library.WorkID
			for _, ref := range variants[:arrival] {
				cited = append(cited, l.cite(library.Public, ref))
			}
			work := l.store(library.Public, otterPaper)
			for _, ref := range variants[arrival:] {
				cited = append(cited, l.cite(library.Public, ref))
			}
			for i, works := range cited {
				l.want(fmt.Sprint("variant ", i), works(), work)
			}
		})
	}
}

func TestAFullReferenceJoinsADOIWithATitle(t *testing.T) {
	l := newTestLibrary(t)
	byDOI, byTitle := l.cite(library.Public, otterByDOI), l.cite(library.Public, otterGarbled)
	if slices.Equal(byDOI(), byTitle()) {
		t.Fatal("nothing has linked the DOI to the title yet")
	}
	inFull := l.cite(library.Public, otterInFull)
	l.want("by DOI", byDOI(), inFull()...)
	l.want("by title", byTitle(), inFull()...)
}

func TestReferencesWithDifferentIdentifiersStayApart(t *testing.T) {
	l := newTestLibrary(t)
	otherDOI := paper.Reference{Raw: otterPrinted.Raw + " doi:10.5555/otter.2"}
	cited := l.cite(library.Public, otterInFull, otherDOI, paper.Reference{DOI: "10.5555/a", PMID: "7"}, paper.Reference{DOI: "10.5555/b", PMID: "7"})
	l.cite(library.Public, otterGarbled)
	work := l.store(library.Public, otterPaper)
	if got := cited(); len(got) != 4 || got[0] != work {
		t.Errorf("cites %v, want four works, the first being %d", got, work)
	}
}

func TestAReferenceWithAnotherPapersDOITeachesNothing(t *testing.T) {
	l := newTestLibrary(t)
	moss := l.store(library.Public, paper.Record{Title: "Moss growth on granite walls", Authors: []string{"Tom Reed"}, DOI: "10.5555/moss.1"})
	before := l.cite(library.Public, otterGarbled)
	l.want("by its DOI", l.cite(library.Public, paper.Reference{Raw: otterPrinted.Raw, DOI: "10.5555/moss.1"})(), moss)
	if after := l.cite(library.Public, otterPrinted); after()[0] == moss || before()[0] == moss {
		t.Error("the otters were taken for the moss")
	}
}

func TestAReferenceNeverMergesTwoPapers(t *testing.T) {
	l := newTestLibrary(t)
	article := l.store(library.Public, otterPaper)
	preprint := l.store(library.Public, paper.Record{Title: "Moss growth on granite walls", ArXiv: "1901.00042"})
	l.want("cited", l.cite(library.Public, paper.Reference{DOI: otterPaper.DOI, ArXiv: "1901.00042"})(), article)
	current, err := library.CurrentIDs(t.Context(), l.db, []library.WorkID{article, preprint})
	l.check(err)
	l.want("the papers", current, article, preprint)
}

func TestPrivateReferencesShapeNothingPublic(t *testing.T) {
	l := newTestLibrary(t)
	ida, tom := l.user("ida@example.org"), l.user("tom@example.org")
	byDOI, byTitle := l.cite(library.Public, otterByDOI), l.cite(library.Public, otterGarbled)
	apart := slices.Concat(byDOI(), byTitle())

	l.want("her citation", l.cite(ida, otterInFull)(), apart[0])
	l.store(ida, otterPaper)
	l.want("the public works", slices.Concat(byDOI(), byTitle()), apart...)
	l.want("another user's citation", l.cite(tom, otterPrinted)(), apart[1])
	l.want("a later public citation", l.cite(library.Public, otterPrinted)(), apart[1])
}

func TestPrivateReferencesJoinThePaperWhenItBecomesPublic(t *testing.T) {
	l := newTestLibrary(t)
	hers, his := l.cite(l.user("ida@example.org"), otterGarbled), l.cite(l.user("tom@example.org"), otterGarbled)
	if slices.Equal(hers(), his()) {
		t.Error("two users share a work that only they have cited")
	}
	work := l.store(library.Public, otterPaper)
	l.want("hers", hers(), work)
	l.want("his", his(), work)
}

func TestCitingSentencesSurviveABareReferenceFromAnotherRecord(t *testing.T) {
	l := newTestLibrary(t)
	citing := paper.Record{Title: "Eels and their enemies", DOI: "10.5555/eel.1", References: []paper.Reference{otterInFull},
		Sections: []paper.Section{{Text: "Eels hide. Otters eat them in winter [4]. Herons do too."}}}
	l.store(library.Public, citing)
	citing.Sections, citing.References = nil, []paper.Reference{otterByDOI}
	l.store(library.Public, citing)

	ref, err := postgres.Value[paper.Reference](t.Context(), l.db, `SELECT reference FROM citations`)
	l.check(err)
	if ref.Title != otterPaper.Title || !slices.Equal(ref.Contexts, []string{"Otters eat them in winter [4]."}) {
		t.Errorf("stored %+v", ref)
	}
}

func TestReindexingKeepsEveryGroup(t *testing.T) {
	l := newTestLibrary(t)
	moss := paper.Reference{Raw: "Reed, T. (2001). Moss growth on granite walls. Stone Biology, 3, 1-9."}
	l.cite(library.Public, otterGarbled, moss, paper.Reference{Raw: "Personal communication"})
	l.cite(l.user("ida@example.org"), otterNoTitle, moss, paper.Reference{Title: "Notes on a private pond"})
	l.cite(library.Public, otterInFull)
	l.store(library.Public, otterPaper)
	snapshot := func() string {
		state, err := postgres.Value[string](t.Context(), l.db, `SELECT concat_ws(' | ',
			(SELECT array_agg((paper_id, cited_id, position) ORDER BY paper_id, position) FROM citations),
			(SELECT array_agg(id ORDER BY id) FROM works), (SELECT count(*) FROM work_keys), (SELECT count(*) FROM sketches))`)
		l.check(err)
		return state
	}
	before := snapshot()
	l.reindex()
	if after := snapshot(); after != before {
		t.Errorf("before %s\nafter  %s", before, after)
	}
}

func TestABareTitleFindsThePaperThatIsHeld(t *testing.T) {
	l := newTestLibrary(t)
	for title, cited := range map[string]string{"Q³: query-driven quilts": "Q3: Query-driven quilts", "Voronoi quilts": "Voronoi Quilts.", "KnitLIC": "Knitlic",
		"Loom-Lite: A Grammar of Interactive Weaving": "Loom-Lite: A Grammarof Interactive Weaving"} {
		held := l.store(library.Public, paper.Record{Title: title, Authors: []string{"Ansa Reed"}, Date: "2020"})
		l.want(cited, l.cite(library.Public, paper.Reference{Title: cited})(), held)
	}
	quilts := l.cite(library.Public, paper.Reference{Title: "Voronoi quilts"})()[0]
	if slices.Contains(l.cite(library.Public, paper.Reference{Title: "Voronoi Quilts", Authors: []string{"Bo Tarn"}, Year: 2001})(), quilts) {
		t.Error("a bare title has led another author's work to the paper")
	}
	held := l.store(library.Public, paper.Record{Title: "Introduction", Authors: []string{"Ansa Reed"}, Date: "2020"})
	if slices.Contains(l.cite(library.Public, paper.Reference{Title: "Introduction"})(), held) {
		t.Error("one ordinary word was taken for a paper")
	}
}
