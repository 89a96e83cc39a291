package relevance

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/task"
)

const (
	// drifted holds for the vectors that are a week old, or whose library has since grown by a tenth.
	drifted  = `weighed_at < now() - interval '7 days' OR library_size < (SELECT ceil(papers / 1.1)::bigint FROM library_size)`
	outdated = `SELECT profile_id FROM lessons l LEFT JOIN models m USING (profile_id) WHERE m.fingerprint IS DISTINCT FROM l.fingerprint`
)

// profilesAtOnce bounds the memory of one step.
const profilesAtOnce = 1000

// EnqueueDue starts the matcher if there is anything for Refresh to do.
func EnqueueDue(ctx context.Context, tx pgx.Tx, _ bool) error {
	return task.EnqueueEach(ctx, tx, func(int64) task.Task { return task.Match{} },
		`SELECT 1 WHERE EXISTS (SELECT FROM paper_vectors WHERE `+drifted+`) OR EXISTS (`+outdated+`)`)
}

// Refresh makes again some of the models whose seeds, ratings, settings or statistics have changed,
// and reports whether more remain. The caller holds the library and profile.MatchingLock.
func Refresh(ctx context.Context, tx pgx.Tx) (bool, error) {
	classics, err := classicProfiles(ctx, tx)
	if err == nil {
		err = calibrate(ctx, tx, classics)
	}
	if err != nil {
		return false, err
	}
	if err := postgres.Exec(ctx, tx, `DELETE FROM paper_vectors WHERE `+drifted); err != nil {
		return false, fmt.Errorf("drop drifted vectors: %w", err)
	}
	profiles, err := postgres.Column[profile.ID](ctx, tx, outdated+` ORDER BY profile_id`)
	if err != nil || len(profiles) == 0 {
		return false, err
	}
	past, err := loadPast(ctx, tx)
	if err != nil {
		return false, err
	}
	return len(profiles) > profilesAtOnce, NewTrainer().Train(ctx, tx, profiles[:min(len(profiles), profilesAtOnce)], past)
}

// A Trainer makes models. It remembers the papers that it has read, so it must not outlive a change to them.
type Trainer struct{ space *space }

// NewTrainer returns a Trainer that has read nothing yet.
func NewTrainer() Trainer { return Trainer{newSpace()} }

// Train makes and stores the models of some profiles.
func (t Trainer) Train(ctx context.Context, db postgres.DB, profiles []profile.ID, past Past) error {
	// Weighing changes the lessons' fingerprints, so it comes before reading them.
	papers, err := postgres.Column[library.PaperID](ctx, db, `SELECT paper_id FROM examples WHERE profile_id = ANY ($1)`, profiles)
	if err != nil {
		return err
	}
	if err := weigh(ctx, db, t.space.lacking(append(papers, past.Papers...))); err != nil {
		return err
	}
	lessons, err := loadTrainingSets(ctx, db, profiles)
	if err != nil {
		return err
	}
	models, err := t.models(ctx, db, lessons, past)
	if err != nil {
		return err
	}
	var writes pgx.Batch
	for i, m := range models {
		writes.Queue(`
			INSERT INTO models SELECT id, $2, $3, $4, $5 FROM profiles WHERE id = $1 FOR KEY SHARE
			ON CONFLICT (profile_id) DO UPDATE SET features = $2, weights = $3, threshold = $4, fingerprint = $5`,
			lessons[i].ProfileID, m.Features, m.Weights, m.Threshold, lessons[i].Fingerprint)
	}
	if err := pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error { return tx.SendBatch(ctx, &writes).Close() }); err != nil {
		return fmt.Errorf("store models: %w", err)
	}
	return nil
}

func (t Trainer) models(ctx context.Context, db postgres.DB, lessons []trainingSet, past Past) ([]model, error) {
	papers := slices.Clone(past.Papers)
	for _, l := range lessons {
		papers = append(append(papers, l.examples.wanted().papers()...), l.examples.unwanted().papers()...)
	}
	if err := t.space.load(ctx, db, papers); err != nil {
		return nil, err
	}
	fitter := t.space.fitter(past)
	models := make([]model, len(lessons))
	for i, l := range lessons {
		models[i] = fitter.train(l)
	}
	return models, nil
}

// loadTrainingSets reads fingerprints before examples, so that a rating made in between leaves its model outdated.
func loadTrainingSets(ctx context.Context, db postgres.DB, profiles []profile.ID) ([]trainingSet, error) {
	lessons, err := postgres.All[trainingSet](ctx, db, `SELECT l.* FROM unnest($1::bigint[]) id, LATERAL (SELECT * FROM lessons WHERE profile_id = id OFFSET 0) l`, profiles)
	if err != nil {
		return nil, fmt.Errorf("read what profiles have to learn: %w", err)
	}
	examples, err := loadExamples(ctx, db, profiles)
	for i := range lessons {
		lessons[i].examples = examples[lessons[i].ProfileID]
	}
	return lessons, err
}
