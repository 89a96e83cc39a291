package match_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/jobs/jobstest"
)

// All the papers and people here are invented.

func storePrivately(t *testing.T, w *jobstest.World, owner account.User, r paper.Record) {
	t.Helper()
	_, err := library.Store(t.Context(), w.Pool, library.Batch{Origin: "upload", Owner: owner.ID, Items: []library.Item{{Record: r}}}, nil)
	w.Must(err)
}

func onlyTheOwnerGetsAnAlert(t *testing.T, w *jobstest.World, owner, other account.User) {
	t.Helper()
	w.Must(match.All(t.Context(), w.Pool, nil))
	if own, others := w.Count(`alerts WHERE user_id = $1 AND listed`, owner.ID), w.Count(`alerts WHERE user_id = $1`, other.ID); own != 1 || others != 0 {
		t.Errorf("the owner has %d alerts, and the other reader %d", own, others)
	}
}

func TestAuthorsThatOnlyAPrivateRecordNamesMakeAHitForItsOwnerAlone(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.OneShare()
	citers := profile.Document{Name: "Her citations", Citers: []string{"Ida Mörk"}}
	owner, other := w.Reader("owner@example.org", citers), w.Reader("other@example.org", citers)
	w.News(paper.Record{Title: "Ferns revisited", DOI: "10.5555/citing", References: []paper.Reference{{DOI: "10.5555/cited"}}})
	storePrivately(t, w, owner, paper.Record{Title: "Roots of tree ferns", DOI: "10.5555/cited", Authors: []string{"Ida Mörk"}})
	onlyTheOwnerGetsAnAlert(t, w, owner, other)
}

func TestPrivateNewsIsSuggestedToItsOwnerAlone(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.OneShare()
	w.Background()
	seeds := profile.Document{Name: "Otters", Seeds: []string{"10.5555/invented.2"}}
	owner, other := w.Reader("owner@example.org", seeds), w.Reader("other@example.org", seeds)
	draft := paper.Record{Title: "Returning otters let a kelp forest advance", DOI: "10.5555/draft",
		Abstract: "Sea otters came back to a bay of urchin barrens. Their predation drove the urchins into crevices, and kelp covered the reef."}
	storePrivately(t, w, owner, draft)
	work := w.WorkOf(owner.ID, draft.DOI)
	w.Must(postgres.InTx(t.Context(), w.Pool, func(tx pgx.Tx) error { return library.MakeNews(t.Context(), tx, owner.ID, []library.WorkID{work}) }))
	// Public news in the same batch has the other reader matched too.
	w.News(paper.Record{Title: "Why buses bunch", DOI: "10.5555/bus"})
	onlyTheOwnerGetsAnAlert(t, w, owner, other)
}

func TestASentPaperThatLostItsReasonIsNotSentAgainForAnother(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader("reader@example.org", profile.Document{Name: "Ferns", Authors: []string{"Ida Mörk"}, Keywords: []string{"spore"}})
	sent := paper.Record{Title: "Roots of tree ferns", DOI: "10.5555/roots", Authors: []string{"Ida Mörk"}}
	w.News(sent)
	w.Run()
	w.Mail.Next()
	namesake := map[library.WorkID]profile.Verdict{w.WorkOf(user.ID, sent.DOI): profile.NotTheirs}
	w.Must(edit.JudgeAuthorship(t.Context(), w.Pool, user.ID, "Ida Mörk", namesake))
	if listed := len(w.Alerts(user)); listed != 0 {
		t.Fatalf("%d papers are listed after the verdict", listed)
	}

	sent.Abstract = "Each spore was followed until it took root."
	w.News(sent)
	w.Run()
	w.Mail.None()
	if listed := len(w.Alerts(user)); listed != 1 {
		t.Errorf("%d papers are listed for the keyword", listed)
	}
}
