package relevance

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A past is the newest public papers, with the pace at which they came. Models find neighbours among them and measure their thresholds on them.
type past struct {
	// Papers are newest first. At today's pace, the first Recent of them take Weeks to arrive.
	Papers []library.PaperID
	Recent int
	Weeks  float64
}

const (
	week = 7 * 24 * time.Hour
	// The pace is measured over paceSpan, or over riseSpan if it has been higher in that.
	paceSpan = 8 * week
	riseSpan = 2 * week
	// risePapers is the fewest that tell a rise from chance.
	risePapers = 200
)

type datedPaper struct {
	ID   library.PaperID
	Date paper.Date
}

func loadPast(ctx context.Context, db postgres.DB) (past, error) {
	papers, err := postgres.All[datedPaper](ctx, db, `
		SELECT id, date FROM papers WHERE owner_id IS NULL ORDER BY date DESC, id DESC LIMIT $1`, meaning.BackgroundPapers)
	if err != nil {
		return past{}, fmt.Errorf("list the newest papers: %w", err)
	}
	return pastOf(papers, time.Now()), nil
}

// pastOf reads the library's pace from the papers' own dates, since a backfill arrives all at once.
func pastOf(papers []datedPaper, now time.Time) past {
	moments := make(map[library.PaperID]time.Time, len(papers))
	p := past{Papers: make([]library.PaperID, len(papers)), Weeks: 1}
	for i, dated := range papers {
		p.Papers[i], moments[dated.ID] = dated.ID, momentOf(dated.Date, i, now)
	}
	if len(papers) == 0 {
		return p
	}
	slices.SortStableFunc(p.Papers, func(a, b library.PaperID) int { return moments[b].Compare(moments[a]) })
	// A few papers far newer than the rest, such as seeds that were looked up, say nothing of the pace.
	latest := moments[p.Papers[len(papers)/100]]
	ages := make([]time.Duration, len(papers))
	for i, id := range p.Papers {
		ages[i] = max(latest.Sub(moments[id]), 0)
	}
	var weekly float64
	p.Recent, weekly = paceWithin(ages, paceSpan)
	// A rise is followed quickly, or readers would get too many suggestions. A lull is not, or weak papers would make up their amount.
	if count, lately := paceWithin(ages, riseSpan); count >= risePapers {
		weekly = max(weekly, lately)
	}
	p.Weeks = float64(p.Recent) / weekly
	return p
}

// paceWithin counts the ages, which ascend from zero, up to a span, and returns how many of them came in a week.
func paceWithin(ages []time.Duration, span time.Duration) (count int, weekly float64) {
	var weeks float64
	for ; count < len(ages) && ages[count] <= span; count++ {
		weeks += float64(ages[count]) / float64(week)
	}
	// In a steady flow the mean age is half the span. A library's first papers count as a week's at least.
	// If they fill the whole background there are more beyond it, and they may be as little as a day's.
	shortest := 1.0
	if count == meaning.BackgroundPapers {
		shortest = 1.0 / 7
	}
	return count, float64(count) / max(2*weeks/float64(count), shortest)
}

// momentOf spreads the papers that share a date evenly over the day, month or year that it names.
func momentOf(date paper.Date, number int, now time.Time) time.Time {
	start := date.Time()
	if start.After(now) {
		return now
	}
	span := 24 * time.Hour
	switch len(date) {
	case len("2006"):
		span *= 365
	case len("2006-01"):
		span *= 30
	}
	// The fractions of the golden ratio's multiples are spread evenly, however many are taken.
	_, share := math.Modf(float64(number) * math.Phi)
	return start.Add(time.Duration(share * float64(min(span, now.Sub(start)))))
}
