package discourse

import (
	"maps"
	"math"
	"slices"

	"citewatch/domain/text"
)

// An Example is a sentence that has a purpose, or has not.
type Example struct {
	Text   string
	Serves bool
}

const (
	// familySpread is the variance of a family's weight around its prior.
	familySpread = 0.2
	// A feature needs this many examples, and then this much weight, to be kept.
	minExamples, minWeight = 2, 0.1
	passes                 = 40
)

// tunings were chosen by cross-validation within the training sentences.
var tunings = map[Purpose]struct {
	// wordSpread is the variance of a word's weight.
	wordSpread float64
	// An example that has the purpose counts servingShare times, as they are the rare ones.
	servingShare float64
}{Advantages: {1, 3}, Comparisons: {15, 4.5}, Limitations: {1, 3}}

// An occurrence is a feature in one example.
type occurrence struct {
	*scoredExample
	value float64
}

// scoredExample is an example with the model's present opinion of it.
type scoredExample struct{ label, share, logOdds float64 }

// Train moves the prior weights of a purpose as far as the examples warrant, by coordinate descent.
func Train(p Purpose, examples []Example) Model {
	m, priors := Untrained(p), Untrained(p).weights
	occurrences := map[string][]occurrence{}
	for _, example := range examples {
		j := &scoredExample{share: 1}
		if example.Serves {
			j.label, j.share = 1, tunings[p].servingShare
		}
		tokens := text.Tokens(example.Text)
		for _, f := range featuresOf(tokens, cuesIn(tokens)) {
			occurrences[f.name] = append(occurrences[f.name], occurrence{j, f.value})
			j.logOdds += priors[f.name]
		}
	}
	maps.DeleteFunc(occurrences, func(_ string, having []occurrence) bool { return len(having) < minExamples })

	features := slices.Sorted(maps.Keys(occurrences))
	for range passes {
		for _, feature := range features {
			spread := tunings[p].wordSpread
			if feature[0] == '[' {
				spread = familySpread
			}
			slope, curvature := (m.weights[feature]-priors[feature])/spread, 1/spread
			for _, h := range occurrences[feature] {
				slope += h.share * h.value * (logistic(h.logOdds) - h.label)
				curvature += h.share * h.value * h.value / 4 // a bound, so that no step overshoots
			}
			m.weights[feature] -= slope / curvature
			for _, h := range occurrences[feature] {
				h.logOdds -= h.value * slope / curvature
			}
		}
	}
	maps.DeleteFunc(m.weights, func(feature string, weight float64) bool { return priors[feature] == 0 && math.Abs(weight) < minWeight })
	return m
}
