package ovid_test

import (
	"regexp"
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/ovid"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(ovid.Read)

// All records in these tests are invented.

const named = `Database: Ovid MEDLINE(R) <1946 to 2031>
Search Strategy:
1     exp Moss/ (2)

<1>
Unique Identifier
  42
Title
  Moss on roof tiles. [Review] [12 refs]
Source
  Moss, Lichen & Fern. 3(2):12-9, 2031 Sep 28.
Authors
  Mörk I; Vale R.
Authors Full Name
  Mörk, Ida; Vale, Rui.
Abstract
  It grows.

  Slowly.
References
  Oke T. 2020. Fens of the north. Bogs 1: 2-3.
Digital Object Identifier
  https://dx.doi.org/10.5555/fern.12
Link to the Ovid Full Text or citation:
https://ovid.example.org/1

<2>
Unique Identifier
  43
Title
  [Reeds]. [German]
Author
  Oke, Tam MD, PhD 1,2;  Suhar, Ben *
Source
  Fens. 8(6) (pp 1998-2004), 2030. Date of Publication: June 2030.
`

const tagged = `<1>
DB  - Ovid MEDLINE(R)
UI  - 42
TI  - Moss on
      roof tiles.
AU  - Mörk IB
AU  - Vale R
SO  - Bogs. Vol.3(2), Sep 2031, pp. 12-19.
<2>
DB  - Embase
UI  - 43
TI  - Eels
`

func TestNamedFields(t *testing.T) {
	unnumbered := regexp.MustCompile(`(?m)^<\d>$`).ReplaceAllString(named, "")
	for _, file := range []string{named, unnumbered} {
		entrytest.Reads(t, read, file, []paper.Record{
			{
				Title: "Moss on roof tiles.", Authors: []string{"Ida Mörk", "Rui Vale"}, Venue: "Moss, Lichen & Fern", Date: "2031",
				Volume: "3", Issue: "2", Pages: "12-9", Abstract: "It grows. Slowly.", DOI: "10.5555/fern.12", PMID: "42",
			},
			{Title: "[Reeds].", Authors: []string{"Tam Oke", "Ben Suhar"}, Venue: "Fens", Date: "2030", Volume: "8", Issue: "6", Pages: "1998-2004", PMID: "43"},
		})
	}
}

func TestTaggedFields(t *testing.T) {
	entrytest.Reads(t, read, tagged, []paper.Record{
		{Title: "Moss on roof tiles.", Authors: []string{"IB Mörk", "R Vale"}, Venue: "Bogs", Date: "2031", Volume: "3", Issue: "2", Pages: "12-19", PMID: "42"},
		{Title: "Eels"},
	})
}

func TestIs(t *testing.T) {
	for start, want := range map[string]bool{named: true, tagged: true, "<1>\nTY  - JOUR\nTI  - Moss\n": false, "Title\n  Moss\n  Eels\n": false} {
		if ovid.Is(start) != want {
			t.Errorf("Is(%q) is not %v", start, want)
		}
	}
}

func FuzzRecords(f *testing.F) { entrytest.Fuzz(f, read, named, tagged) }
