package citereport_test

import (
	"errors"
	"fmt"
	"testing"

	"citewatch/domain/citereport"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/jobs/jobstest"
)

// By hand, with * for a self-citation:
//
//	citing     date        roots  spores  by
//	canopy     2021-03-05  x      x       Lena Voss, Omar Reed
//	own        2021-11     *      *       I. Mörk
//	tarn       2023        *      x       Bo Tarn, who is on roots only, and L. Voss
//	drought    2023-08-20  x              Lena Voss, as a preprint of 2022 that cites the preprint, and as an article
//	undated    none        *              Mörk, Ida
//	nameless   2024-02-01         x       nobody
//	thesis     2024-06-01  x              Kay Pell, which only Ida has
func TestAReportWorkedOutByHand(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	roots := record("roots", "Roots of tree ferns in cloud forests", "Ida Mörk; Bo Tarn", "2020-05-01")
	rootsPreprint := paper.Record{ArXiv: "1901.00001", Title: roots.Title, Authors: roots.Authors, Date: "2019-01-02"}
	canopy := record("canopy", "=Canopy soils hold water", "Lena Voss; Omar Reed", "2021-03-05", "roots", "spores")
	canopy.Venue, canopy.References[0].Contexts = "2021 Moss Meeting", []string{"Tree ferns root in their own trunks [1]."}
	drought := record("drought", "Drought kills the oldest tree ferns first", "Lena Voss", "2023-08-20", "roots")
	drought.Venue = "12th Moss Meeting, 2023"
	w.History(roots, rootsPreprint, record("spores", "Spores carried by storms", "Ida Mörk", "2020"), record("uncited", "A key to island lichens", "Ida Mörk", "2022"), canopy,
		paper.Record{ArXiv: "2201.00002", Title: drought.Title, Authors: drought.Authors, Date: "2022-01-10", References: []paper.Reference{{ArXiv: rootsPreprint.ArXiv}}},
		record("own", "Frond growth over ten years", "I. Mörk", "2021-11", "roots", "spores"),
		record("tarn", "Epiphytes on fern trunks", "Bo Tarn; L. Voss", "2023", "roots", "spores"),
		record("undated", "Notes from the herbarium", "Mörk, Ida", "", "roots"))
	ida := newResearcher(t, w, "ida@example.org", tracking("roots", "spores", "uncited"))
	w.News(drought, record("nameless", "An editorial on wind dispersal", "", "2024-02-01", "spores"))
	ida.storePrivately(record("thesis", "A thesis on understorey light", "Kay Pell", "2024-06-01", "roots"), canopy)
	other := newResearcher(t, w, "other@example.org", tracking("roots"))
	other.storePrivately(record("secret", "A secret manuscript on gametophytes", "Una Fen", "2024", "roots", "spores"), record("drought", drought.Title, "Lena Voss", "2023-08-20", "spores"))

	all := ida.report(citereport.Filter{})
	expect(t, "the totals", fmt.Sprint(all.Count, all.CitingPapers, all.HIndex()), "{10 4} 7 2")
	expect(t, "the years", all.Years, "[{2021 4 2} {2022 0 0} {2023 3 1} {2024 2 0} {0 1 1}]")
	expect(t, "the papers", fmt.Sprint(all.Rows[0].DOI, all.Rows[0].Count, all.Rows[1].Count, all.Rows[2].Count), "10.5555/roots{6 3} {4 1} {0 0}")
	expect(t, "the doubts", fmt.Sprintf("%+v", all.Caveats), "{Undated:1 Straddling:0 SelfLeftOut:0 Authorless:1 Private:1}")
	expect(t, "the people", all.TopPeople(3), "[{Lena Voss 3 4} {Omar Reed 1 2} {Bo Tarn 1 1}]")
	expect(t, "the venues", all.TopVenues(3), "[{Moss Meeting 2 3}]")
	quoted, total, err := all.Quoted(t.Context(), w.Pool, library.Page{Size: 5})
	if w.Must(err); total != 1 {
		t.Fatalf("%d citations have sentences", total)
	}
	expect(t, "the sentence", fmt.Sprint(quoted[0].Citing.DOI, quoted[0].Sentences, quoted[0].Cited.DOI), "10.5555/canopy[Tree ferns root in their own trunks [1].]10.5555/roots")
	jobstest.Says(t, fmt.Sprint(ida.csvOf(all)), "Title:'=Canopy", "Cited DOI:10.5555/spores", "Self-citation:unknown", "Citing Sentences:Tree ferns", "!secret")

	others := ida.report(citereport.Filter{WithoutSelf: true})
	expect(t, "without self-citations", fmt.Sprint(others.Count, others.SelfLeftOut, others.CitingPapers, others.Undated), "{6 0} 4 5 0")
	for _, c := range []struct{ from, until, want string }{
		{"2021", "2021", "{4 2} 0"},
		{"2021-03-05", "2021-03-05", "{2 0} 0"},
		{"", "2021-11-01", "{4 2} 2"},
		{"2021-11-02", "2023-06", "{2 1} 4"},
		{"2023-07", "", "{3 0} 2"},
		{"2030", "", "{0 0} 0"},
	} {
		period, err := citereport.ParsePeriod(c.from, c.until)
		w.Must(err)
		within := ida.report(citereport.Filter{Period: period})
		expect(t, c.from+" to "+c.until, fmt.Sprint(within.Count, within.Straddling), c.want)
		expect(t, "left out as undated", within.Undated, "1")
	}

	expect(t, "the other user's report", other.report(citereport.Filter{}).Count, "{6 3}")
	if _, err := citereport.SubjectOf(t.Context(), w.Pool, other.user, ida.profile); !errors.Is(err, postgres.ErrNotFound) {
		t.Errorf("another user's profile gave %v", err)
	}
}

