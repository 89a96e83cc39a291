package relevance_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/jobs/index"
	"citewatch/jobs/jobstest"
)

// All papers and people in these tests are invented.

func TestASmallLibrarySuggestsTheClosePaperAndNoNoise(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	w.Exec(`DELETE FROM works WHERE id IN (SELECT id FROM papers ORDER BY date DESC LIMIT 10)`)
	seeds := profile.Document{Name: "Otters", Seeds: []string{"10.5555/invented.2"}}
	modern, classic := w.Reader("default@example.org", seeds), w.Reader("classic@example.org", seeds)
	w.Exec(`UPDATE profiles SET method = 'classic' WHERE user_id = $1`, classic.ID)
	near := paper.Record{Title: "Returning otters let a kelp forest advance", DOI: "10.5555/near", References: []paper.Reference{{DOI: "10.5555/invented.1"}},
		Abstract: "Sea otters came back to a bay of urchin barrens. Within five years their predation drove the urchins into crevices, and a canopy of kelp covered the reef."}
	w.News(near,
		paper.Record{Title: "Why buses bunch", DOI: "10.5555/bus", Abstract: "Timetables kept for three years show that a late bus gathers more passengers, and so grows later still."},
		paper.Record{Title: "A forest of decision trees", DOI: "10.5555/trees", Abstract: "Random splits make a classifier that is quick to train and needs little memory."},
		paper.Record{Title: "Editorial", DOI: "10.5555/bare"})
	w.Must(match.All(t.Context(), w.Pool, nil))

	for method, user := range map[relevance.Method]account.User{relevance.Default: modern, relevance.Classic: classic} {
		found := w.Alerts(user)
		if len(found) != 1 || found[near.Title].Reasons == nil {
			for title, a := range found {
				t.Logf("%s: %+v", title, *a.Reasons[0].Likeness)
			}
			t.Fatalf("%s suggests %d papers", method, len(found))
		}
		if l := found[near.Title].Reasons[0].Likeness; l.Method != method || l.TFIDF <= 0 || l.CCIDF <= 0 || l.SharedReferences != 1 || !slices.Contains(l.Terms, "sea otters") {
			t.Errorf("%s explains it with %+v", method, *l)
		}
	}
}

func TestTheMatcherFindsWhatScoringEveryPairFinds(t *testing.T) {
	f := newField(t)
	for subject := range subjects {
		f.seeded(doi(subject), float64(1+subject), subject, subject+10, 3*subject+21)
	}
	f.match(f.week()...)
	var missed, extra, pairs int
	f.Must(f.Pool.QueryRow(t.Context(), `
		SELECT count(*) FILTER (WHERE r.user_id IS NULL), count(*) FILTER (WHERE s.work_id IS NULL), count(*)
		FROM (SELECT p.id AS profile_id, a.work_id FROM profiles p, arrivals a, relevance(p.id, a.work_id) s WHERE s.relevance >= s.threshold) s
		FULL JOIN reasons r USING (profile_id, work_id)`).Scan(&missed, &extra, &pairs))
	if missed > 0 || extra > 0 || pairs < 20 {
		t.Errorf("of %d pairs, %d were missed and %d should not pass", pairs, missed, extra)
	}
}

func TestTheAmountIsAsAskedAndEachSubjectHasItsShare(t *testing.T) {
	f := newField(t)
	few := f.seeded("Few", 2, 0, 10, 20)
	mixed := f.seeded("Mixed", 6, 1, 11, 21, 31, 41, 51, 61, 71, 81, 2)
	f.match(f.write(7), f.write(8), f.write(9))
	if thin := f.Alerts(f.user); len(thin) > 0 {
		t.Errorf("a thin week is padded with %v", thin)
	}
	f.passWeeks(4)
	if got := f.suggested(few); len(got) != 1 || got["Subject 0"] < 4 || got["Subject 0"] > 12 {
		t.Errorf("two a week for four weeks gives %v", got)
	}
	if got := f.suggested(mixed); len(got) != 2 || got["Subject 1"] < 4 || got["Subject 2"] < 4 {
		t.Errorf("nine seeds on one subject and one on another give %v", got)
	}
}

