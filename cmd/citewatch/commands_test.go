package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// All papers and people in these tests are invented.

const reader = "reader@example.org"

func get(t *testing.T, address string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

func TestTheCommandsShareAPrivatePostgresWithServe(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	free := httptest.NewServer(nil)
	free.Close()
	i := install(t, "CITEWATCH_METRICS_LISTEN="+free.Listener.Addr().String())
	serve := i.start("serve")
	link := serve.printed(`http://\S+/link/\w+`)
	serve.printed("citewatch is at")
	site, _, _ := strings.Cut(link, "/link/")
	if status, _ := get(t, site+"/healthz"); status != http.StatusOK {
		t.Errorf("/healthz answers %d", status)
	}
	_, page := get(t, link)
	says(t, page, "Set up citewatch")

	says(t, i.run("user", "add", reader), "/link/")
	says(t, i.fail("user", "add", reader), "already has an account")
	says(t, i.fail("profile", "import", "--user", reader, i.file("profile.json",
		"\ufeff"+`{"Name": "Coast", "keywords": ["eel", "(crab"], "citations": ["https://doi.org/10.5555/Unknown"]}`)),
		"keywords, entry 2", "never closed", "citations, entry 1", "doi:10.5555/unknown is not in the library")
	papers := i.file("papers.jsonl", `{"title": "Eels at dusk", "doi": "10.5555/dusk"}`+"\n{broken\n"+`{"title": "Crabs", "references": [{"doi": "10.5555/unknown"}]}`)
	says(t, i.fail("import", papers), "papers.jsonl: line 2", "2 added")
	says(t, i.fail("import", papers), "0 added, 0 updated, 2 already there")
	_, metrics := get(t, free.URL+"/metrics")
	says(t, metrics, "\ncitewatch_papers 2\n")
	if status, _ := get(t, site+"/metrics"); status != http.StatusNotFound {
		t.Errorf("the site answers %d for the metrics", status)
	}

	serve.stop()
	if i.postgresRuns() {
		t.Fatal("Ctrl-C left Postgres running")
	}
	says(t, serve.stderr.String(), "!"+strings.TrimPrefix(link, site))
	i.run("run", "--no-crawl")
	if messages, _ := filepath.Glob(filepath.Join(i.dir, "mail", "*.eml")); len(messages) != 1 || i.postgresRuns() {
		t.Errorf("the mail folder holds %v, and Postgres runs: %t", messages, i.postgresRuns())
	}

	// A backup moves it all to an outside server.
	backup := filepath.Join(i.dir, "backup.zip")
	i.run("backup", backup)
	moved := install(t, "DATABASE_URL="+pgtest.URL(t))
	moved.run("restore", backup)
	says(t, moved.fail("restore", backup), "nothing was changed", "--replace")
	moved.run("reindex")
	says(t, moved.run("alerts", "--user", reader), `"title":"Eels at dusk","doi":"10.5555/dusk"`, `"status":"sent"`, `"kind":"keywords"`, `"kind":"citation"`)
	says(t, moved.run("profile", "export", "--user", reader), `{"name":"Coast","keywords":["eel"],"citations":["10.5555/unknown"]}`)

	version := filepath.Join(i.dir, "postgres", "data", "PG_VERSION")
	if err := os.WriteFile(version, []byte("9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	says(t, i.fail("run"), "written by Postgres 9", "nothing was changed", "citewatch backup")
}

func TestMistakenSettingsAreNamedWithoutTheirSecrets(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"DATABASE_URL=postgres://me:letmein@[", "CITEWATCH_SMTP_URL=mail://me:letmein@example.org", "CITEWATCH_ALLOW_NETWORKS=campus",
		"CITEWATCH_BASE_URL=https://example.org/papers", "CITEWATCH_SERVICE_URLS=arkiv=http://127.0.0.1", "CITEWATCH_DKIM_SELECTOR=papers",
		"CITEWATCH_SMTP_URL=smtp+plain://me:letmein@127.0.0.1", "CITEWATCH_SMTP_EHLO_NAME=two words", "CITEWATCH_SMTP_OAUTH_CLIENT_SECRET=letmein"} {
		name, _, _ := strings.Cut(setting, "=")
		says(t, install(t, "CITEWATCH_MAIL_FROM=alerts@example.org", setting).fail("run"), name, "!letmein")
	}
}

func TestReadNeedsNoDatabase(t *testing.T) {
	t.Parallel()
	i := install(t, "DATABASE_URL=nonsense")
	says(t, i.run("read", i.file("any name", "TY  - JOUR\r\nTI  - Reed beds\r\nER  - \r\n")), `"title":"Reed beds"`)
}

func TestTheDemoShowsTheWholeLoopAndTouchesNothingReal(t *testing.T) {
	t.Parallel()
	mail := jobstest.NewMailServer(t)
	demo := install(t, "DATABASE_URL=nonsense", "CITEWATCH_SMTP_URL="+mail.URL, "CITEWATCH_MAIL_FROM=alerts@example.org").start("demo")
	demo.printed("citewatch is at")
	says(t, demo.stdout.String(), "Has “", "Cites “", "New on “", "to your seed “", "whom you follow", "1 repeat held back")
	_, page := get(t, demo.printed(`http://\S+/link/\w+`))
	says(t, page, "Continue")
	message := demo.printed(`/\S+\.eml`)
	demo.stop()
	if _, err := os.Stat(filepath.Dir(filepath.Dir(message))); err == nil {
		t.Error("the demo left its folder behind")
	}
	mail.None()
}

func TestThreeWorkersCrawlAndMailOnce(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	i := install(t, "DATABASE_URL="+w.Pool.Config().ConnString(), "CITEWATCH_SMTP_URL="+w.Mail.URL, "CITEWATCH_MAIL_FROM=alerts@example.org",
		"CITEWATCH_SERVICE_URLS=arxiv="+w.Internet.URL+"/services/arxiv")
	readers := []string{"a@example.org", "b@example.org", "c@example.org", "d@example.org"}
	for _, email := range readers {
		w.Reader(email, profile.Document{Name: "Birds", Keywords: []string{"wren"}})
	}
	var mutex sync.Mutex
	var times []time.Time
	w.Internet.Handle("/services/arxiv", func(rw http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		times = append(times, time.Now())
		jobstest.Repository(jobstest.Preprint{Record: paper.Record{ArXiv: jobstest.ArXivID(1), Title: "Wrens", Categories: []string{"q-bio.PE", "q-bio.NC"}}}).ServeHTTP(rw, r)
	})
	w.Source("arxiv", "q-bio.PE")
	w.Source("arxiv", "q-bio.NC")
	w.Exec(`DELETE FROM river_job; UPDATE sources SET watermark = current_date, next_at = now(), full_text = false;
		UPDATE users SET cadence = 'immediate', next_digest_at = now()`)

	// Two of the three also schedule, and both find the same things due.
	processes := []*process{i.start("serve", "--tick=1s"), i.start("serve", "--tick=1s"), i.start("worker")}
	jobstest.Eventually(t, "all is crawled and sent", func() bool {
		done, err := postgres.Value[bool](t.Context(), w.Pool, `
			SELECT (SELECT count(last_success_at) FROM sources) = 2 AND (SELECT count(sent_at) FROM digests) >= $1`, len(readers))
		return done && err == nil
	})
	for _, p := range processes {
		p.printed("Ctrl-C")
		p.stop()
	}
	mutex.Lock()
	defer mutex.Unlock()
	if sent := w.Mail.Take(); len(sent) != len(readers) || len(times) != 2 || times[1].Sub(times[0]) < 3*time.Second {
		t.Errorf("%d digests were sent, and arXiv was asked at %v", len(sent), times)
	}
}
