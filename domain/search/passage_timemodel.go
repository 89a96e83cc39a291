package search

import (
	"math"
	"slices"

	"citewatch/domain/text/period"
)

// feedbackPapers is how many of the best results a time model is estimated from.
const feedbackPapers = 10

// feedbackPower lets the best of them count far more: half the best score gives a sixteenth of the weight.
const feedbackPower = 4

// A timeModel says which times a passage is about. Its weights add up to 1, unless it is empty.
type timeModel []weighedPeriod

type weighedPeriod struct {
	period.Period
	weight float64
}

// subjectTime is made of the times that a passage may be about. A year that is cited with a name only dates a paper.
func (p Passage) subjectTime() timeModel {
	var model timeModel
	about := slices.DeleteFunc(slices.Clone(p.Times), func(t Time) bool { return len(t.names) > 0 })
	for _, t := range about {
		model = append(model, weighedPeriod{t.Period, 1 / float64(len(about))})
	}
	return model
}

// estimateTime takes each paper's date and the times that it mentions, the better papers counting far more.
func estimateTime(best []scoredCandidate) timeModel {
	var model timeModel
	total := 0.0
	add := func(p period.Period, weight float64) {
		model = append(model, weighedPeriod{p, weight})
		total += weight
	}
	for _, c := range best {
		weight := math.Pow(c.score/best[0].score, feedbackPower)
		if published, known := period.Of(c.Date); known {
			add(published, weight)
		}
		for _, m := range c.times {
			add(m.Period, weight/float64(len(c.times)))
		}
	}
	for i := range model {
		model[i].weight /= total
	}
	return model
}

// closeness says, from 0 to 1, how near a period is to the model's.
func (model timeModel) closeness(p period.Period) (sum float64) {
	for _, own := range model {
		sum += own.weight * own.Closeness(p)
	}
	return sum
}

// agreement is the mean closeness of a paper's time expressions, and 0 if it has none.
func (model timeModel) agreement(times []period.Mention) (mean float64) {
	for _, m := range times {
		mean += model.closeness(m.Period) / float64(len(times))
	}
	return mean
}
