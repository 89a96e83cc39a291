package format_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"citewatch/domain/format"
	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
	"citewatch/testdata/slowtest"
)

// A run is a format as a start, an entry whose title has a number, and an end. The entries are invented.
type run struct{ start, entry, end string }

var runs = map[string]run{
	"JSON Lines":     {"", `{"title": "Moss of Mörk %d", "abstract": "Wet."}` + "\n", ""},
	"a JSON array":   {"[\n", "{\"title\": \"Moss of Mörk %d\",\n \"abstract\": \"Wet ]}.\"},\n", "]"},
	"RIS":            {"", "TY  - JOUR\r\nTI  - Moss of\r\n Mörk %d\r\nAB  - Wet.\r\nER  - \r\n\r\n", ""},
	"BibTeX":         {"@string{m = {Moss}}\n", "@comment{\n@book{no, title={Not read}}\n}\n@article{k%[1]d,\n title = m # { of Mörk %[1]d},\n crossref = {last}}\n", "@xdata{last, journal = {Bog}}"},
	"MEDLINE":        {"", "PMID- 9%07[1]d\nTI  - Moss of\n      Mörk %[1]d\nAB  - Wet.\n\n", ""},
	"EndNote":        {"", "%%0 Journal Article\n%%T Moss of Mörk %d\n%%X Wet.\n\n", ""},
	"Web of Science": {"FN Clarivate Analytics Web of Science\nVR 1.0\n", "PT J\nTI Moss of\n   Mörk %d\nER\n\n", "EF\n"},
	"CSV":            {"Title,Abstract\n", "Moss of Mörk %d,\"Wet,\n\"\"very\"\"\nwet.\"\n", ""},
	"EndNote XML":    {"<xml><records>\n", "<record><titles><title>Moss of Mörk %d</title></titles></record>\n", "</records></xml>"},
	"PubMed XML": {"<PubmedArticleSet>\n", "<PubmedArticle><MedlineCitation><PMID>9%07[1]d</PMID><Article><ArticleTitle>Moss of Mörk %[1]d</ArticleTitle></Article></MedlineCitation></PubmedArticle>\n",
		"</PubmedArticleSet>"},
}

// long returns a file of several pieces.
func (r run) long() (file string, entries int) {
	var text strings.Builder
	for text.WriteString(r.start); text.Len() < 3*entry.PieceBytes; entries++ {
		fmt.Fprintf(&text, r.entry, entries)
	}
	return text.String() + r.end, entries
}

func confined(ctx context.Context, file io.Reader) iter.Seq2[paper.Record, error] {
	return format.ReadConfined(ctx, file, format.Columns{})
}

func collect(all iter.Seq2[paper.Record, error]) (records []paper.Record, failure error) {
	for record, err := range all {
		if failure = errors.Join(failure, err); err == nil {
			records = append(records, record)
		}
	}
	return records, failure
}

func TestEntriesAreWholeWhereverAFileIsCutIntoPieces(t *testing.T) {
	for name, r := range runs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, entries := r.long()
			records, err := collect(confined(t.Context(), strings.NewReader(packed(file))))
			if err != nil || len(records) != entries {
				t.Fatalf("got %d of %d records, and %.300v", len(records), entries, err)
			}
			for number, got := range records {
				if got.Title != fmt.Sprint("Moss of Mörk ", number) || got.Abstract != records[0].Abstract || got.Venue != records[0].Venue {
					t.Fatalf("record %d is %+v", number, got)
				}
			}
			alone, err := collect(format.Read(strings.NewReader(r.start + fmt.Sprintf(r.entry, 0) + r.end)))
			if err != nil || !reflect.DeepEqual(alone, records[:1]) {
				t.Errorf("the first is %+v, and by itself %+v, %v", records[0], alone, err)
			}
		})
	}
}

