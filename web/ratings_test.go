package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/web/webtest"
)

// These papers are invented.
var (
	returningOtters = paper.Record{Title: "Returning otters let a kelp forest advance", DOI: "10.5555/returning",
		Date: "2026-05-01", Authors: []string{"Ida Mörk"},
		References: []paper.Reference{{DOI: "10.5555/invented.1"}},
		Abstract:   "Sea otters came back to a bay of urchin barrens. Within five years their predation drove the urchins into crevices, and a canopy of kelp covered the reef."}
	puffinBurrows = paper.Record{Title: "Puffin burrows collapse in wet springs", DOI: "10.5555/burrows", Date: "2026-05-02",
		Abstract: "Rain floods the burrows of nesting puffins, and chicks fledge late from colonies on clay."}
)

// ottersAndPuffins sends a reader one suggestion and one keyword hit.
func ottersAndPuffins(t *testing.T) (*webtest.Site, account.User, profile.ID, jobstest.Message) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.User("reader@example.org")
	id := site.Profile(user, profile.Document{Name: "Coast", Seeds: []string{"10.5555/invented.2"}, Keywords: []string{"puffin"}})
	site.News(returningOtters, puffinBurrows)
	site.Run()
	return site, user, id, site.Mail.Next()
}

func TestAnEmailsLinkRatesWithOneTapAndNoSignIn(t *testing.T) {
	site, user, _, digest := ottersAndPuffins(t)
	work := site.WorkOf(0, puffinBurrows.DOI)
	links := slices.DeleteFunc(digest.Links(), func(link string) bool { return !strings.HasSuffix(link, fmt.Sprint("?rating=more&work=", work)) })
	if len(links) != 1 {
		t.Fatalf("the digest has %d links that like the paper:\n%s", len(links), digest.Text)
	}
	link, stranger := links[0], site.Stranger()
	rated := func(want relevance.Rating) {
		t.Helper()
		if got := site.Alerts(user)[puffinBurrows.Title].Rating; got != want {
			t.Errorf("the rating is %q, not %q", got, want)
		}
	}
	says(t, stranger.Get(link).Prose(), "More like this?", puffinBurrows.Title)
	rated(relevance.Unrated)
	for _, wrong := range []string{strings.Replace(link, "/rate/", "/rate/0", 1), strings.Replace(link, fmt.Sprint("work=", work), "work=1", 1)} {
		if page := stranger.Post(wrong); page.Status != http.StatusNotFound {
			t.Errorf("%s answers %d", wrong, page.Status)
		}
	}
	thanks := stranger.Post(link)
	rated(relevance.MoreLikeThis)
	stranger.Post(thanks.Find("main form").AttrOr("action", ""))
	rated(relevance.Unrated)

	stranger.Post(link)
	site.News(paper.Record{Title: "Flooded burrows of nesting petrels", DOI: "10.5555/petrels",
		Abstract: "We fitted drains to the burrows of petrel colonies and weighed the chicks. Gravel beds kept eggs warm, and adults accepted artificial chambers within a season."})
	site.Run()
	says(t, site.Mail.Next().Prose(), "nesting petrels", "a paper you liked, “Puffin burrows")
}

func TestAProfileRefusesAnImpossibleAmount(t *testing.T) {
	site, user, id, _ := ottersAndPuffins(t)
	visitor, address := site.As(user), fmt.Sprint("/profiles/", id, "/suggestions")
	for _, amount := range []string{"0", "many", "501"} {
		says(t, visitor.Post(address, "amount", amount, "appetite", "best", "method", "default").Prose(), "between 1 and 500")
	}
	if page := visitor.Post(address, "amount", "3", "appetite", "best", "method", "classic"); page.Find("[name=method][checked]").AttrOr("value", "") != "classic" {
		t.Errorf("the method is not kept in:\n%s", page.Prose())
	}
	says(t, visitor.Get(fmt.Sprint("/profiles/", id, "/learned")).Prose(), "does not learn", "!count for a paper")
}

func TestAReaderRatesAndSeesWhatWasLearned(t *testing.T) {
	slowtest.Mark(t)
	site, user, id, digest := ottersAndPuffins(t)
	b := site.Browser()
	b.AuditEmail("digest-with-ratings", digest.HTML)
	b.Visit(digest.Links()[slices.IndexFunc(digest.Links(), func(link string) bool { return strings.Contains(link, "rating=less") })])
	b.Audit("rate-from-email")

	b.SignIn(user)
	b.Visit("/")
	b.Tap("Very close to", returningOtters.Title)
	b.Tap("Scores", "")
	b.See("TFIDF", "CCIDF", "passes")
	b.Tap("More like this", returningOtters.Title)
	b.See("You will get more")
	b.Tap("Not for me", puffinBurrows.Title)
	jobstest.Eventually(t, "both buttons are pressed", func() bool { return b.Count(".rating [aria-pressed=true]") == 2 })
	b.Audit("rated")

	b.Visit(fmt.Sprint("/profiles/", id, "/learned"))
	b.See("From 1 seed and 2 ratings", "Words that count against a paper", "burrows", "The phrase kelp forest",
		"Papers by Ida Mörk", "Papers that cite Urchin barrens")
	b.Press("otters")
	b.See("told it to ignore otters")
	b.Audit("learned")
	b.Press("See the near misses")
	b.See("Rating these teaches it most", "the best recent papers")
	b.Audit("near-misses")
}

