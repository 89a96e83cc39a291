package profile

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// Imported is what imports have put into one profile.
type Imported struct {
	ID ID
	// Names are what they called it, in lower case.
	Names []string
	Works []library.WorkID
}

// ImportedInto returns the profiles of a user that imports have filled, with the works of one kind of interest that they added.
func ImportedInto(ctx context.Context, db postgres.DB, user account.UserID, kind Kind) ([]Imported, error) {
	imported, err := postgres.All[Imported](ctx, db, `
		SELECT id, imported_as AS names, works FROM profiles p, LATERAL (SELECT ARRAY (
			SELECT work_id FROM interests WHERE profile_id = p.id AND kind = $2 AND upload_id IS NOT NULL AND removed_at IS NULL ORDER BY id)
			AS works) added
		WHERE user_id = $1 AND (imported_as <> '{}' OR works <> '{}') ORDER BY id`, user, kind)
	if err != nil {
		return nil, fmt.Errorf("find the profiles of earlier imports: %w", err)
	}
	return imported, nil
}

// NoteImport records that an import has added interests to a profile in this transaction, and what it called the profile, if anything.
func NoteImport(ctx context.Context, tx pgx.Tx, user account.UserID, id ID, upload int64, name string, added []InterestID) error {
	// now() is the start of the transaction, so created_at = now() holds for a profile that this transaction has made.
	if err := postgres.Exec(ctx, tx, `
		WITH noted AS (UPDATE interests SET upload_id = $3 WHERE user_id = $1 AND id = ANY ($5))
		UPDATE profiles SET made_by_import = made_by_import OR created_at = now(),
			imported_as = array_remove(array_remove(imported_as, $4) || $4::text, '')
		WHERE user_id = $1 AND id = $2`, user, id, upload, name, added); err != nil {
		return fmt.Errorf("note what an import added: %w", err)
	}
	return nil
}

// NotePrivateName records that a profile which this transaction has made is named after the titles of works, if any of those is private.
func NotePrivateName(ctx context.Context, tx pgx.Tx, user account.UserID, id ID, works []library.WorkID) error {
	return postgres.Exec(ctx, tx, `
		UPDATE profiles SET private_name = name WHERE user_id = $1 AND id = $2 AND created_at = now()
		AND EXISTS (SELECT FROM unnest($3::bigint[]) work WHERE NOT EXISTS (SELECT FROM papers WHERE id = work))`, user, id, works)
}

// SharedName returns what a profile may be called in front of others.
func SharedName(ctx context.Context, db postgres.DB, user account.UserID, id ID) (string, error) {
	return postgres.Value[string](ctx, db, `
		SELECT CASE name WHEN private_name THEN 'Profile ' || id ELSE name END FROM profiles WHERE user_id = $1 AND id = $2`, user, id)
}

// DetachFromImport makes an interest the user's own, so that undoing the import that added it leaves it there.
func DetachFromImport(ctx context.Context, tx pgx.Tx, user account.UserID, id InterestID) error {
	return postgres.Exec(ctx, tx, `UPDATE interests SET upload_id = NULL WHERE user_id = $1 AND id = $2 AND upload_id IS NOT NULL`, user, id)
}

// KeepWhenEmpty keeps a profile that an import made from being deleted with its last interest.
func KeepWhenEmpty(ctx context.Context, tx pgx.Tx, user account.UserID, id ID) error {
	return postgres.Change(ctx, tx, `UPDATE profiles SET made_by_import = false WHERE user_id = $1 AND id = $2`, user, id)
}

// LastVersions returns some of a user's interests as they are now, or as they were when they were removed.
func LastVersions(ctx context.Context, db postgres.DB, user account.UserID, ids []InterestID) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, `
		SELECT `+interestColumns+` FROM interest_versions i WHERE user_id = $1 AND id = ANY ($2) AND (until IS NULL OR removed) ORDER BY id`, user, ids)
}

// Erase deletes interests for good. It reports whether that leaves nothing in a profile that an import made, and that no lab has.
func Erase(ctx context.Context, tx pgx.Tx, user account.UserID, id ID, interests []InterestID) (profileUnused bool, err error) {
	if err := postgres.Exec(ctx, tx, `DELETE FROM interests WHERE user_id = $1 AND profile_id = $2 AND id = ANY ($3)`, user, id, interests); err != nil {
		return false, fmt.Errorf("delete interests: %w", err)
	}
	return postgres.Value[bool](ctx, tx, `
		SELECT made_by_import AND NOT EXISTS (SELECT FROM active_interests WHERE profile_id = $2)
		AND NOT EXISTS (SELECT FROM shared_profiles WHERE profile_id = $2)
		FROM profiles WHERE user_id = $1 AND id = $2`, user, id)
}

// ForgetWorks deletes the earlier versions that name works which are about to be deleted, and returns the interests that name them now.
// It has any matcher that is at work for the user start again, since it may have compared the news with them.
func ForgetWorks(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID) ([]InterestID, error) {
	naming, err := postgres.Column[InterestID](ctx, tx, `
		WITH revised AS (UPDATE profiles SET revision = revision + 1 WHERE user_id = $1),
		     forgotten AS (DELETE FROM earlier_versions v USING interests i WHERE i.id = v.interest_id AND i.user_id = $1 AND v.work_id = ANY ($2))
		SELECT id FROM interests WHERE user_id = $1 AND work_id = ANY ($2)`, user, works)
	if err != nil {
		return nil, fmt.Errorf("find the interests in deleted works: %w", err)
	}
	return naming, nil
}
