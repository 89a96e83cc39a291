package relevance_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/relevance"
	"citewatch/domain/textmodel"
	"citewatch/domain/textmodel/textmodeltest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// newFieldWithMeaning has a model to which each word of a subject means the same as one that no paper has used yet.
func newFieldWithMeaning(t *testing.T) *field {
	f := newField(t)
	var synonyms [][]string
	for subject := range subjects {
		for word := range 40 {
			synonyms = append(synonyms, []string{fmt.Sprintf("s%dw%d", subject, word), fmt.Sprintf("t%dv%d", subject, word)})
		}
	}
	f.Encoder = meaning.NewEncoder(textmodeltest.Write(t, synonyms...))
	f.Must(f.Encoder.Backlog(t.Context(), f.Pool, math.MaxInt))
	return f
}

// inOtherWords returns a paper that means what one of the field does, and shares no word with it.
func (f *field) inOtherWords(number int) paper.Record {
	other, reword := f.write(number%subjects), strings.NewReplacer("s", "t", "w", "v", "any", "else")
	f.Must(f.Pool.QueryRow(f.t.Context(), `SELECT title, abstract FROM papers WHERE doi = $1`, doi(number)).Scan(&other.Title, &other.Abstract))
	other.Title, other.Abstract = reword.Replace(other.Title), reword.Replace(other.Abstract)
	return other
}

func TestAPaperInOtherWordsIsSuggestedOnlyWithATextModel(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *field{"with": newFieldWithMeaning, "without": newField} {
		t.Run(name, func(t *testing.T) {
			f := open(t)
			f.Exec(`UPDATE users SET novelty_level = 'off'`)
			f.seeded("Meant", 6, 4) // a week has five on its subject
			reworded, unrelated := f.inOtherWords(4), f.inOtherWords(5)
			f.match(reworded, unrelated)
			alerts := f.Alerts(f.user)
			found, suggested := alerts[reworded.Title]
			if suggested != (name == "with") || len(alerts) > 1 {
				t.Fatalf("it suggests %d papers, and the reworded one: %t", len(alerts), suggested)
			}
			if suggested && (found.Reasons[0].Meaning <= 0 || len(found.Reasons[0].Terms) > 0 || found.Reasons[0].Work != f.work(4)) {
				t.Errorf("it is explained with %+v", *found.Reasons[0].Likeness)
			}
		})
	}
}

func TestTheMatcherPagesAndSQLAgreeWhetherOrNotAPaperIsEncoded(t *testing.T) {
	f := newFieldWithMeaning(t)
	var id profile.ID
	for subject := range subjects {
		id = f.seeded(doi(subject), float64(2+subject), subject, subject+10, 3*subject+21)
		f.rate(id, relevance.NotForMe, subject+100)
	}
	f.Profile(f.user, profile.Document{Name: "Described", Description: profile.Sentences{"s3w1 s3w2 t3v7"}})
	f.match(f.week()[:15]...)
	// A worker that lacks the model loses no paper.
	f.News(f.week()[:20]...)
	f.Must(match.All(t.Context(), f.Pool, nil))

	got, err := postgres.One[struct{ Missed, Extra, Differing, Encoded, Unencoded int }](t.Context(), f.Pool, `
		SELECT count(*) FILTER (WHERE r.user_id IS NULL) AS missed, count(*) FILTER (WHERE s.work_id IS NULL) AS extra,
		       count(*) FILTER (WHERE abs((detail->>'score')::float8 - relevance) > 1e-4) AS differing,
		       count(*) FILTER (WHERE meaning > 0 AND neighbours > 0 AND work_id IN (SELECT paper_id FROM meanings)) AS encoded,
		       count(*) FILTER (WHERE meaning > 0 AND work_id NOT IN (SELECT paper_id FROM meanings)) AS unencoded
		FROM (SELECT p.id AS profile_id, a.work_id, s.* FROM profiles p, arrivals a, relevance(p.id, a.work_id) s WHERE s.relevance >= s.threshold) s
		FULL JOIN reasons r USING (profile_id, work_id)`)
	if f.Must(err); got.Missed+got.Extra+got.Differing > 0 || got.Encoded < 5 || got.Unencoded < 5 {
		t.Errorf("beside scoring every pair in SQL: %+v", got)
	}
	for _, number := range []int{59, 409, 459} {
		inSQL, err := postgres.Value[float64](t.Context(), f.Pool, `SELECT relevance FROM relevance($1, $2)`, id, f.work(number))
		if f.Must(err); math.Abs(f.judge(id, number).Relevance-inSQL) > 1e-4 {
			t.Errorf("a page gives paper %d %f, and SQL %f", number, f.judge(id, number).Relevance, inSQL)
		}
	}
}

