package relevance

import (
	"context"
	_ "embed" // for the long queries
	"fmt"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

var (
	//go:embed classic_calibrate.sql
	classicCalibrateSQL string
	//go:embed classic_suggest.sql
	classicSuggestSQL string
	//go:embed classic_judge.sql
	classicJudgeSQL string
)

const (
	// The floors keep a small library from sending noise. One shared reference gives a CCIDF of 0.5 at most.
	tfidfFloor = 0.08
	ccidfFloor = 0.6

	// calibrationSample is how many of the library's papers a threshold is measured on.
	calibrationSample = 2000
	// classicsAtOnce bounds the memory of one query.
	classicsAtOnce = 100
)

func classicProfiles(ctx context.Context, db postgres.DB, among []profile.ID) ([]profile.ID, error) {
	return postgres.Column[profile.ID](ctx, db, `SELECT id FROM profiles WHERE method = 'classic' AND id = ANY ($1) ORDER BY id`, among)
}

// suggestClassic returns the arrivals that pass on TFIDF or on CCIDF for a seed of a classic profile.
func suggestClassic(ctx context.Context, db postgres.DB, among []profile.ID, arrivals []library.Arrival) ([]Verdict, error) {
	profiles, err := classicProfiles(ctx, db, among)
	if err != nil {
		return nil, err
	}
	papers, audiences, times := library.ArrivalColumns(arrivals)
	var verdicts []Verdict
	for some := range slices.Chunk(profiles, classicsAtOnce) {
		found, err := postgres.All[Verdict](ctx, db, classicSuggestSQL, some, papers, audiences, times)
		if err != nil {
			return nil, fmt.Errorf("find classic suggestions: %w", err)
		}
		verdicts = append(verdicts, found...)
	}
	return verdicts, nil
}

func judgeClassic(ctx context.Context, db postgres.DB, id profile.ID, papers []library.PaperID) ([]Verdict, error) {
	if err := calibrate(ctx, db, []profile.ID{id}); err != nil {
		return nil, err
	}
	seeded, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM seeds WHERE profile_id = $1)`, id)
	if err != nil {
		return nil, fmt.Errorf("look for seeds: %w", err)
	}
	if !seeded {
		return nil, ErrNoSeeds
	}
	return postgres.All[Verdict](ctx, db, classicJudgeSQL, id, papers)
}

// calibrate measures again the thresholds whose seeds have changed, or whose library has grown by a tenth.
func calibrate(ctx context.Context, db postgres.DB, profiles []profile.ID) error {
	if len(profiles) == 0 {
		return nil
	}
	stale, err := postgres.Column[profile.ID](ctx, db, `
		SELECT profile_id
		FROM (SELECT profile_id, array_agg(paper_id ORDER BY paper_id) AS seeds FROM seeds WHERE profile_id = ANY ($1) GROUP BY profile_id) now
		LEFT JOIN thresholds t USING (profile_id)
		WHERE t.seeds IS DISTINCT FROM now.seeds OR t.library_size * 1.1 < (SELECT papers FROM library_size)`, profiles)
	if err != nil {
		return fmt.Errorf("find the outdated thresholds: %w", err)
	}
	for some := range slices.Chunk(stale, classicsAtOnce) {
		if err := postgres.Exec(ctx, db, classicCalibrateSQL, some, calibrationSample, tfidfFloor, ccidfFloor); err != nil {
			return fmt.Errorf("measure thresholds: %w", err)
		}
	}
	return nil
}
