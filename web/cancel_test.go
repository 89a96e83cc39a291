package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/task"
	"citewatch/jobs/index"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// send starts an import of seeds, and does not wait for it.
func (m importer) send(file string) webtest.Page {
	m.t.Helper()
	return m.Post("/import", "purpose", string(upload.Seeds), "pasted", file)
}

func (m importer) cancel(report webtest.Page) {
	m.t.Helper()
	says(m.t, m.Post(report.Path+"/cancel").Prose(), "This import is cancelled", "!Cancel this import")
}

// setAside has two processes die during the latest import.
func (m importer) setAside() {
	m.t.Helper()
	job := task.Upload{UploadID: int64(m.value(`SELECT max(id) FROM uploads`))}
	for _, process := range []string{"first", "second"} {
		m.Orphan(process, job)
		_, err := postgres.Transact(m.t.Context(), m.Pool, func(tx pgx.Tx) ([]task.SetAsideJob, error) { return task.RescueOrphans(m.t.Context(), tx) })
		m.Must(err)
	}
}

func TestAnImportIsCancelledWhileItIsReadAndBroughtAgain(t *testing.T) {
	m := newImporter(t)
	file := m.shelf(5, kelp, "Sea")
	resume := m.Stall("paper_terms")
	report := m.send(file)
	m.Work()
	m.AwaitStalled("paper_terms")
	if status := m.beside(m.User("other@example.org")).Post(report.Path + "/cancel").Status; status != http.StatusNotFound {
		t.Errorf("another user's cancel got %d", status)
	}
	says(t, m.Get(report.Path).Prose(), "Reading…", "Cancel this import")
	m.cancel(report)
	m.cancel(report)
	resume()
	m.Run()
	says(t, m.Get(report.Path).Prose(), "This import is cancelled", "0 title only")
	if left := m.storedRows(); left != "" || m.Count(`upload_parts`) > 0 {
		t.Errorf("the file is left, or this:\n%s", left)
	}
	says(t, m.bring(upload.Seeds, file).Prose(), "5 title only")
	m.has(map[string]int{"Sea": 5})
}

func TestWhatACancelledImportHadReadStaysUntilItIsUndone(t *testing.T) {
	m := newImporter(t)
	file := m.shelf(4, kelp, "Sea")
	// The second file's question holds the import up after its first.
	id, err := upload.Start(t.Context(), m.Pool, m.user.ID, upload.Seeds, []upload.File{
		{Name: "sea.bib", Content: strings.NewReader(file)}, {Name: "odd.csv", Content: strings.NewReader(oddSheet)}})
	m.Must(err)
	m.Run()
	report := m.Get(route.Upload(id))
	m.cancel(report)
	m.Run()
	says(t, m.Get(report.Path).Prose(), "This import is cancelled", "4 title only")
	m.has(nil)

	again := m.bring(upload.Seeds, file)
	m.has(map[string]int{"Sea": 4})
	m.undo(again)
	m.has(nil)
	m.undo(report)
	says(t, m.Post(report.Path+"/cancel").Prose(), "This import is undone")
	if left := m.storedRows(); left != "" {
		t.Errorf("this is left:\n%s", left)
	}
}

func TestCancellingAnImportThatHasJustFinishedChangesNothing(t *testing.T) {
	m := newImporter(t)
	report := m.bring(upload.Seeds, m.shelf(4, kelp, "Sea"))
	says(t, m.Post(report.Path+"/cancel").Prose(), "Your papers fall into 1 topic", "!cancelled")
	m.Run()
	m.has(map[string]int{"Sea": 4})
}

func TestAnImportThatIsCancelledWhileItIsSortedFillsNoProfile(t *testing.T) {
	m := newImporter(t)
	report := m.send(m.shelf(4, kelp, "Sea"))
	id := upload.ID(m.value(`SELECT id FROM uploads`))
	m.Must(index.Upload(t.Context(), m.Pool, id))
	sorting, err := upload.ByID(t.Context(), m.Pool, id)
	m.Must(err)
	m.cancel(report)
	m.Must(sorting.FillProfiles(t.Context(), m.Pool))
	m.has(nil)
}

func TestAnImportThatIsSetAsideCanBeCancelledOrUndone(t *testing.T) {
	for action, want := range map[string]string{"cancel": "This import is cancelled", "undo": "This import is undone"} {
		t.Run(action, func(t *testing.T) {
			m := newImporter(t)
			report := m.send(manuscript)
			m.setAside()
			says(t, m.Get(report.Path).Prose(), "This import is set aside")
			m.Post(report.Path + "/" + action)
			m.Run()
			says(t, m.Get(report.Path).Prose(), want, "!set aside")
			if m.Count(`job_deaths`) > 0 {
				t.Error("its job is still set aside")
			}
		})
	}
}

func TestCancellingAndRetryingImportsInABrowser(t *testing.T) {
	slowtest.Mark(t)
	m := newImporter(t)
	unwanted, fatal := m.send(m.shelf(2, pottery, "Pots")), m.send(m.shelf(3, kelp, "Sea"))
	m.setAside()
	m.send(m.shelf(2, glaciers, "Ice"))
	m.setAside()
	if status := m.beside(m.User("other@example.org")).Post(fatal.Path + "/retry").Status; status != http.StatusNotFound {
		t.Errorf("another user's retry got %d", status)
	}
	b := m.Browser()
	b.SignIn(m.user)
	b.Visit(unwanted.Path)
	b.Audit("import-reading")
	b.Press("Cancel this import")
	b.See("This import is cancelled")
	b.Audit("import-cancelled")
	b.Visit(fatal.Path)
	b.See("This import is set aside")
	b.Audit("import-set-aside")
	b.Press("Try again")
	m.Run()
	b.See("Your papers fall into 1 topic")
	m.has(map[string]int{"Sea": 3})
	b.Visit("/import")
	b.See("cancelled")
	b.Audit("import-earlier")

	b.SignIn(m.Admin("admin@example.org"))
	b.Press("See which")
	b.See("A process died twice")
	b.Audit("system-set-aside")
	b.Press("Try again")
	m.Run()
	says(t, b.Text(), "!Set aside", "!Some work is not being done")
	m.has(map[string]int{"Sea": 3, "Ice": 2})
}
