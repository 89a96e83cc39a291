package jobs_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"citewatch/domain/format/pdf/pdftest"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/domain/source/fulltext"
	"citewatch/jobs/jobstest"
)

const citingSentence = "Otter dives set the edge of the forest, as was shown from a kite [1]."

// citingPDF cites the second paper of the world's Background, without giving its DOI.
func citingPDF(title string) string {
	return string(pdftest.Paper{Title: title, Authors: []string{"Una Pell", "Bo Tarn"}, Affiliation: "University of Nowhere",
		Abstract: "We moored cameras along the outer reef and counted every animal that passed them in one year.",
		Sections: []paper.Section{{Heading: "1 Introduction", Text: "Reefs are hard to watch. " + citingSentence + " Moorings foul quickly [2]."}},
		References: []string{
			"I. Mörk and R. Vale. Sea otter predation sets the edge of the kelp forest. Journal of Invented Marine Ecology, 12(3):45-67, 2024.",
			"A. Reed. Barnacles on moorings and how to be rid of them. Annals of Rope, 4:1-9, 2019.",
		}}.Bytes())
}

func TestABarePDFThatCitesATrackedWorkIsQuotedInTheEmail(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Background()
	w.Reader(reader, profile.Document{Name: "Mine", Citations: []string{"10.5555/invented.2"}, URLs: []string{w.Internet.List("/lab")}})
	w.Run()
	w.Internet.List("/lab", w.Internet.Put("/files/reef.pdf", citingPDF("A Year of Cameras on the Outer Reef")), "pdf",
		w.Internet.Put("/files/map.pdf", string(pdftest.Paper{Title: "How to Find Our Building"}.Bytes())), "Directions")
	w.Run()

	digest := w.Mail.Next()
	says(t, digest.Subject, "New paper: A Year of Cameras on the Outer Reef")
	says(t, digest.Prose(), "Cites “Sea otter predation sets the edge of the kelp forest”", citingSentence, "/files/reef.pdf")
}

func TestOpenCopiesAreReadAndOneThatNeverFinishesStopsNoOther(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	options := w.CrawlOptions()
	options.Fetch.Timeout = 3 * time.Second
	w.UseCrawler(options)
	w.Background()
	user := w.Reader(reader, profile.Document{Name: "Mine", Keywords: []string{"title:stalls"}, Citations: []string{"10.5555/invented.2"}})
	id := w.Source("arxiv", "q-bio.PE")
	w.Run()

	papers := []jobstest.Preprint{preprint(1, "The first of three"), preprint(2, "The one that stalls"), preprint(3, "The last of three")}
	w.Internet.ArXiv(papers...)
	w.Internet.Put("/services/arxiv-pdf/"+papers[0].ArXiv, citingPDF("A Title Misread From The Page"))
	w.Internet.Handle("/services/arxiv-pdf/"+papers[1].ArXiv, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.Internet.Put("/services/arxiv-pdf/"+papers[2].ArXiv, citingPDF("The Last of Three"))
	w.Run()

	digest := w.Mail.Next()
	says(t, digest.Subject, "3 new papers")
	says(t, digest.Prose(), papers[0].Title, papers[1].Title, papers[2].Title, citingSentence, "!Misread", "!now published")
	if state, err := fulltext.StateOf(t.Context(), w.Pool, id); err != nil || state.Waiting != 1 || len(w.Alerts(user)) != 3 {
		t.Errorf("only the stalled copy should be waiting: %+v, %v", state, err)
	}
	asked := strings.Join(w.Internet.Requests(), " ")
	if strings.Index(asked, "pdf/"+papers[1].ArXiv) > strings.Index(asked, "pdf/"+papers[0].ArXiv) {
		t.Errorf("the paper that already matched was not asked for first: %s", asked)
	}
}

func TestAnAdminCanTurnOpenCopiesOff(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	id := w.Source("arxiv", "q-bio.PE")
	w.Must(source.Configure(t.Context(), w.Pool, id, source.Settings{Schedule: "@daily"}))
	w.Run()
	w.Internet.ArXiv(preprint(1, "Left unread"))
	w.Run()
	says(t, strings.Join(w.Internet.Requests(), " "), "/services/arxiv?", "!arxiv-pdf")
}
