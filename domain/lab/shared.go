package lab

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
)

// A Shared is a profile that a lab has, as one member sees it.
type Shared struct {
	ID    profile.SharedID
	LabID ID
	Lab   string
	// ProfileID is the owner's profile, which only the owner can open.
	ProfileID  profile.ID
	Name       string
	Owner      account.UserID
	OwnerEmail string
	SharedAt   time.Time
	Editors    []account.UserID
	Followers  int
	// Following is the profile by which the member follows it, or 0.
	Following profile.ID
	// Owns and Edits say what the member may do. The owner edits too.
	Owns, Edits bool
}

// RatesIn returns the member's own profile through which they teach this one, or 0 if they neither own nor follow it.
func (s Shared) RatesIn() profile.ID {
	if s.Owns {
		return s.ProfileID
	}
	return s.Following
}

// selectShared selects the shared profiles of the labs of the user $1. A name that an import took from private titles is not shown.
const selectShared = `
	SELECT s.id, lab_id, l.name AS lab, profile_id, CASE p.name WHEN private_name THEN 'Profile ' || p.id ELSE p.name END AS name,
	       p.user_id AS owner, u.email AS owner_email, shared_at, editors, (SELECT count(*) FROM profiles WHERE follows_id = p.id) AS followers,
	       coalesce((SELECT id FROM profiles WHERE follows_id = p.id AND user_id = $1), 0) AS following,
	       p.user_id = $1 AS owns, $1 = ANY (editors || p.user_id) AS edits
	FROM shared_profiles s JOIN labs l ON l.id = lab_id JOIN profiles p ON p.id = profile_id JOIN users u ON u.id = p.user_id,
	     LATERAL (SELECT ARRAY (SELECT user_id FROM profile_editors WHERE shared_id = s.id) AS editors) e
	WHERE ` + isMember

// Profiles returns the profiles that are shared with one of a user's labs, by name.
func Profiles(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]Shared, error) {
	return postgres.All[Shared](ctx, db, `SELECT * FROM (`+selectShared+` AND lab_id = $2) s ORDER BY lower(name), id`, user, id)
}

// GetShared returns a profile of any of a user's labs.
func GetShared(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID) (Shared, error) {
	return postgres.One[Shared](ctx, db, selectShared+` AND s.id = $2`, user, id)
}

// withShared is asMember for one of the lab's profiles.
func withShared(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, do func(pgx.Tx, Shared) error) error {
	s, err := GetShared(ctx, db, user, id)
	if err != nil {
		return err
	}
	return asMember(ctx, db, user, s.LabID, func(tx pgx.Tx, _ Lab) error {
		s, err := GetShared(ctx, tx, user, id)
		if err != nil {
			return err
		}
		return do(tx, s)
	})
}

func asOwner(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, do func(pgx.Tx, Shared) error) error {
	return withShared(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if !s.Owns {
			return invalid.Input("Only its owner, %s, can do that.", s.OwnerEmail)
		}
		return do(tx, s)
	})
}

// Share gives a lab one of a user's profiles to follow. A profile is shared with one lab at a time.
func Share(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, with ID) (shared profile.SharedID, err error) {
	err = asMember(ctx, db, user, with, func(tx pgx.Tx, _ Lab) error {
		if err := account.Lock(ctx, tx, user); err != nil {
			return err
		}
		p, err := profile.Get(ctx, tx, user, id)
		if err != nil {
			return err
		}
		if shared = p.SharedID; shared == 0 {
			shared, err = postgres.Value[profile.SharedID](ctx, tx, `INSERT INTO shared_profiles (lab_id, profile_id) VALUES ($1, $2) RETURNING id`, with, id)
			return err
		}
		s, err := GetShared(ctx, tx, user, shared)
		if err == nil && s.LabID != with {
			return invalid.Input("“%s” is shared with %s. A profile can be in one lab at a time.", p.Name, s.Lab)
		}
		return err
	})
	return shared, err
}

// Unshare takes a profile back from its lab. Each follower is left as if they had stopped following it, and is told.
func Unshare(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID) error {
	return asOwner(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if err := lockMembers(ctx, tx, s.LabID); err != nil {
			return err
		}
		return unshare(ctx, tx, s)
	})
}

func unshare(ctx context.Context, tx pgx.Tx, s Shared) error {
	followers, err := followersOf(ctx, tx, s.ProfileID)
	if err != nil {
		return err
	}
	for _, f := range followers {
		if err := edit.DeleteProfile(ctx, tx, f.UserID, f.ID); err != nil {
			return err
		}
		if err := delivery.AddLabChange(ctx, tx, f.UserID, delivery.LabChange{Kind: delivery.ProfileUnshared, Lab: s.Lab, Profile: s.Name}); err != nil {
			return err
		}
	}
	return postgres.Exec(ctx, tx, `DELETE FROM shared_profiles WHERE id = $1`, s.ID)
}

// SetEditors says which members may change a profile's interests. Whoever is not in the lab is passed over.
func SetEditors(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, editors []account.UserID) error {
	return asOwner(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if err := postgres.Exec(ctx, tx, `DELETE FROM profile_editors WHERE shared_id = $1`, id); err != nil {
			return fmt.Errorf("remove a profile's editors: %w", err)
		}
		return postgres.Exec(ctx, tx, `
			INSERT INTO profile_editors (shared_id, lab_id, user_id) SELECT $1, lab_id, user_id FROM lab_members
			WHERE lab_id = $2 AND user_id = ANY ($3) AND user_id <> $4`, id, s.LabID, editors, user)
	})
}

// Follow has what a lab's profile finds from now on come to a member too.
func Follow(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID) error {
	return withShared(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if s.Owns || s.Following != 0 {
			return nil
		}
		if err := account.Lock(ctx, tx, user); err != nil {
			return err
		}
		_, err := profile.CreateFollower(ctx, tx, user, s.ProfileID, s.Name, s.Lab)
		return err
	})
}

// Unfollow undoes Follow. The member's ratings go, and so do the papers that have not been emailed to them.
func Unfollow(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID) error {
	return withShared(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if s.Following == 0 {
			return nil
		}
		return edit.DeleteProfile(ctx, tx, user, s.Following)
	})
}
