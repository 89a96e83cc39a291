package main

import (
	"context"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// importAndMatch imports news and matches it. It returns the records' works, in order.
func (bed testbed) importAndMatch(ctx context.Context, news []paper.Record) ([]library.WorkID, error) {
	works, err := importRecords(ctx, bed.pool, news, false)
	if err == nil {
		err = bed.encodeAll(ctx)
	}
	if err != nil {
		return nil, err
	}
	return works, match.All(ctx, bed.pool, bed.encoder)
}

// endWeek makes the background a week older, so that it is taken again as it would be in a real week.
func (bed testbed) endWeek(ctx context.Context) error {
	// The weeks also pass quicker than Postgres notices that its tables have grown.
	return postgres.Exec(ctx, bed.pool, `
		UPDATE background SET taken_at = taken_at - interval '7 days';
		ANALYZE ratings, reasons (user_id, work_id, profile_id), alerts (user_id, work_id),
			models (profile_id), paper_vectors (paper_id), paper_meanings (paper_id)`)
}

// A suggestion is a work that a reader has been sent.
type suggestion struct {
	UserID    account.UserID
	ProfileID profile.ID
	WorkID    library.WorkID
}

func (bed testbed) suggestionsSince(ctx context.Context, since time.Time) ([]suggestion, error) {
	return postgres.All[suggestion](ctx, bed.pool, `
		SELECT user_id, profile_id, work_id FROM reasons WHERE created_at >= $1 ORDER BY profile_id, work_id`, since)
}

func (bed testbed) rate(ctx context.Context, s suggestion, wanted bool) error {
	rating := relevance.NotForMe
	if wanted {
		rating = relevance.MoreLikeThis
	}
	return relevance.Rate(ctx, bed.pool, s.UserID, s.ProfileID, s.WorkID, rating)
}
