package jobs_test

import (
	"fmt"
	"strings"
	"testing"

	"citewatch/jobs/crawl/openalex/openalextest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// All works in this file are invented.

func inScope(scope string, number int, title, published, created string) openAlexPaper {
	work := citer(number, title, published)
	work.Scope, work.Created = scope, created
	return work
}

func TestAFieldsLatePapersAreNewsAndItsOldOnesAreNot(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	for _, target := range []string{"topics/T10001", "subfields/1202", "institutions/I4001"} {
		w := jobstest.New(t)
		_, id, _ := strings.Cut(target, "/")
		catalogue := w.Internet.OpenAlex(inScope(id, 1, "Guilds of the backfill", daysAgo(10), daysAgo(9)), inScope(id, 2, "Guilds long known", daysAgo(200), daysAgo(20)))
		catalogue.Scopes = []openalextest.Scope{{Path: target, Name: "Medieval trade"}}
		w.Reader(reader, keywords("guilds"))
		added := w.Source("openalex", "https://openalex.org/"+target)
		w.Run()
		w.Run()
		w.Mail.None()
		s, _ := sourceOf(t, w, added)
		says(t, s.Name+s.Error, "Medieval trade (OpenAlex")

		catalogue.Add(inScope(id, 3, "Guilds this week", daysAgo(2), daysAgo(0)), inScope(id, 4, "Guilds by year alone", newYear(0), daysAgo(0)),
			inScope(id, 5, "Guilds indexed late", daysAgo(364), daysAgo(0)), inScope(id, 6, "Guilds dated ahead", daysAgo(-90), daysAgo(0)),
			inScope("T19999", 7, "Guilds elsewhere", daysAgo(1), daysAgo(0)))
		w.Run()
		says(t, w.Mail.Next().Prose(), "this week", "by year alone", "indexed late", "dated ahead", "!elsewhere", "!long known", "!backfill")
		w.Run()
		w.Mail.None()
	}
}

func TestAFieldsRunOutlastsTheAllowance(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	catalogue := w.Internet.OpenAlex()
	catalogue.Scopes, catalogue.Allowance = []openalextest.Scope{{Path: "topics/T10001", Name: "Medieval trade"}}, 2
	for n := range 250 {
		catalogue.Add(inScope("T10001", n+1, fmt.Sprint("Guild ", n), daysAgo(n/10), daysAgo(n/10)))
	}
	id := w.Source("openalex", "T10001")
	w.Must(w.Crawler.Harvest(t.Context(), id))
	// Someone else on the network has spent the allowance, twice.
	w.Must(w.Crawler.Harvest(t.Context(), id))
	w.Must(w.Crawler.Harvest(t.Context(), id))
	s, _ := sourceOf(t, w, id)
	says(t, s.Error, "allowance", "free key")
	nextDay(w, catalogue)
	w.Must(w.Crawler.Harvest(t.Context(), id))
	if s, run := sourceOf(t, w, id); s.Failing() || run.New != 60 || run.Found >= 100 {
		t.Errorf("the run of the next day is %+v", run)
	}
}

func TestATopicThatDoesNotExistIsReported(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	w.Internet.OpenAlex()
	id := w.Source("openalex", "T19999")
	w.Run()
	s, _ := sourceOf(t, w, id)
	says(t, s.Error, "there is no topic T19999")
}
