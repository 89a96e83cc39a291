package format_test

import (
	"bytes"
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/paper"
)

func readBytes(data []byte) ([]paper.Record, []paper.Problem, error) {
	return readAll(bytes.NewReader(data))
}

const cslItem = `{"id": 7, "type": "article-journal", "title": "Growth of <i>Vibrio ficta</i>", "container-title": ["Bogs"], "volume": 3, ` +
	`"author": [{"family": "Dyk", "given": "Jan", "non-dropping-particle": "van"}, {"literal": "Moss, Inc."}, "Mörk, Ida"], ` +
	`"issued": {"date-parts": [["2031", 9], [2032]]}, "page": "1–9", "DOI": "10.5555/FERN.12", "note": "PMID: 42\nPMCID: PMC1"}`

func TestCSLItems(t *testing.T) {
	want := paper.Record{
		ID: "7", Type: "article-journal", Title: "Growth of Vibrio ficta", Venue: "Bogs", Volume: "3", Date: "2031-09", Pages: "1-9",
		Authors: []string{"Jan van Dyk", "Moss, Inc.", "Ida Mörk"}, DOI: "10.5555/fern.12", PMID: "42",
	}
	for _, file := range []string{cslItem, "[" + cslItem + "]", "[\n" + cslItem + ",\n]\n", `{"items": [` + cslItem + "]}"} {
		entrytest.Reads(t, readBytes, file, []paper.Record{want})
	}
}

func TestThePartsOfADateMayHaveADecimalPoint(t *testing.T) {
	entrytest.Reads(t, readBytes, `[{"title": "Moss", "issued": {"date-parts": [[2031.0, 9.0, 3.0]]}}]`, []paper.Record{{Title: "Moss", Date: "2031-09-03"}})
}

func TestAnArrayOfOurOwnRecords(t *testing.T) {
	entrytest.Reads(t, readBytes, `[{"title": "Moss", "authors": ["Ida Mörk"], "collections": "Bogs; Fens"}, {"arxiv": 3101.00420}]`, []paper.Record{
		{Title: "Moss", Authors: []string{"Ida Mörk"}, Collections: []string{"Bogs", "Fens"}}, {ArXiv: "3101.00420"},
	})
}

func TestAFaultyItemIsNamed(t *testing.T) {
	const first, last = "[\n" + `{"title": "First"},` + "\n", `{"title": "Last"}`
	entrytest.Faults(t, readBytes, first, ",\n"+last+"]", []entrytest.Fault{
		{Entry: `{"type": "book"}`, Reason: "no title", Skipped: true},
		{Entry: `"Moss"`, Reason: "not a JSON object", Skipped: true},
		{Entry: `{"title": "Moss", "issued": {"literal": "soon"}}`, Reason: "no four-digit year"},
	})
	entrytest.Faults(t, readBytes, first+last+"\n", "", []entrytest.Fault{
		{Entry: `, {"title": "Mo`, Reason: "cut short", Skipped: true},
		{Entry: "", Reason: "cut short", Skipped: true},
		{Entry: last + "]", Reason: "not valid JSON", Skipped: true},
	})
}

func FuzzJSONArray(f *testing.F) {
	f.Add(cslItem)
	f.Fuzz(func(_ *testing.T, items string) { _, _, _ = readBytes([]byte("[" + items + "]")) })
}
