package meaning_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/textmodel/textmodeltest"
	"citewatch/jobs/index"
	"citewatch/jobs/jobstest"
)

// All papers in these tests are invented.

type world struct {
	*jobstest.World
	t *testing.T
}

func newWorld(t *testing.T, papers int) world {
	t.Parallel()
	w := world{jobstest.New(t), t}
	records := make([]paper.Record, papers)
	for i := range records {
		records[i] = paper.Record{DOI: fmt.Sprint("10.5555/wren.", i), Title: fmt.Sprint("Wrens of island ", i), Date: paper.NewDate(1400+i, 0, 0)}
	}
	w.History(records...)
	w.Encoder = meaning.NewEncoder(textmodeltest.Write(t))
	return w
}

func (w world) encodeAll() { w.Must(w.Encoder.Backlog(w.t.Context(), w.Pool, math.MaxInt)) }

func (w world) status() meaning.Status {
	status, err := w.Encoder.Status(w.t.Context(), w.Pool)
	w.Must(err)
	return status
}

func (w world) vector(number int) meaning.Vector {
	id := library.PaperID(w.WorkOf(library.Public, fmt.Sprint("10.5555/wren.", number)))
	vectors, err := meaning.Of(w.t.Context(), w.Pool, []library.PaperID{id})
	w.Must(err)
	return vectors[id]
}

func TestTheBacklogStartsWithSeedsAndTheNewestButNewsPassesIt(t *testing.T) {
	w := newWorld(t, 600)
	w.Reader("reader@example.org", profile.Document{Name: "Wrens", Seeds: []string{"10.5555/wren.0"}})
	w.Must(w.Encoder.Backlog(t.Context(), w.Pool, 1))
	if s := w.status(); w.vector(0) == nil || w.vector(599) == nil || w.vector(1) != nil || s.Ready || s.Waiting != 100 {
		t.Errorf("after one round it stands at %+v", s)
	}
	w.News(paper.Record{DOI: "10.5555/wren.600", Title: "An old note on wrens", Date: "1300"})
	w.Must(match.All(t.Context(), w.Pool, w.Encoder))
	if w.vector(600) == nil || w.vector(1) != nil {
		t.Error("the matcher did not encode just the news")
	}
	if w.encodeAll(); !w.status().Ready || w.status().Waiting != 0 {
		t.Errorf("at the end it stands at %+v", w.status())
	}
}

func TestAVectorOutlastsAReindexButNotItsTextOrItsPaper(t *testing.T) {
	w := newWorld(t, 3)
	w.encodeAll()
	before := w.vector(1)
	w.Must(library.StartReindex(t.Context(), w.Pool, library.Scope{}))
	w.Must(index.Reindex(t.Context(), w.Pool, func() {}))
	if s := w.status(); s.Waiting != 0 || !slices.Equal(w.vector(1), before) {
		t.Errorf("after a reindex it stands at %+v", s)
	}
	w.History(paper.Record{DOI: "10.5555/wren.1", Title: "Wrens of island 1", Abstract: "They nest in walls, and sing all winter."})
	if w.vector(1) != nil {
		t.Error("a paper keeps the vector of its old text")
	}
	if w.encodeAll(); w.vector(1) == nil || slices.Equal(w.vector(1), before) {
		t.Error("the new text was not encoded")
	}
	w.Exec(`DELETE FROM works WHERE id = $1`, w.WorkOf(library.Public, "10.5555/wren.2"))
	if left, err := postgres.Value[int](t.Context(), w.Pool, `SELECT count(*) FROM paper_meanings`); err != nil || left != 2 {
		t.Errorf("%d vectors are left of 2 papers: %v", left, err)
	}
}

