package relevance

import (
	"citewatch/domain/library"
	"citewatch/domain/meaning"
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
	// Suggested are the works that it has suggested lately, since its amount was chosen.
	Suggested []library.WorkID
	examples  examples
}

// A model is what a profile has learned, as the table of models holds it.
type model struct {
	// Edition is that of the background that it was fitted against.
	Edition  int64
	Features []string
	Weights  []float32
	// Direction is what a paper's meaning is multiplied with. It is empty if the model goes by words alone.
	Direction meaning.Vector
	// StandIn is what a paper that has no vector from the text model gets for its meaning, for each point of its score on words.
	StandIn float32
	// Neighbours are the background's best papers. Each passes its weight on to the papers that it is a neighbour of.
	Neighbours       []library.PaperID
	NeighbourWeights []float32
	Threshold        float64
	// GoodWeekly is how many papers a week score nearly as well as the liked ones. It is nil if none is liked.
	GoodWeekly *float64
}

const modelColumns = `edition, features, weights, direction, stand_in, neighbours, neighbour_weights, threshold, good_weekly`
