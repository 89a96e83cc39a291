package relevance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// ErrNoSeeds means that a profile has no seed, liked paper or description to compare others with.
var ErrNoSeeds = errors.New("the profile has no seed with a record")

// Judge is Rank with explanations. It says what a profile makes of papers as things stand, whenever they arrived.
func Judge(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, papers []library.PaperID) ([]Verdict, error) {
	verdicts, err := Rank(ctx, db, user, id, papers)
	if err != nil {
		return nil, err
	}
	return verdicts, explainAll(ctx, db, id, verdicts)
}

// Rank scores papers for one of a user's profiles, best first and without explanations.
// It returns postgres.ErrNotFound for another user's profile, or ErrNoSeeds.
func Rank(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, papers []library.PaperID) ([]Verdict, error) {
	settings, err := SettingsOf(ctx, db, user, id)
	if err != nil {
		return nil, err
	}
	judge := judgeDefault
	if settings.Method == Classic {
		judge = judgeClassic
	}
	verdicts, err := judge(ctx, db, id, library.Distinct(papers))
	if err != nil {
		return nil, fmt.Errorf("score papers for a profile: %w", err)
	}
	for i := range verdicts {
		verdicts[i].ProfileID, verdicts[i].Method = id, settings.Method
	}
	slices.SortFunc(verdicts, bestFirst)
	return verdicts, nil
}

func bestFirst(a, b Verdict) int {
	return cmp.Or(cmp.Compare(b.Relevance, a.Relevance), cmp.Compare(a.PaperID, b.PaperID))
}

func judgeDefault(ctx context.Context, db postgres.DB, id profile.ID, papers []library.PaperID) ([]Verdict, error) {
	m, s, err := currentModel(ctx, db, id)
	if err != nil {
		return nil, err
	}
	return s.judge(ctx, db, m, papers)
}

func (s *space) judge(ctx context.Context, db postgres.DB, m model, papers []library.PaperID) ([]Verdict, error) {
	verdicts, err := postgres.All[Verdict](ctx, db, `
		SELECT p.id AS paper_id, p.work_id, coalesce(tfidf, 0) AS tfidf, coalesce(ccidf, 0) AS ccidf, coalesce(s.authors, 0) AS authors
		FROM papers p LEFT JOIN model_scores($1, $2, $3) s ON s.paper_id = p.id WHERE p.id = ANY ($3)`, m.Features, m.Weights, papers)
	if err != nil {
		return nil, err
	}
	if err := s.loadMeanings(ctx, db, papers); err != nil {
		return nil, err
	}
	if err := s.loadNeighbours(ctx, db, papers); err != nil {
		return nil, err
	}
	weights := m.neighbourWeights()
	for i := range verdicts {
		v := &verdicts[i]
		own := s.meanings[v.PaperID]
		v.Meaning = float64(s.meaningTerm(m.StandIn, float32(v.TFIDF+v.CCIDF+v.Authors), m.Direction.Dot(own), own != nil))
		v.Neighbours = float64(s.neighbours[v.PaperID].dot(weights))
		v.decide(m.Threshold)
	}
	return verdicts, nil
}

// decide adds up the terms of the default method.
func (v *Verdict) decide(threshold float64) {
	v.Relevance = v.TFIDF + v.CCIDF + v.Authors + v.Meaning + v.Neighbours
	v.Method, v.Threshold, v.Passes = Default, threshold, v.Relevance >= threshold
}

// currentModel returns a profile's model, and the space that it is in. If the stored one is outdated
// it makes another and leaves storing to the matcher, so that a page never waits for it. A large profile's is taken as it is stored.
func currentModel(ctx context.Context, db postgres.DB, id profile.ID) (model, *space, error) {
	b, err := loadBackground(ctx, db)
	if err != nil {
		return model{}, nil, err
	}
	m, err := postgres.One[model](ctx, db, `
		SELECT `+modelColumns+` FROM models WHERE profile_id = $1
		AND CASE WHEN `+isLarge+` THEN true ELSE edition = $3 AND fingerprint = (SELECT fingerprint FROM training_sets WHERE profile_id = $1) END`,
		id, manyExamples, b.Edition)
	if !errors.Is(err, postgres.ErrNotFound) {
		return m, newSpace(b), err
	}
	sets, err := loadTrainingSets(ctx, db, []profile.ID{id})
	if err != nil {
		return m, nil, err
	}
	if len(sets) == 0 {
		return m, nil, ErrNoSeeds
	}
	s, err := b.spaceForClick(ctx, db)
	if err != nil {
		return m, nil, err
	}
	models, err := s.train(ctx, db, sets)
	if err != nil {
		return m, nil, err
	}
	return models[0], s, nil
}

func explainAll(ctx context.Context, db postgres.DB, id profile.ID, verdicts []Verdict) error {
	used, _, err := usedExamples(ctx, db, id, worksOf(verdicts))
	if err != nil {
		return err
	}
	byWork := used.byWork()
	for i, v := range verdicts {
		verdicts[i].Itself = byWork[v.WorkID]
	}
	b, err := loadBackground(ctx, db)
	if err != nil {
		return err
	}
	return newSpace(b).explain(ctx, db, verdicts, map[profile.ID]examples{id: used})
}
