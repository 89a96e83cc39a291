package relevance

import (
	"context"
	_ "embed" // for the long query
	"fmt"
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
	// A week therefore ends at fullWeek times the amount. Up to fullestWeek there is still room for papers that beat half of the week's.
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
	Works  []library.WorkID
	Scores []float32
}

// take counts a verdict into the week, and reports whether there was room for it.
func (w *weekSoFar) take(v Verdict) bool {
	if slices.Contains(w.Works, v.WorkID) {
		return true // it is being matched again
	}
	amount, count := max(w.Amount, smallestAmount)*w.Weeks, float64(len(w.Works))
	isFull := count >= math.Ceil(fullWeek*amount)
	if count >= fullestWeek*amount || isFull && v.Relevance <= median(w.Scores) {
		return false
	}
	w.Works, w.Scores = append(w.Works, v.WorkID), append(w.Scores, float32(v.Relevance))
	return true
}

// WithinAmounts divides suggestions into the best, for which their profiles have room this week, and the rest. The classic method has no amount.
func WithinAmounts(ctx context.Context, db postgres.DB, verdicts []Verdict) (kept, over []Verdict, err error) {
	if len(verdicts) == 0 {
		return nil, nil, nil
	}
	byProfile := map[profile.ID][]Verdict{}
	var profiles []profile.ID
	for _, v := range verdicts {
		if v.Method == Classic {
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
