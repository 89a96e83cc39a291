package demo

import (
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"citewatch/domain/paper"
)

// A site is a lab's publication list on the loopback address. It also stands in for the scholarly services, and knows nothing.
type site struct {
	*httptest.Server
	showsNewest atomic.Bool
}

var (
	listPage = template.Must(template.New("").Parse(`<!doctype html><title>An invented lab's publications</title>
		<ul>{{range $number, $paper := .}}<li><a href="/papers/{{$number}}">{{$paper.Title}}</a>{{end}}</ul>`))
	paperPage = template.Must(template.New("").Parse(`<!doctype html><title>{{.Title}}</title>
		<meta name="citation_title" content="{{.Title}}">{{range .Authors}}<meta name="citation_author" content="{{.}}">{{end}}
		<meta name="citation_publication_date" content="{{.Date}}"><meta name="citation_journal_title" content="{{.Venue}}">
		<meta name="citation_doi" content="{{.DOI}}"><meta name="citation_arxiv_id" content="{{.ArXiv}}">
		<meta name="citation_abstract" content="{{.Abstract}}"><h1>{{.Title}}</h1><p>{{.Abstract}}`))
)

// newSite lists all the papers but the last, until showsNewest is set.
func newSite(papers []paper.Record) *site {
	s := &site{}
	pages := http.NewServeMux()
	// A page that cannot be written has lost its reader, and there is nobody to tell.
	pages.HandleFunc("/publications", func(w http.ResponseWriter, _ *http.Request) {
		shown := papers[:len(papers)-1]
		if s.showsNewest.Load() {
			shown = papers
		}
		_ = listPage.Execute(w, shown)
	})
	for number, p := range papers {
		pages.HandleFunc(fmt.Sprint("/papers/", number), func(w http.ResponseWriter, _ *http.Request) { _ = paperPage.Execute(w, p) })
	}
	pages.HandleFunc("/services/crossref/works", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"status": "ok", "message-type": "work-list", "message": {"total-results": 0, "items": []}}`)
	})
	s.Server = httptest.NewServer(pages)
	return s
}

func (s *site) pageURL() string { return s.URL + "/publications" }

// ServiceURL returns the address that stands in for a scholarly service.
func (s *site) ServiceURL(name string) string { return s.URL + "/services/" + name }
