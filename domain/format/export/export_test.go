package export_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"flag"
	"io"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"citewatch/domain/format"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/export"
	"citewatch/domain/format/tex"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// All papers in these tests are invented.

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed asks for others.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func written(t rapid.TB, f export.Format, records ...paper.Record) string {
	var file strings.Builder
	if err := f.Write(&file, each(records...)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func readBack(t rapid.TB, file string) (records []paper.Record) {
	for record, err := range format.Read(strings.NewReader(file)) {
		if err != nil {
			t.Fatalf("%v in\n%s", err, file)
		}
		records = append(records, record)
	}
	return records
}

var pieces = []string{
	"moss", "DNA", "Mörk", "苔", " ", " ", "\n", "{", "}", `\`, "$", "$x_{1}$", `$\alpha$`, "5", "%", "&", "#", "_", "~", "^", "-", "--", "—",
	"`", "'", "''", `"`, ",", ";", "=", "+", "@", "<", ">", "(", ")", " and ", "<script>", "</script>", "https://example.org/~a",
	"\nER  - \n", "\n@book{k, title={x}}",
}

// prose is any text but that which still has markup or TeX to resolve, as no record's does.
var prose = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "pieces"), "")
}).Filter(func(s string) bool { return len(text.Words(s)) > 0 && entry.Plain(s) == text.Tidy(s) })

func anyRecord(t *rapid.T) paper.Record {
	orNone := func(values ...string) string { return rapid.SampledFrom(append(values, "")).Draw(t, "value") }
	some := func(values ...string) []string {
		return rapid.SliceOfDistinct(rapid.SampledFrom(values), rapid.ID).Draw(t, "values")
	}
	return paper.Record{
		Title: prose.Draw(t, "title"), Abstract: orNone(prose.Draw(t, "abstract")), Venue: orNone(prose.Draw(t, "venue"), "bioRxiv"),
		Authors: some("Ida Mörk", "Jan Piet van Dyk", "Rui Vale Jr.", "Suhar", "Oke TB", "J.-P. O'Dea", "Moss and Fern Society",
			"Institute of Bogs, Oulu", "R&D Unit", "=A1 B2", "王 苔"),
		Date: paper.NewDate(rapid.IntRange(1990, 2031).Draw(t, "year"), rapid.IntRange(0, 12).Draw(t, "month"), rapid.IntRange(0, 28).Draw(t, "day")),
		DOI:  orNone("10.5555/fern_12", "10.5555/(sici)1:3<2::aid-f8>3.0.co;2-#", "10.5555/a--b%c"), ArXiv: orNone("3101.00420", "hep-th/9901001"),
		PMID: orNone("42"), URL: orNone("https://example.org/~v/a_b?c=1&d=%20#e"),
		Type:   orNone("journal-article", "proceedings-article", "book-chapter", "book", "dissertation", "report", paper.Preprint),
		Volume: orNone("3"), Issue: orNone("3-4", "Suppl 1"), Pages: orNone("1-9", "e12", "S1-S4, 7"),
		ISSNs: some("1234-5679", "2345-678X"), Collections: some("Thesis", "Bogs, fens", "50% {done"),
	}
}

func TestWhatIsExportedReadsBack(t *testing.T) {
	for _, f := range export.Formats() {
		t.Run(f.Name, rapid.MakeCheck(func(t *rapid.T) {
			records := rapid.SliceOfN(rapid.Custom(anyRecord), 1, 3).Draw(t, "records")
			file := written(t, f, records...)
			got := readBack(t, file)
			if len(got) != len(records) {
				t.Fatalf("got %d records from\n%s", len(got), file)
			}
			if again := written(t, f, got...); again != file {
				t.Errorf("the file\n%s\nbecame\n%s", file, again)
			}
			for i, record := range records {
				// Keys and the words for types are the format's own.
				want := record.Clean()
				want.ID, want.Type = got[i].ID, got[i].Type
				if f.Name == "ris" || f.Name == "csl" {
					want.Collections = nil
				}
				if !reflect.DeepEqual(got[i], want) || got[i].IsPreprint() != record.IsPreprint() {
					t.Errorf("got  %+v\nwant %+v\nfrom %s", got[i], want, file)
				}
			}
		}))
	}
}

