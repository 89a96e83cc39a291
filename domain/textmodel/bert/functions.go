package bert

import (
	"math"
	"sync"

	"citewatch/domain/textmodel/matrix"
)

type layerNorm struct {
	gain, bias []float32
	epsilon    float32
}

// addAndNormalize adds change to state, and gives each row the mean and spread that the network learned.
func (n layerNorm) addAndNormalize(state, change matrix.Matrix) {
	for r := range state.Rows {
		row := state.Row(r)
		var sum, squares float64
		for i, x := range change.Row(r)[:len(row)] {
			x += row[i]
			row[i] = x
			sum += float64(x)
			squares += float64(x) * float64(x)
		}
		mean := sum / float64(len(row))
		variance := max(squares/float64(len(row))-mean*mean, 0)
		shift, factor := float32(mean), float32(1/math.Sqrt(variance+float64(n.epsilon)))
		gain, bias := n.gain[:len(row)], n.bias[:len(row)]
		for i, x := range row {
			row[i] = (x-shift)*factor*gain[i] + bias[i]
		}
	}
}

// softmax turns the scores, times sharpness, into shares of 1.
func softmax(scores []float32, scoreScale float32) {
	top := scores[0]
	for _, x := range scores {
		if x > top {
			top = x
		}
	}
	decay := decayCurve()
	var sum float32
	for i, x := range scores {
		scores[i] = decay.at((top - x) * scoreScale)
		sum += scores[i]
	}
	scale(scores, 1/sum)
}

// gelu multiplies each value by the chance that a standard normal one is smaller.
func gelu(values []float32) {
	loss := geluLossCurve()
	for i, x := range values {
		size := math.Float32frombits(math.Float32bits(x) &^ (1 << 31))
		values[i] = (x+size)/2 - loss.at(size)
	}
}

var (
	decayCurve = tabulate(func(x float64) float64 { return math.Exp(-x) })
	// geluLossCurve is by how much GELU falls short of max(x, 0), which is the same for x and -x.
	geluLossCurve = tabulate(func(x float64) float64 { return x * math.Erfc(x/math.Sqrt2) / 2 })
)

const (
	curveEnd   = 20
	curveSteps = 128 // for each 1 of x, which keeps the error under 0.00001
)

// A curve is a table of a function that has fallen to nothing by curveEnd.
// Calling the function itself, millions of times for each text, would take longer than the matrix products.
type curve [curveEnd * curveSteps]struct{ value, rise float32 }

func tabulate(f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		var c curve
		for i := range c {
			here, next := f(float64(i)/curveSteps), f(float64(i+1)/curveSteps)
			// Values that are nearly zero make subnormal products, on which processors are slow.
			if max(here, next) > 1e-12 {
				c[i].value, c[i].rise = float32(here), float32(next-here)
			}
		}
		return &c
	})
}

func (c *curve) at(x float32) float32 {
	x *= curveSteps
	i := int(x)
	if uint(i) >= uint(len(c)) {
		return 0
	}
	return c[i].value + c[i].rise*(x-float32(i))
}

func add(sum, values []float32) {
	for i, x := range values {
		sum[i] += x
	}
}

func scale(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}
