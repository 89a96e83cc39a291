package account

import (
	"context"

	"citewatch/domain/postgres"
)

// Bounce records that the mail server has refused an address: its digests are paused, and its links are marked for those who sent them.
func Bounce(ctx context.Context, db postgres.DB, email string, refusal error) error {
	if err := postgres.Exec(ctx, db, `UPDATE users SET bounce = $2 WHERE email = $1`, email, postgres.Storable(refusal)); err != nil {
		return err
	}
	return postgres.Exec(ctx, db, `UPDATE links SET refusal = $2 WHERE email = $1`, email, postgres.Storable(refusal))
}

// ResumeMail lets digests go to a user's address again.
func ResumeMail(ctx context.Context, db postgres.DB, id UserID) error {
	return postgres.Change(ctx, db, `UPDATE users SET bounce = '' WHERE id = $1`, id)
}

// CountBouncing returns how many addresses are paused.
func CountBouncing(ctx context.Context, db postgres.DB) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(*) FROM users WHERE bounce <> ''`)
}

// A RefusedLink is an invitation, or a link to confirm a new address, that the mail server would not take.
type RefusedLink struct {
	Purpose        Purpose
	Email, Refusal string
}

// RefusedLinks returns the first few that a user has sent. A later try takes the place of an earlier one.
func RefusedLinks(ctx context.Context, db postgres.DB, user User) ([]RefusedLink, error) {
	return postgres.All[RefusedLink](ctx, db, `
		SELECT purpose, email, refusal FROM (
			(SELECT purpose, email, refusal, expires_at FROM links WHERE user_id = $1 AND purpose = 'confirm' ORDER BY expires_at DESC LIMIT 1)
			UNION ALL
			(SELECT DISTINCT ON (email) purpose, email, refusal, expires_at FROM links WHERE inviter_id = $1 AND $3 ORDER BY email, expires_at DESC)
		) newest WHERE refusal <> '' AND email <> $2 AND expires_at > now() ORDER BY purpose, email LIMIT 5`, user.ID, user.Email, user.Admin)
}

// CancelAddressChange ends the links that would change a user's address.
func CancelAddressChange(ctx context.Context, db postgres.DB, user User) error {
	return postgres.Exec(ctx, db, `DELETE FROM links WHERE user_id = $1 AND purpose = 'confirm' AND email <> $2`, user.ID, user.Email)
}
