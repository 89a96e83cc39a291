package relevance_test

import (
	"slices"
	"testing"

	"citewatch/domain/inbox"
	"citewatch/domain/inbox/why"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// proceedings writes many papers on subject 0, all with an old date.
func (f *field) proceedings() (records []paper.Record) {
	for range 60 {
		r := f.write(0)
		r.Date = "2019-10-20"
		records = append(records, r)
	}
	return records
}

func TestABurstOfPapersBringsOnlyItsBest(t *testing.T) {
	f := newField(t)
	id := f.seeded("Swamped", 4, 0, 10, 20)
	hits := f.Reader("hits@example.org", profile.Document{Name: "Hits", Seeds: []string{doi(0)}, Keywords: []string{"puffin"}})
	burst := f.proceedings()
	for i := range burst {
		burst[i].Abstract += " puffin"
	}
	f.match(burst...)
	if got := f.suggested(id)["Subject 0"]; got != 8 {
		t.Fatalf("four a week gives %d from one batch", got)
	}
	if got := f.Count(`reasons WHERE user_id = $1 AND kind = 'keywords'`, hits.ID); got != len(burst) {
		t.Errorf("a keyword gives %d", got)
	}
	classic := slices.Repeat([]relevance.Verdict{{ProfileID: id, Method: relevance.Classic}}, 20)
	if kept, _, err := relevance.WithinAmounts(t.Context(), f.Pool, classic); err != nil || len(kept) != len(classic) {
		t.Errorf("the classic method keeps %d: %v", len(kept), err)
	}

	misses, err := relevance.NearMisses(t.Context(), f.Pool, f.user.ID, id, 1)
	f.Must(err)
	best := misses[0].Verdict
	answer, err := why.Of(t.Context(), f.Pool, f.user, best.WorkID)
	if f.Must(err); !best.Passes || answer.Inbox.Cause != inbox.OverAmount || answer.Remedy() != why.Send {
		t.Errorf("the nearest miss scores %+v, and is explained by %+v", best.Score, answer.Inbox)
	}
	if f.Count(`reasons WHERE profile_id = $1 AND (detail->>'score')::float8 < $2`, id, best.Relevance-1e-4) > 0 {
		t.Error("a worse paper was suggested in its place")
	}

	f.Exec(`UPDATE shares SET last_event_id = 0`)
	if f.match(); f.suggested(id)["Subject 0"] != 8 {
		t.Errorf("matching the batch again makes it %v", f.suggested(id))
	}
	// The library grows by more than a tenth, which renews the background but not the week.
	better := f.proceedings()
	seeds, err := postgres.Value[string](t.Context(), f.Pool, `
		SELECT string_agg(title || ' ' || abstract, ' ') FROM examples JOIN (SELECT id, abstract FROM papers) p ON p.id = paper_id WHERE profile_id = $1`, id)
	f.Must(err)
	for i := range 4 {
		better[i].Abstract += " " + seeds
	}
	if f.match(better...); f.suggested(id)["Subject 0"] != 10 {
		t.Errorf("four better papers in the same week make it %v", f.suggested(id))
	}
	f.Exec(`UPDATE background SET taken_at = taken_at - interval '7 days'`)
	if f.match(f.proceedings()...); f.suggested(id)["Subject 0"] != 18 {
		t.Errorf("a batch in the next week makes it %v", f.suggested(id))
	}
}

func TestTheNewsOfThreeWeeksHasTheRoomOfThree(t *testing.T) {
	f := newField(t)
	id := f.seeded("Away", 4, 0, 10, 20)
	f.match(f.write(5))
	f.Exec(`UPDATE arrivals SET arrived_at = arrived_at - interval '21 days'; UPDATE background SET taken_at = taken_at - interval '21 days'`)
	if f.match(f.proceedings()...); f.suggested(id)["Subject 0"] != 24 {
		t.Errorf("four a week gives %v", f.suggested(id))
	}
}

func TestAFullWeekStillHasRoomForSome(t *testing.T) {
	f := newField(t)
	id := f.seeded("Swamped", 4, 0, 10, 20)
	f.match(f.proceedings()...)
	earlier, err := postgres.All[relevance.Verdict](t.Context(), f.Pool, `SELECT profile_id, work_id FROM reasons WHERE profile_id = $1`, id)
	f.Must(err)
	fresh := func(scores ...float64) (verdicts []relevance.Verdict) {
		for i, score := range scores {
			v := relevance.Verdict{ProfileID: id, WorkID: library.WorkID(-1 - i)}
			v.Relevance = score
			verdicts = append(verdicts, v)
		}
		return verdicts
	}
	keeps := func(what string, want int, verdicts []relevance.Verdict) {
		t.Helper()
		if kept, _, err := relevance.WithinAmounts(t.Context(), f.Pool, verdicts); err != nil || len(kept) != want {
			t.Errorf("%s: %d are kept, not %d (%v)", what, len(kept), want, err)
		}
	}
	keeps("a weak paper", 0, fresh(0.01))

	f.Exec(`UPDATE profiles SET amount = 3`) // for which eight is beyond the fullest week
	keeps("two papers, of which one beats all the others", 1, fresh(9, 8))

	f.Exec(`UPDATE reasons SET created_at = created_at - interval '8 days'`)
	for i := range earlier {
		earlier[i].Relevance = 1
	}
	keeps("a weak paper beside last week's, which are scored again", len(earlier)+1, append(fresh(0.01), earlier...))

	f.Exec(`UPDATE background SET taken_at = '-infinity'`)
	keeps("a weak paper just after a reindex", 1, fresh(0.01))
}
