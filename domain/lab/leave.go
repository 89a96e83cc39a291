package lab

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/edit"
)

// Leave takes a user out of a lab. The lab keeps its profiles and lists, and ends with its last member.
func Leave(ctx context.Context, db postgres.DB, user account.UserID, id ID) error {
	return RemoveMember(ctx, db, user, id, user)
}

// RemoveMember is Leave for any member. Only a manager can remove someone else.
func RemoveMember(ctx context.Context, db postgres.DB, user account.UserID, id ID, member account.UserID) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := lockIdentityForHandOver(ctx, tx, member, id); err != nil {
			return err
		}
		return asMember(ctx, tx, user, id, func(tx pgx.Tx, l Lab) error {
			if member != user && !l.Manages {
				return ErrNotManager
			}
			if _, err := Get(ctx, tx, member, id); err != nil {
				return err
			}
			if err := lockMembers(ctx, tx, id); err != nil {
				return err
			}
			if err := leave(ctx, tx, member, id); err != nil || member == user {
				return err
			}
			return delivery.AddLabChange(ctx, tx, member, delivery.LabChange{Kind: delivery.RemovedFromLab, Lab: l.Name})
		})
	})
}

// LeaveAll is Leave for an account that is about to be deleted, under the identity lock. Its invitations go too.
func LeaveAll(ctx context.Context, tx pgx.Tx, user account.User) error {
	labs, err := postgres.Column[ID](ctx, tx, `
		SELECT id FROM labs WHERE id IN (SELECT lab_id FROM lab_members WHERE user_id = $1) ORDER BY id FOR NO KEY UPDATE`, user.ID)
	if err != nil {
		return fmt.Errorf("lock a user's labs: %w", err)
	}
	if err := lockMembers(ctx, tx, labs...); err != nil {
		return err
	}
	for _, id := range labs {
		if err := leave(ctx, tx, user.ID, id); err != nil {
			return err
		}
	}
	return postgres.Exec(ctx, tx, `DELETE FROM lab_invitations WHERE email = $1 AND $2`, user.Email, user.Confirmed)
}

// leave hands over the user's shared profiles, ends their following of the others, and removes them. All members are locked.
func leave(ctx context.Context, tx pgx.Tx, user account.UserID, id ID) error {
	profiles, err := Profiles(ctx, tx, user, id)
	if err != nil {
		return fmt.Errorf("list a lab's profiles: %w", err)
	}
	for _, s := range profiles {
		switch {
		case s.Owns:
			err = handOver(ctx, tx, s)
		case s.Following != 0:
			err = edit.DeleteProfile(ctx, tx, user, s.Following)
		}
		if err != nil {
			return err
		}
	}
	if err := postgres.Exec(ctx, tx, `DELETE FROM lab_members WHERE lab_id = $1 AND user_id = $2`, id, user); err != nil {
		return fmt.Errorf("remove a member: %w", err)
	}
	if err := postgres.Exec(ctx, tx, `DELETE FROM labs WHERE id = $1 AND NOT EXISTS (SELECT FROM lab_members WHERE lab_id = $1)`, id); err != nil {
		return fmt.Errorf("end a lab without members: %w", err)
	}
	return replaceLastManager(ctx, tx, id)
}

// replaceLastManager has the member who has been there longest take over, if no manager is left.
func replaceLastManager(ctx context.Context, tx pgx.Tx, id ID) error {
	successor, err := postgres.One[struct {
		UserID account.UserID
		Lab    string
	}](ctx, tx, `
		UPDATE lab_members SET manager = true
		WHERE lab_id = $1 AND NOT manager AND user_id IN (SELECT user_id FROM lab_roles WHERE lab_id = $1 AND manager)
		RETURNING user_id, (SELECT name FROM labs WHERE id = $1) AS lab`, id)
	if errors.Is(err, postgres.ErrNotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("find a lab's next manager: %w", err)
	}
	return delivery.AddLabChange(ctx, tx, successor.UserID, delivery.LabChange{Kind: delivery.BecameManager, Lab: successor.Lab})
}
