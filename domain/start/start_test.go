package start_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/start"
	"citewatch/jobs/index"
	"citewatch/jobs/jobstest"
)

// All papers in these tests are invented.

func TestAFileIsStoredOnceAndWithoutTheUsersLock(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.User("reader@example.org")
	resume := w.Stall("upload_parts")
	var presses errgroup.Group
	for range 2 {
		presses.Go(func() error {
			file := start.File{Name: "thesis.bib", Content: strings.NewReader("@article{k, title={Moss on stone}}")}
			_, err := start.SaveAnswer(t.Context(), w.Pool, nil, user.ID, start.Answer{Sentence: "Mosses", Files: []start.File{file}}, start.Papers)
			return err
		})
	}
	jobstest.Eventually(t, "both presses wait", func() bool {
		return w.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) == 2
	})
	locked, err := postgres.Transact(t.Context(), w.Pool, func(tx pgx.Tx) ([]account.UserID, error) {
		return account.TryLock(t.Context(), tx, []account.UserID{user.ID})
	})
	if w.Must(err); len(locked) == 0 {
		t.Error("the user's other clicks must wait for the file")
	}
	resume()
	w.Must(presses.Wait())
	if uploads, profiles := w.Count(`uploads`), w.Count(`profiles`); uploads != 1 || profiles != 1 {
		t.Errorf("two presses made %d imports and %d profiles", uploads, profiles)
	}
}

// Without statistics, the pages that follow the import take many seconds.
func TestThePlannerKnowsOfALargeImportsSeedsWhenItsJobEnds(t *testing.T) {
	t.Parallel()
	const papers = 250
	w := jobstest.New(t)
	var pasted strings.Builder
	for number := range papers {
		fmt.Fprintf(&pasted, "@article{k, title={Limpet census %d}, doi={10.5555/limpet.%[1]d}}\n", number)
	}
	s, err := start.SaveAnswer(t.Context(), w.Pool, nil, w.User("reader@example.org").ID, start.Answer{Pasted: pasted.String()}, start.Papers)
	w.Must(err)
	w.Must(index.Upload(t.Context(), w.Pool, s.UploadID))
	w.Exec(`UPDATE lookups SET attempts = 1`)
	w.Must(index.Upload(t.Context(), w.Pool, s.UploadID))
	if known, err := postgres.Value[int](t.Context(), w.Pool, `SELECT reltuples::int FROM pg_class WHERE oid = 'interests'::regclass`); known != papers {
		t.Errorf("the planner counts %d interests: %v", known, err)
	}
}

// Working out a paper's vector is most of the cost of scoring it, and the page scores the same papers for each profile at each poll.
func TestPickingPapersBeforeTheMatcherHasRunStoresTheirVectors(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	recent := paper.Record{Title: "Sea otters and the kelp forest", DOI: "10.5555/recent", Date: paper.DateOf(time.Now())}
	w.History(recent)
	s, err := start.SaveAnswer(t.Context(), w.Pool, nil, w.User("reader@example.org").ID, start.Answer{Sentence: "Sea otters in a kelp forest"}, start.Papers)
	w.Must(err)

	// One paper is being written by someone else, and is not waited for.
	tx, err := w.Pool.Begin(t.Context())
	w.Must(err)
	defer func() { w.Must(tx.Rollback(t.Context())) }()
	w.Must(postgres.Exec(t.Context(), tx, `SELECT FROM papers WHERE doi = $1 FOR NO KEY UPDATE`, recent.DOI))
	picked, err := s.Pick(t.Context(), w.Pool, start.PickOptions{Best: 1, Settled: true})
	if w.Must(err); len(picked) != 1 || picked[0].Title != recent.Title {
		t.Errorf("it picks %+v", picked)
	}
	if stored, others := w.Count(`paper_vectors`), w.Count(`papers`)-1; stored != others {
		t.Errorf("%d of the other %d papers have a stored vector", stored, others)
	}
}
