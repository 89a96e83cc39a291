// Package webtest visits the site as its users do: through plain HTTP, or in a real browser.
package webtest

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/account"
	"citewatch/jobs/jobstest"
	"citewatch/web"
)

// A Site is an installation with its pages served at BaseURL.
type Site struct {
	*jobstest.World
	Handler http.Handler
	// Broken is set by a test that has broken the installation on purpose, and expects internal errors.
	Broken bool
	t      testing.TB
}

// New serves an empty installation until the test ends. Each of changes may alter its configuration first.
func New(t testing.TB, changes ...func(*web.Config)) *Site {
	t.Helper()
	s := &Site{World: jobstest.New(t), t: t}
	server := httptest.NewUnstartedServer(nil)
	address := &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	config := web.Config{Pool: s.Pool, Log: s.Log, BaseURL: address, Kinds: s.Crawler.Kinds(), Encoder: s.Encoder}
	for _, change := range changes {
		change(&config)
	}
	var err error
	s.Handler, err = web.New(config)
	s.Must(err)
	s.BaseURL, server.Config.Handler = address.String(), s.Handler
	server.Start()
	t.Cleanup(server.Close)
	return s
}

// Admin adds an admin's account.
func (s *Site) Admin(email string) account.User {
	s.t.Helper()
	user, err := account.Create(s.t.Context(), s.Pool, account.NewUser{Email: email, Admin: true, Confirmed: true})
	s.Must(err)
	return user
}

// Link returns the path of a one-time link for a user.
func (s *Site) Link(purpose account.Purpose, user account.User) string {
	s.t.Helper()
	path, err := account.Link{Purpose: purpose, UserID: user.ID, Email: user.Email}.Issue(s.t.Context(), s.Pool)
	s.Must(err)
	return path
}

// A Visitor is a browser without JavaScript. It keeps cookies and follows redirects.
type Visitor struct {
	site   *Site
	client *http.Client
}

// Stranger returns a visitor who is not signed in.
func (s *Site) Stranger() Visitor {
	jar, err := cookiejar.New(nil)
	s.Must(err)
	return Visitor{s, &http.Client{Jar: jar}}
}

// As returns a visitor who is signed in.
func (s *Site) As(user account.User) Visitor {
	s.t.Helper()
	v := s.Stranger()
	v.Post(s.Link(account.SignIn, user))
	return v
}

// A Page is where a request ended.
type Page struct {
	Status int
	Path   string // with its query
	Header http.Header
	Body   string
	*goquery.Document
}

// Prose returns the page's text on one line.
func (p Page) Prose() string { return strings.Join(strings.Fields(p.Find("main").Text()), " ") }

// Get asks for a path or a whole address.
func (v Visitor) Get(address string) Page {
	v.site.t.Helper()
	return v.Do(http.MethodGet, address, nil, nil)
}

// Post sends a form, given as name and value in turn.
func (v Visitor) Post(address string, fields ...string) Page {
	v.site.t.Helper()
	form := url.Values{}
	for at := 0; at < len(fields); at += 2 {
		form.Add(fields[at], fields[at+1])
	}
	return v.Do(http.MethodPost, address, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, strings.NewReader(form.Encode()))
}

// Download returns what reading a file to its end gives, which may be a failure.
func (v Visitor) Download(address string) ([]byte, error) {
	v.site.t.Helper()
	request, err := http.NewRequestWithContext(v.site.t.Context(), http.MethodGet, v.site.BaseURL+strings.TrimPrefix(address, v.site.BaseURL), nil)
	v.site.Must(err)
	response, err := v.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// Do sends any request. An internal error fails the test, so that no check of what a page lacks can pass on one.
func (v Visitor) Do(method, address string, header http.Header, body io.Reader) Page {
	v.site.t.Helper()
	request, err := http.NewRequestWithContext(v.site.t.Context(), method, v.site.BaseURL+strings.TrimPrefix(address, v.site.BaseURL), body)
	v.site.Must(err)
	if header != nil {
		request.Header = header
	}
	response, err := v.client.Do(request)
	v.site.Must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	v.site.Must(err)
	if response.StatusCode == http.StatusInternalServerError && !v.site.Broken {
		v.site.t.Errorf("%s %s failed with an internal error", method, address)
	}
	document, err := goquery.NewDocumentFromReader(strings.NewReader(string(content)))
	v.site.Must(err)
	return Page{response.StatusCode, response.Request.URL.RequestURI(), response.Header, string(content), document}
}
