package relevance

import (
	"context"
	"errors"
	"fmt"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A profile with more than manyExamples is large. Reading them all would slow its pages, and one more changes its model little.
// So its pages take the model as the matcher last stored it, with a note of the examples that it was made from.
const manyExamples = 2 * examplesUsed

// isLarge holds for a row of models that has such a note, and whose profile $1 still has more than $2 examples.
const isLarge = `(used_works IS NOT NULL AND EXISTS (SELECT FROM examples WHERE profile_id = $1 OFFSET $2))`

// A usedSummary says which of a large profile's examples count, and how many it has of each kind. It is zero for any other profile.
type usedSummary struct {
	UsedWorks     []library.WorkID
	ExampleCounts map[ExampleKind]int
}

func (all examples) summary() (n usedSummary) {
	if len(all) <= manyExamples {
		return n
	}
	for _, e := range append(all.wanted(), all.unwanted()...) {
		n.UsedWorks = append(n.UsedWorks, e.WorkID)
	}
	n.ExampleCounts = all.counts()
	return n
}

func (all examples) counts() map[ExampleKind]int {
	counts := map[ExampleKind]int{}
	for _, e := range all {
		counts[e.Kind]++
	}
	return counts
}

// usedExamples returns at least those of a profile's examples that count or are among the works, and how many it has of each kind.
func usedExamples(ctx context.Context, db postgres.DB, id profile.ID, works []library.WorkID) (examples, map[ExampleKind]int, error) {
	n, err := postgres.One[usedSummary](ctx, db, `
		SELECT used_works, example_counts FROM models JOIN profiles ON id = profile_id
		WHERE id = $1 AND method = 'default' AND `+isLarge, id, manyExamples)
	if errors.Is(err, postgres.ErrNotFound) {
		all, err := loadExamples(ctx, db, []profile.ID{id})
		return all[id], all[id].counts(), err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read which examples a model was made from: %w", err)
	}
	used, err := postgres.All[Example](ctx, db, `
		SELECT * FROM examples WHERE profile_id = $1 AND work_id = ANY ($2) `+exampleOrder, id, append(n.UsedWorks, works...))
	return used, n.ExampleCounts, err
}
