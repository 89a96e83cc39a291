package discourse

import (
	"embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"citewatch/domain/text"
)

// learned holds weights, and none of the sentences behind them. "citewatch-eval train-cues" rebuilds it.
// Comparisons were learned from the citation functions labelled by Jurgens et al. (TACL 2018, as in
// github.com/allenai/scibert, Apache-2.0), and limitations from the sentences labelled by
// Kilicoglu et al. (JAMIA 2018, github.com/kilicogluh/limitation-recognizer, MIT).
//
//go:embed learned
var learned embed.FS

var shipped = sync.OnceValue(func() map[Purpose]Model {
	models := map[Purpose]Model{}
	for _, p := range Purposes {
		models[p] = Untrained(p)
		file, _ := learned.ReadFile("learned/" + string(p) + ".tsv") // a purpose without one keeps its priors
		for line := range strings.Lines(string(file)) {
			feature, weight, _ := strings.Cut(strings.TrimSpace(line), "\t")
			models[p].weights[feature] = builtInNumber(weight)
		}
	}
	return models
})

// A Model is a logistic regression on a passage's families of cues, stems, and pairs of stems.
type Model struct {
	purpose Purpose
	weights map[string]float64
}

const (
	// biasFeature is the feature that every passage has.
	biasFeature = "[]"
	// uncuedLogOdds stands for a passage without any cue, before training.
	uncuedLogOdds = -2
)

// Untrained returns the model that the cues' prior weights make.
func Untrained(p Purpose) Model {
	m := Model{p, map[string]float64{biasFeature: uncuedLogOdds}}
	for _, f := range cueLexicon().families {
		m.weights[f.feature] = f.priors[p]
	}
	return m
}

// Read judges a passage of a sentence or two.
func (m Model) Read(passage []text.Token) Reading {
	cues := cuesIn(passage)
	logOdds := 0.0
	for _, f := range featuresOf(passage, cues) {
		logOdds += f.value * m.weights[f.name]
	}
	return Reading{logistic(logOdds), slices.DeleteFunc(cues, func(c Cue) bool { return c.family.priors[m.purpose] < minCueWeight })}
}

// String lists the weights as the files under learned hold them.
func (m Model) String() string {
	var file strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(m.weights)) {
		fmt.Fprintf(&file, "%s\t%.2f\n", feature, m.weights[feature])
	}
	return file.String()
}

func logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

type feature struct {
	name  string
	value float64
}

// featuresOf names a family in brackets, with a ^ if it opens the passage. Stop words count like any other.
// The words together have length 1, so that a long sentence's many do not drown its cues.
func featuresOf(passage []text.Token, cues []Cue) []feature {
	families := []string{biasFeature}
	for _, cue := range cues {
		if families = append(families, cue.family.feature); cue.Start == passage[0].Start {
			families = append(families, cue.family.feature+"^")
		}
	}
	var words []string
	previous := "^"
	for _, token := range passage {
		stem := token.Stem
		if strings.ContainsAny(stem, "0123456789") {
			stem = "0"
		}
		words, previous = append(words, stem, previous+" "+stem), stem
	}
	slices.Sort(families)
	slices.Sort(words)
	var features []feature
	for _, name := range slices.Compact(families) {
		features = append(features, feature{name, 1})
	}
	words = slices.Compact(words)
	for _, name := range words {
		features = append(features, feature{name, 1 / math.Sqrt(float64(len(words)))})
	}
	return features
}
