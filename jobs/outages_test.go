package jobs_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"citewatch/domain/profile"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/jobstest"
)

// All works and people in this file are invented.

func TestALookUpJobAsksAServiceAgainOnceItsWaitIsOver(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Internet.OpenAlex(roots)
	w.Reader(reader, profile.Document{Name: "Seeds", Seeds: []string{roots.DOI}})

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options, turns := w.CrawlOptions(), map[string]int{}
	options.Fetch.Pace = func(_ context.Context, service string, request func() time.Duration) error {
		turns[service]++
		switch {
		case turns[service] > 10:
			stop() // the job is going round in circles
		case service == "openalex" && turns[service] == 1:
			// A job with a long list outlasts the wait.
			return &fetch.BusyError{Name: service, Until: time.Now().Add(-time.Minute)}
		}
		request()
		return nil
	}
	if err := crawl.New(w.Pool, w.Log, options).LookUp(ctx); err != nil || w.Count(`papers WHERE title = $1`, roots.Title) != 1 {
		t.Errorf("the seed was not found after the requests %v: %v", turns, err)
	}
}

func TestPeopleWhomOpenAlexDoesNotKnowHoldUpNobodyElse(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	known := roots
	known.AuthorID = "A5000000001"
	w.Internet.OpenAlex(known)
	w.Reader("other@example.org", profile.Document{Name: "Unknown", Citers: []string{
		"https://openalex.org/A5000000002", "https://openalex.org/A5000000003", "https://openalex.org/A5000000004"}})
	user := w.User(reader)
	id := w.Profile(user, profile.Document{Name: "Me", Citers: []string{"https://openalex.org/" + known.AuthorID}})
	w.Must(w.Crawler.PollCitations(t.Context()))

	if p := pollsOf(t, w, user, id)[0]; p.LastSuccessAt == nil {
		t.Errorf("the known person was not polled: %s", p.Error)
	}
}

func TestWhatPubMedPublishedWhileASearchsFirstPollFailedIsNews(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Internet.Fail("/services/pubmed/esearch.fcgi", http.StatusBadGateway)
	w.Reader(reader, watching(profile.PubMedAddress("otters[mh]")))
	w.Run()
	w.Exec(`UPDATE interests SET created_at = created_at - interval '20 days', since = since - interval '20 days'`)
	w.Exec(`UPDATE polls SET failing_since = failing_since - interval '20 days'`)

	article := func(pmid, title string, days int) string {
		day := time.Now().UTC().AddDate(0, 0, -days)
		return fmt.Sprintf(`<PubmedArticle><MedlineCitation><PMID>%s</PMID><Article><ArticleTitle>%s</ArticleTitle>
			<Journal><JournalIssue><PubDate><Year>%d</Year><Month>%d</Month><Day>%d</Day></PubDate></JournalIssue></Journal>
			</Article></MedlineCitation></PubmedArticle>`, pmid, title, day.Year(), day.Month(), day.Day())
	}
	w.Internet.Put("/services/pubmed/esearch.fcgi", `{"esearchresult": {"count": "2", "idlist": ["101", "102"]}}`)
	w.Internet.Put("/services/pubmed/efetch.fcgi",
		"<PubmedArticleSet>"+article("101", "Otters before", 25)+article("102", "Otters meanwhile", 18)+"</PubmedArticleSet>")
	w.Run()

	if windowStart := time.Now().UTC().AddDate(0, 0, -20-14).Format("2006/01/02"); requestsWith(w, url.QueryEscape(windowStart)) == 0 {
		t.Errorf("PubMed was not asked from 14 days before the search was added: %v", w.Internet.Requests())
	}
	if w.Count(`sightings WHERE news`) != 1 {
		t.Fatal("the paper that was published meanwhile should be the only news")
	}
	says(t, w.Mail.Next().Subject, "New paper: Otters meanwhile")
}

func TestASiteThatIsDownIsNotAskedForEveryOpenCopy(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Source("arxiv", "q-bio.PE")
	w.Run()
	var papers []jobstest.Preprint
	for number, bird := range []string{"Wrens", "Skuas", "Puffins", "Herons", "Rooks"} {
		papers = append(papers, preprint(number+1, bird))
		w.Internet.Fail("/services/arxiv-pdf/"+papers[number].ArXiv, http.StatusBadGateway)
	}
	w.Internet.ArXiv(papers...)
	w.Run()

	asked, putOff := requestsWith(w, "arxiv-pdf"), w.Count(`full_texts WHERE attempts = 0 AND next_at > now()`)
	if asked != 3 || putOff != 2 {
		t.Errorf("%d copies were asked for and %d put off at no cost, want 3 and 2", asked, putOff)
	}
}