func TestRatingsAndStrikesMoveAProfile(t *testing.T) {
	f := newField(t)
	id := f.seeded("Moving", 3, 0, 1)
	before, stranger := f.judge(id, 41), f.judge(id, 42)
	f.rate(id, relevance.NotForMe, 11, 21, 31)
	f.rate(id, relevance.MoreLikeThis, 12, 22)
	if after := f.judge(id, 41); after.Relevance >= before.Relevance/2 {
		t.Errorf("disliking its like takes a paper from %f to %f", before.Relevance, after.Relevance)
	}
	liked := f.judge(id, 42)
	if liked.Relevance <= 2*stranger.Relevance || liked.Nearest.Kind != relevance.Liked {
		t.Errorf("liking its like takes a paper from %f to %+v", stranger.Relevance, liked)
	}
	f.Must(relevance.Strike(t.Context(), f.Pool, f.user.ID, id, relevance.Trait{Feature: liked.Stems[0], Label: "a word"}))
	f.match(slices.Concat(f.week(), f.week())...)
	if got := f.suggested(id); got["Subject 1"] > 0 || got["Subject 2"] == 0 {
		t.Errorf("after the ratings it suggests %v", got)
	}
	kept, err := postgres.Value[bool](t.Context(), f.Pool, `SELECT $1 = ANY (features) FROM models`, liked.Stems[0])
	if f.Must(err); kept {
		t.Error("the model keeps a term that was struck")
	}
}

func TestSavingIsAMildYes(t *testing.T) {
	f := newField(t)
	id := f.seeded("Saving", 3, 0)
	f.Profile(f.user, profile.Document{Name: "Saving", Keywords: []string{"puffin"}})
	hit := f.write(5)
	hit.Title += " puffin"
	f.match(hit)
	work := f.WorkOf(f.user.ID, hit.DOI)
	unsaved := f.judge(id, 15).Relevance
	_, _, err := inbox.SetMarks(t.Context(), f.Pool, f.user.ID, []library.WorkID{work}, inbox.Saved, true)
	f.Must(err)
	saved := f.judge(id, 15).Relevance
	f.Must(relevance.Rate(t.Context(), f.Pool, f.user.ID, 0, work, relevance.MoreLikeThis))
	if liked := f.judge(id, 15).Relevance; unsaved >= saved || saved >= liked {
		t.Errorf("a paper like the hit scores %f, then %f once that is saved, and %f once it is liked", unsaved, saved, liked)
	}
}

func TestPreviewsAndNearMissesLieOnEitherSideOfTheThreshold(t *testing.T) {
	f := newField(t)
	id := f.seeded("Fresh", 2, 3, 13)
	for _, method := range []relevance.Method{relevance.Default, relevance.Classic} {
		f.Exec(`UPDATE profiles SET method = $1`, method)
		best, err := relevance.BestRecent(t.Context(), f.Pool, f.user.ID, id, 3)
		f.Must(err)
		misses, err := relevance.NearMisses(t.Context(), f.Pool, f.user.ID, id, 3)
		f.Must(err)
		if len(best) != 3 || len(misses) != 3 {
			t.Fatalf("%s has %d best papers and %d near misses", method, len(best), len(misses))
		}
		for i, c := range append(best, misses...) {
			if v := c.Verdict; c.Venue != "Subject 3" || v.Relevance >= v.Threshold != (i < 3) || v.Nearest.Kind != relevance.Seed || c.WorkID == v.Nearest.WorkID {
				t.Errorf("%s lists %s with %+v", method, c.Venue, v)
			}
		}
	}
	other := f.User("other@example.org")
	if _, err := relevance.Judge(t.Context(), f.Pool, other.ID, id, []library.PaperID{library.PaperID(f.work(23))}); !errors.Is(err, postgres.ErrNotFound) {
		t.Errorf("another user's question gets %v", err)
	}
}

