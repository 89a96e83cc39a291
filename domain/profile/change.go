package profile

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query/strategy"
)

// The functions that take a transaction are steps of the package edit, which holds the user's lock and has pinned the works.

// Insert puts drafts of one kind into a profile, and returns the interests that it did not have yet.
func Insert(ctx context.Context, tx pgx.Tx, user account.UserID, profile ID, kind Kind, drafts []Draft) ([]Interest, error) {
	if err := bumpRevision(ctx, tx, user, profile); err != nil {
		return nil, err
	}
	values, works := make([]string, len(drafts)), make([]library.WorkID, len(drafts))
	dialects, atPubMed := make([]strategy.Dialect, len(drafts)), make([]bool, len(drafts))
	for i, d := range drafts {
		values[i], works[i], dialects[i], atPubMed[i] = d.Value, d.WorkID, d.Dialect, d.AtPubMed
	}
	added, err := postgres.Column[InterestID](ctx, tx, `
		INSERT INTO interests (profile_id, user_id, kind, value, work_id, known_facts, dialect, at_pubmed)
		SELECT $1, $2, $3, value, nullif(work, 0), (SELECT facts FROM papers WHERE id = work), dialect, at_pubmed
		FROM unnest($4::text[], $5::bigint[], $6::text[], $7::boolean[]) draft (value, work, dialect, at_pubmed)
		ON CONFLICT DO NOTHING RETURNING id`, profile, user, kind, values, works, dialects, atPubMed)
	if err != nil {
		return nil, fmt.Errorf("add interests: %w", err)
	}
	if len(added) == 0 {
		return nil, nil
	}
	if err := checkLimit(ctx, tx, user, kind); err != nil {
		return nil, err
	}
	return ByIDs(ctx, tx, added)
}

// FindSame returns the profile's interest that is the same as a draft, or postgres.ErrNotFound.
func FindSame(ctx context.Context, db postgres.DB, user account.UserID, profile ID, d Draft) (Interest, error) {
	return postgres.One[Interest](ctx, db, selectActive+`user_id = $1 AND profile_id = $2 AND kind = $3 AND dialect = $6
		AND coalesce(work_id::text, md5(value)) = coalesce(nullif($4::bigint, 0)::text, md5($5))`, user, profile, d.Kind, d.WorkID, d.Value, d.Dialect)
}

// Update makes a draft the next version of an interest, and returns that.
func Update(ctx context.Context, tx pgx.Tx, old Interest, d Draft) (Interest, error) {
	if err := bumpRevision(ctx, tx, old.UserID, old.ProfileID); err != nil {
		return Interest{}, err
	}
	if err := postgres.Exec(ctx, tx, `
		WITH kept AS (
			INSERT INTO earlier_versions SELECT id, version, value, label, work_id, since, clock_timestamp(), dialect, at_pubmed
			FROM interests WHERE id = $1 RETURNING until)
		UPDATE interests SET value = $2, work_id = nullif($3::bigint, 0), known_facts = (SELECT facts FROM papers WHERE id = $3),
			dialect = $4, at_pubmed = $5, label = '', unreadable_since = NULL, version = version + 1, since = (TABLE kept)
		WHERE id = $1`, old.ID, d.Value, d.WorkID, d.Dialect, d.AtPubMed); err != nil {
		return Interest{}, explainDuplicate(err)
	}
	return GetInterest(ctx, tx, old.UserID, old.ID)
}

// Remove takes interests out of a profile. They are kept, with the last event that was matched for them, so that they can be restored.
func Remove(ctx context.Context, tx pgx.Tx, user account.UserID, profile ID, ids []InterestID, followed library.EventID) error {
	if err := bumpRevision(ctx, tx, user, profile); err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `
		UPDATE interests SET removed_at = clock_timestamp(), last_event_id = $3 WHERE profile_id = $1 AND id = ANY ($2) AND removed_at IS NULL`,
		profile, ids, followed)
}

// Restore brings a removed interest back as if it had never been away.
func Restore(ctx context.Context, tx pgx.Tx, removed Interest) error {
	if err := bumpRevision(ctx, tx, removed.UserID, removed.ProfileID); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `UPDATE interests SET removed_at = NULL WHERE id = $1`, removed.ID); err != nil {
		return explainDuplicate(err)
	}
	return checkLimit(ctx, tx, removed.UserID, removed.Kind)
}

// bumpRevision counts a change to a profile's interests, by which a matcher that is at work sees that it must start again.
// It returns postgres.ErrNotFound for another user's profile, and for one that only follows a lab's.
func bumpRevision(ctx context.Context, tx pgx.Tx, user account.UserID, profile ID) error {
	return postgres.Change(ctx, tx, `UPDATE profiles SET revision = revision + 1 WHERE `+isOwn, user, profile)
}

func checkLimit(ctx context.Context, tx pgx.Tx, user account.UserID, kind Kind) error {
	count, err := postgres.Value[int](ctx, tx, `SELECT count(*) FROM active_interests WHERE user_id = $1 AND kind = $2`, user, kind)
	if err != nil {
		return fmt.Errorf("count the user's interests: %w", err)
	}
	if limit := kind.rules().limit; count > limit {
		return invalid.Input("That would make %d interests of this kind, and the limit is %d. Remove some first.", count, limit)
	}
	return nil
}

// explainDuplicate turns the violation of the interests' unique index into a message for the user.
func explainDuplicate(err error) error {
	if postgres.IsDuplicate(err) {
		return invalid.Input("This profile already has that interest.")
	}
	return fmt.Errorf("change an interest: %w", err)
}

// SetLabel notes the name that a poll has found for a version of an interest.
func SetLabel(ctx context.Context, db postgres.DB, i Interest, label string) error {
	return postgres.Exec(ctx, db, `UPDATE interests SET label = $3 WHERE id = $1 AND version = $2 AND $3 NOT IN ('', label)`, i.ID, i.Version, label)
}
