package relevance_test

import (
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/testdata/slowtest"
)

// rateAll gives every suggestion of a profile the same rating.
func (f *field) rateAll(id profile.ID, rating relevance.Rating) {
	works, err := postgres.Column[library.WorkID](f.t.Context(), f.Pool, `
		SELECT work_id FROM reasons WHERE profile_id = $1 EXCEPT SELECT work_id FROM ratings WHERE profile_id = $1`, id)
	f.Must(err)
	for _, work := range works {
		f.Must(relevance.Rate(f.t.Context(), f.Pool, f.user.ID, id, work, rating))
	}
}

func (f *field) proposed() map[profile.ID]int {
	proposals, err := relevance.ProposedAmounts(f.t.Context(), f.Pool, f.user.ID)
	f.Must(err)
	amounts := map[profile.ID]int{}
	for _, p := range proposals {
		amounts[p.ProfileID] = p.Proposed
	}
	return amounts
}

func TestRatingsNeverRaiseTheAmountButLeadToAProposal(t *testing.T) {
	slowtest.Mark(t)
	f := newField(t)
	pleased, displeased := f.seeded("Pleased", 2, 0, 10, 20), f.seeded("Displeased", 4, 1, 11, 21)
	const weeks = 8
	for range weeks {
		f.passWeeks(1)
		f.rateAll(pleased, relevance.MoreLikeThis)
		f.rateAll(displeased, relevance.NotForMe)
	}
	for id, asked := range map[profile.ID]int{pleased: 2, displeased: 4} {
		total := 0
		for _, count := range f.suggested(id) {
			total += count
		}
		if 10*total > 13*asked*weeks {
			t.Errorf("%d a week for %d weeks became %d", asked, weeks, total)
		}
	}
	if got := f.proposed(); got[pleased] != 3 || got[displeased] != 2 {
		t.Fatalf("it proposes %v", got)
	}
	f.Must(relevance.SetAmount(t.Context(), f.Pool, f.user.ID, pleased, 3))
	f.Must(relevance.KeepAmount(t.Context(), f.Pool, f.user.ID, displeased))
	if f.match(); len(f.proposed()) > 0 {
		t.Errorf("after both answers it still proposes %v", f.proposed())
	}
}

func TestADislikeTeachesNoWordThatOnlyItsPaperHas(t *testing.T) {
	f := newField(t)
	id, odd := f.seeded("Wary", 3, 0), f.write(1)
	odd.Title += " Quuxnet"
	f.History(odd)
	f.rate(id, relevance.NotForMe, f.written-1)
	learned, err := relevance.LearnedBy(t.Context(), f.Pool, f.user.ID, id)
	f.Must(err)
	against := relevance.Counting(learned.Terms, true)
	for _, trait := range against {
		if trait.Label == "quuxnet" {
			t.Error("a system's name counts against papers")
		}
	}
	if len(against) == 0 {
		t.Error("nothing counts against papers")
	}
}
