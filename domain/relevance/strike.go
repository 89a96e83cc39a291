package relevance

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

const (
	maxStrikes      = 2000
	maxFeatureBytes = 250
	maxLabelLength  = 200
)

// Strike has one of a user's profiles ignore a trait from now on.
func Strike(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, t Trait) error {
	struck, err := postgres.Value[int](ctx, db, `
		SELECT (SELECT count(*) FROM strikes WHERE profile_id = $2) FROM profiles WHERE user_id = $1 AND id = $2 AND follows_id IS NULL`, user, id)
	switch {
	case err != nil:
		return err
	case t.Feature == "" || t.Label == "" || len(t.Feature) > maxFeatureBytes:
		return invalid.Input("That is nothing that a profile can learn.")
	case struck >= maxStrikes:
		return invalid.Input("This profile ignores %d things, which is the limit. Restore one first.", struck)
	}
	return postgres.Exec(ctx, db, `INSERT INTO strikes VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, id, t.Feature, text.Shorten(t.Label, maxLabelLength))
}

// Unstrike lets one of a user's profiles learn a feature again.
func Unstrike(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, feature string) error {
	return postgres.Change(ctx, db, `
		WITH own AS (SELECT id FROM profiles WHERE user_id = $1 AND id = $2 AND follows_id IS NULL),
		     restored AS (DELETE FROM strikes WHERE profile_id = (TABLE own) AND feature = $3)
		TABLE own`, user, id, feature)
}

// RestemOldStrikes has the words that were struck in an earlier release go on being ignored, though their stems have changed.
func RestemOldStrikes(ctx context.Context, tx pgx.Tx) error {
	old, err := postgres.All[struct {
		ProfileID      profile.ID
		Feature, Label string
	}](ctx, tx, `UPDATE strikes SET in_old_words = false WHERE in_old_words RETURNING profile_id, feature, label`)
	if err != nil {
		return fmt.Errorf("find the words that an earlier release struck: %w", err)
	}
	for _, s := range old {
		words, tokens := text.Words(s.Label), text.Tokens(s.Label)
		isOneWord := len(words) == 1 && len(tokens) == 1 && text.Stem(words[0]) == s.Feature
		if !isOneWord || tokens[0].Stem == s.Feature {
			continue
		}
		if err := postgres.Exec(ctx, tx, `
			WITH old AS (DELETE FROM strikes WHERE profile_id = $1 AND feature = $2)
			INSERT INTO strikes VALUES ($1, $3, $4) ON CONFLICT DO NOTHING`, s.ProfileID, s.Feature, tokens[0].Stem, s.Label); err != nil {
			return fmt.Errorf("give a struck word its new stem: %w", err)
		}
	}
	return nil
}