func TestARatingPromisesOnlyWhatItWillDo(t *testing.T) {
	site, user, id, _ := ottersAndPuffins(t)
	visitor := site.As(user)
	rate := func(r paper.Record, rating string) string {
		return visitor.Post(fmt.Sprint("/works/", site.WorkOf(0, r.DOI), "/rate"), "rating", rating).Prose()
	}
	says(t, rate(returningOtters, "less"), "You will get fewer papers like this one")
	says(t, rate(puffinBurrows, "less"), "Noted for suggestions", "always sent", "!You will get fewer")
	says(t, rate(puffinBurrows, "more"), "You will get more papers like this one")
	visitor.Post(fmt.Sprint("/profiles/", id, "/suggestions"), "amount", "10", "appetite", "balanced", "method", "classic")
	says(t, rate(returningOtters, "less"), "does not learn from ratings", "!You will get")
	says(t, rate(returningOtters, "more"), "does not learn from ratings", "!You will get")
}

func TestARatingIsListedAndCanBeTakenBackWhereverItWasGiven(t *testing.T) {
	slowtest.Mark(t)
	site, user, id, digest := ottersAndPuffins(t)
	visitor, unlisted, hit := site.As(user), site.WorkOf(0, "10.5555/invented.1"), site.WorkOf(0, puffinBurrows.DOI)
	says(t, visitor.Get("/ratings").Prose(), "No ratings here")
	visitor.Post(fmt.Sprint("/works/", unlisted, "/rate"), "rating", "less", "profile", fmt.Sprint(id))
	link := linkEndingIn(t, digest, fmt.Sprint("?rating=more&work=", hit))
	site.Stranger().Post(link)
	says(t, site.Stranger().Get(link).Prose(), "Already rated", "Take that back")
	says(t, site.As(site.User("other@example.org")).Get(fmt.Sprint("/ratings?profile=", id)).Prose(), "No ratings here", "!Coast")

	b := site.Browser()
	b.SignIn(user)
	b.Visit("/ratings")
	b.See("Rated in Coast", puffinBurrows.Title, "Urchin barrens")
	b.Audit("ratings")
	b.Tap("More like this", puffinBurrows.Title)
	jobstest.Eventually(t, "one rating is left", func() bool { return b.Count(".rating [aria-pressed=true]") == 1 })
	b.Visit(fmt.Sprint("/works/", unlisted))
	b.Tap("Not for me", "")
	jobstest.Eventually(t, "none is left", func() bool { return b.Count(".rating [aria-pressed=true]") == 0 })
	says(t, visitor.Get("/ratings").Prose(), "No ratings here")
}

func TestAnotherAmountIsOnlyProposed(t *testing.T) {
	slowtest.Mark(t)
	site, user, id, _ := ottersAndPuffins(t)
	propose := func() {
		site.Exec(`
			INSERT INTO alerts (user_id, work_id, state, cause) SELECT $1, id, 'pending', '' FROM papers WHERE doi LIKE '10.5555/invented.1_' ON CONFLICT DO NOTHING`, user.ID)
		site.Exec(`
			INSERT INTO reasons (user_id, work_id, profile_id, kind, strength, detail)
			SELECT user_id, id, profile_id, kind, strength, detail FROM reasons, papers WHERE kind = 'seed' AND doi LIKE '10.5555/invented.1_' ON CONFLICT DO NOTHING`)
		site.Exec(`DELETE FROM ratings; INSERT INTO ratings (profile_id, work_id, wanted) SELECT profile_id, work_id, false FROM reasons WHERE kind = 'seed'`)
	}
	amount := func() float64 {
		settings, err := relevance.SettingsOf(t.Context(), site.Pool, user.ID, id)
		site.Must(err)
		return settings.Amount
	}
	b := site.Browser()
	b.SignIn(user)
	propose()
	b.Visit("/")
	b.See("Would 5 a week suit you better?")
	b.Audit("amount-proposed")
	b.Press("Keep 10")
	if says(t, b.Text(), "The amount stays", "!a week suit"); amount() != 10 {
		t.Errorf("declining makes the amount %g", amount())
	}
	propose()
	b.Visit(fmt.Sprint("/profiles/", id))
	b.Press("Yes, 5 a week")
	if says(t, b.Text(), "about 5 papers a week", "!a week suit"); amount() != 5 {
		t.Errorf("accepting makes the amount %g", amount())
	}
}
