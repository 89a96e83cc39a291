package jats_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"citewatch/domain/format/jats"
	"citewatch/domain/paper"
	"citewatch/testdata/sharedtest"
)

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReadsAnArticle(t *testing.T) {
	const kelp, crabs = "Kelp is in decline.[1–3]", "Crabs are not (Vale 2028)."
	want := []paper.Record{{
		ID: "PMC999000111", PMID: "999000222", DOI: "10.5555/otter.7", Type: "research-article",
		Title: "The diet of Lutra: two winters", Abstract: "Results: Otters eat crabs.", Date: "2031-04-07",
		Authors: []string{"Ida Mörk", "The Otter Group"}, AuthorIDs: []paper.ID{"orcid:0000-0000-0000-001X"},
		Affiliations: []string{"University of Nordvik, Norway"},
		Venue:        "Fjord Ecology", ISSNs: []string{"0000-0019"}, Volume: "12", Issue: "3", Pages: "101-109",
		Versions: []paper.ID{"doi:10.5555/preprint.7"}, Updates: []paper.Update{{Kind: paper.Correction, Of: "pmid:999000333"}},
		Sections: []paper.Section{{Heading: "1 Introduction", Text: kelp + " " + crabs + "\nA crab."}, {Heading: "Model", Text: "It is $x^2$."}},
		References: []paper.Reference{
			{
				Raw: "Oke T (2029a) Whither kelp? Marine Notes", Title: "Whither kelp?", Authors: []string{"T Oke"},
				Year: 2029, Venue: "Marine Notes", PMID: "999000444", Contexts: []string{kelp},
			},
			{
				Raw: "Sand A, Lund P. A census. Marine Notes. 2030. 4–9. 10.5555/census.3", Title: "A census", Authors: []string{"A Sand", "P Lund"},
				Year: 2030, Venue: "Marine Notes", DOI: "10.5555/census.3", Contexts: []string{kelp},
			},
			{Raw: "Vale R. Crabs. 2028", Title: "Crabs", Authors: []string{"R Vale"}, Year: 2028, Contexts: []string{kelp, crabs}},
		},
	}}
	got, problems, err := jats.Records(contents(t, "testdata/otters.xml"))
	if err != nil || problems != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v, %v, %v\nwant %+v", got, problems, err, want)
	}
}

func TestFaults(t *testing.T) {
	const titled = "<article><front><article-meta><title-group><article-title>Kelp</article-title></title-group></article-meta></front></article>"
	records, problems, err := jats.Records([]byte("<pmc-articleset><error>not available</error><article/>" + titled + "</pmc-articleset>"))
	if len(records) != 1 || len(problems) != 2 || err != nil {
		t.Errorf("got %+v, %v, %v", records, problems, err)
	}
	for _, broken := range []string{"", "<html/>", titled[:60], strings.Repeat("<article>", 500)} {
		if _, _, err := jats.Records([]byte(broken)); err == nil {
			t.Errorf("%.40q was read", broken)
		}
	}
}

func TestRealArticles(t *testing.T) {
	for file, want := range map[string]struct{ references, cited int }{
		"PMC6329583-efetch.xml": {54, 54}, "pmc-no-body.xml": {0, 0}, "PMC2231364.xml": {76, 76}, "pone.0046493.xml": {58, 58}, "scielo.xml": {12, 0},
	} {
		records, problems, err := jats.Records(contents(t, sharedtest.Path(t, "wire/jats/"+file)))
		if err != nil || problems != nil || len(records) != 1 {
			t.Fatalf("%s: got %d records, %v, %v", file, len(records), problems, err)
		}
		cited := 0
		for _, ref := range records[0].References {
			cited += min(1, len(ref.Contexts))
		}
		if len(records[0].References) != want.references || cited != want.cited {
			t.Errorf("%s: %d references, of which %d are cited; want %v", file, len(records[0].References), cited, want)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(contents(f, "testdata/otters.xml"))
	f.Add([]byte(`<article><body><p><xref rid="a b"/>.</p></body><back><ref-list><ref id="a"/></ref-list></back></article>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, _, _ := jats.Records(data)
		for _, record := range records {
			if record.Title == "" || !reflect.DeepEqual(record.Sections, record.Clean().Sections) {
				t.Errorf("got %+v", record)
			}
		}
	})
}
