package relevance

import (
	"context"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A GivenRating is what a user has said of a paper in one profile.
type GivenRating struct {
	library.Paper
	ProfileID profile.ID
	Profile   string
	Rating    Rating
	RatedAt   time.Time
}

// RatingsOf returns a page of a user's ratings in one of their profiles or, for 0, in all, the latest first.
func RatingsOf(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, page library.Page) ([]GivenRating, error) {
	return readRatings(ctx, db, user, `
		LATERAL (SELECT * FROM ratings WHERE profile_id = p.id ORDER BY rated_at DESC, work_id LIMIT $3::int + $4::int) g
		WHERE p.user_id = $1 AND $2::bigint IN (0, p.id) ORDER BY rated_at DESC, work_id, p.id LIMIT $3 OFFSET $4`, id, page.Size, page.Offset)
}

// A RatingKey tells one of a user's ratings from the others.
type RatingKey struct {
	Work    library.WorkID
	Profile profile.ID
}

// RatingsAfter is RatingsOf in the order of their keys, which rating a paper again does not change.
func RatingsAfter(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, after RatingKey, limit int) ([]GivenRating, error) {
	return readRatings(ctx, db, user, `
		LATERAL (SELECT * FROM ratings WHERE profile_id = p.id AND work_id >= $3 AND (work_id, profile_id) > ($3, $4) ORDER BY work_id LIMIT $5) g
		WHERE p.user_id = $1 AND $2::bigint IN (0, p.id) ORDER BY work_id, p.id LIMIT $5`, id, after.Work, after.Profile, limit)
}

// readRatings returns, with their papers, the ratings that the rest of a query picks for the profiles p. Its $1 is the user.
func readRatings(ctx context.Context, db postgres.DB, user account.UserID, rest string, args ...any) ([]GivenRating, error) {
	given, err := postgres.All[GivenRating](ctx, db, `
		SELECT p.id AS profile_id, p.name AS profile, work_id, CASE WHEN wanted THEN 'more' ELSE 'less' END AS rating, rated_at
		FROM profiles p, `+rest, append([]any{user}, args...)...)
	if err != nil {
		return nil, fmt.Errorf("list ratings: %w", err)
	}
	works := make([]library.WorkID, len(given))
	for i, g := range given {
		works[i] = g.WorkID
	}
	papers, err := library.Papers(ctx, db, user, works)
	for i, g := range given {
		// A work that has merged since the first read keeps its id, which is its place in the list.
		given[i].Paper = papers[g.WorkID]
		given[i].WorkID = g.WorkID
	}
	return given, err
}
