package relevance

import (
	"context"
	_ "embed" // for the long query
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

//go:embed suggest.sql
var suggestSQL string

// ErrOutdated means that the background has been renewed since the models were refreshed, or the Suggester was made.
var ErrOutdated = errors.New("the background has been renewed")

// hasWanted holds for a row of profiles that has something to compare news with. Without the offset, Postgres lists the examples of all profiles.
const hasWanted = `EXISTS (SELECT FROM examples e WHERE e.profile_id = profiles.id AND kind <> 'disliked' OFFSET 0)`

// AnySuggests reports whether one of the users has a profile that makes suggestions.
func AnySuggests(ctx context.Context, db postgres.DB, users []account.UserID) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM profiles WHERE user_id = ANY ($1) AND `+hasWanted+`)`, users)
}

// A Suggester scores one batch of news, for some profiles at a time. It remembers the papers that it has read, so it must not outlive the batch.
type Suggester struct {
	all      []library.Arrival
	papers   []library.PaperID
	arrivals map[library.PaperID][]library.Arrival
	// These are made when a profile first needs them.
	space *space
	index *index
	words *bulkMultiplier
}

// NewSuggester returns a Suggester for some news.
func NewSuggester(arrivals []library.Arrival) *Suggester {
	n := &Suggester{all: arrivals, arrivals: map[library.PaperID][]library.Arrival{}}
	for _, a := range arrivals {
		if n.arrivals[a.PaperID] == nil {
			n.papers = append(n.papers, a.PaperID)
		}
		n.arrivals[a.PaperID] = append(n.arrivals[a.PaperID], a)
	}
	return n
}

// Suggest returns, explained, the news that passes each profile's threshold. It uses the models as they are stored, so Refresh comes first.
func (n *Suggester) Suggest(ctx context.Context, db postgres.DB, profiles []profile.ID) ([]Verdict, error) {
	if len(n.papers) == 0 {
		return nil, nil
	}
	if n.space == nil {
		b, err := loadBackground(ctx, db)
		if err != nil {
			return nil, err
		}
		n.space = newSpace(b)
	}
	verdicts, err := suggestClassic(ctx, db, profiles, n.all)
	if err != nil {
		return nil, err
	}
	passing, err := n.passing(ctx, db, profiles)
	if err != nil {
		return nil, fmt.Errorf("find suggestions: %w", err)
	}
	return n.explained(ctx, db, append(passing, verdicts...))
}

func (n *Suggester) readNews(ctx context.Context, db postgres.DB) error {
	if n.index != nil {
		return nil
	}
	if err := n.space.prepare(ctx, db, n.papers); err != nil {
		return err
	}
	n.index = n.space.index(n.papers)
	n.words = n.space.bulk(n.index.words)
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

// A readerModel is a model as the matcher reads it.
type readerModel struct {
	model
	ProfileID profile.ID
	UserID    account.UserID
	// Joined has the Features with spaces between them.
	Joined string
}

// passing multiplies every model with every paper in memory, and has Postgres score the pairs that can pass.
func (n *Suggester) passing(ctx context.Context, db postgres.DB, all []profile.ID) ([]Verdict, error) {
	const modelsAtOnce = 192
	var verdicts [][]Verdict
	for some := range slices.Chunk(all, modelsAtOnce) {
		models, err := postgres.All[readerModel](ctx, db, `
			SELECT profile_id, user_id, edition, array_to_string(features, ' ') AS joined, weights,
			direction, stand_in, neighbours, neighbour_weights, threshold
			FROM models JOIN profiles ON id = profile_id
			WHERE method = 'default' AND id = ANY ($1) AND `+hasWanted+` ORDER BY id`, some)
		if err != nil {
			return nil, err
		}
		if len(models) == 0 {
			continue
		}
		if slices.ContainsFunc(models, func(m readerModel) bool { return m.Edition != n.space.background.Edition }) {
			return nil, ErrOutdated
		}
		if err := n.readNews(ctx, db); err != nil {
			return nil, err
		}
		scored, err := scoreWords(ctx, db, n.candidates(models))
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, slices.DeleteFunc(scored, func(v Verdict) bool { return !v.Passes }))
	}
	return slices.Concat(verdicts...), nil
}

// candidates returns, profile by profile, the pairs that can pass, with the terms that Postgres does not score.
func (n *Suggester) candidates(models []readerModel) (candidates []Verdict) {
	vectors, directions := make([]vector, len(models)), make([]meaning.Vector, len(models))
	for i, m := range models {
		vectors[i], directions[i] = n.words.parse(m.Joined, m.Weights), m.Direction
	}
	byWords, products := n.words.multiply(vectors), n.index.multiplyMeanings(directions...)
	for i, m := range models {
		words, around := byWords.Row(i), n.index.multiplyNeighbours(m.model)
		for place, product := range products.Row(i) {
			meant := n.space.meaningTerm(m.StandIn, words[place], product, n.index.encoded[place])
			if float64(words[place]+meant+around[place]) < m.Threshold-roundingSlack {
				continue
			}
			if arrival, concerned := n.arrival(n.papers[place], m.UserID); concerned {
				score := Score{PaperID: n.papers[place], Meaning: float64(meant), Neighbours: float64(around[place])}
				candidates = append(candidates, Verdict{
					Score: score, ProfileID: m.ProfileID, WorkID: arrival.WorkID, Threshold: m.Threshold, arrival: arrival,
				})
			}
		}
	}
	return candidates
}

// scoreWords has Postgres add the candidates' TFIDF, CCIDF and authors, and decides whether each passes.
func scoreWords(ctx context.Context, db postgres.DB, candidates []Verdict) ([]Verdict, error) {
	type pair struct {
		profile profile.ID
		paper   library.PaperID
	}
	var profiles []profile.ID
	var firsts, lasts []int // each profile's part of papers, counted from 1 as Postgres does
	papers, places := make([]library.PaperID, len(candidates)), make(map[pair]int, len(candidates))
	for i, c := range candidates {
		if i == 0 || c.ProfileID != candidates[i-1].ProfileID {
			profiles, firsts, lasts = append(profiles, c.ProfileID), append(firsts, i+1), append(lasts, 0)
		}
		papers[i] = c.PaperID
		places[pair{c.ProfileID, c.PaperID}] = i
		lasts[len(lasts)-1] = i + 1
	}
	var at pair
	var terms Score
	rows, _ := db.Query(ctx, suggestSQL, profiles, firsts, lasts, papers)
	_, err := pgx.ForEachRow(rows, []any{&at.profile, &at.paper, &terms.TFIDF, &terms.CCIDF, &terms.Authors}, func() error {
		c := &candidates[places[at]]
		c.TFIDF, c.CCIDF, c.Authors = terms.TFIDF, terms.CCIDF, terms.Authors
		return nil
	})
	for i := range candidates {
		candidates[i].decide(candidates[i].Threshold)
	}
	return candidates, err
}

// explained explains verdicts. It drops those about a profile's own examples, those that pass only
// because of an example added after the news, and those that turn out to rest on one word.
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
	if err := n.space.explain(ctx, db, verdicts, examples); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.Nearest.PaperID == 0 || !v.Passes }), nil
}
