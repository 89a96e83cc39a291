package edit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/profile"
)

// The functions of this file are steps of an import or of its undoing, which hold the user's lock.

// AddImported is AddWorks for an import, and notes what it added and what it called the profile.
func AddImported(ctx context.Context, tx pgx.Tx, user account.UserID, id profile.ID, kind profile.Kind, works []library.WorkID,
	upload int64, name string,
) error {
	added, err := insertWorks(ctx, tx, user, id, kind, works)
	if err != nil {
		return err
	}
	ids := make([]profile.InterestID, len(added))
	for at, i := range added {
		ids[at] = i.ID
	}
	return profile.NoteImport(ctx, tx, user, id, upload, strings.ToLower(name), ids)
}

// Erase is Remove for good, from any of a user's profiles. A profile that an import made goes with its last interest.
func Erase(ctx context.Context, tx pgx.Tx, user account.UserID, ids []profile.InterestID) error {
	interests, err := profile.LastVersions(ctx, tx, user, ids)
	if err != nil {
		return err
	}
	byProfile := map[profile.ID][]profile.Interest{}
	for _, i := range interests {
		byProfile[i.ProfileID] = append(byProfile[i.ProfileID], i)
	}
	for _, id := range slices.Sorted(maps.Keys(byProfile)) {
		active := slices.DeleteFunc(byProfile[id], func(i profile.Interest) bool { return !i.Active() })
		if err := Remove(ctx, tx, user, active...); err != nil {
			return err
		}
		profileUnused, err := profile.Erase(ctx, tx, user, id, ids)
		if err == nil && profileUnused {
			err = DeleteProfile(ctx, tx, user, id)
		}
		if err != nil {
			return err
		}
	}
	return inbox.ForgetNames(ctx, tx, user, ids)
}

// ForgetWorks deletes all that a user's profiles and inbox say of private works that are about to be deleted.
func ForgetWorks(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID) error {
	naming, err := profile.ForgetWorks(ctx, tx, user, works)
	if err != nil {
		return err
	}
	if err := Erase(ctx, tx, user, naming); err != nil {
		return err
	}
	return inbox.ForgetWorks(ctx, tx, user, works)
}

// ReleaseUnimported lets through what was kept from a user only because they had imported some works: those works,
// if a profile still wants them without the user's own records, and the papers that repeat them.
func ReleaseUnimported(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID) error {
	skipped, err := inbox.SkippedAsImported(ctx, tx, user, works)
	if err != nil {
		return err
	}
	var wanted []library.WorkID
	for _, id := range slices.Sorted(maps.Keys(skipped)) {
		findings, err := match.Findings(ctx, tx, user, id, skipped[id])
		if err != nil {
			return err
		}
		for _, f := range findings {
			wanted = append(wanted, f.WorkID)
		}
	}
	return inbox.ReleaseUnimported(ctx, tx, user, works, wanted)
}
