package relevance

import (
	"math"
	"slices"

	"citewatch/domain/library"
)

// limits are what an appetite allows.
type limits struct {
	// margin is how far a suggestion must score above an ordinary paper, however thin the week.
	margin float64
	// least is the smallest share of the amount that is sent when the liked papers call for a higher threshold.
	least float64
}

var appetiteLimits = map[Appetite]limits{
	Broad:    {margin: 0.015, least: 1},
	Balanced: {margin: 0.025, least: 0.8},
	OnlyBest: {margin: 0.08, least: 0.2},
}

const (
	// likedShare is how much of the liked papers' lead over an ordinary one a good suggestion has.
	likedShare = 0.6

	// A threshold gives the amount only roughly. After too many suggestions, fewer are sent for repaymentWeeks, though
	// never under leastWhileRepaying of the amount. After too few, no more are sent.
	repaymentWeeks, leastWhileRepaying = 2, 0.5

	// Chance likenesses are stronger where the statistics are poor, so a small library adds up to this to the margin.
	smallLibraryMargin = 0.1
	smallLibrary       = 100
)

// threshold returns the score that would have let the wanted amount of the recent papers through. scores are those of
// the past papers and liked those of the liked ones, and excess is how many too many were suggested lately.
// goodWeekly is how many papers a week score nearly as well as the liked ones. It is nil if none is liked.
func (set trainingSet) threshold(scores, liked []float32, p past, excess float64) (threshold float64, goodWeekly *float64) {
	allowed, recent, ordinary := appetiteLimits[set.Appetite], scores[:p.Recent], median(scores)
	threshold = cutOff(recent, max(set.Amount-excess/repaymentWeeks, leastWhileRepaying*set.Amount)*p.Weeks)
	if len(liked) > 0 {
		// One imagined like of an ordinary paper keeps a lone real one from setting the standard.
		standard := ordinary
		for _, score := range liked {
			standard += likedShare * (float64(score) - ordinary) / float64(len(liked)+1)
		}
		goodWeekly = new(0.0)
		for _, score := range recent {
			if float64(score) > standard {
				*goodWeekly += 1 / p.Weeks
			}
		}
		// Where the liked papers stand far above the threshold, those just over it are not what the reader is after.
		threshold = max(threshold, min(standard, cutOff(recent, allowed.least*set.Amount*p.Weeks)))
	}
	floor := ordinary + allowed.margin + smallLibraryMargin*smallLibrary/float64(smallLibrary+set.LibrarySize)
	return max(threshold, floor), goodWeekly
}

// excess returns how many more of the recent papers a profile has suggested than its amount allows, counting from the oldest of them.
func (t fitter) excess(set trainingSet) float64 {
	p, suggested, span := t.background.past, 0, 0
	for _, work := range set.Suggested {
		if place, ok := t.past.places[library.PaperID(work)]; ok && place < p.Recent {
			suggested, span = suggested+1, max(span, place+1)
		}
	}
	if suggested == 0 {
		return 0
	}
	return max(float64(suggested)-set.Amount*max(p.Weeks*float64(span)/float64(p.Recent), 1), 0)
}

// cutOff returns the score between the last that passes and the first that fails, or 0 if all may pass.
func cutOff(scores []float32, passing float64) float64 {
	if passing >= float64(len(scores)) {
		return 0
	}
	rank, fraction := math.Modf(max(passing-0.5, 0))
	top := highest(scores, int(rank)+2)
	above, below := float64(scores[top[int(rank)]]), float64(scores[top[len(top)-1]])
	return above + fraction*(below-above)
}

// median estimates the middle score from a sample of them, and is never below 0.
func median(scores []float32) float64 {
	const sampleSize = 200
	sample := []float32{0}
	for i := 0; i < len(scores); i += 1 + len(scores)/sampleSize {
		sample = append(sample, scores[i])
	}
	slices.Sort(sample)
	return float64(max(sample[(len(sample)-1)/2], 0))
}
