package medline_test

import (
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/medline"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(medline.Read)

// All records in these tests are invented.

const library = `PMID- 42
IS  - 1234-5679 (Print)
DP  - 2031 Sep-Oct
TI  - Growth of <i>Vibrio ficta</i> under high CO<sub>2</sub> and
      pH - a survey.
CIN - J Wetl. 2031;4:1. doi: 10.5555/comment. PMID: 43
LID - S1234 [pii]
AID - 10.5555/fern.12 [doi]
FAU - Mörk, Ida
AU  - Mörk I
AUID- ORCID: 0000-0002-1825-0097
CN  - Moss Group
JT  - Journal of wetlands
PT  - Journal Article
PT  - Retracted Publication

Saved from a search.

PMID- 44
BTI - Reeds
AU  - van Dyk JP
CON - J Wetl. 2031;3:1. doi: 10.5555/fern.12. PMID: 42
`

func TestRecords(t *testing.T) {
	entrytest.Reads(t, read, library, []paper.Record{
		{
			ID: "42", PMID: "42", DOI: "10.5555/fern.12", Title: "Growth of Vibrio ficta under high CO2 and pH - a survey.",
			Authors: []string{"Ida Mörk", "Moss Group"}, AuthorIDs: []paper.ID{"orcid:0000-0002-1825-0097"}, Date: "2031-09",
			Venue: "Journal of wetlands", ISSNs: []string{"1234-5679"}, Type: "Journal Article", Updates: []paper.Update{{Kind: paper.Retraction}},
		},
		{ID: "44", PMID: "44", Title: "Reeds", Authors: []string{"JP van Dyk"}},
	})
}

func TestAFaultyRecordIsNamedAndTheRestIsRead(t *testing.T) {
	entrytest.Faults(t, read, "PMID- 41\nTI  - First\n\n", "\n\nPMID- 43\n", []entrytest.Fault{
		{Entry: "PMID- \nAU  - Vale R", Reason: "no title", Skipped: true},
		{Entry: "TI  - Moss\nDP  - soon", Reason: "no four-digit year"},
	})
}

func FuzzRecords(f *testing.F) { entrytest.Fuzz(f, read, library) }
