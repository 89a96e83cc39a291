package jobs_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/jobs/jobstest"
)

// All papers and people in these tests are invented.

const reader = "reader@example.org"

var says = jobstest.Says

func keywords(queries ...string) profile.Document {
	return profile.Document{Name: "Coast", Keywords: queries}
}

func cites(dois ...string) (references []paper.Reference) {
	for _, doi := range dois {
		references = append(references, paper.Reference{DOI: doi})
	}
	return references
}

// cullingSeed is among the world's Background, and reworded says the same under another title and name.
const cullingSeed = "10.5555/invented.17"

var reworded = paper.Record{Title: "Why culls need predators", DOI: "10.5555/reworded", Authors: []string{"Bo Tarn"},
	Abstract: "Divers culled urchins from twelve plots of barren seabed. Kelp recruits appeared within a season, but the restored kelp forest " +
		"lasted only where otters or wolf eels kept urchin grazing low. Culling buys two years; lasting restoration needs predators."}

func TestEveryHitIsDeliveredHoweverLongTheList(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("limpet"))
	w.Profile(user, profile.Document{Name: "Quiet", Keywords: []string{"puffin"}})
	papers := []paper.Record{{Title: "One puffin", DOI: "10.5555/puffin"}}
	for i := range 99 {
		r := paper.Record{Title: fmt.Sprintf("Limpet census %d", i), DOI: fmt.Sprint("10.5555/limpet.", i)}
		if i%3 > 0 { // the same words every time, and a third of them without an abstract
			r.Abstract = "We counted every shell on the rocks at low tide and weighed the largest."
		}
		papers = append(papers, r)
	}
	w.News(papers...)
	w.Run()

	digest := w.Mail.Next()
	says(t, digest.Subject, "100 new papers")
	says(t, digest.Text, "One puffin", "and 60 more")
	alerts := w.Alerts(user)
	for _, p := range papers {
		if alerts[p.Title].Status != inbox.Sent {
			t.Fatalf("%s is %q", p.Title, alerts[p.Title].Status)
		}
	}
}

func TestNothingComesTwice(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.History(paper.Record{Title: "Roots of ferns", DOI: "10.5555/roots"}, paper.Record{Title: "Spores in storms", DOI: "10.5555/spores"})
	user := w.Reader(reader, profile.Document{Name: "Ferns", Keywords: []string{"fern"}, Citations: []string{"10.5555/roots", "10.5555/spores"}, Seeds: []string{"10.5555/mine"}})
	w.Profile(user, profile.Document{Name: "People", Authors: []string{"Mörk, I."}})
	preprint := paper.Record{Title: "How a fern unrolls its fronds", Authors: []string{"Ida Mörk", "Rowan Vale"}, Date: "2031-01-04", Venue: "bioRxiv", DOI: "10.5555/pre.8"}
	w.News(preprint, paper.Record{Title: "My own fern paper", DOI: "10.5555/mine"},
		paper.Record{Title: "A review that cites both", DOI: "10.5555/review", References: cites("10.5555/roots", "10.5555/SPORES")})
	w.Run()

	digest := w.Mail.Next()
	says(t, digest.Subject, "2 new papers")
	says(t, digest.Prose(), "Has “fern” in the title", "By “Ida Mörk”", "Cites 2 of your papers", "!My own fern paper")
	if seed := w.Alerts(user)["My own fern paper"]; seed.Status != "" || len(seed.Reasons) != 1 {
		t.Errorf("a seed that is a hit should be listed but not be for email: %+v", seed)
	}

	article := preprint
	article.Venue, article.DOI, article.Date = "Annals of Made-Up Botany", "10.5555/jx.31", "2031-06"
	w.News(preprint, article)
	w.Run()
	w.Run()
	w.Mail.None()

	w.News(paper.Record{Title: "Another fern", DOI: "10.5555/another"})
	w.Run()
	digest = w.Mail.Next()
	says(t, digest.Subject, "New paper: Another fern")
	says(t, digest.Prose(), "“How a fern unrolls its fronds” is now published in Annals of Made-Up Botany", "!A review")
}