func TestAPeriodIsUnderstoodOrRefused(t *testing.T) {
	t.Parallel()
	period, err := citereport.ParsePeriod("2023", "2024-02")
	expect(t, "a year and a month", fmt.Sprint(period, err), "{2023-01-01 2024-02-29} <nil>")
	for _, c := range [][2]string{{"2024", "2023"}, {"2023-02-30", ""}, {"", "1/2/2023"}, {"23", ""}, {"2023-", ""}, {"2023-01-011", ""}, {"0001-01-01", ""}} {
		period, err := citereport.ParsePeriod(c[0], c[1])
		if _, refused := invalid.Message(err); !refused {
			t.Errorf("%q was read as %v, %v", c, period, err)
		}
	}
}

func TestAnAuthorsReportHasCitedOnlyWorksAndNoNamesakes(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	citing := record("canopy", "Canopy soils hold water", "Lena Voss", "2023", "roots", "quarks")
	citing.References = append(citing.References, paper.Reference{Title: "A field guide to the ferns of Chile", Authors: []string{"Ida Mörk"}, Year: 2011})
	w.History(record("roots", "Roots of tree ferns", "Ida Mörk; Bo Tarn", "2020"), record("quarks", "Quark masses on the lattice", "I. Mörk; Ugo Sand", "2019"), citing)
	d := tracking("roots")
	d.Citers = []string{"Ida Mörk"}
	ida := newResearcher(t, w, "ida@example.org", d)
	expect(t, "under the name", ida.report(citereport.Filter{}).Count, "{3 0}")

	w.Must(edit.JudgeAuthorship(t.Context(), w.Pool, ida.user.ID, "Ida Mörk", map[library.WorkID]profile.Verdict{ida.work("quarks"): profile.NotTheirs}))
	report := ida.report(citereport.Filter{})
	coverage, err := report.Coverage(t.Context(), w.Pool)
	w.Must(err)
	expect(t, "without the namesake", fmt.Sprint(report.Count, len(report.Rows), coverage.Gaps[citereport.Unasked], coverage.Gaps[citereport.Unfinished]), "{2 0} 2 1 1")
}

func TestAnInitialJoinsAFirstNameOnlyIfItFitsNoOther(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.History(record("roots", "Roots of tree ferns", "Ida Mörk", "2020"),
		record("a", "Canopy soils hold water", "Lena Voss; Wei Fen", "2021", "roots"), record("b", "Drought in the understorey", "Voss, L.; Wen Fen", "2022", "roots"),
		record("c", "Epiphytes and their hosts", "Lena M. Voss; W. Fen", "2023", "roots"))
	report := newResearcher(t, w, "ida@example.org", tracking("roots")).report(citereport.Filter{})
	expect(t, "the people", report.TopPeople(10), "[{Lena M. Voss 3 3} {W. Fen 1 1} {Wei Fen 1 1} {Wen Fen 1 1}]")
}
