package endnote_test

import (
	"strings"
	"testing"

	"citewatch/domain/format/endnote"
	"citewatch/domain/format/entry/entrytest"
	"citewatch/domain/paper"
)

var readTagged = entrytest.ReaderOf(endnote.ReadTagged)

// All records in these tests are invented.

const tagged = `%0 Journal Article
%A Mörk, Ida
%A Moss Society,
%T Moss on
roof tiles
%J Bogs
%D 2031
%8 Sep 28
%V 3
%P 12–19
%X It grows.

%R 10.5555/fern.12
%M 42
%~ PubMed

%A Vale, Rui
%T Reeds
%B Proceedings of Fens
%T Eels
`

const inXML = `<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style face="normal">Mörk, Ida</style></author><author>Moss Society,</author></authors>
<secondary-authors><author>Oke, Tam</author></secondary-authors></contributors>
<titles><title><style face="italic">Moss</style><style> on roof tiles</style></title><secondary-title>Bogs</secondary-title></titles>
<pages>12-19</pages><volume>3</volume><dates><year>2031</year><pub-dates><date>Sep 28</date></pub-dates></dates>
<accession-num>42</accession-num><remote-database-provider>NLM</remote-database-provider><abstract>It&#xD;grows.</abstract>
<urls><pdf-urls><url>https://example.org/a.pdf</url></pdf-urls></urls><electronic-resource-num>10.5555/fern.12</electronic-resource-num></record>
<record><ref-type>17</ref-type><titles><title>Eels</title></titles><accession-num>43</accession-num></record>
</records></xml>`

var moss = paper.Record{
	Type: "journal article", Title: "Moss on roof tiles", Authors: []string{"Ida Mörk", "Moss Society"}, Venue: "Bogs",
	Date: "2031-09-28", Volume: "3", Pages: "12-19", Abstract: "It grows.", DOI: "10.5555/fern.12", PMID: "42",
}

func TestTagged(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n", "\n\n"} {
		entrytest.Reads(t, readTagged, strings.ReplaceAll(tagged, "\n", lineEnd), []paper.Record{
			moss, {Title: "Reeds", Authors: []string{"Rui Vale"}, Venue: "Proceedings of Fens"}, {Title: "Eels"},
		})
	}
	entrytest.Faults(t, readTagged, "%0 Book\n%T First\n\n", "\n\n%0 Book\n%T Last\n", []entrytest.Fault{
		{Entry: "%0 Book\n%A Mörk, Ida", Reason: "no title", Skipped: true},
		{Entry: "%T Moss\n%D soon", Reason: "no four-digit year"},
	})
}

func TestCommentsInBibTeXAreNotTags(t *testing.T) {
	if !endnote.IsTagged(tagged) || endnote.IsTagged("%A list\n%B more\n@book{k, title={Moss}}") {
		t.Error("the formats were confused")
	}
}

func TestXML(t *testing.T) {
	entrytest.Reads(t, endnote.XMLRecords, inXML, []paper.Record{moss, {Title: "Eels"}})
	cutShort, _, _ := strings.Cut(inXML, "Eels")
	records, problems, err := endnote.XMLRecords([]byte(cutShort))
	if err != nil || len(records) != 1 || len(problems) != 1 || !problems[0].Skipped || !strings.Contains(problems[0].Reason, "cut short") {
		t.Errorf("cut short: got %+v, %+v, %v", records, problems, err)
	}
}

func FuzzTaggedRecords(f *testing.F) { entrytest.Fuzz(f, readTagged, tagged) }

func FuzzXMLRecords(f *testing.F) { entrytest.Fuzz(f, endnote.XMLRecords, inXML) }
