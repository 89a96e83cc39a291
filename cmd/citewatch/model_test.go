package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"citewatch/domain/textmodel"
	"citewatch/domain/textmodel/textmodeltest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// impostor is a server that answers every request, but not with the model.
func impostor(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestModelRefusesAWrongDownload(t *testing.T) {
	t.Parallel()
	says(t, install(t, "HF_ENDPOINT="+impostor(t)).fail("model"), "wrong checksum")
}

func TestModelPrintsAFolderThatHasOne(t *testing.T) {
	t.Parallel()
	prints := func(t *testing.T, dir string) {
		i := install(t, "HF_ENDPOINT="+impostor(t), "CITEWATCH_MODEL_DIR="+dir, "DATABASE_URL=not-a-database")
		if got := i.run("model"); got != dir+"\n" {
			t.Errorf("it printed %q", got)
		}
	}
	t.Run("the admin's own", func(t *testing.T) { prints(t, textmodeltest.Write(t)) })
	t.Run("the default", func(t *testing.T) {
		textmodeltest.Real(t)
		prints(t, textmodel.DefaultDir())
	})
}

func TestAnOfflineServerFetchesTheModelOnlyFromAnAllowedNetwork(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	for allowed, want := range map[string]struct {
		failure  string
		requests int
	}{"": {"set to work offline", 0}, "127.0.0.1/32": {"404 Not Found", 1}} {
		hub := jobstest.NewInternet(t)
		i := install(t, "HF_ENDPOINT="+hub.URL, "CITEWATCH_ALLOW_NETWORKS="+allowed)
		serve := i.start("serve")
		link := serve.printed(`http://\S+/link/\S+`)
		serve.printed("citewatch is at")
		form := url.Values{"email": {"admin@example.org"}, "password": {"an invented password"}, "model": {"on"}}
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, link, strings.NewReader(form.Encode()))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		var report string
		jobstest.Eventually(t, "the doctor knows that the download failed", func() bool {
			report = i.run("doctor")
			return strings.Contains(report, "Text model: Download failed")
		})
		says(t, report, want.failure)
		if asked := hub.Requests(); len(asked) != want.requests {
			t.Errorf("with %q allowed, the hub was asked for %v", allowed, asked)
		}
		serve.stop()
	}
}
