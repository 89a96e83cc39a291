package delivery

import (
	"context"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A QuietProfile has nothing in a digest, and its user has asked to be told that it ran all the same.
type QuietProfile struct {
	ID   profile.ID
	Name string
	// Examined counts the papers that arrived Since the last digest for which all news had been matched.
	Examined int
	Since    time.Time
	// These count what it found in that time: the papers that the user already has, those that are Held back as repeats,
	// and those that were Skipped for their language or during a pause.
	Had, Held, Skipped int
	// Unfinished is set if some news had yet to be matched, so that the counts are not final.
	Unfinished bool
}

// FoundSome reports whether the profile found papers, although the digest has none of them.
func (p QuietProfile) FoundSome() bool { return p.Had+p.Held+p.Skipped > 0 }

// owesQuietReport holds for the users u who have such a profile and no recent digest. Recent is four hours less
// than a day or a week, so that a turn is never missed by minutes. Immediate email counts as weekly.
const owesQuietReport = `
	EXISTS (SELECT FROM profiles WHERE user_id = u.id AND reports_quiet AND NOT paused)
	AND NOT EXISTS (
		SELECT FROM digests WHERE user_id = u.id
		AND created_at > now() - CASE u.cadence WHEN 'daily' THEN interval '20 hours' ELSE interval '164 hours' END)`

// isMatchingBehind reports whether some news has yet to be matched for a user.
func isMatchingBehind(ctx context.Context, db postgres.DB, user account.UserID) (bool, error) {
	followed, err := match.LastMatchedEvent(ctx, db, user)
	if err != nil {
		return false, err
	}
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM events WHERE id > $2 AND coalesce(owner_id, $1) = $1)`, user, followed)
}

func quietProfiles(ctx context.Context, db postgres.DB, user account.UserID, id inbox.DigestID) ([]QuietProfile, error) {
	return postgres.All[QuietProfile](ctx, db, `
		SELECT p.id, p.name, since, d.matching_behind AS unfinished, found.had, found.held, found.skipped,
		       (SELECT count(*) FROM arrivals WHERE coalesce(owner_id, $1) = $1 AND arrived_at > since AND arrived_at <= d.created_at) AS examined
		FROM digests d JOIN profiles p USING (user_id),
		     (SELECT max(id) AS id, max(created_at) AS created_at FROM digests WHERE user_id = $1 AND id < $2 AND NOT matching_behind) last,
		     greatest(p.created_at, last.created_at) since,
		     LATERAL (
		         SELECT count(DISTINCT work_id) FILTER (WHERE a.state <> 'held' AND a.cause NOT IN ($3, $4)) AS had,
		                count(DISTINCT work_id) FILTER (WHERE a.state = 'held') AS held,
		                count(DISTINCT work_id) FILTER (WHERE a.cause IN ($3, $4)) AS skipped
		         FROM reasons r JOIN alerts a USING (user_id, work_id)
		         WHERE r.profile_id = p.id AND r.created_at > since AND r.created_at <= d.created_at AND (a.digest_id <= last.id) IS NOT TRUE) found
		WHERE d.user_id = $1 AND d.id = $2 AND p.reports_quiet AND NOT p.paused AND p.created_at < d.created_at
		  AND NOT EXISTS (SELECT FROM alerts a JOIN reasons r USING (user_id, work_id) WHERE a.user_id = $1 AND a.digest_id = $2 AND r.profile_id = p.id)
		ORDER BY lower(p.name)`, user, id, inbox.OtherLanguage, inbox.WhilePaused)
}
