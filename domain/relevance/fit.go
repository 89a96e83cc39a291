package relevance

import (
	"slices"
	"strings"
)

const (
	// The closest papers of the background are added to each subject with this weight, for the words and references
	// that its few examples lack. A description lacks far more of them.
	seedWidening, descriptionWidening = 0.5, 1
	// In a small library the closest papers need not be close. Those that are taken in score this much.
	closeScore = 0.08
	// descriptionShare is what a description counts for beside a subject's papers.
	descriptionShare = 0.7
	// leastSubjectShare is the least that a subject counts for beside the one that counts most.
	leastSubjectShare = 0.5

	// Disliked papers are taken away as their mean. That and the classifier count for less while they are few.
	dislikesWeight = 1.5
	fewDislikes    = 2
	// A feature counts against a paper only if this many of the background have it. A name or a typo says nothing of other papers.
	commonEnough = 3

	// A model keeps this many features, and more for each subject.
	baseFeatures    = 500
	subjectFeatures = 100
)

// A fitter makes models against one background.
type fitter struct {
	*space
	past *index
}

// train makes a profile's model: the sum of its subjects and descriptions, less what it dislikes, cut to the heaviest features.
func (t fitter) train(set trainingSet) model {
	struck := t.struckFeatures(set.Struck)
	papers := set.examples.ofKind(Seed, Liked, Saved)
	subjects := t.subjects(papers)
	whole := t.balance(subjects, seedWidening, set.examples, struck)
	descriptions := slices.Collect(slices.Chunk(set.examples.ofKind(Description), 1)) // each is a subject of its own
	described := t.balance(descriptions, descriptionWidening, set.examples, struck)
	if len(papers) > 0 {
		described = described.times(descriptionShare)
	}
	whole = slices.Concat(whole, described, t.againstDislikes(set.examples))

	weights := slices.DeleteFunc(t.sum(whole, struck), func(c component) bool { return c.weight < 0 && t.isRare(c.feature) })
	weights = t.heaviest(weights, baseFeatures+subjectFeatures*(len(subjects)+len(descriptions)))
	m := model{Edition: t.background.Edition, Direction: t.direction(whole)}
	m.Features, m.Weights = t.columns(weights)
	past, liked := t.trial(&m, weights).scoresAsNew(whole, set.examples.ofKind(Liked))
	m.Threshold, m.GoodWeekly = set.threshold(past, liked, t.background.past, t.excess(set))
	return m
}

// againstDislikes returns what a profile's dislikes add to its model: minus their mean, and the direction that tells them from the wanted papers.
func (t fitter) againstDislikes(all examples) blend {
	unwanted := all.unwanted()
	if len(unwanted) == 0 {
		return nil
	}
	count := float32(len(unwanted) + fewDislikes)
	return slices.Concat(
		unwanted.blend().times(-dislikesWeight/count),
		t.classifier(all.wanted(), unwanted).times(float32(len(unwanted))/count))
}

// struckFeatures returns the features of these names, and the phrases that have one of them.
func (t fitter) struckFeatures(names []string) (struck []feature) {
	if len(names) == 0 {
		return nil
	}
	named := make(map[string]bool, len(names))
	for _, name := range names {
		named[name] = true
	}
	for f, name := range t.names {
		if first, second, _ := strings.Cut(name, phraseJoint); named[name] || named[first] || named[second] {
			struck = append(struck, feature(f))
		}
	}
	return struck
}

func (t fitter) isRare(f feature) bool {
	return len(t.past.words.byFeature[f]) < min(commonEnough, neighboursAmong(len(t.past.papers)))
}

// balance adds subjects up, each scaled so that its best papers score like the others' best. A subject with more examples counts a little more.
func (t fitter) balance(subjects []examples, widening float32, known examples, struck []feature) (whole blend) {
	blends, boosts := make([]blend, len(subjects)), make([]float32, len(subjects))
	for i, subject := range subjects {
		var level float32
		blends[i], level = t.widen(t.unit(subject.blend()), widening, known, struck)
		boosts[i] = sqrt(sqrt(float32(len(subject)))) / level
	}
	for i, b := range blends {
		share := max(boosts[i]/slices.Max(boosts), leastSubjectShare)
		// A lone saved paper counts for less than a seed, even though it makes a subject of its own.
		whole = append(whole, b.times(share*min(subjects[i].weight(), 1))...)
	}
	return whole
}

// widen adds to a subject the past papers that are closest to it, and returns how well they scored.
func (t fitter) widen(subject blend, weight float32, known examples, struck []feature) (wider blend, level float32) {
	scores := t.past.words.multiply(t.sum(subject, struck))
	for place, product := range t.past.multiplyMeanings(t.direction(subject)).Row(0) {
		scores[place] += t.aboveChance(product)
	}
	for _, e := range known {
		if place, ok := t.past.places[e.PaperID]; ok {
			scores[place] = 0
		}
	}
	var taken blend
	closest := highest(scores, neighboursAmong(len(scores)))
	for _, place := range closest {
		level += scores[place] / float32(len(closest))
		if scores[place] >= closeScore {
			taken = append(taken, blendPart{t.past.papers[place], scores[place]})
		}
	}
	if len(taken) > 0 {
		subject = t.unit(append(subject, t.unit(taken).times(weight*sqrt(float32(len(taken))/maxNeighbours))...))
	}
	return subject, max(level, closeScore)
}
