package delivery

import (
	"context"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/postgres"
)

// A QuietProfile has nothing in a digest, and its user has asked to be told that it ran all the same.
type QuietProfile struct {
	Name string
	// Examined counts the papers that arrived Since the digest before.
	Examined int
	Since    time.Time
}

// owesQuietReport holds for the users u who have such a profile and no recent digest. Recent is four hours less
// than a day or a week, so that a turn is never missed by minutes. Immediate email counts as weekly.
const owesQuietReport = `
	EXISTS (SELECT FROM profiles WHERE user_id = u.id AND reports_quiet AND NOT paused)
	AND NOT EXISTS (
		SELECT FROM digests WHERE user_id = u.id
		AND created_at > now() - CASE u.cadence WHEN 'daily' THEN interval '20 hours' ELSE interval '164 hours' END)`

func quietProfiles(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID) ([]QuietProfile, error) {
	return postgres.All[QuietProfile](ctx, db, `
		SELECT p.name, since,
		       (SELECT count(*) FROM arrivals WHERE coalesce(owner_id, $1) = $1 AND arrived_at > since AND arrived_at <= d.created_at) AS examined
		FROM digests d JOIN profiles p USING (user_id),
		     greatest(p.created_at, (SELECT max(created_at) FROM digests WHERE user_id = $1 AND id < $2)) since
		WHERE d.user_id = $1 AND d.id = $2 AND p.reports_quiet AND NOT p.paused AND p.created_at < d.created_at
		  AND NOT EXISTS (SELECT FROM alerts a JOIN reasons r USING (user_id, work_id) WHERE a.user_id = $1 AND a.digest_id = $2 AND r.profile_id = p.id)
		ORDER BY lower(p.name)`, user, id)
}
