package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// DigestID identifies a digest.
type DigestID int64

// visibleFacts are those of the work of alert a, as its user sees it.
const visibleFacts = `(SELECT facts FROM visible_papers(a.user_id) WHERE work_id = a.work_id)`

// FillDigest is called when a user's digest is due. It skips for good the pending alerts that they have dealt with since those were found.
// The digest, unless it is 0, takes their other pending alerts and their notices. FillDigest pins the works itself.
func FillDigest(ctx context.Context, tx pgx.Tx, user account.UserID, digest DigestID) error {
	if _, err := pinFound(ctx, tx, `
		SELECT work_id FROM alerts WHERE user_id = $1 AND state = 'pending' AND digest_id IS NULL AND listed
		UNION SELECT work_id FROM notices WHERE user_id = $1 AND digest_id IS NULL`, user); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		UPDATE alerts a SET state = 'skipped', cause = how_cleared(user_id, work_id), changed_at = clock_timestamp()
		WHERE user_id = $1 AND state = 'pending' AND digest_id IS NULL AND listed
		AND work_id NOT IN (SELECT work_id FROM unsent_alerts WHERE user_id = $1)`,
		user); err != nil {
		return fmt.Errorf("skip what the user already has: %w", err)
	}
	if digest == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, tx, `
		WITH notices AS (UPDATE notices SET digest_id = $2 WHERE user_id = $1 AND digest_id IS NULL)
		UPDATE alerts a SET digest_id = $2, known_facts = `+visibleFacts+`
		WHERE user_id = $1 AND work_id IN (SELECT work_id FROM sendable_alerts WHERE user_id = $1)`, user, digest); err != nil {
		return fmt.Errorf("fill a digest: %w", err)
	}
	return nil
}

// EmptyDigest takes everything out of a digest that will not be sent, to wait for another. It pins the works itself.
func EmptyDigest(ctx context.Context, tx pgx.Tx, user account.UserID, digest DigestID) error {
	if err := returnAlerts(ctx, tx, user, digest, `true`); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `UPDATE notices SET digest_id = NULL WHERE user_id = $1 AND digest_id = $2`, user, digest); err != nil {
		return fmt.Errorf("take notices out of a digest: %w", err)
	}
	return nil
}

// RemoveClearedFromDigest is EmptyDigest for only the papers that the user has dealt with while their digest waited to be sent.
func RemoveClearedFromDigest(ctx context.Context, tx pgx.Tx, user account.UserID, digest DigestID) error {
	return returnAlerts(ctx, tx, user, digest, `how_cleared(user_id, work_id) IS NOT NULL`)
}

func returnAlerts(ctx context.Context, tx pgx.Tx, user account.UserID, digest DigestID, condition string) error {
	works, err := pinFound(ctx, tx, `SELECT work_id FROM alerts WHERE user_id = $1 AND digest_id = $2 AND `+condition, user, digest)
	if err != nil || len(works) == 0 {
		return err
	}
	// The reasons of a deleted profile were kept only for the digest's sake.
	if err := postgres.Exec(ctx, tx, `
		WITH returned AS (UPDATE alerts SET digest_id = NULL, known_facts = NULL
		WHERE user_id = $1 AND digest_id = $2 AND work_id = ANY ($3) RETURNING work_id)
		DELETE FROM reasons WHERE user_id = $1 AND work_id IN (TABLE returned) AND profile_id IS NULL AND kind <> $4`,
		user, digest, works, Colleague); err != nil {
		return fmt.Errorf("take papers out of a digest: %w", err)
	}
	return reconcile(ctx, tx, user, works)
}

// pinFound pins the works that a query finds.
func pinFound(ctx context.Context, tx pgx.Tx, sql string, args ...any) ([]library.WorkID, error) {
	works, err := postgres.Column[library.WorkID](ctx, tx, sql, args...)
	if err != nil {
		return nil, fmt.Errorf("find the works to pin: %w", err)
	}
	if len(works) == 0 {
		return nil, nil
	}
	return library.Pin(ctx, tx, works)
}

// A DigestEntry is a work of a digest, with the profile that it is listed under. That is 0 if the profile has been deleted.
type DigestEntry struct {
	WorkID    library.WorkID
	ProfileID profile.ID
	// Kind is that of its strongest reason.
	Kind profile.Kind
}

// InDigest returns all that one of a user's digests carries, the best first.
// Each work is listed under the profile of its strongest reason, and under a paused one only if it has no other.
func InDigest(ctx context.Context, db postgres.DB, user account.UserID, digest DigestID) ([]DigestEntry, error) {
	entries, err := postgres.All[DigestEntry](ctx, db, `
		SELECT work_id, coalesce(profile_id, 0) AS profile_id, kind FROM alerts a, LATERAL (
			SELECT profile_id, kind, sum(strength) OVER () AS total FROM reasons r WHERE (r.user_id, r.work_id) = ($1, a.work_id)
			ORDER BY coalesce(profile_id IN (SELECT id FROM profiles WHERE user_id = $1 AND paused), false),
			strength DESC, created_at, profile_id LIMIT 1) strongest
		WHERE a.user_id = $1 AND a.digest_id = $2 AND a.listed ORDER BY total DESC, work_id`, user, digest)
	if err != nil {
		return nil, fmt.Errorf("list the papers of digest %d: %w", digest, err)
	}
	return entries, nil
}
