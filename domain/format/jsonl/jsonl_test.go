package jsonl_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"citewatch/domain/format/jsonl"
	"citewatch/domain/paper"
)

// All papers in these tests are invented.

func readAll(t *testing.T, file string) (records []paper.Record, problems []paper.Problem) {
	t.Helper()
	for record, err := range jsonl.Read(strings.NewReader(file)) {
		if problem, ok := errors.AsType[*paper.Problem](err); ok {
			problems = append(problems, *problem)
		} else if err != nil {
			t.Fatal(err)
		} else {
			records = append(records, record)
		}
	}
	return records, problems
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	want := paper.Record{
		ID: "7", Title: "Moss <on> stone", Authors: []string{"Ida Mörk", "Society for Moss, Fern and Lichen"},
		Date: "2031-09", Venue: "Bogs", Abstract: "It grows.", Type: paper.Preprint,
		DOI: "10.5555/fern.12", ArXiv: "3101.00420", PMID: "42", OpenAlex: "W7", URL: "https://example.org/p?a=1&b=2",
		Volume: "3", Issue: "2", Pages: "1-9", ISSNs: []string{"1234-5679"}, Categories: []string{"q-bio.PE"},
		Affiliations: []string{"Bog Lab; Oulu"}, AuthorIDs: []paper.ID{"orcid:0000-0002-1825-0097"},
		Collections: []string{"Thesis, part 1"},
		Versions:    []paper.ID{"doi:10.5555/jx.31"}, Updates: []paper.Update{{Kind: paper.Retraction, Of: "pmid:41"}},
		Sections: []paper.Section{{Heading: "Methods", Text: "One.\nTwo."}},
		References: []paper.Reference{{
			Raw: "Vale 2020", Title: "Reeds", Authors: []string{"R Vale"}, Year: 2020,
			DOI: "10.5555/reed", ArXiv: "2001.00001", PMID: "9", OpenAlex: "W9", ID: "6",
		}},
	}
	var file bytes.Buffer
	if err := jsonl.Write(&file, want); err != nil {
		t.Fatal(err)
	}
	if got, problems := readAll(t, file.String()); problems != nil || !reflect.DeepEqual(got, []paper.Record{want}) {
		t.Errorf("got %+v, %v", got, problems)
	}
}

func TestReadsFilesAsPeopleSaveThem(t *testing.T) {
	got, problems := readAll(t, "\ufeff"+
		`{"ID": 7, "Title": " Moss ", "authors": "Mörk, Ida; Vale, Rui", "year": 2031, "arxiv": 3101.00420, "pmid": 42, "doi": null},`+"\r\n\r\n"+
		`{"title": "Reeds", "authors": ["Oke, Tam"], "date": "Sep 28, 2031", "affiliations": "Bog Lab; Fen Unit", "volume": 3,`+
		`"abstract_inverted_index": {"bend": [1, 9000000], "Reeds": [0], "and": [2]}, "references": ["Vale 2020", {"id": 7, "year": "2031a"}]}`)
	want := []paper.Record{
		{ID: "7", Title: "Moss", Authors: []string{"Ida Mörk", "Rui Vale"}, Date: "2031", ArXiv: "3101.00420", PMID: "42"},
		{
			Title: "Reeds", Authors: []string{"Tam Oke"}, Date: "2031-09-28", Affiliations: []string{"Bog Lab", "Fen Unit"}, Volume: "3",
			Abstract: "Reeds bend and bend", References: []paper.Reference{{Raw: "Vale 2020"}, {ID: "7", Year: 2031}},
		},
	}
	if problems != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, problems)
	}
}

func TestIdentifiersInListsMayHaveAnySpelling(t *testing.T) {
	got, problems := readAll(t, `{"title": "Moss", "versions": ["https://doi.org/10.5555/JX.31"], "author_ids": ["0000-0000-0000-001x"],`+
		`"updates": [{"kind": "Retraction", "of": "PMID: 41"}]}`)
	want := []paper.Record{{
		Title: "Moss", Versions: []paper.ID{"doi:10.5555/jx.31"}, AuthorIDs: []paper.ID{"orcid:0000-0000-0000-001X"},
		Updates: []paper.Update{{Kind: paper.Retraction, Of: "pmid:41"}},
	}}
	if problems != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, problems)
	}
}

func TestAFaultyLineIsNamedAndTheRestIsRead(t *testing.T) {
	for _, c := range []struct {
		line, reason string
		skipped      bool
	}{
		{`{"title": "Moss`, "not valid JSON", true},
		{`["Moss"]`, "not a JSON object", true},
		{`{"abstract": "It grows."}`, "no title", true},
		{`{"title": "Moss", "authors": {"a": 1}}`, `field "authors"`, true},
		{`{"title": "Moss", "sections": "Methods"}`, `field "sections"`, true},
		{`{"title": "` + strings.Repeat("m", 9<<20) + `"}`, "longer than 8 MB", true},
		{`{"title": "Moss", "date": "01/02/2031"}`, "day first or month first", false},
		{`{"title": "Moss", "versions": ["fern.12"]}`, "not a valid identifier", false},
		{`{"title": "Moss", "author_ids": ["Ida"]}`, "not a valid ORCID", false},
		{`{"title": "Moss", "updates": [{"kind": "gone"}]}`, "correction, concern or retraction", false},
		{`{"title": "Moss", "updates": [{"kind": "retraction", "of": "fern.12"}]}`, "its retraction was left out", false},
		{`{"title": "Moss", "doi": "fern.12"}`, `"fern.12" is not a valid DOI`, false},
		{"{\"title\": \"M\xf6ss\"}", "not valid UTF-8", false},
	} {
		records, problems := readAll(t, "{\"title\": \"First\"}\n\n"+c.line+"\n{\"title\": \"Last\"}\n")
		if len(problems) != 1 || problems[0].Line != 3 || problems[0].Skipped != c.skipped || !strings.Contains(problems[0].Reason, c.reason) {
			t.Errorf("want %q, got %+v", c.reason, problems)
		}
		if (len(records) == 2) != c.skipped || records[len(records)-1].Title != "Last" {
			t.Errorf("with %q: got %+v", c.reason, records)
		}
	}
}

func TestAFailedReadEndsTheSequence(t *testing.T) {
	var errs []error
	for _, err := range jsonl.Read(io.MultiReader(strings.NewReader("{\"title\": \"Moss\"}\n{\"ti"), iotest.ErrReader(io.ErrUnexpectedEOF))) {
		errs = append(errs, err)
	}
	if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], io.ErrUnexpectedEOF) {
		t.Errorf("got %v", errs)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"title": 1, "authors": "A, B and C", "date": "1.2.2031", "references": ["x", {"year": "2031"}, null]}`)
	f.Fuzz(func(t *testing.T, file string) {
		records, _ := readAll(t, file)
		for _, record := range records {
			if record.Title == "" && len(record.IDs()) == 0 {
				t.Errorf("a record has neither title nor identifier: %+v", record)
			}
		}
	})
}
