package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Move is some interests going from one of a user's profiles to another.
type Move struct {
	UserID     account.UserID
	From, Into profile.ID
	Interests  []profile.InterestID
	// Whole is set if the profile is being merged. Its reasons that name no interest then go too.
	Whole bool
	Twins []profile.Twins
}

// movedReasons picks the reasons, or dropped ones, that change their profile or their interest.
const movedReasons = `user_id = @user AND profile_id IN (@from, @into) AND (
	profile_id = @from AND (@whole OR interest_id = ANY (@interests)) OR interest_id IN (SELECT "Spare" FROM twins))`

// Apply moves the interests' reasons, and the record of their dropped ones. It returns the works of those, which it pins.
// No alert is born or ends, so what waits goes on waiting and what was sent is not sent again.
func (m Move) Apply(ctx context.Context, tx pgx.Tx) ([]library.WorkID, error) {
	const (
		withTwins    = `WITH twins AS (SELECT * FROM json_to_recordset(@twins) t ("Kept" bigint, "Spare" bigint))`
		keptInterest = `coalesce((SELECT "Kept" FROM twins WHERE "Spare" = interest_id), interest_id)`
	)
	arguments := pgx.StrictNamedArgs{"user": m.UserID, "from": m.From, "into": m.Into, "whole": m.Whole, "interests": m.Interests,
		"twins": append([]profile.Twins{}, m.Twins...)}
	works, err := pinFound(ctx, tx, withTwins+`
		SELECT work_id FROM reasons WHERE `+movedReasons+` UNION SELECT work_id FROM dropped_reasons WHERE `+movedReasons, arguments)
	if err != nil {
		return nil, fmt.Errorf("find what moved interests have found: %w", err)
	}
	// The ORDER BY makes Postgres delete every row before it inserts the first, which could otherwise clash with one that is yet to go.
	// moved_at marks a work that the other profile has only through a move, which is history for its followers.
	if err := postgres.Exec(ctx, tx, withTwins+`, moved AS (DELETE FROM reasons WHERE `+movedReasons+` RETURNING *)
		INSERT INTO reasons (user_id, work_id, profile_id, interest_id, kind, strength, detail, created_at, moved_at)
		SELECT user_id, work_id, @into, `+keptInterest+`, kind, strength, detail, created_at, CASE
			WHEN profile_id = @into THEN moved_at
			WHEN NOT EXISTS (
				SELECT FROM reasons r WHERE (r.user_id, r.work_id, r.profile_id) = (moved.user_id, moved.work_id, @into) AND r.moved_at IS NULL
			) THEN statement_timestamp() END
		FROM moved ORDER BY created_at, strength DESC
		ON CONFLICT DO NOTHING`, arguments); err != nil {
		return nil, fmt.Errorf("move reasons: %w", err)
	}
	if err := postgres.Exec(ctx, tx, withTwins+`, moved AS (DELETE FROM dropped_reasons WHERE `+movedReasons+` RETURNING *)
		INSERT INTO dropped_reasons (user_id, work_id, profile_id, interest_id, profile_name, interest_name, cause, dropped_at)
		SELECT user_id, work_id, @into, `+keptInterest+`, profile_name, interest_name, cause, dropped_at FROM moved ORDER BY dropped_at DESC
		ON CONFLICT DO NOTHING`, arguments); err != nil {
		return nil, fmt.Errorf("move dropped reasons: %w", err)
	}
	return works, reconcile(ctx, tx, m.UserID, works)
}
