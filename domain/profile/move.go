package profile

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// Twins are two interests that would be the same once they are in one profile. One is kept, and the spare one is removed.
type Twins struct{ Kept, Spare InterestID }

// FindTwins pairs some of a user's interests with the same ones in another profile.
// It keeps the one that asks PubMed too, or else the one that has held for longer, whose poll has seen more.
func FindTwins(ctx context.Context, db postgres.DB, user account.UserID, ids []InterestID, into ID) ([]Twins, error) {
	twins, err := postgres.All[Twins](ctx, db, `
		SELECT CASE WHEN wins THEN a.id ELSE b.id END AS kept, CASE WHEN wins THEN b.id ELSE a.id END AS spare
		FROM active_interests a JOIN active_interests b ON (a.kind, a.dialect) = (b.kind, b.dialect)
			AND coalesce(a.work_id::text, md5(a.value)) = coalesce(b.work_id::text, md5(b.value)),
		LATERAL (SELECT (NOT a.at_pubmed, a.since) < (NOT b.at_pubmed, b.since) AS wins) moved
		WHERE a.user_id = $1 AND a.id = ANY ($2) AND b.user_id = $1 AND b.profile_id = $3`, user, ids, into)
	if err != nil {
		return nil, fmt.Errorf("find the interests that both profiles have: %w", err)
	}
	return twins, nil
}

// Move puts interests into another of their user's profiles. They keep their ids, and so their versions, polls and what those have seen.
// The spare twins must have been removed. It is a step of edit.Move.
func Move(ctx context.Context, tx pgx.Tx, user account.UserID, from, into ID, ids []InterestID, twins []Twins) error {
	for _, id := range []ID{from, into} {
		if err := bumpRevision(ctx, tx, user, id); err != nil {
			return err
		}
	}
	if err := postgres.Exec(ctx, tx, `
		UPDATE interests kept SET
			must_find = coalesce(nullif(kept.must_find, ''), spare.must_find),
			created_at = least(kept.created_at, spare.created_at),
			upload_id = CASE WHEN spare.upload_id IS NOT NULL THEN kept.upload_id END
		FROM json_to_recordset($2) t ("Kept" bigint, "Spare" bigint) JOIN interests spare ON spare.id = "Spare"
		WHERE kept.user_id = $1 AND kept.id = "Kept"`, user, append([]Twins{}, twins...)); err != nil {
		return fmt.Errorf("make one of two interests: %w", err)
	}
	if err := postgres.Exec(ctx, tx, `
		UPDATE interests SET profile_id = $3 WHERE user_id = $1 AND profile_id = $2 AND id = ANY ($4)`, user, from, into, ids); err != nil {
		return fmt.Errorf("move interests: %w", err)
	}
	return nil
}

// AllInterestIDs returns those of a profile's interests, the removed ones included.
func AllInterestIDs(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]InterestID, error) {
	return postgres.Column[InterestID](ctx, db, `SELECT id FROM interests WHERE user_id = $1 AND profile_id = $2 ORDER BY id`, user, id)
}

// MergeSettings gives a profile the settings of another that is about to be merged into it. Later imports find it under the other's
// names too, and its weekly amount of suggestions becomes that of both, up to maxAmount. It is a step of edit.Merge.
func MergeSettings(ctx context.Context, tx pgx.Tx, user account.UserID, from, into ID, maxAmount float64) error {
	if err := postgres.Exec(ctx, tx, `
		WITH seeded AS (SELECT profile_id FROM active_interests WHERE profile_id IN ($2, $3) AND kind IN ('seed', 'description'))
		UPDATE profiles p SET
			imported_as = ARRAY (SELECT DISTINCT unnest(p.imported_as || old.imported_as)),
			made_by_import = p.made_by_import AND old.made_by_import,
			amount = CASE WHEN old.id NOT IN (TABLE seeded) THEN p.amount
			              WHEN p.id NOT IN (TABLE seeded) THEN old.amount
			              ELSE least(p.amount + old.amount, $4) END
		FROM profiles old WHERE (old.user_id, old.id) = ($1, $2) AND (p.user_id, p.id) = ($1, $3)`, user, from, into, maxAmount); err != nil {
		return fmt.Errorf("merge two profiles' settings: %w", err)
	}
	return nil
}