func TestAFaultInALaterPieceHasItsLine(t *testing.T) {
	for name, fault := range map[string]string{"RIS": "TY  - JOUR\nER  - \n", "BibTeX": "@article{bad, title = {open\n", "CSV": ",No title\n", "a JSON array": "{},\n"} {
		r := runs[name]
		r.end = fault + r.end
		file, _ := r.long()
		line := 1 + strings.Count(strings.TrimSuffix(file, r.end), "\n")
		_, err := collect(confined(t.Context(), strings.NewReader(file)))
		if problem, ok := errors.AsType[*paper.Problem](err); !ok || problem.Line != line {
			t.Errorf("%s: got %.300v, want a problem on line %d", name, err, line)
		}
	}
}

// A repeated text never ends.
type repeated struct{ text, left string }

func (r *repeated) Read(p []byte) (int, error) {
	if r.left == "" {
		r.left = r.text
	}
	n := copy(p, r.left)
	r.left = r.left[n:]
	return n, nil
}

func (r run) endless() io.Reader {
	return io.MultiReader(strings.NewReader(r.start), &repeated{text: strings.Repeat(fmt.Sprintf(r.entry, 1), 100)})
}

func TestAFileWithoutEndGivesRecordsAndCanBeStopped(t *testing.T) {
	for name, r := range runs {
		if name == "BibTeX" {
			continue // its entries may refer to its last, so it waits on disk
		}
		ctx, cancel := context.WithCancel(t.Context())
		var last error
		count := 0
		for _, last = range confined(ctx, r.endless()) {
			if last == nil {
				count++
			}
			cancel()
		}
		if cancel(); count != 1 || !errors.Is(last, format.ErrInterrupted) {
			t.Errorf("%s: got %d records and %v", name, count, last)
		}
	}
}

func TestAFailingSourceIsNotTakenForAShortFile(t *testing.T) {
	long, _ := runs["RIS"].long()
	for _, start := range []string{"", long[:100], long} {
		_, err := collect(confined(t.Context(), io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrClosedPipe))))
		if !errors.Is(err, format.ErrInterrupted) {
			t.Errorf("after %d bytes: got %v", len(start), err)
		}
	}
}

func TestWhatIsTooLargeForMemoryIsRefusedInWords(t *testing.T) {
	slowtest.Mark(t)
	page := io.MultiReader(strings.NewReader("<html><body>"), &repeated{text: strings.Repeat("<p>a</p>", 1000)})
	if _, err := collect(confined(t.Context(), page)); !strings.Contains(fmt.Sprint(err), "MB of memory") || errors.Is(err, format.ErrInterrupted) {
		t.Errorf("a page without end: got %v", err)
	}
	file := `{"title": "A tome", "references": [` + strings.Repeat(`{"raw": "Moss"}, `, 45_000) + "{}]}\n" + `{"title": "Moss"}`
	records, err := collect(confined(t.Context(), strings.NewReader(file)))
	if len(records) != 1 || records[0].Title != "Moss" || !strings.Contains(fmt.Sprint(err), "“A tome” is too large") {
		t.Errorf("a huge record and a small one: got %d records and %v", len(records), err)
	}
}

func TestALongSheetAsksForItsColumnsToo(t *testing.T) {
	file, entries := run{start: "Nr,Werk,Wann\n", entry: "%[1]d,The moss of the northern bogs %[1]d,2031\n"}.long()
	_, err := collect(confined(t.Context(), strings.NewReader(file)))
	if question, ok := errors.AsType[*format.UnknownColumnsError](err); !ok || question.Headings[1] != "Werk" {
		t.Fatalf("got %v", err)
	}
	if records, err := collect(format.ReadConfined(t.Context(), strings.NewReader(file), format.Columns{Title: 2})); err != nil || len(records) != entries {
		t.Errorf("got %d of %d records, and %v", len(records), entries, err)
	}
}

func TestAFailingDiskIsNotBlamedOnTheFile(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	long, _ := runs["BibTeX"].long()
	for name, file := range map[string]string{"a PDF": "%PDF-1.4", "a long BibTeX file": long} {
		if _, err := collect(format.Read(strings.NewReader(file))); !errors.Is(err, format.ErrInterrupted) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
