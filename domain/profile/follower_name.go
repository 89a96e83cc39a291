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
	SELECT p.id, p.user_id, p.name, l.name AS lab FROM profiles p JOIN shared_profiles s ON s.profile_id = p.follows_id JOIN labs l ON l.id = s.lab_id WHERE `

// nameFor returns a name that is neither the reserved one nor that of another of the user's profiles.
func (f follower) nameFor(ctx context.Context, db postgres.DB, name, reserved string) (string, error) {
	const room = maxNameLength * 2 / 5
	taken, err := postgres.Column[string](ctx, db, `SELECT name FROM profiles WHERE user_id = $1 AND id <> $2`, f.UserID, f.ID)
	if err != nil {
		return "", fmt.Errorf("read the names of profiles: %w", err)
	}
	taken = append(taken, reserved)
	free := name
	for try := 1; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, free) }); try++ {
		if free = text.Shorten(name, room) + " (" + text.Shorten(f.Lab, room) + ")"; try > 1 {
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

// freeName takes a name away from a user's follower, if one has it.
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
	for i := 0; i < len(followers) && err == nil; i++ {
		err = followers[i].rename(ctx, tx, name, "")
	}
	return err
}
