// Package textmodel turns texts into vectors that are close when the texts mean the same.
// It runs a sentence-transformers model from a folder, within this process.
package textmodel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"citewatch/domain/textmodel/bert"
	"citewatch/domain/textmodel/wordpiece"
)

// ErrMissing means that the folder holds no model.
var ErrMissing = errors.New("no text model is installed")

// A Model is safe for concurrent use. Its weights are read when it first encodes, and then stay in memory.
type Model struct {
	folder folder

	loading    sync.Mutex
	vocabulary *wordpiece.Vocabulary
	network    *bert.Network
}

// Open checks that dir holds a model that can be run, without reading its weights.
func Open(dir string) (*Model, error) {
	if dir == "" {
		return nil, ErrMissing
	}
	f, err := readFolder(dir)
	if err != nil {
		return nil, fmt.Errorf("opening the text model in %s: %w", dir, err)
	}
	return &Model{folder: f}, nil
}

// Name is the same for the same model, wherever it lies. Only vectors of one name can be compared.
func (m *Model) Name() string {
	if m.folder.fingerprint == defaultFingerprint {
		return DefaultName
	}
	return "custom-" + m.folder.fingerprint
}

// Dimensions is the length of each vector.
func (m *Model) Dimensions() int { return m.folder.config.Width }

// Encode returns a vector of length 1 for each text, an empty one included. It uses one core, reads only
// the beginning of a long text, and takes each text by itself, so a vector does not depend on the others.
func (m *Model) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	if err := m.load(); err != nil {
		return nil, fmt.Errorf("loading the text model in %s: %w", m.folder.dir, err)
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vector, err := m.network.Mean(ctx, m.vocabulary.Pieces(text, m.folder.maxPieces))
		if err != nil {
			return nil, err
		}
		if !normalize(vector) {
			return nil, fmt.Errorf("the text model in %s is damaged: it gave a vector with no length", m.folder.dir)
		}
		vectors[i] = vector
	}
	return vectors, nil
}

// load reads the weights once. A failure is not remembered, so the next call tries again.
func (m *Model) load() error {
	m.loading.Lock()
	defer m.loading.Unlock()
	if m.network != nil {
		return nil
	}
	if now, err := readFolder(m.folder.dir); err != nil {
		return err
	} else if now != m.folder {
		return errors.New("another model has taken its place; restart citewatch")
	}
	list, err := os.ReadFile(m.folder.path(vocabularyFile))
	if err != nil {
		return err
	}
	if m.vocabulary, err = wordpiece.Parse(string(list)); err != nil {
		return err
	}
	if m.vocabulary.Size() > m.folder.config.Pieces {
		return errors.New("the vocabulary is larger than the network's")
	}
	return m.folder.withWeights(func(weights *io.SectionReader) (err error) {
		m.network, err = bert.Load(m.folder.config, weights)
		return err
	})
}

func normalize(vector []float32) (ok bool) {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	length := math.Sqrt(squares)
	for i, x := range vector {
		vector[i] = float32(float64(x) / length)
	}
	return length > 0 && !math.IsInf(length, 0)
}
