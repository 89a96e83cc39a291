package web_test

import (
	"net/http"
	"testing"

	"citewatch/domain/delivery"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// All papers here are invented.

func TestAReviewSaysWhatItFoundThatWasDealtWith(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	review := site.Profile(user, profile.Document{Name: "Review", Keywords: []string{"walrus"}})
	site.Must(profile.SetReportsQuiet(t.Context(), site.Pool, user.ID, review, true))
	site.Exec(`UPDATE users SET cadence = 'off'`)
	site.News(paper.Record{Title: "A walrus", DOI: "10.5555/walrus"}, paper.Record{Title: "Eels", DOI: "10.5555/eels"})
	site.Run()
	site.Exec(`INSERT INTO marks (user_id, work_id, saved, saved_at) VALUES ($1, $2, true, now())`, user.ID, site.WorkOf(0, "10.5555/walrus"))
	site.Exec(`UPDATE users SET cadence = 'daily'`)
	site.Run()
	told := site.Mail.Next()
	says(t, told.Subject+" "+told.Prose(), "Ran, nothing left to read: Review", "ran on the 2 papers", "found 1 paper that you already have",
		route.ProfilePapers(review), "!nothing new", "!No new papers")
}

func TestAReviewDoesNotReportBeforeItsNewsIsMatched(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.Reader("reader@example.org", profile.Document{Name: "Birds", Keywords: []string{"puffin"}})
	review := site.Profile(user, profile.Document{Name: "Review", Keywords: []string{"walrus"}})
	site.Must(profile.SetReportsQuiet(t.Context(), site.Pool, user.ID, review, true))
	site.News(paper.Record{Title: "A puffin", DOI: "10.5555/puffin"})
	site.Exec(`UPDATE users SET next_digest_at = now()`)
	site.Must(delivery.OpenDigest(t.Context(), site.Pool, user.ID, false))
	if site.Count(`digests`) != 0 || site.Count(`users WHERE next_digest_at <= now()`) != 1 {
		t.Fatal("the turn should wait for the matcher")
	}

	// Other papers do not wait for it.
	site.Exec(`UPDATE users SET cadence = 'off'`)
	site.Run()
	site.Exec(`UPDATE users SET cadence = 'daily'`)
	site.News(paper.Record{Title: "Eels", DOI: "10.5555/eels"})
	site.Must(delivery.OpenDigest(t.Context(), site.Pool, user.ID, true))
	site.Run()
	says(t, site.Mail.Next().Prose(), "A puffin", "“Review” had not finished checking", "!nothing new")
	site.News(paper.Record{Title: "Another puffin", DOI: "10.5555/another"})
	site.Run()
	says(t, site.Mail.Next().Prose(), "“Review” ran on the 3 papers", "found nothing new")
}

func TestTheWarningOfADeadPageLeadsToItsInterest(t *testing.T) {
	g := newGroup(t)
	g.Internet.Fail("/pgae", http.StatusNotFound)
	mistyped, moved := g.Internet.URL+"/pgae", g.Internet.List("/papers")
	g.Profile(g.ida.User, profile.Document{Name: "Coast", URLs: []string{mistyped, moved}})
	g.Run()
	g.Internet.Fail("/papers", http.StatusNotFound)
	g.Run()
	g.Exec(`UPDATE polls SET failing_since = now() - interval '4 days' FROM interests i WHERE i.id = interest_id AND i.kind = 'url'`)
	mail, link := g.mail(), "/interests/"+g.interest(mistyped)
	page := g.ida.Get("/")
	for _, said := range []string{page.Prose(), mail[g.ida.Email].Prose()} {
		says(t, said, "/pgae has never been readable", "/papers has not been readable since", "Correct or remove it", "!catch up")
	}
	for _, html := range []string{page.Body, mail[g.ida.Email].HTML} {
		says(t, html, link+`"`)
	}
	says(t, mail[g.bo.Email].Prose(), "See the lab's profile", "!/interests/")
}
