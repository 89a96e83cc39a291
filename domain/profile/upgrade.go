package profile

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/query/strategy"
)

// RewriteOldQueries gives the queries that an earlier release stored a form that finds all that they found.
// It makes no new version, since they mean the same.
func RewriteOldQueries(ctx context.Context, tx pgx.Tx) error {
	type stored struct {
		ID      InterestID
		Version int
		Value   string
	}
	old, err := postgres.All[stored](ctx, tx, `
		WITH present AS (UPDATE interests SET in_old_words = false WHERE in_old_words RETURNING id, version, value),
		     earlier AS (UPDATE earlier_versions SET in_old_words = false WHERE in_old_words RETURNING interest_id, version, value)
		TABLE present UNION ALL TABLE earlier`)
	if err != nil {
		return fmt.Errorf("find the stored queries: %w", err)
	}
	for _, s := range old {
		value, dialect := strategy.FromFirstRelease(s.Value)
		if value == s.Value && dialect == strategy.Own {
			continue
		}
		// One whose new form the profile has already is left as it is: that twin finds the rest.
		if err := postgres.Exec(ctx, tx, `
			WITH earlier AS (UPDATE earlier_versions SET value = $3, dialect = $4 WHERE interest_id = $1 AND version = $2)
			UPDATE interests i SET value = $3, dialect = $4 WHERE id = $1 AND version = $2 AND (removed_at IS NOT NULL OR NOT EXISTS (
				SELECT FROM interests twin WHERE (twin.profile_id, twin.kind, twin.value, twin.dialect) = (i.profile_id, i.kind, $3, $4)
				AND twin.removed_at IS NULL))`,
			s.ID, s.Version, value, dialect); err != nil {
			return fmt.Errorf("rewrite the query of interest %d: %w", s.ID, err)
		}
	}
	return nil
}
