package account

import (
	"context"
	"slices"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// Languages returns the languages that a user's suggestions are limited to. None means all.
func Languages(ctx context.Context, db postgres.DB, id UserID) ([]text.Language, error) {
	return postgres.Column[text.Language](ctx, db, `SELECT DISTINCT unnest(languages) FROM users WHERE id = $1 ORDER BY 1`, id)
}

// SetLanguages limits a user's suggestions to some languages, or lifts the limit if there are none.
func SetLanguages(ctx context.Context, db postgres.DB, id UserID, languages []text.Language) error {
	if slices.ContainsFunc(languages, func(l text.Language) bool { return l.Name() == "" }) {
		return invalid.Input("Choose languages from the list.")
	}
	return postgres.Change(ctx, db, `UPDATE users SET languages = coalesce($2::text[], '{}') WHERE id = $1`, id, languages)
}

// AddLanguage adds one to the languages that a user's suggestions are limited to.
func AddLanguage(ctx context.Context, db postgres.DB, id UserID, language text.Language) error {
	return postgres.Change(ctx, db, `UPDATE users SET languages = languages || $2::text WHERE id = $1`, id, language)
}

// SetNoveltyLevel stores how much a user wants held back. The package novelty knows the levels.
func SetNoveltyLevel(ctx context.Context, db postgres.DB, id UserID, level string) error {
	return postgres.Change(ctx, db, `UPDATE users SET novelty_level = $2 WHERE id = $1`, id, level)
}

// SetNoveltyShift stores how far a user's verdicts have moved their level.
func SetNoveltyShift(ctx context.Context, db postgres.DB, id UserID, shift float64) error {
	return postgres.Change(ctx, db, `UPDATE users SET novelty_shift = $2 WHERE id = $1`, id, shift)
}