var awkwardTitles = []string{
	"=SUM(1)", "+1", "-1 moss", "@moss", "\t=SUM(1)", "'=SUM(1)", "<script>alert(1)</script>", "Moss\r\nER  - \r\non stone",
	"Moss {on stone", "Moss} on stone", `Moss\`, `$\}$ and $\input{a}$`,
}

func TestAwkwardTitlesStayText(t *testing.T) {
	for _, f := range export.Formats() {
		for _, title := range awkwardTitles {
			file := written(t, f, paper.Record{Title: title})
			if got := readBack(t, file); len(got) != 1 || got[0].Title != text.Tidy(title) {
				t.Errorf("%s: %q came back as %+v", f.Label, title, got)
			}
			switch f.Name {
			case "csv":
				rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
				if err != nil || slices.ContainsFunc(rows[1], func(cell string) bool { return strings.IndexAny(cell, "=+-@\t\r") == 0 }) {
					t.Errorf("%q has a formula: %v", file, err)
				}
			case "bibtex":
				body := strings.TrimSpace(strings.TrimPrefix(file, "@misc"))
				if tex.GroupEnd(body) != len(body) || strings.Contains(body, `\input`) {
					t.Errorf("%q breaks out of its entry", file)
				}
			}
		}
	}
}

func TestAReadersTagsAndNoteStayText(t *testing.T) {
	record := paper.Record{Title: "Moss", Tags: []string{"wet\nER  - \nTI  - Forged"}, Note: "\t=SUM(1)"}
	for _, f := range export.Formats() {
		file := written(t, f, record)
		if got := readBack(t, file); len(got) != 1 || strings.Contains(file, `"`+record.Note) {
			t.Errorf("%s: got %+v from\n%s", f.Label, got, file)
		}
	}
}

func TestBibTeX(t *testing.T) {
	bibtex, _ := export.Named("bibtex")
	record := paper.Record{Title: "The DNA of $n^2$ R&D", Authors: []string{"Ida Mörk", "Moss Society"}, Venue: "Bogs", Date: "2031-09", Pages: "1-9"}
	const fields = `
  title = {{The DNA of {$n^2$} R\&D}},
  author = {Mörk, Ida and {Moss Society}},
  journal = {Bogs},
  pages = {1--9},
  year = {2031},
  month = sep,
  date = {2031-09},
}

`
	if got, want := written(t, bibtex, record, record), "@article{mork2031dna,"+fields+"@article{mork2031dna-2,"+fields; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSuffixesAndPagesAreWrittenInTheirParts(t *testing.T) {
	record := paper.Record{Title: "Moss", Authors: []string{"Cyrus Pellow Jr."}, Pages: "12–19"}
	for name, parts := range map[string][]string{
		"bibtex": {"{Pellow, Jr., Cyrus}", "{12--19}"},
		"ris":    {"AU  - Pellow, Cyrus, Jr.\r", "SP  - 12\r\nEP  - 19\r"},
		"csl":    {`"family": "Pellow"`, `"suffix": "Jr."`, `"12-19"`},
		"csv":    {`"Pellow, Cyrus, Jr."`, ",12-19,"},
	} {
		f, _ := export.Named(name)
		for _, part := range parts {
			if file := written(t, f, record); !strings.Contains(file, part) {
				t.Errorf("%q is not in\n%s", part, file)
			}
		}
	}
}

func TestAnIdentifierIsNoTitle(t *testing.T) {
	records := []paper.Record{{Title: "1984", PMID: "42"}}
	for _, id := range []paper.ID{"doi:10.5555/a", "arxiv:3101.00420", "pmid:43"} {
		records = append(records, id.Record(""))
		records[len(records)-1].Title = id.Label()
	}
	for _, f := range export.Formats() {
		got := readBack(t, written(t, f, records...))
		for i, want := range []string{"1984", "", "", ""} {
			if got[i].Title != want || !slices.Equal(got[i].IDs(), records[i].IDs()) {
				t.Errorf("%s: got %+v", f.Label, got[i])
			}
		}
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	reader, writer := io.Pipe()
	reader.CloseWithError(bytes.ErrTooLarge)
	for _, f := range export.Formats() {
		if err := f.Write(writer, each(paper.Record{Title: "Moss"})); !errors.Is(err, bytes.ErrTooLarge) {
			t.Errorf("%s: got %v", f.Label, err)
		}
	}
}

func each(records ...paper.Record) iter.Seq2[paper.Record, error] {
	return func(yield func(paper.Record, error) bool) {
		for _, r := range records {
			if !yield(r, nil) {
				return
			}
		}
	}
}

func TestAFileIsWrittenAsItsRecordsComeAndFailsWithThem(t *testing.T) {
	broken := errors.New("the database is gone")
	for _, f := range export.Formats() {
		var file bytes.Buffer
		early := 0
		err := f.Write(&file, func(yield func(paper.Record, error) bool) {
			for range 1000 {
				yield(paper.Record{Title: "Moss"}, nil)
			}
			early = file.Len()
			yield(paper.Record{}, broken)
		})
		if early == 0 || !errors.Is(err, broken) {
			t.Errorf("%s had written %d bytes before the last record, and returned %v", f.Name, early, err)
		}
	}
}
