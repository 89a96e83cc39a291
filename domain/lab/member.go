package lab

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// A Member is a user in a lab.
type Member struct {
	UserID  account.UserID
	Email   string
	Manager bool
}

// isMember holds if the user $1 is in the lab that the row's lab_id names.
const isMember = `lab_id IN (SELECT lab_id FROM lab_members WHERE user_id = $1)`

const selectMembers = `SELECT user_id, email, manager FROM lab_roles JOIN users u ON u.id = user_id WHERE lab_id = $2 AND ` + isMember

// Members returns the members of one of a user's labs, by address.
func Members(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]Member, error) {
	return postgres.All[Member](ctx, db, selectMembers+` ORDER BY email`, user, id)
}

// GetMember returns one member of one of a user's labs.
func GetMember(ctx context.Context, db postgres.DB, user account.UserID, id ID, member account.UserID) (Member, error) {
	return postgres.One[Member](ctx, db, selectMembers+` AND user_id = $3`, user, id, member)
}

// join adds a member. The caller holds that user's lock, which keeps them within MaxLabs.
func join(ctx context.Context, tx pgx.Tx, id ID, user account.UserID, manager bool) error {
	labs, err := postgres.Value[int](ctx, tx, `SELECT count(*) FROM lab_members WHERE user_id = $1`, user)
	if err != nil {
		return fmt.Errorf("count a user's labs: %w", err)
	}
	if labs >= MaxLabs {
		return invalid.Input("You are in %d labs, which is the limit. Leave one first.", MaxLabs)
	}
	return postgres.Exec(ctx, tx, `INSERT INTO lab_members (lab_id, user_id, manager) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, id, user, manager)
}

// SetManager makes a member a manager, or a plain member again. A lab keeps at least one manager.
func SetManager(ctx context.Context, db postgres.DB, user account.UserID, id ID, member account.UserID, manager bool) error {
	return asManager(ctx, db, user, id, func(tx pgx.Tx, _ Lab) error {
		if err := postgres.Change(ctx, tx, `UPDATE lab_members SET manager = $3 WHERE lab_id = $1 AND user_id = $2`, id, member, manager); err != nil {
			return err
		}
		managed, err := postgres.Value[bool](ctx, tx, `SELECT EXISTS (SELECT FROM lab_members WHERE lab_id = $1 AND manager)`, id)
		if err == nil && !managed {
			return invalid.Input("That would leave the lab without a manager. Make someone else one first.")
		}
		return err
	})
}
