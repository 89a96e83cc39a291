package text_test

import (
	"strings"
	"testing"

	"citewatch/domain/text"
)

// Stored keys are made of these words, so a change to any of them needs a migration.
func TestWordsKeepTheirSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"Mörk's IL-6, 2nd ed.":     "mork s il 6 2nd ed",
		"Straße Æsir Œuvre Søren":  "strasse aesir oeuvre soren",
		"Łódź Đorđe Þór Işık Ħal":  "lodz dorde thor isik hal",
		"ﬁne co\u00adop ½ MoS₂":    "fine coop 12 mos2",
		"TNF-α tumour <i>x</i>":    "tnf α tumour i x i",
		"海獺 Рощин":                 "海 獺 рощин",
		strings.Repeat("ACGT", 40): strings.Repeat("acgt", 30),
	} {
		if got := strings.Join(text.Words(written), " "); got != want {
			t.Errorf("%q has the words %q, want %q", written, got, want)
		}
	}
}
