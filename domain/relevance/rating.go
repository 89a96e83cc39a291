package relevance

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Rating is what a user has said of a paper.
type Rating string

// The ratings.
const (
	Unrated      Rating = ""
	MoreLikeThis Rating = "more"
	NotForMe     Rating = "less"
)

// Ratings lists the ratings in the order in which they are offered.
var Ratings = []Rating{MoreLikeThis, NotForMe}

// Rate gives a work a rating, or takes it back, in one of a user's profiles. For profile 0 it does
// so in each that lists the work or has rated it. It returns postgres.ErrNotFound if there is none.
func Rate(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, work library.WorkID, rating Rating) error {
	if rating != Unrated && !slices.Contains(Ratings, rating) {
		return invalid.Input("There is no rating called “%s”.", rating)
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		paper, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return err
		}
		profiles, err := postgres.Column[profile.ID](ctx, tx, `
			SELECT id FROM profiles p WHERE user_id = $1 AND (id = $2 OR $2 = 0 AND (
				EXISTS (SELECT FROM reasons WHERE user_id = $1 AND profile_id = p.id AND work_id = $3) OR
				EXISTS (SELECT FROM ratings WHERE profile_id = p.id AND work_id = $3)))`, user, id, paper.WorkID)
		switch {
		case err != nil:
			return fmt.Errorf("find the profiles to rate in: %w", err)
		case len(profiles) == 0:
			return postgres.ErrNotFound
		case rating == Unrated:
			return postgres.Exec(ctx, tx, `DELETE FROM ratings WHERE profile_id = ANY ($1) AND work_id = $2`, profiles, paper.WorkID)
		}
		return postgres.Exec(ctx, tx, `
			INSERT INTO ratings (profile_id, work_id, wanted) SELECT unnest($1::bigint[]), $2, $3
			ON CONFLICT (profile_id, work_id) DO UPDATE SET wanted = $3, rated_at = excluded.rated_at`,
			profiles, paper.WorkID, rating == MoreLikeThis)
	})
}

// RatingOf returns what a user last said of a work, in any of their profiles.
func RatingOf(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (Rating, error) {
	return postgres.Value[Rating](ctx, db, `SELECT rating_of($1, $2)`, user, work)
}
