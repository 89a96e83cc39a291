package subject_test

import (
	"testing"

	"citewatch/domain/meaning"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/source/subject"
	"citewatch/domain/textmodel/textmodeltest"
)

func TestAFaintLikenessInMeaningAloneProposesNothing(t *testing.T) {
	t.Parallel()
	encoder := meaning.NewEncoder(textmodeltest.Write(t, []string{"cepheids", "stars", "asteroseismology", "corona"}))
	clues := subject.Clues{Sentence: "cepheids blorp zqxv wumpf snarg kvetz fnordle gluxx vroop yabble quonk jibber plugh xyzzy"}
	if offers, err := newCatalogue().Propose(t.Context(), pgtest.New(t), encoder, clues); err != nil || len(offers) > 0 {
		t.Errorf("nonsense gets %q, %v", advised(offers), err)
	}
}
