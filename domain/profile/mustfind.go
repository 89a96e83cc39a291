package profile

import (
	"context"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// MustFind returns the papers that a user has said one of their interests should find, one a line.
func MustFind(ctx context.Context, db postgres.DB, user account.UserID, id InterestID) (string, error) {
	return postgres.Value[string](ctx, db, `SELECT must_find FROM interests WHERE user_id = $1 AND id = $2`, user, id)
}

// SetMustFind changes the papers that an interest should find. They only test the interest, so this makes no new version.
func SetMustFind(ctx context.Context, db postgres.DB, user account.UserID, id InterestID, papers string) error {
	return postgres.Change(ctx, db, `UPDATE interests SET must_find = $3 WHERE user_id = $1 AND id = $2`, user, id, papers)
}
