package jobs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/task"
	"citewatch/jobs/jobstest"
	"citewatch/views/words"
)

// waitingUpload starts an import of one invented paper, and returns its job.
func waitingUpload(t *testing.T, w *jobstest.World, email string) task.Upload {
	t.Helper()
	id, err := upload.Start(t.Context(), w.Pool, w.User(email).ID, upload.Read, []upload.File{{Name: "mine", Content: strings.NewReader(`{"title": "Moss"}`)}})
	w.Must(err)
	return task.Upload{UploadID: int64(id)}
}

// rescue does what the next process does first.
func rescue(t *testing.T, w *jobstest.World) []task.SetAsideJob {
	t.Helper()
	aside, err := postgres.Transact(t.Context(), w.Pool, func(tx pgx.Tx) ([]task.SetAsideJob, error) { return task.RescueOrphans(t.Context(), tx) })
	w.Must(err)
	return aside
}

func TestAJobIsSetAsideAtItsSecondDeathAndAgainAfterARetry(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	job := waitingUpload(t, w, reader)
	for round, processes := range [][2]string{{"first", "second"}, {"third", "fourth"}} {
		w.Orphan(processes[0], job)
		if aside := slices.Concat(rescue(t, w), rescue(t, w)); len(aside) > 0 {
			t.Fatalf("round %d: one death set aside %+v", round, aside)
		}
		w.Orphan(processes[1], job)
		aside := rescue(t, w)
		if len(aside) != 1 {
			t.Fatalf("round %d: two deaths set aside %+v", round, aside)
		}
		if round == 1 {
			w.Run()
			if w.Count(`upload_entries`) > 0 {
				t.Fatal("it ran although it is set aside")
			}
		}
		for range 2 {
			w.Must(postgres.InTx(t.Context(), w.Pool, func(tx pgx.Tx) error { return task.RetrySetAside(t.Context(), tx, aside[0].ID) }))
		}
	}
	w.Run()
	if w.Count(`uploads WHERE stage = 'done'`) != 1 || w.Count(`upload_entries`) != 1 {
		t.Error("it was not finished after the retry")
	}
}

func TestAProcessThatWasToldToStopCountsNoDeath(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	job := waitingUpload(t, w, reader)
	for _, process := range []string{"first", "second"} {
		w.Must(task.NoteStop(t.Context(), w.Pool, process))
		w.Orphan(process, job)
		rescue(t, w)
	}
	if w.Count(`job_deaths`) > 0 {
		t.Error("a death was counted")
	}
}

func TestOfJobsThatDieTogetherAnUploadIsSetAsideAndTheOthersTakeTurns(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	file := waitingUpload(t, w, reader)
	fatal, harmless := task.FinishIndexing{}, task.Match{}
	for _, process := range []string{"first", "second"} {
		w.Orphan(process, file, fatal, harmless)
		rescue(t, w)
	}
	if aside, err := task.ListSetAside(t.Context(), w.Pool); len(aside) != 1 || aside[0].Kind != file.Kind() {
		t.Fatalf("only the upload should be set aside: got %+v, %v", aside, err)
	}
	w.Exec(`UPDATE job_deaths SET turn_in = 'third' WHERE kind = $1`, fatal.Kind())
	w.Orphan("third", fatal, harmless)
	w.Run()
	jobstest.Eventually(t, "the harmless job has run and is cleared", func() bool { return w.Count(`job_deaths WHERE kind = $1`, harmless.Kind()) == 0 })
	if aside, err := task.IsSetAside(t.Context(), w.Pool, fatal); !aside || err != nil {
		t.Errorf("the fatal job is not set aside: %v", err)
	}
}

func TestReadersAreToldOfAJobThatIsSetAsideIfItFindsTheirPapers(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	watcher, other := w.Reader(reader, watching(w.Internet.URL+"/list")), w.Reader("other@example.org", keywords("wren"))
	setAside := func(job task.Task) {
		for _, process := range []string{"first", "second"} {
			w.Orphan(process+job.Kind(), job)
			rescue(t, w)
		}
	}
	told := func(user account.User) bool {
		troubles, err := delivery.Troubles(t.Context(), w.Pool, user.ID)
		w.Must(err)
		return len(troubles) == 1 && strings.Contains(words.Trouble(troubles[0]), "until an admin starts it again")
	}
	if setAside(task.Poll{InterestID: 1}); !told(watcher) || told(other) {
		t.Errorf("of a watched page's job, its watcher is told: %t; another reader: %t", told(watcher), told(other))
	}
	if setAside(task.PollCitations{}); !told(watcher) || !told(other) {
		t.Error("not everyone is told of a job that serves all")
	}
}
