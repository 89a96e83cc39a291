package account

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// Access is what the admins have decided about a user. A disabled user cannot sign in and gets no mail.
type Access struct{ Admin, Disabled bool }

// SetAccess changes a user's access, unless that would leave nobody to manage the installation.
func SetAccess(ctx context.Context, db postgres.DB, id UserID, a Access) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		// Locking them all keeps two admins from removing each other at once.
		admins, err := postgres.Column[UserID](ctx, tx, `SELECT id FROM users WHERE admin AND NOT disabled ORDER BY id FOR NO KEY UPDATE`)
		if err != nil {
			return err
		}
		if len(admins) == 1 && admins[0] == id && (!a.Admin || a.Disabled) {
			return invalid.Input("That would leave no admin. Make someone else one first.")
		}
		return postgres.Change(ctx, tx, `UPDATE users SET admin = $2, disabled = $3 WHERE id = $1`, id, a.Admin, a.Disabled)
	})
}

// SetBounce pauses the digests to an address that the mail server has refused, or resumes them if refusal is nil.
func SetBounce(ctx context.Context, db postgres.DB, email string, refusal error) error {
	return postgres.Exec(ctx, db, `UPDATE users SET bounce = $2 WHERE email = $1`, email, postgres.Storable(refusal))
}

// Bouncing returns how many addresses are paused.
func Bouncing(ctx context.Context, db postgres.DB) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(*) FROM users WHERE bounce <> ''`)
}
