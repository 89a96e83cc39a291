package bert

import (
	"slices"

	"citewatch/domain/textmodel/matrix"
)

// A workspace holds the steps of one text, with a row for each piece. Each is written before it is read,
// so the next text can use the same memory.
type workspace struct {
	state, change                   matrix.Matrix
	queries, keys, values, attended matrix.Matrix
	attention, inner                matrix.Matrix
	packed                          matrix.Packed
	memory                          []float32
}

func (w *workspace) resize(c Config, rows int) {
	perPiece := []*matrix.Matrix{&w.state, &w.change, &w.queries, &w.keys, &w.values, &w.attended}
	size := rows * (len(perPiece)*c.Width + c.InnerWidth + rows)
	w.memory = slices.Grow(w.memory[:0], size)
	free := w.memory[:size]
	take := func(cols int) matrix.Matrix {
		m := matrix.Of(free, rows, cols)
		free = free[rows*cols:]
		return m
	}
	for _, m := range perPiece {
		*m = take(c.Width)
	}
	w.inner, w.attention = take(c.InnerWidth), take(rows)
}
