package bibtex_test

import (
	"strings"
	"testing"

	"citewatch/domain/format/bibtex"
	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(bibtex.Read)

// All entries in these tests are invented.

const library = `My library, ida@example.org (work)
% @article{old, title = {Commented out}}
@preamble{"\newcommand{\noop}[1]{}"}
@comment{
@article{gone, title = {Also commented out}}
}
@STRING{ wet = "Wet" }
@string(JWET = "J. " # wet # {lands})

@Article{mork31,
  Title = {Growth of {\textless}i{\textgreater}Vibrio ficta{\textless}/i{\textgreater} in {CO$_2$}},
  subtitle = "A {"}wet{"} R\&D --- survey",
  author = {M{\"o}rk, Ida AND van Dyk, Jr., Jan and {Moss and Fern, Inc.} and
            family=Oke, given=Tam, prefix=de and Rui Vale and others},
  % a remark, with = in it
  journal = jwet, year = 2031, month = "28~" # sep, volume = 3, number = {2}, pages = {1 -- 9}
  doi = {https://doi.org/10.5555/Fern\_12}, issn = {12345679}, keywords = {moss},
  groups = {Thesis, {Bogs, fens}},
}
@inproceedings(part, title = {Soil Cores}, crossref = {WHOLE}, eprint = {3101.00420v2}, archivePrefix = {arXiv})
@proceedings{whole, title = {Bog Days}, editor = {Vale, Rui}, date = {2030-05}, doi = {10.5555/bog}, publisher = {Fen Press}}
@misc{journal = {arXiv preprint arXiv:3101.00042}, howpublished = {\url{https://example.org/~v/a\_b}}}
@comment{jabref-meta: groupstree:
0 AllEntriesGroup:;
1 ExplicitGroup:Soil\;0\;part\;who
le\;;
}
@comment{BibDesk Static Groups{<dict><key>group name</key> <string>Mud &amp; peat</string>
<key>keys</key> <string>part,none</string></dict>}}
`

func TestRecords(t *testing.T) {
	entrytest.Reads(t, read, library, []paper.Record{
		{
			ID: "mork31", Title: `Growth of Vibrio ficta in CO$_2$: A "wet" R&D — survey`, Type: "article",
			Authors: []string{"Ida Mörk", "Jan van Dyk Jr.", "Moss and Fern, Inc.", "Tam de Oke", "Rui Vale"},
			Venue:   "J. Wetlands", Date: "2031-09-28", Volume: "3", Issue: "2", Pages: "1-9", DOI: "10.5555/fern_12",
			ISSNs: []string{"1234-5679"}, Collections: []string{"Thesis", "Bogs, fens"},
		},
		{
			ID: "part", Title: "Soil Cores", Type: "inproceedings", Venue: "Bog Days", Date: "2030-05", ArXiv: "3101.00420",
			Collections: []string{"Soil", "Mud & peat"},
		},
		{
			ID: "whole", Title: "Bog Days", Type: "proceedings", Authors: []string{"Rui Vale"}, Venue: "Fen Press",
			Date: "2030-05", DOI: "10.5555/bog", Collections: []string{"Soil"},
		},
		{Type: paper.Preprint, Venue: "arXiv preprint arXiv:3101.00042", ArXiv: "3101.00042", URL: "https://example.org/~v/a_b"},
	})
}

func TestEntriesWithoutAbstractsAreRecords(t *testing.T) {
	entrytest.Reads(t, read, `@book{a, title={Moss}} @phdthesis{b, title={Fern \} bank}}, @article{c, title={Reed}}`, []paper.Record{
		{ID: "a", Title: "Moss", Type: "book"}, {ID: "b", Title: "Fern } bank", Type: "phdthesis"}, {ID: "c", Title: "Reed", Type: "article"},
	})
}

func TestAFaultyEntryIsNamedAndTheRestIsRead(t *testing.T) {
	entrytest.Faults(t, read, "@article{a, title={First}}\n\n", "\n@article{c, title={Last}}\n", []entrytest.Fault{
		{Entry: "@article{b,\n title={Moss {on stone},\n year=2031\n}", Reason: "closing brace is missing", Skipped: true},
		{Entry: `@article{b, title="Moss, year=2031}`, Reason: `"title" never ends`, Skipped: true},
		{Entry: "@article{b, title={Moss}},\n year=2031}", Reason: "brace too many", Skipped: true},
		{Entry: "@article{b, title={Moss} on stone}, year=2031}", Reason: `after its field "title"`, Skipped: true},
		{Entry: "@article{b, year=2031}", Reason: "no title", Skipped: true},
		{Entry: "@article{b}", Reason: "no title", Skipped: true},
		{Entry: "title = {Moss},\n}", Reason: "belong to no entry", Skipped: true},
		{Entry: "@article{k, title={Reed Beds}, journal=JWET, month=sep}", Reason: `"JWET" is not defined`},
		{Entry: "@article{b, title={Moss}, crossref={z}}", Reason: `"z", which is not in the file`},
		{Entry: "@article{b, title={Moss}, doi={fern}}", Reason: "not a valid DOI"},
	})
}

func TestAbbreviationsCannotFillTheMemory(t *testing.T) {
	file := "@string{a = {moss}}\n" + strings.Repeat("@string{a = a # a}\n", 60) + "@book{k, title = a}"
	records, problems, err := read([]byte(file))
	if err != nil || len(records) != 0 || len(problems) != 1 || !strings.Contains(problems[0].Reason, "too much text") {
		t.Errorf("got %d records, %v, %v", len(records), problems, err)
	}
}

func FuzzRecords(f *testing.F) { entrytest.Fuzz(f, read, library) }
