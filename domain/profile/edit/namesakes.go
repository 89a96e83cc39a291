package edit

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// JudgeAuthorship records which works are by the person whom a user follows under a name. The papers that
// wait because of the name are judged again, and one that was sent leaves the list if it is now known to be a namesake's.
func JudgeAuthorship(ctx context.Context, db postgres.DB, user account.UserID, name string, verdicts map[library.WorkID]profile.Verdict) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		asked := slices.Sorted(maps.Keys(verdicts))
		works, err := library.Pin(ctx, tx, asked)
		if err != nil {
			return err
		}
		visible, err := library.Papers(ctx, tx, user, works)
		if err != nil {
			return err
		}
		present := map[library.WorkID]profile.Verdict{}
		var disowned []library.WorkID
		for i, work := range works {
			if visible[work].WorkID == 0 {
				return postgres.ErrNotFound
			}
			present[work] = verdicts[asked[i]]
			if present[work] == profile.NotTheirs {
				disowned = append(disowned, work)
			}
		}
		followers, err := profile.SetVerdicts(ctx, tx, user, name, present)
		if err != nil {
			return err
		}
		if len(followers) == 0 {
			return invalid.Input("You no longer follow “%s”, so there is nothing to change.", name)
		}
		for _, i := range followers {
			change := inbox.Change{
				UserID: user, ProfileID: i.ProfileID, Cause: inbox.Edited,
				Ended: map[profile.InterestID]string{i.ID: i.Value}, Resumed: i.ID, Disowned: disowned,
			}
			if err := reconsider(ctx, tx, change); err != nil {
				return err
			}
		}
		return nil
	})
}