func TestTheLaterOfTwoModelsTakesOver(t *testing.T) {
	w := newWorld(t, 40)
	w.encodeAll()
	first, earlier := w.status(), w.Encoder
	dir := textmodeltest.Write(t, []string{"wrens", "troglodytes"})
	w.Encoder = meaning.NewEncoder(dir)
	if s := w.status(); s.Model == first.Model || s.Ready || s.Waiting != 40 || w.vector(0) != nil {
		t.Errorf("with another model it stands at %+v", s)
	}
	var workers errgroup.Group
	for _, encoder := range []*meaning.Encoder{earlier, w.Encoder, meaning.NewEncoder(dir)} {
		workers.Go(func() error { return encoder.Backlog(t.Context(), w.Pool, math.MaxInt) })
	}
	w.Must(workers.Wait())
	if s := w.status(); s.Model == first.Model || !s.Ready || s.Waiting != 0 || w.vector(0) == nil {
		t.Errorf("after three workers it stands at %+v", s)
	}
	if s, err := earlier.Status(t.Context(), w.Pool); err != nil || s.Here {
		t.Errorf("the first process reports %+v, %v", s, err)
	}
}

func TestAVectorThatIsCommittedAsAnotherModelTakesOverIsMadeAgain(t *testing.T) {
	for name, write := range map[string]func(world, pgx.Tx) error{
		"stored": func(w world, tx pgx.Tx) error {
			return w.Encoder.Papers(w.t.Context(), tx, []library.PaperID{library.PaperID(w.WorkOf(library.Public, "10.5555/wren.0"))})
		},
		"kept": func(w world, tx pgx.Tx) error {
			w.encodeAll()
			item := library.Item{Record: paper.Record{DOI: "10.5555/wren.0", Title: "Wrens of island 0", Venue: "Bird Notes"}}
			_, err := library.Store(w.t.Context(), tx, library.Batch{Origin: "journal", Items: []library.Item{item}}, nil)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 1)
			w.status() // takes the first model up
			tx, err := w.Pool.Begin(t.Context())
			w.Must(err)
			defer func() { _ = tx.Rollback(t.Context()) }() // it has been committed unless the test fails
			w.Must(write(w, tx))

			w.Encoder = meaning.NewEncoder(textmodeltest.Write(t, []string{"wrens", "troglodytes"}))
			takenOver := make(chan error, 1)
			go func() {
				_, err := w.Encoder.Available(t.Context(), w.Pool)
				takenOver <- err
			}()
			jobstest.Eventually(t, "the other model has taken over, or waits to", func() bool {
				return len(takenOver) > 0 || w.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
			})
			w.Must(tx.Commit(t.Context()))
			w.Must(<-takenOver)
			if w.encodeAll(); w.vector(0) == nil {
				t.Errorf("the paper has no vector of the new model, and it stands at %+v", w.status())
			}
		})
	}
}

func TestNewsIsNotEncodedForReadersWhoOnlyGetHits(t *testing.T) {
	w := newWorld(t, 3)
	user := w.Reader("reader@example.org", profile.Document{Name: "Wrens", Keywords: []string{"wren"}})
	w.News(paper.Record{DOI: "10.5555/wren.3", Title: "A wren in winter"})
	w.Must(match.All(t.Context(), w.Pool, w.Encoder))
	if len(w.Alerts(user)) != 1 || w.vector(3) != nil {
		t.Errorf("there are %d alerts, and the news was encoded: %t", len(w.Alerts(user)), w.vector(3) != nil)
	}
}

func TestADamagedModelStopsNoNews(t *testing.T) {
	w := newWorld(t, 3)
	w.status() // an earlier process takes the model up, so this one reads its weights only when it needs them
	dir := textmodeltest.Write(t)
	w.Encoder = meaning.NewEncoder(dir)
	w.status()
	w.Must(os.Truncate(filepath.Join(dir, "model.safetensors"), 1000))
	w.Reader("reader@example.org", profile.Document{Name: "Wrens", Keywords: []string{"wren"}})
	w.News(paper.Record{DOI: "10.5555/wren.3", Title: "A wren in winter"})
	w.Run()
	jobstest.Says(t, w.Mail.Next().Text, "A wren in winter")
	if s := w.status(); s.Problem == "" || s.Waiting != 4 {
		t.Errorf("it stands at %+v", s)
	}
}
