package start

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/source"
)

const (
	// Days is how far back the first papers go, which is as far as a new source is read.
	Days = source.DefaultBackfillDays
	// Best is how many are picked at a time.
	Best = 10
	// MostShown is how long their list may grow while better ones come in.
	MostShown = 30
)

func firstDay() paper.Date { return paper.DateOf(source.Today().AddDate(0, 0, -Days)) }

// A PickOptions says which papers to pick.
type PickOptions struct {
	// Shown are on the user's page already. They stay, in their order.
	Shown []library.WorkID
	// Best is how many to pick. Those that are not among the Shown follow them, newest first.
	Best int
	// Settled is set once no more papers are coming. Only then do near misses make up the number.
	Settled bool
}

// BestSoFar is how many papers to pick while more are coming. A paper that is shown stays on the page, so few are picked from few.
func (p Progress) BestSoFar() int {
	const papersForEach = 200
	return min(p.Papers/papersForEach, Best)
}

// Pick returns papers of the last Days for the start's profiles, which take turns.
// Each looks like an alert, with one reason and the user's rating, but none is stored: history is never emailed.
func (s Start) Pick(ctx context.Context, db postgres.DB, wish PickOptions) ([]inbox.Alert, error) {
	profiles, err := s.Profiles(ctx, db)
	if err != nil {
		return nil, err
	}
	selection := relevance.Selection{Since: firstDay(), Limit: wish.Best, NearMisses: wish.Settled, Also: wish.Shown}
	var ranked [][]relevance.Candidate
	closest := map[library.WorkID]relevance.Candidate{}
	for _, p := range profiles[:min(len(profiles), mostProfiles)] {
		best, also, err := relevance.BestSince(ctx, db, s.UserID, p.ID, selection)
		if err != nil {
			return nil, err
		}
		ranked = append(ranked, best)
		for _, c := range slices.Concat(best, also) {
			if other, ok := closest[c.WorkID]; !ok || lead(c) > lead(other) {
				closest[c.WorkID] = c
			}
		}
	}
	best := inTurns(ranked, wish.Best)
	slices.SortStableFunc(best, func(a, b library.WorkID) int { return cmp.Compare(closest[b].Date, closest[a].Date) })
	var alerts []inbox.Alert
	for _, work := range slices.Concat(wish.Shown, best) {
		c, ok := closest[work]
		if !ok || len(alerts) == MostShown {
			continue
		}
		delete(closest, work)
		a := alertOf(c, profiles)
		if a.Rating, err = relevance.RatingOf(ctx, db, s.UserID, work); err != nil {
			return nil, fmt.Errorf("read a rating: %w", err)
		}
		alerts = append(alerts, a)
	}
	return alerts, nil
}

// lead says how well a paper suits a profile, so that it is shown under the best of several. A rated one stays with the profile that has the rating.
func lead(c relevance.Candidate) float64 {
	const rated = 1000
	if c.Verdict.Itself.Kind != "" {
		return rated
	}
	return c.Verdict.Relevance - c.Verdict.Threshold
}

// inTurns takes a number of works from some rankings: the first of each, then the second of each, and so on.
func inTurns(rankings [][]relevance.Candidate, count int) (works []library.WorkID) {
	for place := range count {
		for _, ranking := range rankings {
			if place < len(ranking) && len(works) < count && !slices.Contains(works, ranking[place].WorkID) {
				works = append(works, ranking[place].WorkID)
			}
		}
	}
	return works
}

func alertOf(c relevance.Candidate, profiles []profile.Profile) inbox.Alert {
	reason := inbox.Suggested(c.Verdict, relevance.SpellingOf(c.Record()))
	p := profiles[slices.IndexFunc(profiles, func(p profile.Profile) bool { return p.ID == c.Verdict.ProfileID })]
	reason.Profile, reason.ProfileID = p.Name, p.ID
	return inbox.Alert{Paper: c.Paper, Reasons: []inbox.Reason{reason}}
}

// Sample returns what a digest would hold if the best few papers were news. It stores nothing.
func (s Start) Sample(ctx context.Context, db postgres.DB) (delivery.Contents, error) {
	const sampled = 5
	alerts, err := s.Pick(ctx, db, PickOptions{Best: sampled, Settled: true})
	var contents delivery.Contents
	for _, a := range alerts {
		reason := a.Reasons[0]
		at := slices.IndexFunc(contents.Groups, func(g delivery.Group) bool { return g.ProfileID == reason.ProfileID })
		if at < 0 {
			at = len(contents.Groups)
			contents.Groups = append(contents.Groups, delivery.Group{Profile: reason.Profile, ProfileID: reason.ProfileID})
		}
		group := &contents.Groups[at]
		group.Works, group.Alerts = append(group.Works, a.WorkID), append(group.Alerts, a)
	}
	return contents, err
}
