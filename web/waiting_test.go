package web_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// stallMatcher leaves the workers in the middle of matching a paper for a seeded profile, until finish is called.
func (a asker) stallMatcher(record paper.Record) (finish func()) {
	a.t.Helper()
	a.Run()
	resume := a.Stall("paper_vectors")
	a.News(record)
	a.AwaitStalled("paper_vectors")
	return func() { resume(); a.Run() }
}

// atOnce fails the test unless every click is answered while the work that the test has stalled is still under way.
func atOnce(t *testing.T, clicks ...func() webtest.Page) {
	t.Helper()
	var answered atomic.Int32
	var clicking sync.WaitGroup
	t.Cleanup(clicking.Wait)
	for _, click := range clicks {
		clicking.Go(func() {
			if page := click(); page.Status != http.StatusOK {
				t.Errorf("%s answers %d", page.Path, page.Status)
			}
			answered.Add(1)
		})
	}
	jobstest.Eventually(t, "all clicks are answered", func() bool { return int(answered.Load()) == len(clicks) })
}

func (a asker) everyClick() (clicks []func() webtest.Page) {
	post := func(path string, fields ...string) {
		clicks = append(clicks, func() webtest.Page { return a.Post(path, fields...) })
	}
	in := fmt.Sprint(a.profile)
	for i := range 60 {
		post(route.Work(a.WorkOf(0, fmt.Sprint("10.5555/invented.", 1+i%30)))+"/mark", "mark", "saved")
	}
	post(route.Work(a.WorkOf(0, "10.5555/invented.3"))+"/rate", "rating", "more", "profile", in)
	post(route.Work(a.WorkOf(0, "10.5555/invented.4")) + "/knew")
	post("/track", "kind", "seed", "value", "10.5555/invented.5", "profile", in)
	post("/track", "kind", "seed", "value", "10.5555/not-in-the-library", "profile", in)
	post(route.Interest(a.interest("puffin")) + "/remove")
	return clicks
}

func TestNoClickWaitsForAnImport(t *testing.T) {
	slowtest.Mark(t)
	a := newAsker(t)
	finish := a.StallImport(paper.Record{Title: "It was in the library after all", DOI: "10.5555/not-in-the-library"})
	atOnce(t, a.everyClick()...)
	finish()

	// The seed was reserved while its paper was being added, and neither saw the other.
	a.Run()
	says(t, a.Get(route.Profile(a.profile)).Prose(), "It was in the library after all")
	if private := a.Count(`works WHERE owner_id IS NOT NULL`); private != 0 {
		t.Errorf("%d private works are left beside the public one", private)
	}
}

func TestNoClickWaitsForTheMatcher(t *testing.T) {
	slowtest.Mark(t)
	a := newAsker(t)
	finish := a.stallMatcher(returningOtters)
	atOnce(t, a.everyClick()...)
	finish()
}

func TestAPaperSeededWhileItIsMatchedIsNotEmailed(t *testing.T) {
	a := newAsker(t)
	other := a.Profile(a.user, profile.Document{Name: "Other"})
	a.Run()
	// The matcher has written the paper's alert, and stalls as it commits.
	a.Exec(`
		CREATE TABLE commits ();
		CREATE FUNCTION note_commit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO commits DEFAULT VALUES; RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON alerts INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_commit()`)
	resume := a.Stall("commits")
	a.News(returningOtters)
	a.AwaitStalled("commits")
	seeded := make(chan webtest.Page, 1)
	go func() {
		seeded <- a.Post("/track", "kind", "seed", "work", fmt.Sprint(a.WorkOf(0, returningOtters.DOI)), "profile", fmt.Sprint(other))
	}()
	jobstest.Eventually(t, "the click is answered or waits", func() bool {
		return len(seeded) > 0 || a.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 1
	})
	resume()
	<-seeded
	a.Run()
	a.Mail.None()
}

func TestAnInterestRemovedWhileItIsMatchedLeavesNoReason(t *testing.T) {
	a := newAsker(t)
	finish := a.stallMatcher(puffinBurrows)
	a.Post(route.Interest(a.interest("puffin")) + "/remove")
	finish()
	a.Mail.None()
	a.ask(puffinBurrows.DOI, "It was dropped when an interest was removed")
}

func TestAWorkMergedWhileItIsMatchedIsSentOnceUnderItsNewName(t *testing.T) {
	a := newAsker(t)
	a.History(paper.Record{Title: "Where puffins dig", DOI: "10.5555/dig"})
	a.Run()
	kept := a.WorkOf(0, "10.5555/dig")
	// The merge itself stalls the matcher, which has read of the paper under its old work by then.
	a.Must(postgres.InTx(t.Context(), a.Pool, func(tx pgx.Tx) error {
		a.Must(postgres.Exec(t.Context(), tx, `LOCK paper_vectors IN SHARE MODE`))
		a.News(puffinBurrows)
		a.AwaitStalled("paper_vectors")
		return postgres.Exec(t.Context(), tx, `SELECT merge_works($1, $2)`, a.WorkOf(0, puffinBurrows.DOI), kept)
	}))
	a.Run()
	if sent := a.DigestAlerts(a.user, a.Mail.Next()); len(sent) != 1 || sent[0].WorkID != kept || a.Count(`alerts`) != 1 {
		t.Errorf("the digest has %+v", sent)
	}
}

func TestUsersWhoAreDueGetOneJobEachAndAccountMailPassesThem(t *testing.T) {
	a := newAsker(t)
	const users = 12
	for i := range users {
		a.Reader(fmt.Sprintf("due%d@example.org", i), profile.Document{Name: "Birds", Keywords: []string{"gannet"}})
	}
	a.News(paper.Record{Title: "Gannets dive in pairs", DOI: "10.5555/gannets"})
	a.Exec(`UPDATE users SET cadence = 'off'`)
	finish := a.stallMatcher(returningOtters)
	// Digests are slow to write as well.
	resume := a.Stall("digests")
	a.Exec(`UPDATE users SET cadence = 'daily', next_digest_at = now() WHERE email LIKE 'due%'`)
	for range 3 {
		a.Schedule(t.Context(), time.Hour)()
	}
	if jobs := a.Count(`river_job WHERE kind = 'digest'`); jobs != users {
		t.Errorf("%d users have %d jobs", users, jobs)
	}
	a.Stranger().Post("/forgot", "email", a.user.Email)
	says(t, a.Mail.Next().Subject, "password")

	resume()
	jobstest.Eventually(t, "the digests go out beside the matcher", func() bool { return a.Count(`digests WHERE sent_at IS NOT NULL`) == users })
	finish()
}
