package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/meaning"
	"citewatch/domain/textmodel/textmodeltest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

const weightsOnHub = jobstest.HubPath + "model.safetensors"

func awaitModel(t *testing.T, admin webtest.Visitor, phrase string) (prose string) {
	t.Helper()
	jobstest.Eventually(t, "the model's page says "+phrase, func() bool {
		prose = admin.Get(route.TextModel).Prose()
		return strings.Contains(prose, phrase)
	})
	return prose
}

// stallWeights has the hub send the start of the weights and then nothing. The channel is closed when the worker hangs up.
func stallWeights(site *webtest.Site) <-chan struct{} {
	hungUp := make(chan struct{})
	site.Internet.Handle(weightsOnHub, func(w http.ResponseWriter, r *http.Request) {
		defer close(hungUp)
		for r.Context().Err() == nil {
			_, _ = w.Write([]byte{0})
			_ = http.NewResponseController(w).Flush()
			time.Sleep(20 * time.Millisecond)
		}
	})
	return hungUp
}

func TestTheSetUpDownloadsTheModelIfItsBoxStaysTicked(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.PublishModel()
	site.Background()
	site.Work()
	link, admin := site.Link(account.SetUp, account.User{}), site.Stranger()
	const ticked = "input[name=model][checked]"
	if admin.Get(link).Find(ticked).Length() != 1 {
		t.Error("the box is not ticked at first")
	}
	refused := admin.Post(link, "email", "admin@example.org", "password", "short", "model", "on")
	if refused.Find(ticked).Length() != 1 || len(site.Internet.Requests()) > 0 {
		t.Errorf("a refused form lost its tick, or asked for %v", site.Internet.Requests())
	}
	admin.Post(link, "email", "admin@example.org", "password", password, "model", "on")
	says(t, awaitModel(t, admin, "In use"), "has read every paper", site.ModelDir, "!Download the model")
	says(t, admin.Get("/admin").Prose(), "Sources", "!text model")
}

func TestWithoutTheTickNobodyIsCalledAndTheAdminIsTold(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.PublishModel()
	link, admin := site.Link(account.SetUp, account.User{}), site.Stranger()
	if admin.Post(link, "email", "admin@example.org", "password", "short").Find("input[name=model]:not([checked])").Length() != 1 {
		t.Error("a refused form ticks the box again")
	}
	admin.Post(link, "email", "admin@example.org", "password", password)
	for _, address := range []string{"/start/email", "/admin"} {
		says(t, admin.Get(address).Prose(), "Without a text model", "Get the model")
	}
	site.Schedule(t.Context(), time.Hour)()
	site.Must(site.Encoder.Download(t.Context(), site.Pool, site.Hub.Fetch))
	says(t, admin.Get(route.TextModel).Prose(), "Not installed", "works on words", "Download the model", "Apache-2.0")
	if asked := site.Internet.Requests(); len(asked) > 0 {
		t.Errorf("it asked for %v", asked)
	}
}

func TestTheSetUpDoesNotOfferAModelThatIsThere(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.InstallModel()
	says(t, site.Stranger().Get(site.Link(account.SetUp, account.User{})).Prose(), "Set up citewatch", "!text model")
}

func TestTheModelsDownloadCanFailBeCancelledAndBeTriedAgain(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	files := site.PublishModel()
	site.Work()
	admin := site.As(site.Admin("admin@example.org"))

	site.Internet.Fail(weightsOnHub, http.StatusServiceUnavailable)
	admin.Post(route.TextModel)
	says(t, awaitModel(t, admin, "Download failed"), "503 Service Unavailable", "Try again", "HF_ENDPOINT")
	says(t, admin.Get("/admin").Prose(), "could not be downloaded")

	site.Internet.Put(weightsOnHub, "Please sign in to this network")
	admin.Post(route.TextModel)
	says(t, awaitModel(t, admin, "Download failed"), "wrong checksum", "!503")

	hungUp := stallWeights(site)
	admin.Post(route.TextModel)
	says(t, awaitModel(t, admin, "have come"), "Downloading", "!checksum")
	says(t, admin.Post(route.TextModel).Prose(), "have come")
	says(t, admin.Post(route.TextModel+"/cancel").Prose(), "Not installed")
	<-hungUp

	site.Internet.Handle(weightsOnHub, files)
	admin.Post(route.TextModel)
	awaitModel(t, admin, "In use")
}

func TestTheModelsDownloadOutlivesItsJob(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.PublishModel()
	admin := site.As(site.Admin("admin@example.org"))
	says(t, admin.Post(route.TextModel).Prose(), "Downloading", "Nothing has come yet")
	site.Exec(`DELETE FROM river_job`) // as after a restore
	site.Work()
	site.Schedule(t.Context(), time.Hour)()
	awaitModel(t, admin, "In use")
}

func TestTheModelsPageSaysWhatThisProcessLacks(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	admin := site.As(site.Admin("admin@example.org"))
	page := func() string { return admin.Get(route.TextModel).Prose() }
	startElsewhere := func(dir string) {
		_, err := meaning.NewEncoder(dir).Available(t.Context(), site.Pool)
		site.Must(err)
	}

	startElsewhere(textmodeltest.Write(t))
	says(t, page(), "Not on this machine", "citewatch model", "Download the model")
	site.InstallModel()
	says(t, page(), "Reading the library", "0 of 30 papers", "Suggestions start to use meaning")
	site.Must(site.Encoder.Backlog(t.Context(), site.Pool, 30))
	says(t, page(), "In use")
	startElsewhere(textmodeltest.Write(t, []string{"otter", "lutra"}))
	says(t, page(), "Another is in use", "!Download")
	says(t, admin.Get("/admin").Prose(), "not working on this machine")
}

func TestADamagedModelIsNamedAndCostsNoVectors(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	admin := site.As(site.Admin("admin@example.org"))
	site.Must(meaning.NewEncoder(textmodeltest.Write(t)).Backlog(t.Context(), site.Pool, 30))

	site.InstallModel()
	site.Must(os.Truncate(filepath.Join(site.ModelDir, "model.safetensors"), 1<<20))
	for range 2 {
		says(t, admin.Get(route.TextModel).Prose(), "Not working", "model.safetensors", "Delete the model's folder")
	}
	site.Must(os.RemoveAll(site.ModelDir))
	says(t, admin.Get(route.TextModel).Prose(), "Download the model", "!Not working")
	site.InstallModel()
	says(t, admin.Get(route.TextModel).Prose(), "In use", "has read every paper")
}

func TestTheModelInABrowser(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	b := site.Browser()
	files := site.PublishModel(otterWords...)
	site.History(otterPapers...)
	site.Work()
	b.SignIn(site.Admin("admin@example.org"))
	b.Visit("/admin")
	b.Press("Get the model")
	b.Audit("model-missing")
	site.Internet.Fail(weightsOnHub, http.StatusBadGateway)
	b.Press("Download the model")
	b.See("Download failed")
	b.Audit("model-failed")
	site.Internet.Handle(weightsOnHub, files)
	b.Press("Try again")
	b.See("In use")

	b.Press("Library")
	b.Press("By meaning")
	b.Fill("Search the library", "otter diet")
	b.Press("Search")
	b.See("Lutra prey", "alike in meaning")
	b.Audit("search-by-meaning")
}
