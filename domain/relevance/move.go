package relevance

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// The caller of these has checked that both profiles are its user's.

// MoveRatings has the ratings of pinned works follow their reasons into another profile. One stays too while the old
// profile still lists its work. Of two ratings of one work, the later is the user's last word.
func MoveRatings(ctx context.Context, tx pgx.Tx, from, into profile.ID, works []library.WorkID) error {
	if err := postgres.Exec(ctx, tx, `
		WITH unlisted AS (
			DELETE FROM ratings g USING profiles p WHERE p.id = $1 AND g.profile_id = $1 AND g.work_id = ANY ($3)
			AND NOT EXISTS (SELECT FROM reasons r WHERE (r.user_id, r.work_id, r.profile_id) = (p.user_id, g.work_id, $1)))
		INSERT INTO ratings (profile_id, work_id, wanted, rated_at)
		SELECT $2, work_id, wanted, rated_at FROM ratings WHERE profile_id = $1 AND work_id = ANY ($3)
		ON CONFLICT (profile_id, work_id) DO UPDATE SET wanted = excluded.wanted, rated_at = excluded.rated_at
		WHERE excluded.rated_at > ratings.rated_at`,
		from, into, works); err != nil {
		return fmt.Errorf("move ratings: %w", err)
	}
	return nil
}

// MergeFeedback gives a profile another's ratings, and the features that it was told to ignore.
func MergeFeedback(ctx context.Context, tx pgx.Tx, from, into profile.ID) error {
	rated, err := postgres.Column[library.WorkID](ctx, tx, `SELECT work_id FROM ratings WHERE profile_id = $1`, from)
	if err != nil {
		return fmt.Errorf("list a profile's ratings: %w", err)
	}
	if rated, err = library.Pin(ctx, tx, rated); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO strikes (profile_id, feature, label)
		SELECT $2, feature, label FROM strikes WHERE profile_id = $1 ON CONFLICT DO NOTHING`, from, into); err != nil {
		return fmt.Errorf("move what a profile ignores: %w", err)
	}
	return MoveRatings(ctx, tx, from, into, rated)
}
