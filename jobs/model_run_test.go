package jobs_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/inbox/why"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/jobs/jobstest"
)

// A run is one random sequence of steps, done to an installation with two worker processes and to the model.
type run struct {
	*jobstest.World
	model
	t       *testing.T
	random  *rand.Rand
	records int
	story   []string
	laboratory
}

// TestRandomSequencesKeepThePromises holds the product to the model. "make soak" runs many more sequences.
func TestRandomSequencesKeepThePromises(t *testing.T) {
	t.Parallel()
	const stepsInARun = 170
	runs, err := strconv.Atoi(cmp.Or(os.Getenv("CITEWATCH_MODEL_RUNS"), "3"))
	if err != nil {
		t.Fatal(err)
	}
	if testing.Short() {
		runs = 1
	}
	for seed := range runs {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := newRun(t, uint64(seed))
			steps := r.steps()
			for range stepsInARun {
				r.do(pick(r, steps))
			}
			for _, u := range r.users {
				r.do(func() { r.awaitMatchers(); r.digestFor(u) })
			}
			r.do(r.post)
			r.checkNoRowIsLeftBehind()
		})
	}
}

func newRun(t *testing.T, seed uint64) *run {
	r := &run{World: jobstest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 12))}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the steps were:\n" + strings.Join(r.story, "\n"))
		}
	})
	r.webhooks, r.Crawler = r.Crawler, nil
	r.Work()
	// The other process keeps going to rest, and waking.
	r.PollInterval = 100 * time.Millisecond
	r.WorkElsewhere()
	for number := range 4 {
		u := &modelUser{User: r.User(fmt.Sprintf("user%d@example.org", number)), learns: number == 3, papers: map[*modelPaper]*history{}}
		u.profiles, r.users = []*modelProfile{r.newProfile(u), r.newProfile(u)}, append(r.users, u)
	}
	r.do(r.foundLab)
	for range 12 {
		r.do(r.addInterest)
	}
	r.do(r.importPapers)
	return r
}

func (r *run) say(format string, args ...any) {
	r.story = append(r.story, fmt.Sprint(r.now, ": ", fmt.Sprintf(format, args...)))
}

func (r *run) do(step func()) {
	r.now++
	step()
	r.noteHits()
	if r.t.Failed() {
		r.t.FailNow()
	}
}

func (r *run) awaitMatchers() {
	r.say("the matchers catch up")
	r.Must(library.FinishIndexing(r.t.Context(), r.Pool))
	r.Must(match.All(r.t.Context(), r.Pool, nil))
	r.awaitRelays()
	r.matched()
}

func (r *run) digest() {
	r.awaitMatchers()
	r.digestFor(pick(r, r.users))
}

// hastyDigest does not wait for the matchers.
func (r *run) hastyDigest() {
	r.awaitRelays()
	r.digestFor(pick(r, r.users))
}

func (r *run) digestFor(u *modelUser) {
	r.say("%s gets a digest", u.Email)
	settled := !u.catchingUp && !slices.ContainsFunc(r.papers, func(p *modelPaper) bool { return p.unmatched })
	if settled {
		r.checkLists(u)
	}
	carried := r.send(u)
	for _, p := range r.papers {
		switch mailed := slices.Contains(carried, p); {
		case mailed && !u.mayMail(p):
			r.t.Errorf("%s was sent “%s”, and should not have been: %+v", u.Email, p.titles[0], *u.of(p))
		case !mailed && settled && u.mustMail(p):
			r.t.Errorf("%s was not sent “%s”", u.Email, p.titles[0])
		case mailed:
			u.of(p).sent = true
		}
	}
	r.turnTaken(u)
}

