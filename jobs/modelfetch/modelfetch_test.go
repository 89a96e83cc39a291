package modelfetch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"citewatch/domain/textmodel"
	"citewatch/domain/textmodel/textmodeltest"
)

const weights = "model.safetensors"

// A mirror serves an invented model under the default model's file names, each by way of a redirect.
type mirror struct {
	Hub
	size     int64
	requests atomic.Int64
	// fault, if set, answers in place of the weights.
	fault atomic.Pointer[http.HandlerFunc]
}

func newMirror(t *testing.T) *mirror {
	source := textmodeltest.Write(t)
	m := &mirror{Hub: Hub{Release: textmodel.Release{Repository: "invented/model", Commit: "abc"}}}
	for _, file := range textmodel.DefaultRelease().Files {
		data, err := os.ReadFile(filepath.Join(source, file.Path))
		must(t, err)
		m.Release.Files = append(m.Release.Files, textmodel.File{Path: file.Path, Size: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))})
		m.size += int64(len(data))
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/hub/invented/model/resolve/abc/{path...}", func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		http.Redirect(w, r, "/files/"+r.PathValue("path"), http.StatusFound)
	})
	routes.HandleFunc("/files/{path...}", func(w http.ResponseWriter, r *http.Request) {
		if fault := m.fault.Load(); fault != nil && r.PathValue("path") == weights {
			(*fault)(w, r)
			return
		}
		http.ServeFile(w, r, filepath.Join(source, r.PathValue("path")))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.Endpoint = server.URL + "/hub/"
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unwatched(int64, int64) {}

func TestSeveralFetchesAtOnceDownloadOneWholeModel(t *testing.T) {
	t.Parallel()
	m, dir := newMirror(t), filepath.Join(t.TempDir(), "new", "folder")
	var reported atomic.Int64
	var fetches sync.WaitGroup
	for range 3 {
		fetches.Go(func() {
			err := m.Fetch(t.Context(), dir, func(done, total int64) {
				if before := reported.Swap(done); done < before || total != m.size {
					t.Errorf("progress went from %d to %d of %d", before, done, total)
				}
				if _, err := textmodel.Open(dir); !errors.Is(err, textmodel.ErrMissing) {
					t.Errorf("during the download, opening gives %v", err)
				}
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	fetches.Wait()
	must(t, m.Fetch(t.Context(), dir, unwatched))
	if m.requests.Load() != int64(len(m.Release.Files)) || reported.Load() != m.size {
		t.Errorf("%d requests brought %d of %d bytes", m.requests.Load(), reported.Load(), m.size)
	}
	model, err := textmodel.Open(dir)
	must(t, err)
	_, err = model.Encode(t.Context(), []string{"heron"})
	must(t, err)
}

func TestAFailedDownloadLeavesNoModelAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	m, dir := newMirror(t), t.TempDir()
	for _, c := range []struct {
		want       string
		stallLimit time.Duration
		fault      http.HandlerFunc
	}{
		{"404 Not Found", defaultStallLimit, http.NotFound},
		{"wrong checksum", defaultStallLimit, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Please sign in") }},
		{"unexpected EOF", defaultStallLimit, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "100") }},
		{"wrong checksum", defaultStallLimit, func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<16))
			}
		}},
		{"stalled", time.Millisecond, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
	} {
		m.fault.Store(&c.fault)
		err := Hub{Endpoint: m.Endpoint, Release: m.Release, stallLimit: c.stallLimit}.Fetch(t.Context(), dir, unwatched)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		left, _ := filepath.Glob(filepath.Join(dir, weights+"*"))
		if _, err := textmodel.Open(dir); !errors.Is(err, textmodel.ErrMissing) || len(left) > 0 {
			t.Errorf("after %q, opening gives %v, and %v is left", c.want, err, left)
		}
	}
	m.fault.Store(nil)
	must(t, os.WriteFile(filepath.Join(dir, weights+".part"), []byte("left by a killed process"), 0o600))
	must(t, m.Fetch(t.Context(), dir, unwatched))
	_, err := textmodel.Open(dir)
	must(t, err)
}

func TestOtherFilesAreNotOverwritten(t *testing.T) {
	t.Parallel()
	m, dir := newMirror(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, weights), []byte("someone's own"), 0o600))
	if err := m.Fetch(t.Context(), dir, unwatched); !errors.Is(err, ErrOtherFiles) || m.requests.Load() > 0 {
		t.Errorf("got %v after %d requests", err, m.requests.Load())
	}
}

func TestWaitingForAnotherDownloadCanBeCancelled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	lock, err := lockFolder(t.Context(), dir)
	must(t, err)
	defer lock.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := lockFolder(ctx, dir); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
