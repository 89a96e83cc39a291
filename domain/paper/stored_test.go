package paper_test

import (
	"encoding/json"
	"slices"
	"testing"

	"citewatch/domain/paper"
)

// Databases hold these values, so a change to any of them needs a migration.
func TestStoredKeysKeepTheirValues(t *testing.T) {
	const title = "Moss on Stone Wälls"
	if got := paper.TitleKey(title); got != "mossonstonewalls" {
		t.Errorf("the title's key is %q", got)
	}
	if filed, _ := paper.TraitsOf(paper.Record{Title: title}).Blocks(); !slices.Contains(filed, 916169772967379636) {
		t.Errorf("the title is filed under %v", filed)
	}
	if got := paper.Byline([]string{"Ida B. Mörk", "Rhea Vale-Reed"}); got != "<mork:ida b><valereed:rhea>{~vale:rhea}{~reed:rhea}" {
		t.Errorf("the byline is %q", got)
	}
}

func TestAReadersTagsAndNoteAreNotStoredWithARecord(t *testing.T) {
	stored, err := json.Marshal(paper.Record{Title: "Moss", Tags: []string{"dubious"}, Note: "Do not cite."})
	if err != nil || string(stored) != `{"title":"Moss"}` {
		t.Errorf("got %s, %v", stored, err)
	}
}
