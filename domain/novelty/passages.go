package novelty

import (
	"context"
	_ "embed" // for the long query
	"fmt"

	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

//go:embed passages.sql
var passagesSQL string

// PassageThreshold is the repetition from which one short passage counts as a rewording of another.
const PassageThreshold = 0.6

// Between returns, for each two different passages, how much one repeats the other, from 0 to 1.
func Between(ctx context.Context, db postgres.DB, passages []string) ([][]float64, error) {
	var numbers []int
	var stems []string
	repetitions := make([][]float64, len(passages))
	for i, passage := range passages {
		repetitions[i] = make([]float64, len(passages))
		for _, token := range text.Tokens(passage) {
			if !text.IsStopWord(token.Word) {
				numbers, stems = append(numbers, i), append(stems, token.Stem)
			}
		}
	}
	pairs, err := postgres.All[struct {
		A, B       int
		Repetition float64
	}](ctx, db, passagesSQL, numbers, stems)
	if err != nil {
		return nil, fmt.Errorf("compare passages: %w", err)
	}
	for _, pair := range pairs {
		repetitions[pair.A][pair.B], repetitions[pair.B][pair.A] = pair.Repetition, pair.Repetition
	}
	return repetitions, nil
}
