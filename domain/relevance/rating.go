package relevance

import (
	"context"
	"errors"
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

// An Effect is what a rating does to the papers that a user gets.
type Effect string

// The effects.
const (
	// Learns means that a profile's suggestions move by it.
	Learns Effect = "learns"
	// LearnsButHits is for a dislike of a paper that was also a hit: suggestions move by it, but such hits will still come.
	LearnsButHits Effect = "learns but hits"
	// OnlyHits is for a dislike in a profile that suggests nothing.
	OnlyHits Effect = "only hits"
	// UnderClassic and OfSeed ratings are kept, but count for nothing as things stand.
	UnderClassic Effect = "classic"
	OfSeed       Effect = "seed"
)

// EffectOf says what a user's rating of a work does in one of their profiles or, for 0, in all that have it. It is empty if there is no rating.
func EffectOf(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, work library.WorkID) (Effect, error) {
	rated, err := postgres.All[struct{ Wanted, Classic, Seed, Suggests, Hit bool }](ctx, db, `
		SELECT wanted, taught.method = 'classic' AS classic,
		       EXISTS (SELECT FROM active_interests WHERE (profile_id, kind, work_id) = (taught.id, 'seed', $3)) AS seed,
		       EXISTS (SELECT FROM examples WHERE profile_id = taught.id AND kind <> 'disliked') AS suggests,
		       EXISTS (SELECT FROM reasons WHERE (user_id, work_id) = ($1, $3) AND profile_id IS NOT NULL AND kind <> 'seed') AS hit
		FROM profiles p JOIN ratings g ON g.profile_id = p.id JOIN profiles taught ON taught.id = coalesce(p.follows_id, p.id)
		WHERE p.user_id = $1 AND $2::bigint IN (0, p.id) AND g.work_id = $3 ORDER BY p.id`, user, id, work)
	if err != nil {
		return "", fmt.Errorf("find what a rating does: %w", err)
	}
	var effect Effect
	for _, r := range rated {
		switch {
		case r.Classic:
			effect = UnderClassic
		case r.Seed:
			effect = OfSeed
		case !r.Suggests:
			effect = OnlyHits
		case r.Hit && !r.Wanted:
			return LearnsButHits, nil
		default:
			return Learns, nil
		}
	}
	return effect, nil
}

// RatingIn returns the latest rating of a work in one of a user's profiles or, for 0, in any, with the profile that has it.
func RatingIn(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, work library.WorkID) (
	rating Rating, holder profile.ID, err error,
) {
	err = db.QueryRow(ctx, `
		SELECT CASE WHEN wanted THEN $4::text ELSE $5::text END, p.id FROM ratings JOIN profiles p ON p.id = profile_id
		WHERE user_id = $1 AND $2::bigint IN (0, p.id) AND work_id = $3 ORDER BY rated_at DESC LIMIT 1`,
		user, id, work, MoreLikeThis, NotForMe).Scan(&rating, &holder)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return "", 0, fmt.Errorf("read a rating: %w", err)
	}
	return rating, holder, nil
}
