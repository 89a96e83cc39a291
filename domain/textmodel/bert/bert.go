// Package bert runs a BERT encoder on one text at a time, on one core.
package bert

import (
	"context"
	"fmt"
	"io"
	"math"
	"sync"

	"citewatch/domain/textmodel/matrix"
)

// A Network is safe for concurrent use.
type Network struct {
	config                      Config
	pieces, positions, segments matrix.Matrix
	inputNorm                   layerNorm
	layers                      []layer
	workspaces                  sync.Pool
}

type layer struct {
	query, key, value, attentionOutput *matrix.Packed
	attentionNorm                      layerNorm
	intermediate, output               *matrix.Packed
	outputNorm                         layerNorm
}

// Load reads a network of the given shape from a safetensors file.
func Load(c Config, file *io.SectionReader) (*Network, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	w, err := openWeights(file)
	if err != nil {
		return nil, err
	}
	n := &Network{
		config:    c,
		pieces:    w.table("embeddings.word_embeddings", c.Pieces, c.Width),
		positions: w.table("embeddings.position_embeddings", c.Positions, c.Width),
		segments:  w.table("embeddings.token_type_embeddings", c.Segments, c.Width),
		inputNorm: w.norm("embeddings", c),
	}
	n.workspaces.New = func() any { return new(workspace) }
	for i := 0; i < c.Layers && w.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		n.layers = append(n.layers, layer{
			query:           w.linear(name+"attention.self.query", c.Width, c.Width),
			key:             w.linear(name+"attention.self.key", c.Width, c.Width),
			value:           w.linear(name+"attention.self.value", c.Width, c.Width),
			attentionOutput: w.linear(name+"attention.output.dense", c.Width, c.Width),
			attentionNorm:   w.norm(name+"attention.output", c),
			intermediate:    w.linear(name+"intermediate.dense", c.Width, c.InnerWidth),
			output:          w.linear(name+"output.dense", c.InnerWidth, c.Width),
			outputNorm:      w.norm(name+"output", c),
		})
	}
	if w.err != nil {
		return nil, w.err
	}
	return n, nil
}

// Mean returns the mean of the last layer's vectors for the pieces. There must be at least one,
// and no more than the network has positions. It fails only if ctx ends.
func (n *Network) Mean(ctx context.Context, pieces []int) ([]float32, error) {
	w := n.workspaces.Get().(*workspace)
	defer n.workspaces.Put(w)
	w.resize(n.config, len(pieces))
	for i, piece := range pieces {
		copy(w.state.Row(i), n.pieces.Row(piece))
		add(w.state.Row(i), n.segments.Row(0))
	}
	n.inputNorm.addAndNormalize(w.state, n.positions)
	for _, l := range n.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l.attend(w, n.config.Heads)
		l.feedForward(w)
	}
	mean := make([]float32, n.config.Width)
	for i := range pieces {
		add(mean, w.state.Row(i))
	}
	scale(mean, 1/float32(len(pieces)))
	return mean, nil
}

func (l layer) attend(w *workspace, heads int) {
	matrix.Multiply(w.queries, w.state, l.query)
	matrix.Multiply(w.keys, w.state, l.key)
	matrix.Multiply(w.values, w.state, l.value)
	width := w.state.Cols / heads
	scoreScale := float32(1 / math.Sqrt(float64(width)))
	for first := 0; first < w.state.Cols; first += width {
		w.packed.SetTransposed(w.keys.Columns(first, width))
		matrix.Multiply(w.attention, w.queries.Columns(first, width), &w.packed)
		for i := range w.attention.Rows {
			softmax(w.attention.Row(i), scoreScale)
		}
		w.packed.Set(w.values.Columns(first, width))
		matrix.Multiply(w.attended.Columns(first, width), w.attention, &w.packed)
	}
	matrix.Multiply(w.change, w.attended, l.attentionOutput)
	l.attentionNorm.addAndNormalize(w.state, w.change)
}

func (l layer) feedForward(w *workspace) {
	matrix.Multiply(w.inner, w.state, l.intermediate)
	for i := range w.inner.Rows {
		gelu(w.inner.Row(i))
	}
	matrix.Multiply(w.change, w.inner, l.output)
	l.outputNorm.addAndNormalize(w.state, w.change)
}
