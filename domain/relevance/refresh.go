package relevance

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// outdated holds for a row t of training_sets that has no model, or one that was made from something else.
const outdated = `t.fingerprint IS DISTINCT FROM (SELECT fingerprint FROM models WHERE profile_id = t.profile_id)`

// profilesAtOnce bounds the memory of one step.
const profilesAtOnce = 1000

// NeedsRefresh reports whether there is anything for Refresh to do, for any profile.
func NeedsRefresh(ctx context.Context, db postgres.DB) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM background WHERE `+drifted+`) OR EXISTS (SELECT FROM training_sets t WHERE `+outdated+`)`)
}

// RenewBackground renews the background if it is out of date, whether or not a profile needs it yet. A user's first model is then quick to make.
func RenewBackground(ctx context.Context, db postgres.DB) error {
	renewed, err := renewBackground(ctx, db)
	if err != nil || !renewed {
		return err
	}
	_, err = preparedSpace(ctx, db)
	return err
}

// Refresh makes again the models of those of the profiles whose seeds, ratings, settings or background have changed.
func Refresh(ctx context.Context, db postgres.DB, profiles []profile.ID) error {
	classics, err := classicProfiles(ctx, db, profiles)
	if err != nil {
		return err
	}
	if err := calibrate(ctx, db, classics); err != nil {
		return err
	}
	learning, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM examples WHERE profile_id = ANY ($1))`, profiles)
	if err != nil || !learning {
		return err
	}
	if err := RenewBackground(ctx, db); err != nil {
		return err
	}
	changed, err := postgres.Column[profile.ID](ctx, db, `
		SELECT profile_id FROM training_sets t WHERE profile_id = ANY ($1) AND `+outdated+` ORDER BY 1`, profiles)
	if err != nil {
		return fmt.Errorf("find the outdated models: %w", err)
	}
	for some := range slices.Chunk(changed, profilesAtOnce) {
		if err := storeModels(ctx, db, some); err != nil {
			return err
		}
	}
	return nil
}

// preparedSpace stores what the background's papers lack, and returns a space that has them.
func preparedSpace(ctx context.Context, db postgres.DB) (*space, error) {
	b, err := loadBackground(ctx, db)
	if err != nil {
		return nil, err
	}
	s := newSpace(b)
	return s, s.prepare(ctx, db, b.Papers)
}

// prepare loads papers, and stores the vectors and neighbours that they lack.
func (s *space) prepare(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	if err := storeVectors(ctx, db, papers); err != nil {
		return err
	}
	if err := s.load(ctx, db, papers); err != nil {
		return err
	}
	return s.storeNeighbours(ctx, db, papers)
}

func storeModels(ctx context.Context, db postgres.DB, profiles []profile.ID) error {
	// Storing an example's vector changes its profile's fingerprint, so that comes before reading them.
	papers, err := postgres.Column[library.PaperID](ctx, db, `SELECT paper_id FROM examples WHERE profile_id = ANY ($1)`, profiles)
	if err != nil {
		return fmt.Errorf("list the profiles' examples: %w", err)
	}
	if err := storeVectors(ctx, db, papers); err != nil {
		return err
	}
	sets, err := loadTrainingSets(ctx, db, profiles)
	if err != nil {
		return err
	}
	s, err := preparedSpace(ctx, db)
	if err != nil {
		return err
	}
	models, err := s.train(ctx, db, sets)
	if err != nil {
		return err
	}
	const columns = `fingerprint, used_works, example_counts, ` + modelColumns
	var writes pgx.Batch
	for i, m := range models {
		note := sets[i].examples.summary()
		writes.Queue(`
			INSERT INTO models (profile_id, `+columns+`)
			SELECT id, $2, $3, $4, $5, $6, $7, coalesce($8::real[], '{}'), $9, $10, $11, $12, $13 FROM profiles WHERE id = $1 FOR KEY SHARE
			ON CONFLICT (profile_id) DO UPDATE SET (`+columns+`) = ($2, $3, $4, $5, $6, $7, excluded.direction, $9, $10, $11, $12, $13)`,
			sets[i].ProfileID, sets[i].Fingerprint, note.UsedWorks, note.ExampleCounts,
			m.Edition, m.Features, m.Weights, m.Direction, m.StandIn, m.Neighbours, m.NeighbourWeights, m.Threshold, m.GoodWeekly)
	}
	if err := pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error { return tx.SendBatch(ctx, &writes).Close() }); err != nil {
		return fmt.Errorf("store models: %w", err)
	}
	return nil
}

func (s *space) train(ctx context.Context, db postgres.DB, sets []trainingSet) ([]model, error) {
	papers := slices.Clone(s.background.Papers)
	var liked []library.PaperID
	for _, set := range sets {
		liked = append(liked, set.examples.ofKind(Liked).papers()...)
		papers = append(papers, set.examples.wanted().papers()...)
		papers = append(papers, set.examples.unwanted().papers()...)
	}
	if err := s.load(ctx, db, papers); err != nil {
		return nil, err
	}
	if err := s.loadNeighbours(ctx, db, slices.Concat(s.background.Papers, liked)); err != nil {
		return nil, err
	}
	fitter := fitter{s, s.index(s.background.Papers)}
	models := make([]model, len(sets))
	for i, set := range sets {
		models[i] = fitter.train(set)
	}
	return models, nil
}

// loadTrainingSets reads fingerprints before examples, so that a rating made in between leaves its model outdated.
func loadTrainingSets(ctx context.Context, db postgres.DB, profiles []profile.ID) ([]trainingSet, error) {
	sets, err := postgres.All[trainingSet](ctx, db, `
		SELECT l.*, ARRAY (
			SELECT work_id FROM reasons WHERE profile_id = id AND kind = 'seed'
			AND created_at > greatest(now() - $2::interval, (SELECT chosen_at FROM amount_choices WHERE profile_id = id))) AS suggested
		FROM unnest($1::bigint[]) id, LATERAL (SELECT * FROM training_sets WHERE profile_id = id OFFSET 0) l`, profiles, paceSpan)
	if err != nil {
		return nil, fmt.Errorf("read what profiles have to learn: %w", err)
	}
	examples, err := loadExamples(ctx, db, profiles)
	for i := range sets {
		sets[i].examples = examples[sets[i].ProfileID]
	}
	return sets, err
}
