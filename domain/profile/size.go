package profile

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Sized is a profile with how much it holds. A number beyond library.CountedAhead only says that there are more than that.
type Sized struct {
	Profile
	Interests int
	OfKind    map[Kind]int
	// Failing counts the interests that cannot be read, or whose polls fail.
	Failing int
	Recent  int // papers found in the last 30 days
	// Latest is the last work that it found and that is neither held back nor dismissed, or 0.
	Latest library.WorkID
}

// failingInterests are the ids of those of the user $1, with their profiles.
const failingInterests = `
	SELECT id, profile_id FROM interests WHERE user_id = $1 AND unreadable_since IS NOT NULL AND removed_at IS NULL
	UNION SELECT id, profile_id FROM polls JOIN active_interests ON id = interest_id WHERE user_id = $1 AND failing_since IS NOT NULL`

// ListSized is ListWithFollowed with the profiles' sizes.
func ListSized(ctx context.Context, db postgres.DB, user account.UserID) ([]Sized, error) {
	return sized(ctx, db, user, 0)
}

// GetSized is Get with the profile's size.
func GetSized(ctx context.Context, db postgres.DB, user account.UserID, id ID) (Sized, error) {
	found, err := sized(ctx, db, user, id)
	if err != nil {
		return Sized{}, err
	}
	if len(found) == 0 || id == 0 || found[0].Follows != 0 {
		return Sized{}, postgres.ErrNotFound
	}
	return found[0], nil
}

// sized returns one of a user's profiles or, for 0, all.
func sized(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]Sized, error) {
	// In the order of an index, the counting can stop early. A work's reasons in a profile nearly always have one date.
	profiles, err := postgres.All[Sized](ctx, db, `
		WITH failing AS (SELECT profile_id, count(*) FROM (`+failingInterests+`) f GROUP BY profile_id)
		SELECT `+columns+`, kinds.interests, kinds.of_kind, coalesce((SELECT count FROM failing WHERE profile_id = p.id), 0) AS failing,
		       (SELECT count(DISTINCT work_id) FROM (
		            SELECT DISTINCT created_at, work_id FROM reasons WHERE profile_id = p.id AND created_at > now() - interval '30 days'
		            ORDER BY created_at, work_id LIMIT 2 * $2) counted) AS recent,
		       coalesce((SELECT work_id FROM
		       (SELECT created_at, work_id FROM reasons WHERE profile_id = p.id ORDER BY created_at DESC, work_id DESC LIMIT 20) r
		                 WHERE EXISTS (SELECT FROM alerts a WHERE (a.user_id, a.work_id) = ($1, r.work_id) AND state <> 'held' OFFSET 0)
		                   AND NOT EXISTS (SELECT FROM marks m WHERE (m.user_id, m.work_id) = ($1, r.work_id) AND dismissed OFFSET 0)
		                 ORDER BY created_at DESC, work_id DESC LIMIT 1), 0) AS latest
		FROM profiles p, LATERAL (
			SELECT sum(count)::bigint AS interests, json_object_agg(kind, count) AS of_kind FROM unnest($3::text[]) k (kind), LATERAL (
				SELECT count(*) FROM (SELECT FROM active_interests i WHERE (i.profile_id, i.kind) = (p.id, k.kind) ORDER BY id LIMIT $2)
				counted) one) kinds
		WHERE user_id = $1 AND $4::bigint IN (0, p.id) ORDER BY lower(name)`, user, library.CountedAhead+1, Kinds, id)
	if err != nil {
		return nil, fmt.Errorf("measure profiles: %w", err)
	}
	return profiles, nil
}

// FailingInterests returns the first few of those that a profile's Failing counts.
func FailingInterests(ctx context.Context, db postgres.DB, user account.UserID, id ID, limit int) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, selectActive+`id = ANY (ARRAY (
		SELECT id FROM (`+failingInterests+`) f WHERE profile_id = $2 ORDER BY id LIMIT $3)) ORDER BY id`, user, id, limit)
}

// CountInterests returns just how many interests one of a user's profiles has.
func CountInterests(ctx context.Context, db postgres.DB, user account.UserID, id ID) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(*) FROM active_interests WHERE user_id = $1 AND profile_id = $2`, user, id)
}
