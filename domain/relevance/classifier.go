package relevance

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// classifierExamples of each side keep the fit to a few hundredths of a second.
	classifierExamples = 150
	// A few papers of the background stand for all that the reader has not asked for. They are unwanted only by guess, and so count less.
	backgroundExamples = 20
	backgroundWeight   = 0.2
	// ridge keeps the fit from resting on what only one example has.
	ridge = 1
)

// classifier returns the direction, of length 1, that best tells the wanted papers from the disliked ones and from
// the background. It is a ridge regression, solved for the papers' shares rather than for the features' weights.
func (t fitter) classifier(wanted, unwanted examples) blend {
	wanted, unwanted = wanted[:min(len(wanted), classifierExamples)], unwanted[:min(len(unwanted), classifierExamples)]
	papers := append(wanted.blend(), unwanted.blend()...)
	// They come from its older half, so that news which is about to be scored does not count against itself.
	older := t.past.papers[len(t.past.papers)/2:]
	for i := 0; i < len(older); i += 1 + len(older)/backgroundExamples {
		if id := older[i]; !slices.ContainsFunc(papers, func(part blendPart) bool { return part.paper == id }) {
			papers = append(papers, blendPart{id, backgroundWeight})
		}
	}
	likeness, labels := mat.NewSymDense(len(papers), nil), mat.NewVecDense(len(papers), nil)
	for i, a := range papers {
		if i < len(wanted) {
			labels.SetVec(i, 1)
		}
		t.withDense(t.papers[a.paper], func(weights []float32) {
			for j, b := range papers[:i+1] {
				// The 1 is a feature that every paper has, and gives the fit its intercept.
				likeness.SetSym(i, j, float64(1+t.papers[b.paper].dot(weights)+meaningWeight*t.meanings[a.paper].Dot(t.meanings[b.paper])))
			}
		})
		likeness.SetSym(i, i, likeness.At(i, i)+float64(ridge/a.share))
	}
	var factors mat.Cholesky
	var shares mat.VecDense
	if !factors.Factorize(likeness) || factors.SolveVecTo(&shares, labels) != nil {
		return nil // the ridge rules this out for finite weights
	}
	for i := range papers {
		papers[i].share = float32(shares.AtVec(i))
	}
	return t.unit(papers)
}
