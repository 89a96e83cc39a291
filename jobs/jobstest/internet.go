package jobstest

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"citewatch/domain/paper"
	"citewatch/jobs/crawl/oai/oaitest"
	"citewatch/jobs/crawl/openalex/openalextest"
)

// An Internet is the one server that a test's crawler can reach. What has not been put on it is not found.
// A service is under /services/NAME.
type Internet struct {
	URL string

	mutex    sync.Mutex
	handlers map[string]http.Handler
	requests []string
}

// NewInternet starts a server that stops with the test.
func NewInternet(t testing.TB) *Internet {
	i := &Internet{handlers: map[string]http.Handler{}}
	server := httptest.NewServer(i)
	t.Cleanup(server.Close)
	i.URL = server.URL
	i.Put("/services/crossref/works", `{"status": "ok", "message-type": "work-list", "message": {"total-results": 0, "items": []}}`)
	i.ArXiv()
	return i
}

func (i *Internet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.mutex.Lock()
	i.requests = append(i.requests, r.URL.RequestURI())
	handler := i.handlers[strings.TrimSuffix(r.URL.Path, "/")]
	for folder := r.URL.Path; handler == nil && len(folder) > 1; {
		folder = path.Dir(folder)
		handler = i.handlers[folder+"/"]
	}
	i.mutex.Unlock()
	if handler == nil {
		handler = http.NotFoundHandler()
	}
	handler.ServeHTTP(w, r)
}

// Handle puts a handler at a path, in place of whatever was there. One that ends in a slash serves all below it.
func (i *Internet) Handle(path string, handler http.HandlerFunc) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.handlers[path] = handler
}

// Put serves a document at a path, and returns its address.
func (i *Internet) Put(path, body string) string {
	i.Handle(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	return i.URL + path
}

// Fail answers a path with a status.
func (i *Internet) Fail(path string, status int) {
	i.Handle(path, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// Requests returns the paths and queries that have been asked for, in order.
func (i *Internet) Requests() []string {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.requests
}

// List serves a publication list of links, given as address and text in turn.
func (i *Internet) List(path string, links ...string) string {
	page := "<!doctype html><title>The Vale lab</title><ul>"
	for at := 0; at < len(links); at += 2 {
		page += fmt.Sprintf(`<li><a href="%s">%s</a></li>`, html.EscapeString(links[at]), html.EscapeString(links[at+1]))
	}
	return i.Put(path, page+"</ul>")
}

// Landing serves a paper's own page.
func (i *Internet) Landing(path string, r paper.Record) string {
	page := "<!doctype html><head>"
	tag := func(name, value string) {
		page += fmt.Sprintf(`<meta name="citation_%s" content="%s">`, name, html.EscapeString(value))
	}
	tag("title", r.Title)
	tag("abstract", r.Abstract)
	tag("doi", r.DOI)
	for _, author := range r.Authors {
		tag("author", author)
	}
	return i.Put(path, page+"</head>")
}

// OpenAlex makes these works all that OpenAlex has, and returns the catalogue for the test to change.
func (i *Internet) OpenAlex(works ...openalextest.Work) *openalextest.Catalogue {
	catalogue := openalextest.New(works...)
	i.Handle("/services/openalex/", catalogue.ServeHTTP)
	return catalogue
}

// A Preprint is a paper on the test's arXiv.
type Preprint struct {
	paper.Record // its first category is its primary one
	// Submitted holds the time of each version. Without any, there is one from yesterday.
	Submitted []time.Time
}

// ArXiv makes these papers all that arXiv has, each changed today.
func (i *Internet) ArXiv(papers ...Preprint) {
	i.Handle("/services/arxiv", Repository(papers...).ServeHTTP)
}

// Repository returns the OAI-PMH repository that ArXiv serves.
func Repository(papers ...Preprint) oaitest.Repository {
	// A deleted record makes the set known even when it has no papers.
	deleted := oaitest.Record{Identifier: "oai:arXiv.org:0801.0001", Datestamp: "2008-01-01", Sets: []string{"q-bio:q-bio:PE"}}
	repository := oaitest.Repository{Format: "arXivRaw", Records: []oaitest.Record{deleted}}
	for _, p := range papers {
		if p.Submitted == nil {
			p.Submitted = []time.Time{time.Now().AddDate(0, 0, -1)}
		}
		if p.Categories == nil {
			p.Categories = []string{"q-bio.PE"}
		}
		metadata := "<arXivRaw>"
		for _, field := range [][2]string{{"id", p.ArXiv}, {"title", p.Title}, {"authors", strings.Join(p.Authors, ", ")},
			{"abstract", p.Abstract}, {"doi", p.DOI}, {"categories", strings.Join(p.Categories, " ")}} {
			metadata += fmt.Sprintf("<%s>%s</%[1]s>", field[0], html.EscapeString(field[1]))
		}
		for _, at := range p.Submitted {
			metadata += "<version><date>" + at.UTC().Format(http.TimeFormat) + "</date></version>"
		}
		today := time.Now().UTC().Format(time.DateOnly)
		record := oaitest.Record{Identifier: "oai:arXiv.org:" + p.ArXiv, Datestamp: today, Metadata: metadata + "</arXivRaw>"}
		for _, category := range p.Categories {
			archive, subject, _ := strings.Cut(category, ".")
			record.Sets = append(record.Sets, archive+":"+archive+":"+subject)
		}
		repository.Records = append(repository.Records, record)
	}
	return repository
}

// ArXivID returns an invented id of this month.
func ArXivID(number int) string {
	return fmt.Sprintf("%s.9%04d", time.Now().UTC().Format("0601"), number)
}
