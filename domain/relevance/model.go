package relevance

import (
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/profile"
)

// A trainingSet is all that one profile's model is made from.
type trainingSet struct {
	ProfileID   profile.ID
	Amount      float64
	Appetite    Appetite
	Struck      []string
	LibrarySize int
	Fingerprint int64
	examples    examples
}

// A model is what a profile has learned, as the table of models holds it.
type model struct {
	Features  []string
	Weights   []float32
	Threshold float64
}

const (
	// Each subject takes in the past papers closest to it, which brings words and references that its few examples lack.
	maxNeighbours    = 10
	neighboursWeight = 0.5
	// In a small library the closest papers need not be close. A neighbour is in its top fiftieth, and scores this much.
	neighbourRarity = 50
	neighbourScore  = 0.08

	// Disliked papers are taken away as their mean, which counts for less while they are few.
	dislikesWeight = 1.5
	fewDislikes    = 2

	// A model keeps this many features, and more for each subject.
	baseFeatures    = 300
	subjectFeatures = 100
)

// A fitter makes models against one Past.
type fitter struct {
	*space
	past     Past
	postings postings
	places   map[library.PaperID]int
}

func (s *space) fitter(past Past) fitter {
	places := make(map[library.PaperID]int, len(past.Papers))
	for place, id := range past.Papers {
		places[id] = place
	}
	return fitter{s, past, s.postings(past.Papers), places}
}

func (t fitter) train(l trainingSet) model {
	struck := make([]feature, len(l.Struck))
	for i, name := range l.Struck {
		struck[i] = t.feature(name)
	}
	subjects := t.subjects(l.examples.wanted())
	blends, boosts := make([]blend, len(subjects)), make([]float32, len(subjects))
	for i, subject := range subjects {
		var level float32
		blends[i], level = t.widen(t.unit(subject.blend()), l.examples, struck)
		// A subject gets its share if its best papers score like the others' best. More examples earn a little more.
		boosts[i] = sqrt(sqrt(float32(len(subject)))) / level
	}
	var whole blend
	for i, b := range blends {
		// A lone saved paper stays a mild yes, though it makes a subject of its own.
		whole = append(whole, b.times(max(boosts[i]/slices.Max(boosts), 0.5)*min(subjects[i].weight(), 1))...)
	}
	unwanted := l.examples.unwanted()
	whole = append(whole, unwanted.blend().times(-dislikesWeight/float32(len(unwanted)+fewDislikes))...)

	weights := t.heaviest(t.sum(whole, struck), baseFeatures+subjectFeatures*len(subjects))
	past, liked := t.scoresAsNew(weights, whole, l.examples)
	m := model{Threshold: l.threshold(past, liked, t.past)}
	m.Features, m.Weights = t.columns(weights)
	return m
}

// widen adds its neighbours to a subject, and returns how well they scored.
func (t fitter) widen(subject blend, known examples, struck []feature) (wider blend, level float32) {
	scores := t.postings.multiply(t.sum(subject, struck))
	for _, e := range known {
		if place, ok := t.places[e.PaperID]; ok {
			scores[place] = 0
		}
	}
	var neighbours blend
	closest := highest(scores, min(maxNeighbours, len(scores)/neighbourRarity))
	for _, place := range closest {
		if level += scores[place] / float32(len(closest)); scores[place] >= neighbourScore {
			neighbours = append(neighbours, ingredient{t.past.Papers[place], scores[place]})
		}
	}
	if len(neighbours) > 0 {
		weight := neighboursWeight * sqrt(float32(len(neighbours))/maxNeighbours)
		subject = t.unit(append(subject, t.unit(neighbours).times(weight)...))
	}
	return subject, max(level, neighbourScore)
}

// scoresAsNew returns the scores that the past papers and the liked ones would get if they were new:
// without what each gave the model itself.
func (t fitter) scoresAsNew(weights vector, madeOf blend, known examples) (past, liked []float32) {
	past = t.postings.multiply(weights)
	t.spread(weights, func(kept []float32) {
		own := map[library.PaperID]float32{}
		for _, part := range madeOf {
			for _, c := range t.papers[part.paper] {
				if kept[c.feature] != 0 {
					own[part.paper] += part.share * c.weight * c.weight
				}
			}
		}
		for id, score := range own {
			if place, ok := t.places[id]; ok {
				past[place] -= score
			}
		}
		for _, e := range known.wanted() {
			if e.Kind == Liked {
				liked = append(liked, t.papers[e.PaperID].dot(kept)-own[e.PaperID])
			}
		}
	})
	return past, liked
}

// highest returns the places of the count highest scores, highest first.
func highest(scores []float32, count int) []int {
	top := make([]int, 0, count+1)
	for place, score := range scores {
		at := len(top)
		for at > 0 && score > scores[top[at-1]] {
			at--
		}
		if at < count {
			top = slices.Insert(top, at, place)
			top = top[:min(len(top), count)]
		}
	}
	return top
}