func TestAMergeCausesNoSecondEmail(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("heron"))
	w.News(paper.Record{Title: "Herons at dusk", ArXiv: "3101.00042"})
	w.Run()
	w.Mail.Next()

	w.News(paper.Record{Title: "Evening foraging by the grey heron", DOI: "10.5555/heron"})
	w.Exec(`UPDATE users SET cadence = 'off'`)
	w.Run()
	w.News(paper.Record{Title: "Evening foraging by the grey heron", DOI: "10.5555/heron", ArXiv: "3101.00042v2"})
	w.Exec(`UPDATE users SET cadence = 'daily'`)
	w.Run()

	w.Mail.None()
	if alerts := w.Alerts(user); len(alerts) != 1 {
		t.Errorf("one work should be left: %v", alerts)
	}
}

func TestNewsThatMergesBeforeItIsMatchedIsStillSent(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, keywords("heron"))
	w.History(paper.Record{Title: "Herons at dusk", DOI: "10.5555/history"})
	w.News(paper.Record{Title: "Evening foraging by the grey heron", DOI: "10.5555/news"})
	_, err := library.Merge(t.Context(), w.Pool, w.WorkOf(library.Public, "10.5555/history"), w.WorkOf(library.Public, "10.5555/news"))
	w.Must(err)
	w.Run()
	says(t, w.Mail.Next().Subject, "New paper")
}

func TestARepeatIsHeldBackUnlessItIsAHit(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	user := w.Reader(reader, profile.Document{Name: "Kelp", Seeds: []string{cullingSeed}, Citations: []string{"10.5555/invented.3"}})
	follower := w.Reader("follower@example.org", profile.Document{Name: "Kelp", Seeds: []string{cullingSeed}, Authors: []string{"Bo Tarn"}})
	w.News(reworded)
	w.Run()

	if held := w.Alerts(user)[reworded.Title]; held.Status != inbox.Held || held.Repeats == nil {
		t.Fatalf("the suggestion should be held back, naming what it repeats: %+v", held)
	}
	digest := w.Mail.Next()
	if digest.To != follower.Email {
		t.Fatalf("the digest went to %s", digest.To)
	}
	says(t, digest.Prose(), "By “Bo Tarn”", "repeats “")

	withReferences := reworded
	withReferences.References = cites("10.5555/invented.3")
	w.News(withReferences)
	w.Run()
	says(t, w.Mail.Next().Prose(), reworded.Title, "Cites “Dating glacier retreat", "repeats “")
}

func TestHistoryIsNeverEmailed(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.Reader(reader, keywords("eel"))
	backfilled := paper.Record{Title: "Eels of the backfill", DOI: "10.5555/backfill"}
	w.History(backfilled)
	w.News(backfilled, paper.Record{Title: "Crabs before anyone asked", DOI: "10.5555/crabs"})
	w.Profile(user, keywords("crab"))
	w.Run()
	// Its abstract comes late, but it still arrived before the interest.
	w.News(paper.Record{Title: "Crabs before anyone asked", DOI: "10.5555/crabs", Abstract: "Crabs walk sideways."})
	w.Run()
	w.Must(library.StartReindex(t.Context(), w.Pool, library.Scope{}))
	jobstest.Eventually(t, "the reindex ends", func() bool {
		reindex, err := library.LastReindex(t.Context(), w.Pool)
		return err == nil && reindex.FinishedAt != nil
	})
	w.Run()
	w.Mail.None()
}

func TestNewsIsMatchedAgainWhenMoreOfItArrives(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, profile.Document{Name: "Coast", Keywords: []string{"body:plankton", "title:seal"}, Citations: []string{"10.5555/tracked"}})
	bare := paper.Record{Title: "A paper dated long ago", Date: "1999-03-03", DOI: "10.5555/bare"}
	silent := paper.Record{Title: "A paper without its text", DOI: "10.5555/silent"}
	sent := paper.Record{Title: "Seals on ice", DOI: "10.5555/seals"}
	w.News(bare, silent, sent)
	w.Run()
	says(t, w.Mail.Next().Subject, "New paper: Seals on ice")

	bare.References, sent.References = cites("10.5555/tracked"), cites("10.5555/tracked")
	silent.Sections = []paper.Section{{Heading: "Results", Text: "Nets came up full. The plankton glowed all night. Nobody slept."}}
	w.News(bare, silent, sent)
	w.Run()
	digest := w.Mail.Next()
	says(t, digest.Subject, "2 new papers")
	says(t, digest.Prose(), "A paper dated long ago", "Has “plankton” in the body", "The plankton glowed all night.", "“Seals on ice” turns out to cite")
	w.Run()
	w.Mail.None()
}

