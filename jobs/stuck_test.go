package jobs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/jobs"
	"citewatch/jobs/jobstest"
)

// All papers and people in these tests are invented.

func diagnosis(t *testing.T, w *jobstest.World) string {
	t.Helper()
	findings, err := w.CheckUp(t.Context())
	w.Must(err)
	return fmt.Sprint(findings)
}

func failures(t *testing.T, w *jobstest.World) string {
	t.Helper()
	report, err := jobs.ReportSince(t.Context(), w.Pool, time.Now())
	w.Must(err)
	return fmt.Sprint(report.Failures)
}

func TestTheDoctorReportsWorkThatIsStuck(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, profile.Document{Name: "Eels", Keywords: []string{"eel"}})
	w.News(paper.Record{Title: "An eel at night", DOI: "10.5555/eel"})
	says(t, diagnosis(t, w), "!The job", "!Matching")

	w.Exec(`UPDATE events SET at = at - interval '3 hours'`)
	says(t, diagnosis(t, w), "Matching needs a look New papers have waited 3 hours")

	w.Exec(`
		UPDATE events SET at = at - interval '2 days';
		CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'No space left on device'; END $$;
		CREATE TRIGGER full_disk BEFORE INSERT ON alerts EXECUTE FUNCTION full_disk();
		INSERT INTO job_deaths (kind, arguments, queue, died_in, set_aside_at) VALUES ('reindex', '{}', 'index', 'gone', now())`)
	w.Work()
	jobstest.Eventually(t, "the failure is named", func() bool { return strings.Contains(diagnosis(t, w), "No space left on device") })
	says(t, diagnosis(t, w), "fails Its last try failed", "The job reindex fails It is set aside", "Matching fails")
}

func TestAnAuthorThatNamesTwoPeopleIsReportedAsUnreadable(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Reader(reader, profile.Document{Name: "People", Authors: []string{"Una Pell"}})
	w.Exec(`UPDATE interests SET value = 'Una Pell and Bo Tarn'`) // as the first release could store it
	w.News(paper.Record{Title: "An eel at night", DOI: "10.5555/eel", Authors: []string{"Una Pell"}})
	w.Run()
	says(t, failures(t, w), "cannot be read")
}

func TestTheIdentifierOfARemovedInterestIsNotLookedUp(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.User(reader)
	id := w.Profile(user, profile.Document{Name: "Seeds", Seeds: []string{"10.5555/typo"}})
	w.Run()
	says(t, failures(t, w), "10.5555/typo could not be looked up")

	interests, err := profile.Interests(t.Context(), w.Pool, user.ID, id)
	w.Must(err)
	w.Must(edit.Remove(t.Context(), w.Pool, user.ID, interests...))
	asked := len(w.Internet.Requests())
	w.Run()
	says(t, failures(t, w)+fmt.Sprint(w.Internet.Requests()[asked:]), "!typo")

	w.Must(edit.Restore(t.Context(), w.Pool, user.ID, interests[0].ID))
	if w.Count(`lookups WHERE next_at IS NOT NULL`) != 1 {
		t.Error("the restored interest is not looked up again")
	}
}
