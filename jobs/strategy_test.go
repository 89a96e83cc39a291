package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/jobs"
	"citewatch/jobs/jobstest"
)

func TestAStrategyRunsHereAndAtPubMedIntoOneList(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	titles := map[string]string{"101": "An old mustelid", "102": "Lutra at sea", "103": "Otter diet", "104": "Enhydra ashore", "105": "Lontra upstream"}
	var listed, asked atomic.Pointer[string]
	w.Internet.Handle("/services/pubmed/esearch.fcgi", func(reply http.ResponseWriter, r *http.Request) {
		if len(r.URL.RawQuery) > 4000 {
			reply.WriteHeader(http.StatusRequestURITooLong)
			return
		}
		asked.Store(new(r.FormValue("term")))
		pmids := strings.Fields(*listed.Load())
		_, _ = fmt.Fprintf(reply, `{"esearchresult": {"count": "%d", "idlist": ["%s"]}}`, len(pmids), strings.Join(pmids, `", "`))
	})
	w.Internet.Handle("/services/pubmed/efetch.fcgi", func(reply http.ResponseWriter, r *http.Request) {
		articles := ""
		for pmid := range strings.SplitSeq(r.FormValue("id"), ",") {
			articles += fmt.Sprintf(`<PubmedArticle><MedlineCitation><PMID>%s</PMID><Article><ArticleTitle>%s</ArticleTitle></Article></MedlineCitation></PubmedArticle>`, pmid, titles[pmid])
		}
		_, _ = fmt.Fprint(reply, "<PubmedArticleSet>"+articles+"</PubmedArticleSet>")
	})
	typed := profile.TypedKeywords{AtPubMed: true, Text: "1 exp Otters/\n2 (" + strings.Repeat("river otter or ", 300) + "mink).tw.\n3 1 or 2\n4 limit 3 to yr=2001"}
	user := w.User(reader)
	id := w.Profile(user, profile.Document{Name: "Review", Strategies: profile.Strategies{typed}})
	listed.Store(new("101"))
	w.Run()
	w.Mail.None()
	says(t, *asked.Load(), `(Otters[mh] OR ("river otter"[tiab]`, "!2001")

	listed.Store(new("101 102 103"))
	w.News(paper.Record{Title: "Otter diet", PMID: "103"}, paper.Record{Title: "A preprint on mink", DOI: "10.5555/mink"})
	w.Run()
	says(t, w.Mail.Next().Prose(), "3 new papers", "Lutra at sea * Found at PubMed by your search", "Has “Otter” in the title", "A preprint on mink", "!An old mustelid")

	// What PubMed adds between the last poll and an edit is not lost.
	change := func(k profile.TypedKeywords) {
		interests, err := profile.Interests(t.Context(), w.Pool, user.ID, id)
		w.Must(err)
		draft, err := k.Draft()
		w.Must(err)
		w.Must(edit.Update(t.Context(), w.Pool, nil, user.ID, interests[0].ID, draft))
	}
	listed.Store(new("101 102 103 104"))
	change(profile.TypedKeywords{Text: "exp Otters/", AtPubMed: true})
	w.Run()
	says(t, w.Mail.Next().Subject, "New paper: Enhydra ashore")

	listed.Store(new("101 102 103 104 105"))
	change(profile.TypedKeywords{Text: "exp Otters/"})
	asked.Store(nil)
	w.Run()
	if w.Mail.None(); asked.Load() != nil {
		t.Error("PubMed was asked after the user had said not to")
	}
}

func TestACycleReportsAStrategyThatFailsAtPubMedUnderThatName(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Internet.Fail("/services/pubmed/esearch.fcgi", http.StatusBadRequest)
	w.Reader(reader, profile.Document{Name: "Review", Strategies: profile.Strategies{{Text: "exp Otters/", AtPubMed: true}}})
	w.Run()
	report, err := jobs.ReportSince(t.Context(), w.Pool, time.Now())
	w.Must(err)
	says(t, strings.Join(report.Failures, "\n"), "PubMed could not be read", "!OpenAlex")
}

func TestAProfileCanSayThatItRanAndFoundNothing(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	user := w.User(reader)
	quiet := w.Profile(user, profile.Document{Name: "Review", Keywords: []string{"walrus"}})
	w.Profile(user, profile.Document{Name: "Birds", Keywords: []string{"puffin"}})
	w.News(paper.Record{Title: "Eels at night", DOI: "10.5555/eels"})
	w.Run()
	w.Mail.None()

	w.Must(profile.SetReportsQuiet(t.Context(), w.Pool, user.ID, quiet, true))
	w.Run()
	told := w.Mail.Next()
	says(t, told.Subject+" "+told.Prose(), "Ran, nothing new: Review", "“Review” ran on the 1 paper that arrived since", "!Birds")
	w.Run()
	w.Mail.None()

	w.News(paper.Record{Title: "Puffins at night", DOI: "10.5555/puffins"}, paper.Record{Title: "Skuas by day", DOI: "10.5555/skuas"})
	w.Run()
	says(t, w.Mail.Next().Prose(), "Puffins at night", "“Review” ran on the 2 papers")
	w.News(paper.Record{Title: "A walrus and a puffin", DOI: "10.5555/walrus"})
	w.Run()
	says(t, w.Mail.Next().Prose(), "A walrus and a puffin", "!nothing new")

	w.Exec(`UPDATE digests SET created_at = created_at - interval '7 days'`)
	w.Run()
	says(t, w.Mail.Next().Subject, "Ran, nothing new")
	w.Exec(`UPDATE digests SET created_at = created_at - interval '7 days'`)
	w.Must(profile.SetPaused(t.Context(), w.Pool, user.ID, quiet, true))
	w.Run()
	w.Mail.None()
}
