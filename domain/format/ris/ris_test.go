package ris_test

import (
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/ris"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(ris.Read)

// All records in these tests are invented.

const library = `Provider: Bog Base
1.
TY  - JOUR
T1  - Growth of <i>Vibrio ficta</i> under
  high CO<sub>2</sub>
A1  - M\"ork I.B.
A1  - Vale, Rui
A1  - Moss Trust UK,
JO  - J Wetl
JF  - Journal of Wetlands
N2  - It grows at low
pH - a surprise.

It also spreads.
PY  - 2031///
DA  - Sep 28
SP  - 1
EP  - 9
SN  - 12345679 (ISSN); 978-1-2345-6789-7 (ISBN)
UR  - //example.org/p/7
L2  - http://dx.doi.org/10.5555/FERN.12
AD  - Bog Lab
Fen Unit
DP  - NLM
AN  - 42
N1  - Comment in: PMID: 43
KW  - moss
ER  -

See record 1 online

TY  - BOOK
BT  - Reeds
PB  - Fen Press
AN  - 44

2.
TY - GEN
DO - 10.5555/jx.31
ER -
`

func TestRecords(t *testing.T) {
	entrytest.Reads(t, read, library, []paper.Record{
		{
			Title: "Growth of Vibrio ficta under high CO2", Authors: []string{"I.B. Mörk", "Rui Vale", "Moss Trust UK"},
			Venue: "Journal of Wetlands", Abstract: "It grows at low pH - a surprise. It also spreads.", Date: "2031-09-28",
			Pages: "1-9", ISSNs: []string{"1234-5679"}, URL: "https://example.org/p/7", DOI: "10.5555/fern.12", PMID: "42",
			Affiliations: []string{"Bog Lab", "Fen Unit"}, Type: "jour",
		},
		{Title: "Reeds", Venue: "Fen Press", Type: "book"},
		{DOI: "10.5555/jx.31", Type: "gen"},
	})
}

func TestAFaultyRecordIsNamedAndTheRestIsRead(t *testing.T) {
	entrytest.Faults(t, read, "TY  - JOUR\nTI  - First\nER  -\n", "\nTY  - JOUR\nTI  - Last\nER  -\n", []entrytest.Fault{
		{Entry: "TY  - JOUR\nAU  - Vale, R.\nER  -", Reason: "no title", Skipped: true},
		{Entry: "TI  - Moss\nDA  - 01/02/2031\nER  -", Reason: "day first or month first"},
	})
	entrytest.Faults(t, read, "TY  - JOUR\nTI  - First\nER  -\nTY  - JOUR\nTI  - Next\nER  -\n", "", []entrytest.Fault{
		{Entry: "TY  - JOUR\nTI  - Moss on st", Reason: "cut short"},
	})
}

func TestInitialsMayBeSpaced(t *testing.T) {
	entrytest.Reads(t, read, "TI  - Moss\nAU  - Mörk I B\nER  -", []paper.Record{{Title: "Moss", Authors: []string{"I B Mörk"}}})
}

func FuzzRecords(f *testing.F) { entrytest.Fuzz(f, read, library) }
