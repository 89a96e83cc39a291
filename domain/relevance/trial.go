package relevance

import (
	"slices"

	"citewatch/domain/library"
)

// The bestNeighbours papers of the background, or a quarter of it if that is fewer, become a model's neighbours.
// Each has as its weight how far it scores above the best of the rest.
const bestNeighbours = 300

// A trial is a new model with its scores on the background, from which its threshold is set.
type trial struct {
	fitter
	model   *model
	weights vector
	// own is each past paper's score without its neighbours. Those above neighbourFloor are the model's neighbours.
	own            []float32
	neighbourFloor float32
}

// trial scores the background with a new model, and from that sets the model's StandIn and Neighbours.
func (t fitter) trial(m *model, weights vector) trial {
	words, products := t.past.words.multiply(weights), t.past.multiplyMeanings(m.Direction).Row(0)
	m.StandIn = t.standIn(words, products)
	r := trial{fitter: t, model: m, weights: weights, own: make([]float32, len(words))}
	for place := range r.own {
		r.own[place] = words[place] + t.meaningTerm(m.StandIn, words[place], products[place], t.past.encoded[place])
	}
	m.Neighbours, m.NeighbourWeights = []library.PaperID{}, []float32{}
	if neighboursAmong(len(r.own)) == 0 {
		return r
	}
	best := highest(r.own, min(bestNeighbours, len(r.own)/4)+1)
	r.neighbourFloor = max(r.own[best[len(best)-1]], 0)
	for _, place := range best {
		if lead := r.own[place] - r.neighbourFloor; lead > 0 {
			m.Neighbours, m.NeighbourWeights = append(m.Neighbours, t.past.papers[place]), append(m.NeighbourWeights, lead)
		}
	}
	return r
}

// scoresAsNew returns the scores that the past papers and the liked ones would get if they were new.
// Those that the model was made from would otherwise score too well, and raise the threshold.
func (r trial) scoresAsNew(madeOf blend, likes examples) (past, liked []float32) {
	past = slices.Clone(r.own)
	for place, around := range r.past.multiplyNeighbours(*r.model) {
		past[place] += around
	}
	shares := map[library.PaperID]float32{}
	for _, part := range madeOf {
		shares[part.paper] += part.share
	}
	kept := make(map[feature]float32, len(r.weights))
	for _, c := range r.weights {
		kept[c.feature] = c.weight
	}
	for id, share := range shares {
		if place, ok := r.past.places[id]; ok {
			past[place] = r.scoreAsNew(id, share, kept)
		}
	}
	for _, e := range likes {
		liked = append(liked, r.scoreAsNew(e.PaperID, shares[e.PaperID], kept))
	}
	return past, liked
}

// scoreAsNew scores a paper that has a share in the model without that share, which moves its own score and its neighbours' too.
func (r trial) scoreAsNew(id library.PaperID, share float32, kept map[feature]float32) (score float32) {
	var given vector
	for _, c := range r.papers[id] {
		if weight, ok := kept[c.feature]; ok {
			score, given = score+(weight-share*c.weight)*c.weight, append(given, c)
		}
	}
	own, near := r.meanings[id], r.neighbours[id]
	score += r.meaningTerm(r.model.StandIn, score, r.model.Direction.Dot(own)-share*meaningWeight, own != nil)
	r.withDense(given, func(weights []float32) {
		for i, neighbour := range near.Neighbours {
			likeness := r.papers[neighbour].dot(weights) + r.likenessInMeaning(id, neighbour)
			score += near.Shares[i] * max(r.own[r.past.places[neighbour]]-share*likeness-r.neighbourFloor, 0)
		}
	})
	return score
}
