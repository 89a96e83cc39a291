package web_test

import (
	"net/http"
	"testing"

	"citewatch/web/webtest"
)

func TestTheManualIsServedToAnyoneAndAFieldLeadsToItsSection(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user, stranger := site.User("reader@example.org"), site.Stranger()
	index := stranger.Get(stranger.Get("/sign-in").Find("header a:contains(Help)").AttrOr("href", ""))
	says(t, index.Prose(), "Your first hour", "When something is wrong")

	picture := stranger.Get("/help/first-hour.md").Find("main img").AttrOr("src", "")
	if page := stranger.Get("/help/" + picture); page.Header.Get("Content-Type") != "image/png" {
		t.Errorf("the picture %q answers %d", picture, page.Status)
	}
	for _, missing := range []string{"/help/missing.md", "/help/docs.go", "/help/images/missing.png"} {
		if page := stranger.Get(missing); page.Status != http.StatusNotFound {
			t.Errorf("%s answers %d", missing, page.Status)
		}
	}

	section := site.As(user).Get("/import").Find("legend a.help").AttrOr("href", "")
	browser := site.Browser()
	browser.Visit(section)
	if browser.Count(":target") != 1 {
		t.Errorf("%q leads to no heading", section)
	}
	browser.Visit("/help/trouble.md") // which has tables and a picture
	browser.Audit("help")
}