func TestScoresIgnorePrivatePapersAndSurviveAReindex(t *testing.T) {
	f := newField(t)
	id := f.seeded("Steady", 3, 4, 14)
	f.match()
	fresh := f.judge(id, 24)

	private := library.Batch{Origin: "upload", Owner: f.User("other@example.org").ID}
	for range 20 {
		private.Items = append(private.Items, library.Item{Record: f.write(4)})
	}
	_, err := library.Store(t.Context(), f.Pool, private, nil)
	f.Must(err)
	f.Must(library.StartReindex(t.Context(), f.Pool, library.Scope{}))
	f.Must(index.Reindex(t.Context(), f.Pool, func() {}))
	f.match()
	if again := f.judge(id, 24); math.Abs(again.Relevance-fresh.Relevance)+math.Abs(again.Threshold-fresh.Threshold) > 1e-6 {
		t.Errorf("%+v has become %+v", fresh, again)
	}

	// After a week the statistics are read again, and now they have other papers in them.
	f.History(f.write(4), f.write(4), f.write(4))
	f.Exec(`UPDATE background SET taken_at = taken_at - interval '8 days'`)
	f.Run()
	stored, err := postgres.Value[float64](t.Context(), f.Pool, `SELECT relevance FROM relevance($1, $2)`, id, f.work(24))
	if f.Must(err); math.Abs(stored-fresh.Relevance) < 1e-6 {
		t.Error("the model was not refreshed")
	}
}

func TestRatingsAndStrikesFollowAMerge(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.History(paper.Record{Title: "Eels at night", DOI: "10.5555/a"}, paper.Record{Title: "Nocturnal habits of a long fish", DOI: "10.5555/b"})
	user := w.User("reader@example.org")
	id := w.Profile(user, profile.Document{Name: "Eels"})
	a, b := w.WorkOf(0, "10.5555/a"), w.WorkOf(0, "10.5555/b")
	w.Must(relevance.Rate(t.Context(), w.Pool, user.ID, id, a, relevance.NotForMe))
	w.Must(relevance.Rate(t.Context(), w.Pool, user.ID, id, b, relevance.MoreLikeThis))
	w.Exec(`INSERT INTO strikes VALUES ($1, '#' || $2::bigint, 'Nocturnal habits')`, id, b)
	w.Exec(`SELECT merge_works($1, $2)`, b, a)
	followed, err := postgres.Value[bool](t.Context(), w.Pool, `SELECT wanted AND work_id = $1 AND feature = '#' || work_id FROM ratings, strikes`, a)
	if w.Must(err); !followed {
		t.Error("the later rating or the strike did not move to the surviving work")
	}
}

// Pages ask this of each of thousands of papers, for a profile that may have 50,000 seeds.
func TestOneExampleIsFoundWithoutListingThemAll(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	plan, err := postgres.Column[string](t.Context(), w.Pool, `EXPLAIN SELECT FROM examples WHERE profile_id = 1 AND work_id = 5`)
	w.Must(err)
	jobstest.Says(t, strings.Join(plan, "\n"), "work_id = 5", "!examples.work_id")
}

func TestAClickDoesNotPrepareABackgroundThatHasJustBeenRenewed(t *testing.T) {
	f := newField(t)
	id := f.seeded("Early", 3, 4, 14)
	f.match()
	f.Exec(`UPDATE background SET taken_at = taken_at - interval '8 days'`)

	// The matcher is kept from weighing the new background, by the lock that another matcher would hold.
	tx, err := f.Pool.Begin(t.Context())
	f.Must(err)
	defer func() { _ = tx.Rollback(t.Context()) }() // it has been committed unless the test fails
	f.Must(postgres.Exec(t.Context(), tx, `SELECT FROM papers FOR NO KEY UPDATE`))
	prepared := make(chan error, 1)
	go func() { prepared <- relevance.RenewBackground(t.Context(), f.Pool) }()
	jobstest.Eventually(t, "the background is renewed", func() bool { return f.Count(`background WHERE edition = 2`) > 0 })
	if v, kept := f.judge(id, 24), f.Count(`paper_vectors`); v.TFIDF <= 0 || v.Neighbours != 0 || kept != f.written {
		t.Errorf("meanwhile %d vectors are stored, and a click gets %+v", kept, v.Score)
	}

	f.Must(tx.Commit(t.Context()))
	f.Must(<-prepared)
	if v, old := f.judge(id, 24), f.Count(`paper_vectors WHERE edition <> 2`); v.Neighbours <= 0 || old > 0 {
		t.Errorf("afterwards %d vectors are old, and a click gets %+v", old, v.Score)
	}
}