func TestADescriptionStartsAProfileAndCanBeChanged(t *testing.T) {
	slowtest.Mark(t)
	f := newField(t)
	id := f.Profile(f.user, profile.Document{Name: "Said", Description: profile.Sentences{"I am interested in papers about s6w1, s6w2 and s6w3"}})
	f.Must(relevance.SetAmount(t.Context(), f.Pool, f.user.ID, id, 3))
	closest, err := relevance.Described(t.Context(), f.Pool, f.user.ID, id, "s6w1 s6w2 s6w3", nil, 20)
	if f.Must(err); len(closest) != 20 || slices.ContainsFunc(closest, func(c relevance.Candidate) bool { return c.Venue != "Subject 6" }) {
		t.Errorf("%d papers are closest, not all on the subject", len(closest))
	}
	f.passWeeks(2)
	if got := f.suggested(id); len(got) != 1 || got["Subject 6"] < 3 {
		t.Fatalf("the description brings %v", got)
	}
	for _, alert := range f.Alerts(f.user) {
		if r := alert.Reasons[0]; r.Nearest != relevance.Description || r.Work != library.WorkID(0) || !strings.Contains(r.Title, "s6w1") {
			t.Errorf("a suggestion is explained with %+v", r)
		}
	}

	interests, err := profile.Interests(t.Context(), f.Pool, f.user.ID, id)
	f.Must(err)
	f.Must(edit.Update(t.Context(), f.Pool, f.Encoder, f.user.ID, interests[0].ID, profile.Draft{Kind: profile.Description, Value: "s2w1 s2w2 s2w3"}))
	f.passWeeks(2)
	if got := f.suggested(id); len(got) != 1 || got["Subject 2"] < 3 {
		t.Errorf("after the edit these are waiting: %v", got)
	}
	f.Must(edit.Remove(t.Context(), f.Pool, f.user.ID, interests...))
	f.passWeeks(1)
	if got := f.suggested(id); len(got) > 0 {
		t.Errorf("without the description these are waiting: %v", got)
	}
	f.Must(edit.Restore(t.Context(), f.Pool, f.user.ID, interests[0].ID))
	if f.match(); f.suggested(id)["Subject 2"] < 3 {
		t.Errorf("restoring it brings back %v", f.suggested(id))
	}
}

func TestReasonsNamePhrasesInPlaceOfTheirWords(t *testing.T) {
	spelling := relevance.SpellingOf(paper.Record{Title: "Real-time 3D Gaussian Splatting", Abstract: "We render scenes. Splatting is quick."})
	got := spelling.Words([]string{"splat", "gaussian_splat", "3d_gaussian", "gaussian", "scene_splat", "real_time", "scene", "time"}, 5)
	if want := []string{"gaussian splatting", "real-time", "scenes"}; !slices.Equal(got, want) {
		t.Errorf("got %q, not %q", got, want)
	}
}

func TestProfilesTakeUpMeaningOnceABackfillIsEncoded(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Encoder = meaning.NewEncoder(textmodeltest.Write(t))
	usesMeaning := func() bool {
		w.Must(match.All(t.Context(), w.Pool, w.Encoder))
		uses, err := postgres.Value[bool](t.Context(), w.Pool, `SELECT direction <> '{}' FROM models`)
		w.Must(err)
		return uses
	}
	w.Must(w.Encoder.Backlog(t.Context(), w.Pool, math.MaxInt))
	w.Background()
	w.Reader("reader@example.org", profile.Document{Name: "Otters", Seeds: []string{"10.5555/invented.2"}})
	if usesMeaning() {
		t.Error("a profile goes by meaning before any paper has a vector")
	}
	if w.Must(w.Encoder.Backlog(t.Context(), w.Pool, math.MaxInt)); !usesMeaning() {
		t.Error("it still goes by words alone")
	}
}

func TestTheRealModelTellsAFarParaphraseFromNoiseInASmallLibrary(t *testing.T) {
	t.Parallel()
	textmodeltest.Real(t)
	w := jobstest.New(t)
	w.Encoder = meaning.NewEncoder(textmodel.DefaultDir())
	w.Background()
	user := w.Reader("reader@example.org", profile.Document{Name: "Otters", Seeds: []string{"10.5555/invented.2"}})
	reworded := paper.Record{Title: "A marine mammal's appetite for echinoids shapes seaweed beds", DOI: "10.5555/reworded",
		Abstract: "Enhydra lutris eats spiny herbivores, and giant seaweed regrows on Pacific reefs wherever these predators hunt."}
	w.News(reworded,
		paper.Record{Title: "Why buses bunch", DOI: "10.5555/bus", Abstract: "Timetables kept for three years show that a late bus gathers more passengers, and so grows later still."},
		paper.Record{Title: "Sourdough rises faster in clay", DOI: "10.5555/bread", Abstract: "Loaves proved in unglazed pots were a fifth taller than those proved in steel."},
		paper.Record{Title: "Editorial", DOI: "10.5555/bare"})
	w.Run()
	for title := range w.Alerts(user) {
		if title != reworded.Title {
			t.Errorf("it suggests %q", title)
		}
	}
	meant, err := postgres.Column[string](t.Context(), w.Pool, `
		SELECT title FROM profiles p, arrivals JOIN papers a USING (work_id), relevance(p.id, a.id) WHERE meaning > 0`)
	if w.Must(err); !slices.Equal(meant, []string{reworded.Title}) {
		t.Errorf("these get something for their meaning: %q", meant)
	}
}
