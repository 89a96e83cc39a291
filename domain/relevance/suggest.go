package relevance

import (
	"context"
	_ "embed" // for the long query
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

//go:embed suggest.sql
var suggestSQL string

// A Suggester scores one batch of news, for some profiles at a time. It remembers the papers that it has read, so it must not outlive the batch.
type Suggester struct {
	*space
	all      []library.Arrival
	papers   []library.PaperID
	arrivals map[library.PaperID][]library.Arrival
	// index is made when a profile first needs it.
	index *postings
}

// NewSuggester returns a Suggester for some news.
func NewSuggester(arrivals []library.Arrival) *Suggester {
	n := &Suggester{space: newSpace(), all: arrivals, arrivals: map[library.PaperID][]library.Arrival{}}
	for _, a := range arrivals {
		if n.arrivals[a.PaperID] = append(n.arrivals[a.PaperID], a); len(n.arrivals[a.PaperID]) == 1 {
			n.papers = append(n.papers, a.PaperID)
		}
	}
	return n
}

// Suggest returns, explained, the news that passes each profile's threshold. It uses the models as they are stored, so Refresh comes first.
func (n *Suggester) Suggest(ctx context.Context, db postgres.DB, profiles []profile.ID) ([]Verdict, error) {
	if len(n.papers) == 0 {
		return nil, nil
	}
	verdicts, err := suggestClassic(ctx, db, profiles, n.all)
	if err != nil {
		return nil, err
	}
	passing, err := n.passing(ctx, db, profiles)
	if err != nil {
		return nil, fmt.Errorf("find suggestions: %w", err)
	}
	return n.explained(ctx, db, append(verdicts, passing...))
}

func (n *Suggester) readNews(ctx context.Context, db postgres.DB) error {
	if n.index != nil {
		return nil
	}
	if err := weigh(ctx, db, n.papers); err != nil {
		return err
	}
	if err := n.load(ctx, db, n.papers); err != nil {
		return err
	}
	n.index = new(n.postings(n.papers))
	return nil
}

// arrival returns a paper's latest arrival that concerns a user, if it has one.
func (n *Suggester) arrival(paper library.PaperID, user account.UserID) (library.Arrival, bool) {
	for _, a := range slices.Backward(n.arrivals[paper]) {
		if a.Concerns(user) {
			return a, true
		}
	}
	return library.Arrival{}, false
}

// roundingSlack lets through the candidates that might pass in Postgres, whose sums are more precise.
const roundingSlack = 1e-4

// passing multiplies every model with every paper in memory, and has Postgres score the pairs that can pass.
func (n *Suggester) passing(ctx context.Context, db postgres.DB, all []profile.ID) ([]Verdict, error) {
	profiles, err := postgres.Column[profile.ID](ctx, db, `SELECT id FROM profiles JOIN models ON profile_id = id WHERE method = 'default' AND id = ANY ($1)`, all)
	if err != nil || len(profiles) == 0 {
		return nil, err
	}
	if err := n.readNews(ctx, db); err != nil {
		return nil, err
	}
	var (
		id        profile.ID
		user      account.UserID
		features  string
		weights   []float32
		threshold float64

		users         = map[profile.ID]account.UserID{}
		owners        []profile.ID
		firsts, lasts []int
		candidates    []library.PaperID
	)
	rows, _ := db.Query(ctx, `
		SELECT id, user_id, array_to_string(features, ' '), weights, threshold FROM models JOIN profiles ON id = profile_id WHERE id = ANY ($1)`, profiles)
	if _, err := pgx.ForEachRow(rows, []any{&id, &user, &features, &weights, &threshold}, func() error {
		first := len(candidates)
		for place, score := range n.index.multiply(n.parse(features, weights)) {
			if float64(score) < threshold-roundingSlack {
				continue
			}
			if _, concerned := n.arrival(n.papers[place], user); concerned {
				candidates = append(candidates, n.papers[place])
			}
		}
		if len(candidates) > first {
			users[id], owners, firsts, lasts = user, append(owners, id), append(firsts, first+1), append(lasts, len(candidates))
		}
		return nil
	}); err != nil {
		return nil, err
	}
	verdicts, err := postgres.All[Verdict](ctx, db, suggestSQL, owners, firsts, lasts, candidates)
	for i := range verdicts {
		v := &verdicts[i]
		arrival, _ := n.arrival(v.PaperID, users[v.ProfileID])
		v.WorkID, v.arrivedAt, v.Method, v.Passes = arrival.WorkID, arrival.At, Default, true
	}
	return verdicts, err
}

// explained explains verdicts, and drops those about a profile's own examples or owed to one that is newer than the news.
func (n *Suggester) explained(ctx context.Context, db postgres.DB, verdicts []Verdict) ([]Verdict, error) {
	if len(verdicts) == 0 {
		return nil, nil
	}
	known := map[profile.ID]map[library.WorkID]Example{}
	var profiles []profile.ID
	for _, v := range verdicts {
		profiles = append(profiles, v.ProfileID)
	}
	examples, err := loadExamples(ctx, db, slices.Compact(profiles))
	if err != nil {
		return nil, err
	}
	for id, own := range examples {
		known[id] = own.byWork()
	}
	verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool { return known[v.ProfileID][v.WorkID].WorkID != 0 })
	if err := n.explain(ctx, db, verdicts, examples); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.Nearest.PaperID == 0 }), nil
}