// send has the workers give a user their turn, and returns the papers of the digest that came, if one did.
func (r *run) send(u *modelUser) (carried []*modelPaper) {
	ctx, started := r.t.Context(), time.Now()
	r.Must(postgres.InTx(ctx, r.Pool, func(tx pgx.Tx) error { return delivery.SendNow(ctx, tx, u.ID) }))
	jobstest.Eventually(r.t, "the mail is out", func() bool {
		busy, err := postgres.Transact(ctx, r.Pool, func(tx pgx.Tx) (bool, error) { return task.Busy(ctx, tx, []string{task.MailQueue}, started) })
		return err == nil && !busy
	})
	messages := r.Mail.Take()
	if len(messages) == 0 {
		return nil
	}
	if len(messages) > 1 || messages[0].To != u.Email {
		r.t.Fatalf("%d messages came, the first to %s", len(messages), messages[0].To)
	}
	for _, a := range r.DigestAlerts(u.User, messages[0]) {
		p := r.paperOf(a)
		if slices.Contains(carried, p) || len(a.Reasons) == 0 {
			r.t.Errorf("“%s” is in the digest twice, or without a reason", a.Title)
		}
		carried = append(carried, p)
	}
	return carried
}

func (r *run) paperOf(a inbox.Alert) *modelPaper {
	at := slices.IndexFunc(r.papers, func(p *modelPaper) bool { return slices.Contains(p.titles, a.Title) })
	if at < 0 {
		r.t.Fatalf("“%s” is no paper of this world", a.Title)
	}
	return r.papers[at]
}

func (r *run) checkLists(u *modelUser) {
	for _, p := range u.profiles {
		alerts, _, err := inbox.List(r.t.Context(), r.Pool, u.User, inbox.Filter{Profile: p.id}, library.Page{})
		r.Must(err)
		for _, paper := range r.papers {
			listed := slices.ContainsFunc(alerts, func(a inbox.Alert) bool { return r.paperOf(a) == paper })
			if listed && !u.mayList(p, paper) || !listed && u.mustList(p, paper) {
				r.t.Errorf("profile %d lists “%s”: %v", p.id, paper.titles[0], listed)
			}
		}
	}
	for range 3 {
		r.checkWhy(u, r.somePaper())
	}
}

func (r *run) checkWhy(u *modelUser, p *modelPaper) {
	answer, err := why.Of(r.t.Context(), r.Pool, u.User, r.work(p))
	r.Must(err)
	waiting := answer.Outcome == why.Waiting
	wrongOnSent := (answer.Outcome == why.Sent) != u.of(p).sent
	wrongOnWaiting := waiting && !u.mayMail(p) || !waiting && u.mustMail(p)
	wrongOnHistory := answer.Outcome == why.History && p.arrived != 0
	wrongOnKnown := answer.Outcome == why.Known && !u.has(p) && !u.of(p).rated
	if wrongOnSent || wrongOnWaiting || wrongOnHistory || wrongOnKnown {
		r.t.Errorf("%s is told that “%s” is %q", u.Email, p.titles[0], answer.Outcome)
	}
}

// checkNoRowIsLeftBehind stands in for the foreign keys that alerts and reasons do without.
func (r *run) checkNoRowIsLeftBehind() {
	faults, err := postgres.Column[string](r.t.Context(), r.Pool, `
		SELECT a::text FROM alerts a WHERE cleared AND how_cleared(user_id, work_id) IS NULL
		UNION ALL
		SELECT a::text FROM alerts a
		WHERE work_id NOT IN (SELECT id FROM works) OR repeats_id NOT IN (SELECT id FROM works) OR digest_id NOT IN (SELECT id FROM digests)
		   OR listed <> EXISTS (SELECT FROM reasons r WHERE (r.user_id, r.work_id) = (a.user_id, a.work_id))
		UNION ALL
		SELECT r::text FROM reasons r LEFT JOIN alerts a USING (user_id, work_id)
		WHERE a.state IS NULL OR profile_id NOT IN (SELECT id FROM profiles) OR interest_id NOT IN (SELECT id FROM interests)
		   OR a.digest_id IS NULL AND interest_id NOT IN (SELECT id FROM active_interests)`)
	if r.Must(err); len(faults) > 0 {
		r.t.Errorf("these rows point at what is gone: %q", faults)
	}
}
