package relevance

import (
	"math"
	"slices"
)

// limits are what an appetite allows.
type limits struct {
	// margin is how far a suggestion must score above an ordinary paper, however thin the week.
	margin float64
	// least and most bound the factor by which ratings change the amount.
	least, most float64
}

var appetiteLimits = map[Appetite]limits{
	Broad:    {margin: 0.015, least: 1, most: 3},
	Balanced: {margin: 0.025, least: 0.3, most: 2.5},
	OnlyBest: {margin: 0.08, least: 0.2, most: 1},
}

const (
	// The amount is as asked while this share of the rated papers is wanted, which is
	// also what a profile assumes, as firmly as if it had seen priorRatings say so.
	usualPrecision = 0.3
	priorRatings   = 4
	ratingsHeeded  = 100
	// likedShare is how much of the liked papers' mean score a suggestion is asked to reach.
	likedShare = 0.6

	// Chance likenesses are stronger where the statistics are poor, so a small library adds up to this to the margin.
	smallLibraryMargin = 0.1
	smallLibrary       = 100
)

// threshold returns the score that would have let the wanted amount of the recent papers through,
// given the scores of the past papers and of the liked ones.
func (l trainingSet) threshold(scores, liked []float32, past Past) float64 {
	allowed := appetiteLimits[l.Appetite]
	admitting := func(factor float64) float64 { return cutOff(scores[:past.Recent], factor*l.Amount*past.Weeks) }
	earned := math.Pow(l.examples.precision()/usualPrecision, 1.5)
	threshold := admitting(min(max(earned, allowed.least), allowed.most))

	// Where the liked papers stand far above the threshold, those just over it are not what the reader is after.
	var standard float64
	for _, score := range liked {
		standard += likedShare * float64(score) / float64(len(liked)+1)
	}
	if standard > threshold {
		threshold = min(standard, admitting(allowed.least))
	}
	return max(threshold, median(scores)+allowed.margin+smallLibraryMargin*smallLibrary/float64(smallLibrary+l.LibrarySize))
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

// precision estimates the share of suggestions that are wanted, from the latest ratings.
func (all examples) precision() float64 {
	wanted, rated := usualPrecision*priorRatings, float64(priorRatings)
	for _, e := range all {
		if e.Kind == Seed || rated >= ratingsHeeded {
			continue
		}
		if rated += float64(e.weight()); e.Kind != Disliked {
			wanted += float64(e.weight())
		}
	}
	return wanted / rated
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
