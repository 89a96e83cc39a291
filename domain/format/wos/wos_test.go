package wos_test

import (
	"strings"
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/wos"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(wos.Read)

// saved is invented.
const saved = `FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Mörk, I
   Vale, R
AF Mörk, Ida
   Vale, Rui, Jr.
CA Moss Consortium
TI Moss on
   UV tiles
SO BOGS
DT Article; Early Access
CR Oke T, 2020, FENS, V1, P2, DOI 10.5555/other
PD SEP 28
PY 2031
BP 12
EP 19
DI 10.5555/fern.12
UT WOS:7
ER

PT J
AU [Anonymous]
TI Eels
ER
EF
`

func TestRecords(t *testing.T) {
	want := []paper.Record{{
		ID: "WOS:7", Type: "article", Title: "Moss on UV tiles", Authors: []string{"Ida Mörk", "Rui Vale Jr.", "Moss Consortium"},
		Venue: "BOGS", Date: "2031-09-28", Pages: "12-19", DOI: "10.5555/fern.12",
	}, {Title: "Eels"}}
	entrytest.Reads(t, read, saved+"\ufeff"+saved, append(want, want...))
}

func TestAFileThatIsCutShortSaysSo(t *testing.T) {
	records, problems, err := read([]byte(strings.TrimSuffix(saved, "ER\nEF\n")))
	if err != nil || len(records) != 2 || len(problems) != 1 || problems[0].Line != 22 || !strings.Contains(problems[0].Reason, "cut short") {
		t.Errorf("got %+v, %+v, %v", records, problems, err)
	}
}

func FuzzRecords(f *testing.F) { entrytest.Fuzz(f, read, saved) }
