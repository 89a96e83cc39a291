package web_test

import (
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/web/webtest"
)

func TestListsAndMailSayWhatAPaperAdds(t *testing.T) {
	t.Parallel()
	// The paper is invented.
	const field, finding = "Rivers hold many kinds of fish.", "Here we show that they cross wet fields at night."
	site := webtest.New(t)
	user := site.Reader("reader@example.org", profile.Document{Name: "Eels", Keywords: []string{"eel"}})
	site.News(paper.Record{Title: "Eels on land", DOI: "10.5555/land", Abstract: field + " " + finding})
	site.Run()

	mail := site.Mail.Next()
	says(t, mail.Prose(), finding, "!"+field)
	says(t, mail.HTML, finding, "!"+field)

	list := site.As(user).Get("/")
	if shown := strings.TrimSpace(list.Find(".excerpt .picked").Text()); shown != finding {
		t.Errorf("the list shows %q", shown)
	}
	says(t, list.Find(".excerpt > p").Text(), field, finding)
}
