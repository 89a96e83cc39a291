package addbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
)

// An Addition is what came of adding some drafts.
type Addition struct {
	Profile profile.ID
	// New are the interests that were made, and Had those that the profile had already.
	New, Had []profile.InterestID
}

// Add puts all the drafts into a profile, or none. One that the profile has, in whatever spelling, adds nothing.
// If there is a name, they go into the profile with that name instead, which is made if the user has none.
func Add(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, name string, drafts []profile.Draft) (Addition, error) {
	var a Addition
	err := account.WithLock(ctx, db, user, func(tx pgx.Tx) (err error) {
		a = Addition{Profile: id} // the transaction may run again
		if name != "" || id == 0 {
			if a.Profile, err = profile.FindOrCreate(ctx, tx, user, name); err != nil {
				return err
			}
		}
		tracked, err := profile.TrackedAmong(ctx, tx, user, drafts...)
		if err != nil {
			return err
		}
		// Nobody else can add an interest for this user while we hold their lock, so one of theirs with a higher id than this is new.
		last, err := postgres.Value[profile.InterestID](ctx, tx, `SELECT coalesce(max(id), 0) FROM interests`)
		if err != nil {
			return fmt.Errorf("find the latest interest: %w", err)
		}
		tracked = tracked.In(a.Profile)
		for _, d := range drafts {
			if same, ok := tracked.Find(d); ok && !d.Kind.AboutWork() {
				d.Value = same.Value
			}
			added, err := edit.Add(ctx, tx, user, a.Profile, d)
			switch {
			case err != nil:
				return err
			case slices.Contains(a.New, added) || slices.Contains(a.Had, added):
				// An earlier draft was the same.
			case added > last:
				a.New = append(a.New, added)
				tracked = append(tracked, profile.Interest{Draft: d, ID: added})
			default:
				a.Had = append(a.Had, added)
			}
		}
		return nil
	})
	return a, err
}

// Undo removes those of some interests that are still in a user's profile, and returns how many they were.
func Undo(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, added []profile.InterestID) (int, error) {
	interests, err := profile.InterestsAmong(ctx, db, user, id, added)
	if err != nil {
		return 0, err
	}
	return len(interests), edit.Remove(ctx, db, user, interests...)
}
