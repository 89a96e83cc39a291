package account

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
)

// Lock makes the changes to one user's interests and inbox take turns until tx ends, and keeps the account from being deleted.
// It returns postgres.ErrNotFound if the account is gone.
func Lock(ctx context.Context, tx pgx.Tx, id UserID) error {
	_, err := postgres.Value[UserID](ctx, tx, `SELECT id FROM users WHERE id = $1 FOR NO KEY UPDATE`, id)
	return err
}

// WithLock runs do in a transaction that starts by taking a user's Lock.
func WithLock(ctx context.Context, db postgres.DB, id UserID, do func(pgx.Tx) error) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := Lock(ctx, tx, id); err != nil {
			return err
		}
		return do(tx)
	})
}

// TryLock is Lock for many users. It never waits, and returns those whom it has locked.
func TryLock(ctx context.Context, tx pgx.Tx, ids []UserID) ([]UserID, error) {
	return postgres.Column[UserID](ctx, tx, `SELECT id FROM users WHERE id = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED`, ids)
}
