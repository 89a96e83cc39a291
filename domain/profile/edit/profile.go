package edit

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// CreateProfile makes a profile, with a description unless that is blank. It returns the description's interest, or 0.
func CreateProfile(ctx context.Context, db postgres.DB, user account.UserID, name, description string) (
	id profile.ID, described profile.InterestID, err error,
) {
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if id, err = profile.Create(ctx, tx, user, name); err != nil {
			return err
		}
		if strings.TrimSpace(description) == "" {
			return nil
		}
		draft, err := profile.ParseDraft(profile.Description, description)
		if err != nil {
			return err
		}
		described, err = Add(ctx, tx, user, id, draft)
		return err
	})
	return id, described, err
}

// DeleteProfile removes a profile and its interests for good. What it has emailed is remembered, and does not come again.
func DeleteProfile(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		p, err := profile.GetWithFollowed(ctx, tx, user, id)
		if err != nil {
			return err
		}
		if err := checkUnshared(p); err != nil {
			return err
		}
		if err := reconsider(ctx, tx, inbox.Change{UserID: user, ProfileID: id, Cause: inbox.ProfileDeleted}); err != nil {
			return err
		}
		return profile.Delete(ctx, tx, user, id)
	})
}

// checkUnshared refuses to end a profile that a lab's members may rely on.
func checkUnshared(p profile.Profile) error {
	if p.SharedID != 0 && p.Follows == 0 {
		return invalid.Input("“%s” is shared with %s. Stop sharing it first.", p.Name, p.Lab)
	}
	return nil
}
