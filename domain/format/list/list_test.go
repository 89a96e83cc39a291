package list_test

import (
	"errors"
	"strings"
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/list"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(list.Read)

// All papers in these tests are invented.

func TestIdentifiers(t *testing.T) {
	const sici = "10.5555/(sici)1234-5679(203101)4:3<2::aid-f8>3.0.co;2-z"
	var want []paper.Record
	for _, id := range []paper.ID{"doi:10.5555/fern.12", "doi:" + sici, "arxiv:3101.00420", "pmid:42", "pmid:31000001", "doi:10.5555/jx.31"} {
		want = append(want, id.Record(""))
	}
	written := []string{
		"DOI: https://doi.org/10.5555/FERN.12", sici, "arXiv: 3101.00420v2 [cs.CL]", "PMID 42", "31000001", "https://example.org/doi/10.5555/jx.31/full",
	}
	for _, separator := range []string{"\n", "\n\n", ",", ", ", ",\n", ";", " ", "\t", "\n- ", "\n7. "} {
		entrytest.Reads(t, read, strings.Join(written, separator), want)
	}
}

const (
	moss = "Mörk, I., & Vale, R. (2021). Growth of moss on stone in northern bogs. Journal of Wetlands, 3(2), 1-9. https://doi.org/10.5555/fern.12"
	reed = "Oke T, Vale R. Reed beds as shelter for young otters. Fen Ecology. 2020;4(1):10-19."
)

func TestReferences(t *testing.T) {
	wrap := strings.NewReplacer("northern ", "northern\n", "1-9. ", "1-9.\n", "Ecology. ", "Ecology.\n").Replace
	for _, file := range []string{
		moss + "\n" + reed,
		moss + "\n\n" + reed,
		wrap(moss) + "\n\n" + wrap(reed),
		"[1] " + wrap(moss) + "\n[2] " + wrap(reed),
		"1. " + moss + "\n\n2. " + wrap(reed),
	} {
		records, problems, err := read([]byte(file))
		if err != nil || problems != nil || len(records) != 2 {
			t.Fatalf("%q gave %+v, %v, %v", file, records, problems, err)
		}
		if r := records[0]; r.Title != "Growth of moss on stone in northern bogs" || r.DOI != "10.5555/fern.12" || len(r.Authors) != 2 {
			t.Errorf("%q gave %+v", file, r)
		}
		if r := records[1]; r.Title != "Reed beds as shelter for young otters" || r.Date != "2020" {
			t.Errorf("%q gave %+v", file, r)
		}
	}
}

func TestAFaultyLineIsNamedAndTheRestIsRead(t *testing.T) {
	entrytest.Faults(t, read, reed+"\n", "\n10.5555/jx.31\n", []entrytest.Fault{
		{Entry: "ask Ida about the others", Reason: "not a DOI", Skipped: true},
		{Entry: "2019", Reason: "not a DOI", Skipped: true},
		{Entry: "https://example.org/moss", Reason: "not a DOI", Skipped: true},
	})
	entrytest.Faults(t, read, "", "", []entrytest.Fault{{Entry: "10.5555/a, 10.55/b, 10.5555/c", Reason: `"10.55/b"`, Skipped: true}})
}

func TestAShortLineIsNotContinued(t *testing.T) {
	records, _, err := read([]byte(moss + "\nOke, T. (2020). Reed beds for otters. Oulu: Fen\n10.5555/jx.31 is worth a look"))
	if err != nil || len(records) != 3 || records[1].DOI != "" {
		t.Errorf("got %+v, %v", records, err)
	}
}

func TestProseIsNotAList(t *testing.T) {
	if _, _, err := read([]byte("Dear Ida,\n\nthe moss is well.\n\nSee 10.5555/a\n\nYours\n\nRui")); !errors.Is(err, list.ErrNotAList) {
		t.Errorf("got %v", err)
	}
}

func FuzzRecords(f *testing.F) {
	entrytest.Fuzz(f, read, "[1] "+moss+"\n\n10.5555/a;b, PMID: 42")
}
