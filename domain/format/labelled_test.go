package format_test

import (
	"strings"
	"testing"
)

func TestWhatOnlyLooksLikeAListIsRefused(t *testing.T) {
	const references = "Mörk, I. (2031). Moss on roof tiles. Bogs, 3, 1-9.\nVale, R. (2030). Eels in the reeds. Fens, 2, 4-8.\n"
	for name, file := range map[string]string{
		"labels above the values": "Title\nWet moss\nAbstract\nIt grows.\nReferences\n" + references,
		"labels with colons":      "Title: Wet moss\nAuthor: Mörk, Ida\n" + references,
		"unknown tags":            "RT Journal Article\nA1 Mörk,Ida\nT1 Wet moss\nDO 10.5555/a\n",
		"a field in each row":     `"TITLE","Wet moss"` + "\n" + `"AUTHOR NAMES","Mörk I."` + "\n" + `"DOI","10.5555/a"` + "\n",
		"a manuscript":            "Wet moss\n\nAbstract\nIt grows.\nKeywords: moss\n\nReferences\n" + references,
	} {
		if records, _, err := readBytes([]byte(file)); records != nil || err == nil || !strings.Contains(err.Error(), "only looks like a list") {
			t.Errorf("%s: got %+v, %v", name, records, err)
		}
	}
	for _, file := range []string{references, "References\n" + references, "1.\t" + strings.Replace(references, "\nV", "\n2.\tV", 1)} {
		if records, _, err := readBytes([]byte(file)); err != nil || len(records) != 2 || records[0].Title != "Moss on roof tiles" {
			t.Errorf("%q: got %+v, %v", file, records, err)
		}
	}
}
