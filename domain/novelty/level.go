package novelty

import (
	"math"
)

// A Level says how much a user wants held back.
type Level string

// The levels.
const (
	Off         Level = "off"
	RepeatsOnly Level = "repeats"
	Strict      Level = "strict"
)

// A rule calls a paper a repeat if it has at least some repetition, and at most some departure and some novelty.
// Novelty cannot decide alone: it falls for every paper as a history grows, and names no earlier one.
type rule struct{ repetition, departure, novelty float64 }

// A level's bounds are its rules for words, and the similarity from which a paper is a paraphrase whatever its words.
type bounds struct {
	rules      []rule
	similarity float64
}

var unbounded = math.Inf(1)

// Neither words nor the text model can tell that an idea is old, so the default catches little but rewordings. A follow-up can have
// as many of a paper's words, and as little novelty in a small library, but it departs from that paper's sentences.
// Separate reports of one trial have a similarity of up to 0.96, and other papers on the same question seldom reach 0.90.
// Strict adds follow-ups, loose rewordings, and papers that are pieced together from a whole history.
var levels = map[Level]bounds{
	Off:         {similarity: unbounded},
	RepeatsOnly: {similarity: 0.96, rules: []rule{{repetition: 0.52, departure: 0.50, novelty: 0.72}}},
	Strict: {similarity: 0.90, rules: []rule{
		{repetition: 0.40, departure: unbounded, novelty: 0.80},
		{repetition: 0.32, departure: unbounded, novelty: 0.45}}},
}

// similarityStep is how far a shift of 1 moves the bound on similarity, whose useful range is that much narrower than the others'.
const similarityStep = 0.25

// shortfall says how far a score is from that of a repeat at this level. It is the least Shift that makes it one.
func (l Level) shortfall(s Score) float64 {
	return min(l.shortfallInWords(s), (levels[l].similarity-s.Similarity)/similarityStep)
}

func (l Level) shortfallInWords(s Score) float64 {
	least := unbounded
	for _, r := range levels[l].rules {
		least = min(least, max(r.repetition-s.Repetition, s.Departure-r.departure, s.Novelty-r.novelty))
	}
	return least
}

// Holding back a wanted paper costs more than sending a known one, so verdicts lower a Point's Shift faster and further than they raise it.
const (
	minStep, maxStep   = -0.15, 0.03
	minShift, maxShift = -0.4, 0.12
	// overshoot lets a step cross the paper's score rather than stop on it.
	overshoot = 0.01
)

// moved returns the point after a verdict: a step towards the paper if the two disagree, and otherwise the same.
func (p Point) moved(knew bool, s Score) Point {
	if p.Level != Off && p.Repeats(s) != knew {
		gap := p.Level.shortfall(s) - p.Shift
		step := max(gap-overshoot, minStep)
		if knew {
			step = min(gap+overshoot, maxStep)
		}
		p.Shift = min(max(p.Shift+step, minShift), maxShift)
	}
	return p
}
