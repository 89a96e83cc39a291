package web_test

import (
	"fmt"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/web/webtest"
)

func TestADigestHasContentsAFewPapersInFullAndNamesWhatTheyShareOnce(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	var tracked []string
	survey := paper.Record{Title: "A survey of the coast", DOI: "10.5555/survey"}
	for n := 11; n <= 18; n++ {
		tracked = append(tracked, fmt.Sprint("10.5555/invented.", n))
		survey.References = append(survey.References, paper.Reference{DOI: tracked[len(tracked)-1]})
	}
	user := site.Reader("reader@example.org", profile.Document{Name: "Coast", Seeds: []string{"10.5555/invented.2"},
		Citations: tracked, Keywords: []string{"puffin"}})
	moreOtters := paper.Record{Title: "Sea otters, urchins and kelp along a glacial fjord", DOI: "10.5555/fjord",
		Abstract: "Predation by sea otters thinned the urchins of a fjord. Kelp forest recovery lagged where meltwater clouded the sea, so grazing is not the only limit."}
	site.News(append(numbered("Puffin", 8), survey, returningOtters, moreOtters)...)
	site.Run()

	digest := site.Mail.Next()
	says(t, digest.Prose(), "Coast: 1 by citation, 8 by keyword, 2 suggested", "Cites 8 of your papers")
	seed := site.Alerts(user)[returningOtters.Title].Reasons[0].Title
	for part, want := range map[string]int{seed: 1, "<h3": 5, ">Save</a>": 11} {
		if got := strings.Count(digest.HTML, part); got != want {
			t.Errorf("the digest has %q %d times, not %d:\n%s", part, got, want, digest.Text)
		}
	}
	site.Browser().AuditEmail("digest-long", digest.HTML)
}

func TestADigestOfHugeTitlesIsNotClippedAndLeavesTheRestToTheApp(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.Reader("reader@example.org", profile.Document{Name: "Puffins", Keywords: []string{"puffin"}})
	papers := numbered("Puffin", 60)
	for i := range papers {
		papers[i].Title += strings.Repeat(" & <海雀>", 40)
		papers[i].DOI += strings.Repeat("海", 60)
		papers[i].Authors = []string{strings.Repeat("雀", 90)}
	}
	site.News(papers...)
	site.Run()
	digest := site.Mail.Next()
	const gmailClipsAt = 102_000
	shown := strings.Count(digest.HTML, ">Save</a>")
	if len(digest.HTML) > gmailClipsAt*4/5 || shown < 10 || len(site.DigestAlerts(user, digest)) != len(papers) {
		t.Errorf("it has %d bytes for %d of %d papers", len(digest.HTML), shown, len(site.DigestAlerts(user, digest)))
	}
	says(t, digest.Prose(), fmt.Sprint("and ", len(papers)-shown, " more"))
}

func TestAnEmailsLinksStillWorkOnceItsProfileIsDeleted(t *testing.T) {
	site, user, id, digest := ottersAndPuffins(t)
	work, visitor, stranger := site.WorkOf(0, puffinBurrows.DOI), site.As(user), site.Stranger()
	save, like := linkEndingIn(t, digest, fmt.Sprint("work=", work, "&save=true")), linkEndingIn(t, digest, fmt.Sprint("?rating=more&work=", work))
	visitor.Post(fmt.Sprint("/profiles/", id, "/delete"))
	says(t, stranger.Get(like).Prose(), "Its profile is gone", puffinBurrows.Title)
	says(t, stranger.Post(like).Prose(), "nothing left for a rating to teach", "!Thank you")

	says(t, stranger.Get(save).Prose(), "Save this paper?")
	says(t, visitor.Get("/saved").Prose(), "!"+puffinBurrows.Title)
	saved := stranger.Post(save)
	says(t, visitor.Get("/saved").Prose(), puffinBurrows.Title)
	says(t, stranger.Post(saved.Find("main form").AttrOr("action", "")).Prose(), "No longer saved")
	says(t, visitor.Get("/saved").Prose(), "!"+puffinBurrows.Title)
}
