package sheet_test

import (
	"testing"

	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/format/sheet"
	"citewatch/domain/paper"
)

var read = entrytest.ReaderOf(sheet.Columns{}.Read)

// All rows in these tests are invented.

const zotero = `"Key","Item Type","Publication Year","Author","Title","DOI","Url","Date","Extra","Manual Tags","Collections"
"K1","journalArticle","2031","Paz Vale, Rui Jorge","<i>Moss</i>,
""wet""","10/abc","https://doi.org/10.5555/fern.12","SEP","Publisher: Fen PMID: 42","moss","Thesis; Bogs"
"K2","preprint","2031","Mörk, Ida; Moss and Fern Society","'=SUM(1)","","","2031-01-02","arXiv:3101.00420 [cs]","",""
`

func TestZotero(t *testing.T) {
	entrytest.Reads(t, read, zotero, []paper.Record{
		{
			ID: "K1", Type: "journalarticle", Date: "2031-09", Authors: []string{"Rui Jorge Paz Vale"}, Title: `Moss, "wet"`,
			DOI: "10.5555/fern.12", URL: "https://doi.org/10.5555/fern.12", PMID: "42", Collections: []string{"Thesis", "Bogs"},
		},
		{ID: "K2", Type: paper.Preprint, Date: "2031-01-02", Authors: []string{"Ida Mörk", "Moss and Fern Society"}, Title: "=SUM(1)", ArXiv: "3101.00420"},
	})
}

func TestSheetsOfOnesOwn(t *testing.T) {
	for _, file := range []string{
		"Title,DOI\n\"Moss, wet\",10.5555/a\n",
		"Title:;My papers\n;\n DOI ; ARTICLE_TITLE ;\n;;\n10.5555/a;Moss, wet;\n DOI ; ARTICLE_TITLE ;\n",
		"sep=|\ntitle|doi|year\nMoss, wet|https://doi.org/10.5555/A|NA",
		"TI\tDI\nMoss, wet\t10.5555/a\t\n",
		"Title, DOI\n \"Moss, wet\", 10.5555/a\n",
	} {
		entrytest.Reads(t, read, file, []paper.Record{{Title: "Moss, wet", DOI: "10.5555/a"}})
	}
	entrytest.Reads(t, read, "Title\nMoss, wet; dry\n", []paper.Record{{Title: "Moss, wet; dry"}})
	entrytest.Reads(t, read, "Title\tPMID\n\"Moss\" wet\t42.0\nA 5\" core\t\n\t43,000\n", []paper.Record{
		{Title: `"Moss" wet`, PMID: "42"}, {Title: `A 5" core`}, {PMID: "43000"},
	})
}

func TestTheSheetsOfDatabases(t *testing.T) {
	want := paper.Record{Title: "Moss", Authors: []string{"Ida Mörk", "Vale"}, Venue: "Moss Letters"}
	for _, file := range []string{
		"display_name,authorships.author.display_name,primary_location.source.display_name\nMoss,Ida Mörk|Vale,Moss Letters",
		"Authors, Primary\tTitle Primary\tPeriodical Full\nMörk,Ida;Vale,null\tMoss\tMoss Letters",
		"Title,Author(s),Publisher,Source\nMoss,\"Mörk, Ida; Vale\",example.org,Moss Letters",
		"Title,Author full names,Source title,Source\nMoss,\"Mörk, Ida (1234567); Vale (7654321)\",Moss Letters,Scopus",
		"Article Title,Author/s,Journal Title\n=\"Moss\",Ida Mörk; Vale,Moss Letters",
		"PT\tAU\tAF\tTI\tSO\nJ\tMörk, I; Vale\tMörk, Ida; Vale\tMoss\tMoss Letters\t",
	} {
		entrytest.Reads(t, read, file, []paper.Record{want})
	}
	entrytest.Reads(t, read, "Title,Source,PubMed ID\nMoss,PubMed,PUBMED 42", []paper.Record{{Title: "Moss", PMID: "42"}})
}

func TestAFaultyRowIsNamedAndTheRestIsRead(t *testing.T) {
	entrytest.Faults(t, read, "My papers\nTitle,Year\n\"First\nof all\",2030\n\n", "\n\"Last\",2032\n", []entrytest.Fault{
		{Entry: `"Moss,2031`, Reason: "never closed", Skipped: true},
		{Entry: "Moss, wet,2031", Reason: "3 cells", Skipped: true},
		{Entry: "Total,4062", Reason: "not a paper", Skipped: true},
		{Entry: ",2031", Reason: "no title", Skipped: true},
		{Entry: "Moss,soon", Reason: "no four-digit year"},
	})
}

func FuzzRecords(f *testing.F) { entrytest.Fuzz(f, read, zotero, "TI\tDI\n\"a\" b\t\"\n") }
