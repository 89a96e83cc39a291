package pdf_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/format/pdf"
	"citewatch/domain/format/pdf/pdftest"
	"citewatch/domain/paper"
	"citewatch/testdata/sharedtest"
)

// otters is invented, as is every paper in these tests that is not read from the real data sets.
var otters = pdftest.Paper{
	Title:       "What sea otters eat when the kelp forests of the northern fjords are gone",
	Authors:     []string{"Ida Mörk", "Rui Vale"},
	Affiliation: "Department of Zoology, University of Nordvik",
	DOI:         "10.5555/otter.7",
	Abstract:    "We watched forty otters for two winters. They ate fewer urchins than we had expected, and many more crabs.",
	Sections: []paper.Section{
		{Heading: "1 Introduction", Text: "Otters keep urchins in check.^1,2^ Their diet in barren fjords is unknown."},
		{Heading: "2 Methods", Text: strings.TrimSpace(strings.Repeat("We counted the prey that each otter brought to the surface. ", 110))},
	},
	References: []string{
		"Oke T, Lund P. Urchins and the fate of kelp forests. Journal of Fjord Ecology. 2029;12:1-9.",
		"Sand A. A census of northern otters. Marine Notes. 2030;3:44-50. doi:10.5555/census.3",
	},
}

func TestReadsAWholePaper(t *testing.T) {
	pages := otters.Pages()
	pages[0] += pdftest.Sideways("arXiv:3104.01234v1 [q-bio.PE] 7 Apr 2031")
	got, err := pdf.Read(t.Context(), pdftest.File{Pages: pages}.Bytes())
	if err != nil || len(pages) < 2 || len(got.References) != 2 {
		t.Fatalf("got %+v, %v from %d pages", got, err, len(pages))
	}
	const citing = "Otters keep urchins in check.[1,2]"
	for i, ref := range got.References {
		if ref.Raw != otters.References[i] || !slices.Equal(ref.Contexts, []string{citing}) {
			t.Errorf("reference %d is %+v", i+1, ref)
		}
	}
	if ref := got.References[1]; ref.DOI != "10.5555/census.3" || ref.Year != 2030 {
		t.Errorf("the entry was not parsed: %+v", ref)
	}
	for i := range got.Sections {
		// A page may end with a sentence, and then seems to end a paragraph.
		got.Sections[i].Text = strings.ReplaceAll(got.Sections[i].Text, "\n", " ")
	}
	want := paper.Record{
		Title: otters.Title, Authors: otters.Authors, Affiliations: []string{otters.Affiliation}, Abstract: otters.Abstract,
		DOI: otters.DOI, ArXiv: "3104.01234", Date: "2031-04-07", Type: paper.Preprint, FromPDF: true, References: got.References,
		Sections: []paper.Section{{Heading: "1 Introduction", Text: citing + " Their diet in barren fjords is unknown."}, otters.Sections[1]},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFaultsKeepTheMetadata(t *testing.T) {
	const declared = "Otters (and crabs) of Nordvik"
	whole := pdftest.File{Title: declared, Author: "Ida Mörk", Pages: otters.Pages()}.Bytes()
	blank := make([]pdftest.Page, 1500)
	packet := "% <dc:title><rdf:Alt><rdf:li>" + declared + "</rdf:li></rdf:Alt></dc:title>\n"
	for name, test := range map[string]struct {
		file  []byte
		fault pdf.Fault
		title string
	}{
		"web page":  {[]byte("<html>%PDF-1.4"), pdf.ErrNotPDF, ""},
		"scan":      {pdftest.File{Title: declared, Pages: blank[:2]}.Bytes(), pdf.ErrScanned, declared},
		"encrypted": {append(pdftest.File{Title: "ciphered, not real", Pages: blank[:1], Locked: true}.Bytes(), packet...), pdf.ErrEncrypted, declared},
		"truncated": {whole[:len(whole)/2], pdf.ErrTruncated, declared},
		"damaged":   {[]byte("%PDF-1.4\nstartxref\n0\n%%EOF"), pdf.ErrDamaged, ""},
		"long":      {pdftest.File{Pages: append(otters.Pages(), blank...)}.Bytes(), pdf.ErrTooLong, otters.Title},
		"huge":      {append(bytes.Clone(whole), make([]byte, pdf.MaxBytes)...), pdf.ErrTooLarge, otters.Title},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := pdf.Read(t.Context(), test.file)
			if !errors.Is(err, test.fault) || got.Title != test.title || got.Sections != nil || got.References != nil {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestCancellingIsNotTheFilesFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pdf.Read(ctx, otters.Bytes()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReadsARealPaper(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(sharedtest.Path(t, "pdf/vetworld-PMC5771181.pdf"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := pdf.Read(t.Context(), data)
	if err != nil || len(got.Authors) != 5 || len(got.References) != 28 || got.DOI == "" || got.Abstract == "" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if i := slices.IndexFunc(got.References, func(ref paper.Reference) bool { return len(ref.Contexts) == 0 }); i >= 0 {
		t.Errorf("nothing cites reference %d", i+1)
	}
}
