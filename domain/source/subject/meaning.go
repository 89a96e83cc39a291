package subject

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
)

// Prepare has the text model read the catalogue, if there is a model and it has not. That takes a few seconds, once in a process.
func (c *Catalogue) Prepare(ctx context.Context, db postgres.DB, encoder *meaning.Encoder) error {
	c.encoding.Lock()
	defer c.encoding.Unlock()
	if c.meanings.Load() != nil {
		return nil
	}
	var phrases []string
	for _, e := range c.entries {
		phrases = append(phrases, e.phrases...)
	}
	vectors, err := encoder.Texts(ctx, db, phrases...)
	if err != nil {
		return fmt.Errorf("read the subjects with the text model: %w", err)
	}
	if len(vectors) == 0 {
		return nil
	}
	meanings := make([][]meaning.Vector, len(c.entries))
	for i, e := range c.entries {
		meanings[i], vectors = vectors[:len(e.phrases)], vectors[len(e.phrases):]
	}
	c.meanings.Store(&meanings)
	return nil
}

const (
	// An entry is judged by its closest few phrases. Read as one text, a list of topics is close to nothing in particular.
	closestPhrases = 3
	// chanceCosine is what those reach for a passage on something else.
	chanceCosine = 0.2
)

// closeness says, for each passage, how far each entry is closer to it in meaning than by chance.
// It is empty until the catalogue has been prepared.
func (c *Catalogue) closeness(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, passages []string) ([][]float64, error) {
	meanings := c.meanings.Load()
	if meanings == nil {
		return nil, nil
	}
	vectors, err := encoder.Texts(ctx, db, passages...)
	if err != nil {
		return nil, fmt.Errorf("read a subject with the text model: %w", err)
	}
	closeness := make([][]float64, len(vectors))
	for p, vector := range vectors {
		closeness[p] = make([]float64, len(c.entries))
		for i, phrases := range *meanings {
			cosines := make([]float64, len(phrases))
			for j, phrase := range phrases {
				cosines[j] = float64(vector.Dot(phrase))
			}
			slices.Sort(cosines)
			for _, cosine := range cosines[max(len(cosines)-closestPhrases, 0):] {
				closeness[p][i] += max(cosine-chanceCosine, 0) / closestPhrases
			}
		}
	}
	return closeness, nil
}
