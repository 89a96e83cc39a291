package relevance

import (
	"context"
	_ "embed" // for the long query
	"fmt"
	"maps"
	"math"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

//go:embed ceiling.sql
var ceilingSQL string

// OverAmount is the cause that the inbox records for a paper that passed, but for which its profile's week had no room.
const OverAmount = "over amount"

const (
	// A threshold is set on the library's past, so it lets too much through when a journal's issue on the profile's subject arrives.
	// A week therefore ends at fullWeek times the amount. Up to fullestWeek there is still room for papers that beat half of the week's,
	// and beyond it for one that beats them all.
	fullWeek, fullestWeek = 2, 2.5
	// smallestAmount stands in for any amount below it, which chance alone would often double.
	smallestAmount = 3
)

// A weekSoFar is what a profile has suggested in the background's present week, whatever those papers' dates.
type weekSoFar struct {
	ProfileID profile.ID
	Amount    float64
	// Weeks is more than 1 if this week has to take in the news of several, as after downtime.
	Weeks  float64
	Scores []float32
}

// take counts a verdict into the week, and reports whether there was room for it.
func (w *weekSoFar) take(v Verdict) bool {
	amount, count := max(w.Amount, smallestAmount)*w.Weeks, float64(len(w.Scores))
	switch {
	case count >= fullestWeek*amount && float32(v.Relevance) <= slices.Max(w.Scores):
		return false
	case count >= math.Ceil(fullWeek*amount) && v.Relevance <= median(w.Scores):
		return false
	}
	w.Scores = append(w.Scores, float32(v.Relevance))
	return true
}

// WithinAmounts divides suggestions into the best, for which their profiles have room this week, and the rest. The classic method has no amount.
func WithinAmounts(ctx context.Context, db postgres.DB, verdicts []Verdict) (kept, over []Verdict, err error) {
	if len(verdicts) == 0 {
		return nil, nil, nil
	}
	suggested, err := alreadySuggested(ctx, db, verdicts)
	if err != nil {
		return nil, nil, err
	}
	byProfile := map[profile.ID][]Verdict{}
	var profiles []profile.ID
	for _, v := range verdicts {
		// A suggestion that is only being scored again needs no room.
		if v.Method == Classic || suggested[suggestion{v.ProfileID, v.WorkID}] {
			kept = append(kept, v)
			continue
		}
		if byProfile[v.ProfileID] == nil {
			profiles = append(profiles, v.ProfileID)
		}
		byProfile[v.ProfileID] = append(byProfile[v.ProfileID], v)
	}
	weeks, err := postgres.All[weekSoFar](ctx, db, ceilingSQL, profiles, int(paceSpan/week))
	if err != nil {
		return nil, nil, fmt.Errorf("count this week's suggestions: %w", err)
	}
	for _, w := range weeks {
		own := byProfile[w.ProfileID]
		slices.SortFunc(own, bestFirst)
		for _, v := range own {
			if w.take(v) {
				kept = append(kept, v)
			} else {
				over = append(over, v)
			}
		}
	}
	return kept, over, nil
}

type suggestion struct {
	ProfileID profile.ID
	WorkID    library.WorkID
}

// alreadySuggested returns the suggestions that have been made of the verdicts' works, in any week.
func alreadySuggested(ctx context.Context, db postgres.DB, verdicts []Verdict) (map[suggestion]bool, error) {
	works := map[library.WorkID]bool{}
	for _, v := range verdicts {
		works[v.WorkID] = true
	}
	made, err := postgres.All[suggestion](ctx, db, `
		SELECT profile_id, work_id FROM reasons WHERE work_id = ANY ($1) AND kind = 'seed' AND profile_id IS NOT NULL`,
		slices.Collect(maps.Keys(works)))
	if err != nil {
		return nil, fmt.Errorf("find what has been suggested before: %w", err)
	}
	suggested := map[suggestion]bool{}
	for _, s := range made {
		suggested[s] = true
	}
	return suggested, nil
}
