// Package lab keeps groups of users and what they share: profiles, lists, and single papers.
//
// Every function names the user who asks, and treats a lab that they are not in as one that does not exist.
// A shared profile stays its owner's. Each follower has a profile of their own, to which its reasons are relayed.
//
// A change takes the lab's row first, and then the locks of the users concerned, in the order of their ids.
package lab

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// ID identifies a lab.
type ID int64

// A Lab is a group of users, as one of them sees it.
type Lab struct {
	ID   ID
	Name string
	// Manages is set if that user may invite and remove members, and rename the lab.
	Manages bool
	// Members, Profiles and Lists are counts.
	Members, Profiles, Lists int
}

// The limits. MaxMembers counts the open invitations too.
const (
	MaxLabs       = 50
	MaxMembers    = 200
	maxNameLength = 100
)

const selectLabs = `
	SELECT l.id, l.name, m.manager AS manages, (SELECT count(*) FROM lab_members WHERE lab_id = l.id) AS members,
	       (SELECT count(*) FROM shared_profiles WHERE lab_id = l.id) AS profiles, (SELECT count(*) FROM lab_lists WHERE lab_id = l.id) AS lists
	FROM labs l JOIN lab_roles m ON m.lab_id = l.id WHERE m.user_id = $1`

// ForUser returns a user's labs by name.
func ForUser(ctx context.Context, db postgres.DB, user account.UserID) ([]Lab, error) {
	return postgres.All[Lab](ctx, db, selectLabs+` ORDER BY lower(l.name), l.id`, user)
}

// Get returns one of a user's labs.
func Get(ctx context.Context, db postgres.DB, user account.UserID, id ID) (Lab, error) {
	return postgres.One[Lab](ctx, db, selectLabs+` AND l.id = $2`, user, id)
}

// Involvement says whether labs mean anything to a user.
type Involvement struct{ Member, Invited bool }

// InvolvementOf reports whether a user is in any lab, and whether they are invited to one.
func InvolvementOf(ctx context.Context, db postgres.DB, user account.User) (Involvement, error) {
	return postgres.One[Involvement](ctx, db, `
		SELECT EXISTS (SELECT FROM lab_members WHERE user_id = $1) AS member,
		       $3 AND EXISTS (SELECT FROM lab_invitations WHERE email = $2 AND expires_at > now()) AS invited`, user.ID, user.Email, user.Confirmed)
}

// Create makes a lab that the user manages.
func Create(ctx context.Context, db postgres.DB, user account.User, name string) (id ID, err error) {
	if name, err = parseName(name, "lab"); err != nil {
		return 0, err
	}
	// Members know each other by their addresses.
	if !user.Confirmed {
		return 0, invalid.Input("Confirm your address first, so that the others can tell who invites them.")
	}
	err = account.WithLock(ctx, db, user.ID, func(tx pgx.Tx) error {
		taken, err := postgres.Value[bool](ctx, tx, `SELECT EXISTS (`+selectLabs+` AND lower(l.name) = lower($2))`, user.ID, name)
		if err != nil {
			return err
		}
		if taken {
			return invalid.Input("You are already in a lab called “%s”.", name)
		}
		if id, err = postgres.Value[ID](ctx, tx, `INSERT INTO labs (name) VALUES ($1) RETURNING id`, name); err != nil {
			return fmt.Errorf("make a lab: %w", err)
		}
		return join(ctx, tx, id, user.ID, true)
	})
	return id, err
}

// Rename changes a lab's name.
func Rename(ctx context.Context, db postgres.DB, user account.UserID, id ID, name string) error {
	return asManager(ctx, db, user, id, func(tx pgx.Tx, _ Lab) error {
		name, err := parseName(name, "lab")
		if err != nil {
			return err
		}
		return postgres.Exec(ctx, tx, `UPDATE labs SET name = $2 WHERE id = $1`, id, name)
	})
}

func parseName(name, of string) (string, error) {
	name = text.Tidy(name)
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return "", invalid.Input("A %s needs a name of at most %d characters.", of, maxNameLength)
	}
	return name, nil
}

// lock makes the changes to one lab take turns until tx ends.
func lock(ctx context.Context, tx pgx.Tx, id ID) error {
	_, err := postgres.Value[ID](ctx, tx, `SELECT id FROM labs WHERE id = $1 FOR NO KEY UPDATE`, id)
	return err
}

// asMember runs do under the lab's lock, if the user is in the lab once that is taken.
func asMember(ctx context.Context, db postgres.DB, user account.UserID, id ID, do func(pgx.Tx, Lab) error) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := lock(ctx, tx, id); err != nil {
			return err
		}
		l, err := Get(ctx, tx, user, id)
		if err != nil {
			return err
		}
		return do(tx, l)
	})
}

// ErrNotManager refuses a plain member.
var ErrNotManager = invalid.Input("Only a manager of the lab can do that.")

// asManager is asMember for what only a manager may do.
func asManager(ctx context.Context, db postgres.DB, user account.UserID, id ID, do func(pgx.Tx, Lab) error) error {
	return asMember(ctx, db, user, id, func(tx pgx.Tx, l Lab) error {
		if !l.Manages {
			return ErrNotManager
		}
		return do(tx, l)
	})
}

// lockMembers takes the account.Lock of everyone in some labs, for a change that can reach any of their inboxes.
func lockMembers(ctx context.Context, tx pgx.Tx, labs ...ID) error {
	users, err := postgres.Column[account.UserID](ctx, tx, `SELECT DISTINCT user_id FROM lab_members WHERE lab_id = ANY ($1) ORDER BY user_id`, labs)
	if err != nil {
		return fmt.Errorf("list a lab's members: %w", err)
	}
	for _, user := range users {
		if err := account.Lock(ctx, tx, user); err != nil {
			return fmt.Errorf("lock a lab's members: %w", err)
		}
	}
	return nil
}
