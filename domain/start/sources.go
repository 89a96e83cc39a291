package start

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/domain/source/subject"
)

// MayAddSources reports whether a user takes the step Sources.
func MayAddSources(ctx context.Context, db postgres.DB, user account.User) (bool, error) {
	settings, err := account.LoadSettings(ctx, db)
	if err != nil {
		return false, fmt.Errorf("read who may add sources: %w", err)
	}
	return user.Admin || settings.UsersAddSources, nil
}

// mostProfiles is how many of a library's largest topics the start goes by.
const mostProfiles = 5

// Offers returns the sources that would serve the start's profiles, the advised ones first.
func (s Start) Offers(ctx context.Context, db postgres.DB, catalogue *subject.Catalogue, encoder *meaning.Encoder) ([]subject.Offer, error) {
	const titlesRead = 30
	profiles, err := s.Profiles(ctx, db)
	if err != nil {
		return nil, err
	}
	var advised, others []subject.Offer
	for _, p := range profiles[:min(len(profiles), mostProfiles)] {
		var clues subject.Clues
		if p.ID == s.ProfileID {
			clues.Sentence = s.Sentence
		}
		if clues.Records, err = profile.Origins(ctx, db, s.UserID, p.ID); err != nil {
			return nil, fmt.Errorf("read where seeds come from: %w", err)
		}
		if clues.Titles, err = postgres.Column[string](ctx, db, `
			SELECT title FROM seeds WHERE user_id = $1 AND profile_id = $2 ORDER BY interest_id DESC LIMIT $3`, s.UserID, p.ID, titlesRead); err != nil {
			return nil, fmt.Errorf("read the titles of seeds: %w", err)
		}
		offers, err := catalogue.Propose(ctx, db, encoder, clues)
		if err != nil {
			return nil, err
		}
		for _, o := range offers {
			if o.Advised {
				advised = append(advised, o)
			} else {
				others = append(others, o)
			}
		}
	}
	const mostOthers = 5
	var offers []subject.Offer
	for _, o := range slices.Concat(advised, others[:min(len(others), mostOthers)]) {
		if !slices.ContainsFunc(offers, func(earlier subject.Offer) bool { return earlier.Key() == o.Key() }) {
			offers = append(offers, o)
		}
	}
	return offers, nil
}

// UnreadField returns the advised sources if the server reads none of those on offer, and so has no papers from the user's field.
// A profile picks the closest papers that there are, however far off, so the user has to be told.
func (s Start) UnreadField(ctx context.Context, db postgres.DB, catalogue *subject.Catalogue, encoder *meaning.Encoder) ([]subject.Offer, error) {
	offers, err := s.Offers(ctx, db, catalogue, encoder)
	if err != nil {
		return nil, err
	}
	sources, err := source.List(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("list sources: %w", err)
	}
	if slices.ContainsFunc(offers, func(o subject.Offer) bool { return o.CoveredBy(sources) }) {
		return nil, nil
	}
	return slices.DeleteFunc(offers, func(o subject.Offer) bool { return !o.Advised || o.IsSearch() }), nil
}

// AddSources starts to read those of the offers whose keys were chosen, all or none. One that is read already stays as it is.
func AddSources(ctx context.Context, db postgres.DB, user account.UserID, offers []subject.Offer, chosen []string) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		sources, err := source.List(ctx, tx)
		if err != nil {
			return fmt.Errorf("list sources: %w", err)
		}
		if len(sources)+len(chosen) == 0 {
			return invalid.Input("Pick at least one source, or there will be no papers to show you.")
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(chosen))) {
			at := slices.IndexFunc(offers, func(o subject.Offer) bool { return o.Key() == key })
			if at < 0 {
				return invalid.Input("What is proposed has changed since this page was opened. Look it over, and press again.")
			}
			if o := offers[at]; !o.CoveredBy(sources) {
				if _, err := source.Add(ctx, tx, o.Kind, o.Target.Value, o.Kind.Defaults()); err != nil {
					return fmt.Errorf("add %s: %w", o.Target.Name, err)
				}
			}
		}
		return Advance(ctx, tx, user, Papers)
	})
}

// Progress says how far the sources have come with their backfills.
type Progress struct {
	// Reading have not reached the end of theirs, and Failing have stopped short of it.
	Reading, Failing []source.Source
	// Papers counts those of the last Days in the library, up to 100,000.
	Papers int
}

// ProgressOf returns how things stand now.
func ProgressOf(ctx context.Context, db postgres.DB) (p Progress, err error) {
	sources, err := source.List(ctx, db)
	if err != nil {
		return p, fmt.Errorf("list sources: %w", err)
	}
	for _, s := range sources {
		switch {
		case s.Watermark != nil || s.Paused:
		case s.Failing():
			p.Failing = append(p.Failing, s)
		default:
			p.Reading = append(p.Reading, s)
		}
	}
	if p.Papers, err = postgres.Value[int](ctx, db, `
		SELECT count(*) FROM (SELECT FROM papers WHERE owner_id IS NULL AND date >= $1 LIMIT 100000) recent`, firstDay()); err != nil {
		return p, fmt.Errorf("count recent papers: %w", err)
	}
	return p, nil
}
