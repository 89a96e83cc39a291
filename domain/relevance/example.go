package relevance

import (
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// An Example is a paper that a profile learns from, or its description. That has no work, a PaperID below 0, and its text for a Title.
type Example struct {
	ProfileID profile.ID
	// InterestID is 0 for all but a seed or a description.
	InterestID profile.InterestID
	WorkID     library.WorkID
	PaperID    library.PaperID
	Title      string
	Kind       ExampleKind
	// ChangedAt is later than CreatedAt for a description that has been rewritten.
	CreatedAt, ChangedAt time.Time
}

// An ExampleKind says how a paper came to be an example.
type ExampleKind string

// The kinds of example.
const (
	Seed        ExampleKind = "seed"
	Liked       ExampleKind = "liked"
	Saved       ExampleKind = "saved"
	Disliked    ExampleKind = "disliked"
	Description ExampleKind = "description"
)

// savedWeight makes saving a paper a milder yes than liking it.
const savedWeight = 0.5

// weight is how much an example counts, for or against.
func (e Example) weight() float32 {
	if e.Kind == Saved {
		return savedWeight
	}
	return 1
}

// examples are those of one profile: its descriptions, and then the newest first.
type examples []Example

// examplesUsed bounds the cost of a profile that holds a whole imported library.
const examplesUsed = 500

// exampleOrder has descriptions and then the newest first.
// The hash mixes the seeds that one import added, so that those used are a fair sample of them.
const exampleOrder = `ORDER BY kind <> 'description', date_trunc('hour', created_at) DESC, hashtext(title), paper_id`

func loadExamples(ctx context.Context, db postgres.DB, profiles []profile.ID) (map[profile.ID]examples, error) {
	all, err := postgres.All[Example](ctx, db, `SELECT * FROM examples WHERE profile_id = ANY ($1) `+exampleOrder, profiles)
	if err != nil {
		return nil, fmt.Errorf("read seeds and ratings: %w", err)
	}
	byProfile := map[profile.ID]examples{}
	for _, e := range all {
		byProfile[e.ProfileID] = append(byProfile[e.ProfileID], e)
	}
	return byProfile, nil
}

// ExamplesAmong returns those of the profiles' examples that are among the works.
func ExamplesAmong(ctx context.Context, db postgres.DB, profiles []profile.ID, works []library.WorkID) ([]Example, error) {
	if len(works) == 0 {
		return nil, nil
	}
	return postgres.All[Example](ctx, db, `SELECT * FROM examples WHERE profile_id = ANY ($1) AND work_id = ANY ($2)`, profiles, works)
}

func (all examples) newest(keep func(Example) bool) (some examples) {
	for _, e := range all {
		if keep(e) && len(some) < examplesUsed {
			some = append(some, e)
		}
	}
	return some
}

func (all examples) wanted() examples {
	return all.newest(func(e Example) bool { return e.Kind != Disliked })
}

func (all examples) unwanted() examples {
	return all.newest(func(e Example) bool { return e.Kind == Disliked })
}

func (all examples) ofKind(kinds ...ExampleKind) examples {
	return all.newest(func(e Example) bool { return slices.Contains(kinds, e.Kind) })
}

func (all examples) weight() (sum float32) {
	for _, e := range all {
		sum += e.weight()
	}
	return sum
}

func (all examples) papers() []library.PaperID {
	papers := make([]library.PaperID, len(all))
	for i, e := range all {
		papers[i] = e.PaperID
	}
	return papers
}

func (all examples) byWork() map[library.WorkID]Example {
	byWork := make(map[library.WorkID]Example, len(all))
	for _, e := range all {
		byWork[e.WorkID] = e
	}
	return byWork
}