func TestAnHeirTracksAnUnknownPaperFromWhenTheOwnerDid(t *testing.T) {
	t.Parallel()
	w, ctx := jobstest.New(t), t.Context()
	owner, heir := w.User("owner@example.org"), w.User(reader)
	id, err := lab.Create(ctx, w.Pool, owner, "The lab")
	w.Must(err)
	_, err = lab.Invite(ctx, w.Pool, owner.ID, id, heir.Email, func(pgx.Tx, lab.Invitation) error { return nil })
	w.Must(err)
	w.Must(lab.Accept(ctx, w.Pool, heir, id))
	w.Must(lab.SetManager(ctx, w.Pool, owner.ID, id, heir.ID, true))
	shared, err := lab.Share(ctx, w.Pool, owner.ID, w.Profile(owner, tracking("10.5555/unknown")), id)
	w.Must(err)
	w.Must(lab.Follow(ctx, w.Pool, heir.ID, shared))
	citing := paper.Record{Title: "Slow to show its sources", DOI: "10.5555/slow"}
	w.News(citing)
	w.Must(lab.Leave(ctx, w.Pool, owner.ID, id))

	citing.References = cites("10.5555/unknown")
	w.News(citing)
	w.Run()
	if _, listed := w.Alerts(heir)[citing.Title]; !listed {
		t.Error("the heir does not get a paper that came before the hand-over")
	}
}

func TestSilenceIsExplained(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	page := w.Internet.List("/lab")
	w.Reader(reader, profile.Document{Name: "Coast", Keywords: []string{"eel"}, URLs: []string{page}})
	w.Reader("bystander@example.org", profile.Document{Name: "Empty"})
	w.Internet.Fail("/services/arxiv", http.StatusInternalServerError)
	w.Internet.Fail("/lab", http.StatusGone)
	w.Source("arxiv", "q-bio.PE")
	w.Run()
	w.Mail.None()

	w.Exec(`UPDATE sources SET failing_since = now() - interval '73 hours'`)
	w.Exec(`UPDATE polls SET failing_since = now() - interval '73 hours'`)
	w.Run()
	says(t, w.Mail.Next().Prose(), "arXiv q-bio.PE", "500", page, "410")
	w.Run()
	w.Mail.None()
}

func TestAPausedProfileCollectsButSendsNothing(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.User(reader)
	id := w.Profile(user, keywords("eel"))
	w.Must(profile.SetPaused(t.Context(), w.Pool, user.ID, id, true))
	w.News(paper.Record{Title: "Eels in the pause", DOI: "10.5555/pause"})
	w.Run()
	w.Must(profile.SetPaused(t.Context(), w.Pool, user.ID, id, false))
	w.Run()

	w.Mail.None()
	if _, listed := w.Alerts(user)["Eels in the pause"]; !listed {
		t.Error("the hit is not in the profile's list")
	}
}

func TestWhatWasSentOutlivesItsProfile(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.User(reader)
	id := w.Profile(user, keywords("eel"))
	w.News(paper.Record{Title: "Eels that were sent", DOI: "10.5555/sent"})
	w.Run()
	w.Mail.Next()
	w.Must(account.SetSchedule(t.Context(), w.Pool, user.ID, account.Schedule{Cadence: account.Off, TimeZone: "UTC"}))
	w.News(paper.Record{Title: "Eels that were waiting", DOI: "10.5555/waiting"})
	w.Run()

	w.Must(edit.DeleteProfile(t.Context(), w.Pool, user.ID, id))
	alerts := w.Alerts(user)
	if len(alerts) != 1 || alerts["Eels that were sent"].Reasons[0].Query != "eel" {
		t.Errorf("only the sent paper should be left, with its reason: %+v", alerts)
	}
}
