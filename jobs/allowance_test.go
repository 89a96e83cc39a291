package jobs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/jobs/crawl/openalex/openalextest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// An inventedLab tracks works whose citations are spread as real ones are: half have fewer than 15, and a few have thousands.
type inventedLab struct {
	random    *rand.Rand
	catalogue *openalextest.Catalogue
	// citations has each tracked work's number at the start. It gains a seventh as many each year.
	citations []int
	authors   []string
	lastID    int
}

const yearsCited = 7

func newInventedLab(w *jobstest.World, works, authors int) (*inventedLab, profile.Document) {
	l := &inventedLab{random: rand.New(rand.NewPCG(3, 4)), catalogue: w.Internet.OpenAlex(), lastID: 1_000_000}
	d := profile.Document{Name: "The lab"}
	for n := range works {
		id := fmt.Sprint("W", n+1)
		l.catalogue.Add(openAlexPaper{ID: id, DOI: fmt.Sprint("10.5555/tracked.", n), Published: "2015-06-01"})
		d.Citations, l.citations = append(d.Citations, fmt.Sprint("10.5555/tracked.", n)), append(l.citations, int(15*math.Exp(1.5*l.random.NormFloat64())))
		for range l.citations[n] {
			l.publish(openAlexPaper{Published: daysAgo(1 + l.random.IntN(yearsCited*365)), Cites: []string{id}})
		}
	}
	for n := range authors {
		author := fmt.Sprint("A", 5000000001+n)
		l.authors, d.Authors = append(l.authors, author), append(d.Authors, "https://openalex.org/"+author)
		for range 40 {
			l.publish(openAlexPaper{Published: daysAgo(1 + l.random.IntN(yearsCited*365)), AuthorID: author})
		}
	}
	return l, d
}

func (l *inventedLab) publish(work openAlexPaper) string {
	l.lastID++
	work.ID, work.DOI, work.Author = fmt.Sprint("W", l.lastID), fmt.Sprint("10.5555/w", l.lastID), fmt.Sprintf("Una Pell%c%c", 'a'+l.lastID%26, 'a'+l.lastID/26%26)
	l.catalogue.Add(work)
	return work.DOI
}

// passDay adds a day's papers and returns their DOIs. A fifth have only their year, and a tenth come up to a year late.
// One citation in twenty is counted and never listed.
func (l *inventedLab) passDay() (dois []string) {
	date := func() string {
		switch chance := l.random.Float64(); {
		case chance < 0.2:
			return newYear(1)
		case chance < 0.3:
			return daysAgo(l.random.IntN(365))
		}
		return daysAgo(l.random.IntN(20))
	}
	for n, total := range l.citations {
		id := fmt.Sprint("W", n+1)
		for range int(float64(total)/(yearsCited*365) + l.random.Float64()) {
			if l.random.IntN(20) == 0 {
				l.catalogue.Miscount[id]++
			} else {
				dois = append(dois, l.publish(openAlexPaper{Published: date(), Cites: []string{id}}))
			}
		}
	}
	for _, author := range l.authors {
		if l.random.IntN(60) == 0 {
			dois = append(dois, l.publish(openAlexPaper{Published: date(), AuthorID: author}))
		}
	}
	return dois
}

// A whole lab takes minutes, so it runs with the soak. Otherwise it is a fortieth the size, with a fortieth of the allowance.
func TestALabStaysWithinTheKeylessAllowanceForAMonth(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	shrink := 40
	if os.Getenv("CITEWATCH_WHOLE_LAB") != "" {
		shrink = 1
	}
	w := jobstest.New(t)
	lab, document := newInventedLab(w, 2000/shrink, 200/shrink)
	lab.catalogue.Allowance = 1000 / shrink
	user := w.User(reader)
	id := w.Profile(user, document)
	pollAll := func() (spent int) {
		for _, p := range pollsOf(t, w, user, id)[len(document.Citations):] {
			w.Must(w.Crawler.Poll(t.Context(), p.InterestID))
		}
		w.Must(w.Crawler.PollCitations(t.Context()))
		return nextDay(w, lab.catalogue)
	}
	var start []int
	for untried := true; untried && len(start) < 5; {
		start = append(start, pollAll())
		var err error
		untried, err = postgres.Value[bool](t.Context(), w.Pool, `SELECT bool_or(last_success_at IS NULL) FROM polls`)
		w.Must(err)
	}
	lab.catalogue.Refused = 0

	var daily []int
	var published []string
	for range 30 {
		published = append(published, lab.passDay()...)
		daily = append(daily, pollAll())
	}
	news := func() []string {
		dois, err := postgres.Column[string](t.Context(), w.Pool, `SELECT doi FROM sightings JOIN papers USING (work_id) WHERE news`)
		w.Must(err)
		return dois
	}
	inTheMonth := len(news())
	// The longest lists wait for their turn, for up to a month.
	w.Exec(`UPDATE citation_lists SET searched_at = NULL`)
	pollAll()
	t.Logf("the first reads cost %v; each day after that %v; %d of %d papers came within the month", start, daily, inTheMonth, len(published))
	if got := slices.Sorted(slices.Values(news())); len(start) > 3 || lab.catalogue.Refused > 0 || !slices.Equal(got, slices.Sorted(slices.Values(published))) {
		t.Errorf("%d requests were refused, and %d of %d papers were news", lab.catalogue.Refused, len(got), len(published))
	}
}
