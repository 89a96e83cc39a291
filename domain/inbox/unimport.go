package inbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// UnmarkImported takes the mark Imported off some works, and Read off those that only an import had marked so.
func UnmarkImported(ctx context.Context, tx pgx.Tx, user account.UserID, unimported, unread []library.WorkID) error {
	works := slices.Concat(unimported, unread)
	// A nil slice would be NULL, which ALL cannot compare with.
	if err := postgres.Exec(ctx, tx, `
		UPDATE marks SET imported = imported AND work_id <> ALL ($3), read = read AND work_id <> ALL ($4)
		WHERE user_id = $1 AND work_id = ANY ($2)`,
		user, works, append([]library.WorkID{}, unimported...), append([]library.WorkID{}, unread...)); err != nil {
		return fmt.Errorf("take back an import's marks: %w", err)
	}
	if err := postgres.Exec(ctx, tx, `
		DELETE FROM marks WHERE user_id = $1 AND work_id = ANY ($2)
		AND NOT (saved OR read OR dismissed OR imported) AND tags = '{}' AND note = ''`, user, works); err != nil {
		return fmt.Errorf("delete empty marks: %w", err)
	}
	return nil
}

// SkippedAsImported returns those of the works that were skipped because an import had brought them, and that the
// user no longer has in any way. They are listed under each profile that found them and is not paused.
func SkippedAsImported(ctx context.Context, db postgres.DB, user account.UserID, works []library.WorkID) (map[profile.ID][]library.WorkID, error) {
	skipped, err := postgres.Value[map[profile.ID][]library.WorkID](ctx, db, `
		SELECT coalesce(json_object_agg(id, works), '{}') FROM (
			SELECT p.id, array_agg(DISTINCT work_id) AS works
			FROM alerts a JOIN reasons r USING (user_id, work_id) JOIN profiles p ON p.id = r.profile_id
			WHERE a.user_id = $1 AND work_id = ANY ($2) AND state = $3 AND cause IN ($4, $5) AND NOT p.paused AND how_known($1, work_id) IS NULL
			GROUP BY p.id) found`, user, works, StateSkipped, IsImported, IsSeed)
	if err != nil {
		return nil, fmt.Errorf("find what was skipped for an import: %w", err)
	}
	return skipped, nil
}

// ReleaseUnimported is for works that a user's imports no longer have. It makes the wanted ones among them pending after all,
// and releases the papers that were held back for repeating any of them.
func ReleaseUnimported(ctx context.Context, tx pgx.Tx, user account.UserID, works, wanted []library.WorkID) error {
	if err := postgres.Exec(ctx, tx, `
		UPDATE alerts SET state = $3, cause = $4, changed_at = clock_timestamp() WHERE user_id = $1 AND work_id = ANY ($2) AND state = $5`,
		user, wanted, StatePending, Found, StateSkipped); err != nil {
		return fmt.Errorf("release what was skipped for an import: %w", err)
	}
	if err := postgres.Exec(ctx, tx, `
		UPDATE alerts a SET repeats_id = NULL, repetition = 0, new_sentences = '{}',
			state = CASE state WHEN 'held' THEN 'pending' ELSE state END,
			cause = CASE state WHEN 'held' THEN 'no repeat' ELSE cause END,
			changed_at = CASE state WHEN 'held' THEN clock_timestamp() ELSE changed_at END
		WHERE user_id = $1 AND repeats_id = ANY ($2)
		  AND NOT EXISTS (SELECT FROM novelty_history h WHERE h.user_id = $1 AND h.work_id = a.repeats_id)`, user, works); err != nil {
		return fmt.Errorf("release what repeated an import: %w", err)
	}
	return nil
}

// ForgetNames takes the titles of deleted seeds and tracked papers out of the record of what they had found.
func ForgetNames(ctx context.Context, tx pgx.Tx, user account.UserID, interests []profile.InterestID) error {
	if err := postgres.Exec(ctx, tx, `
		UPDATE dropped_reasons SET interest_name = 'an imported paper' WHERE user_id = $1 AND interest_id = ANY ($2)`, user, interests); err != nil {
		return fmt.Errorf("forget the names of deleted interests: %w", err)
	}
	return nil
}

// ForgetWorks deletes all that a user's inbox says of private works that are about to be deleted.
func ForgetWorks(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID) error {
	if err := postgres.Exec(ctx, tx, `
		WITH marks AS (DELETE FROM marks WHERE user_id = $1 AND work_id = ANY ($2)),
		     notices AS (DELETE FROM notices WHERE user_id = $1 AND work_id = ANY ($2)),
		     dropped AS (DELETE FROM dropped_reasons WHERE user_id = $1 AND work_id = ANY ($2)),
		     reasons AS (DELETE FROM reasons WHERE user_id = $1 AND work_id = ANY ($2))
		DELETE FROM alerts WHERE user_id = $1 AND work_id = ANY ($2)`, user, works); err != nil {
		return fmt.Errorf("forget deleted works: %w", err)
	}
	return nil
}
