package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// A profile that follows another has that one's name. If its user has or wants the name for another profile, the lab's is added.

// A follower is such a profile.
type follower struct {
	ID     ID
	UserID account.UserID
	Name   string
	Lab    string
}

const selectFollowers = `
	SELECT p.id, p.user_id, p.name, l.name AS lab
	FROM profiles p JOIN shared_profiles s ON s.profile_id = p.follows_id JOIN labs l ON l.id = s.lab_id WHERE `

// nameFor returns the name for the follower: the given one if it is free, or else that with the lab's name and, if need be, a number.
// A name is free unless it is the reserved one or that of another of the user's profiles.
func (f follower) nameFor(ctx context.Context, db postgres.DB, name, reserved string) (string, error) {
	const longestPart = maxNameLength * 2 / 5 // two of these leave room for the brackets and a number
	taken, err := postgres.Column[string](ctx, db, `SELECT name FROM profiles WHERE user_id = $1 AND id <> $2`, f.UserID, f.ID)
	if err != nil {
		return "", fmt.Errorf("read the names of profiles: %w", err)
	}
	taken = append(taken, reserved)
	free := name
	for try := 1; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, free) }); try++ {
		free = text.Shorten(name, longestPart) + " (" + text.Shorten(f.Lab, longestPart) + ")"
		if try > 1 {
			free += fmt.Sprint(" ", try)
		}
	}
	return free, nil
}

func (f follower) rename(ctx context.Context, db postgres.DB, name, reserved string) error {
	name, err := f.nameFor(ctx, db, name, reserved)
	if err != nil {
		return err
	}
	return postgres.Exec(ctx, db, `UPDATE profiles SET name = $2 WHERE id = $1`, f.ID, name)
}

// freeName makes a name available for one of a user's own profiles, by renaming the follower that has it, if any does.
func freeName(ctx context.Context, db postgres.DB, user account.UserID, name string) error {
	f, err := postgres.One[follower](ctx, db, selectFollowers+`p.user_id = $1 AND lower(p.name) = lower($2)`, user, name)
	if errors.Is(err, postgres.ErrNotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("look for a followed profile of that name: %w", err)
	}
	return f.rename(ctx, db, f.Name, f.Name)
}

func renameFollowers(ctx context.Context, tx pgx.Tx, owner account.UserID, id ID) error {
	followers, err := postgres.All[follower](ctx, tx, selectFollowers+`p.follows_id = $1 ORDER BY p.id`, id)
	if err != nil || len(followers) == 0 {
		return err
	}
	name, err := SharedName(ctx, tx, owner, id)
	if err != nil {
		return fmt.Errorf("read the name that followers see: %w", err)
	}
	for _, f := range followers {
		if err := f.rename(ctx, tx, name, ""); err != nil {
			return fmt.Errorf("rename a follower's profile: %w", err)
		}
	}
	return nil
}
