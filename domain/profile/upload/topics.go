package upload

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/relevance"
)

// A Filled is a profile that has interests which an upload added.
type Filled struct {
	ProfileID profile.ID
	Added     int
}

// Filled returns the profiles that the upload's interests are in now, the one with most of them first.
func (u Upload) Filled(ctx context.Context, db postgres.DB) ([]Filled, error) {
	filled, err := postgres.All[Filled](ctx, db, `
		SELECT profile_id, count(*) AS added FROM interests WHERE user_id = $1 AND upload_id = $2 AND removed_at IS NULL
		GROUP BY profile_id ORDER BY added DESC, profile_id`, u.UserID, u.ID)
	if err != nil {
		return nil, fmt.Errorf("find the profiles that an import filled: %w", err)
	}
	return filled, nil
}

// A Choice is what the user wants for one topic.
type Choice struct {
	Name string
	Keep bool
}

// KeepTopics renames the upload's topics and drops those that are not kept, all or none. A topic without a choice stays as it is.
// If there is an amount, the kept topics share that many suggestions a week.
func (u Upload) KeepTopics(ctx context.Context, db postgres.DB, choices map[profile.ID]Choice, amount *int) error {
	return account.WithLock(ctx, db, u.UserID, func(tx pgx.Tx) error {
		filled, err := u.Filled(ctx, tx)
		if err != nil {
			return err
		}
		var kept []profile.ID
		// Every old name is given up first, so that one topic can take the name of another.
		for _, f := range filled {
			switch choice, chosen := choices[f.ProfileID]; {
			case !chosen:
			case choice.Keep:
				kept = append(kept, f.ProfileID)
				err = profile.Rename(ctx, tx, u.UserID, f.ProfileID, rand.Text())
			default:
				err = u.dropTopic(ctx, tx, f.ProfileID)
			}
			if err != nil {
				return err
			}
		}
		for _, id := range kept {
			if err := profile.Rename(ctx, tx, u.UserID, id, choices[id].Name); err != nil {
				return err
			}
		}
		if amount == nil {
			return nil
		}
		return relevance.ShareAmount(ctx, tx, u.UserID, kept, *amount)
	})
}

// dropTopic takes the seeds that the upload added out of a profile. Their papers stay imported, and another import offers them again.
func (u Upload) dropTopic(ctx context.Context, tx pgx.Tx, id profile.ID) error {
	added, err := postgres.Column[profile.InterestID](ctx, tx, `
		SELECT id FROM interests WHERE profile_id = $1 AND upload_id = $2 AND version = 1`, id, u.ID)
	if err != nil {
		return fmt.Errorf("list what an import added: %w", err)
	}
	return edit.Erase(ctx, tx, u.UserID, added)
}
