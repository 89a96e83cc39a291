package inbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A DropCause says what a user did to an interest.
type DropCause string

// The causes of a drop.
const (
	Edited         DropCause = "edited"
	Removed        DropCause = "removed"
	ProfileDeleted DropCause = "profile deleted"
)

// A Drop is a reason that went because its interest was changed.
type Drop struct {
	WorkID     library.WorkID
	ProfileID  profile.ID
	InterestID profile.InterestID
	// The names are as they were then.
	ProfileName, InterestName string
	Cause                     DropCause
	DroppedAt                 time.Time
}

// A Change is something that a user has just done to the interests of one profile.
type Change struct {
	UserID    account.UserID
	ProfileID profile.ID
	// Ended names the interests whose reasons no longer hold, for the cause given. If the profile is being deleted, none does.
	Ended map[profile.InterestID]string
	Cause DropCause
	// Resumed is an interest that has been edited or restored, so that what it dropped before may come back.
	Resumed profile.InterestID
	// Disowned are works that turn out not to be by the person whom an ended interest follows.
	Disowned []library.WorkID
}

// correctionPeriod is how long a paper that a profile has dropped can be brought back by any interest of that profile.
// So it does not matter whether a mistyped query is removed before or after the right one is added.
const correctionPeriod = 24 * time.Hour

// endedReasons picks the reasons r that a change ends. Those that a digest has taken stay, unless the author has turned out to be a namesake.
const endedReasons = `r.user_id = @user AND r.profile_id = @profile AND (@whole_profile OR r.interest_id = ANY (@ended))
	AND (EXISTS (SELECT FROM alerts a WHERE (a.user_id, a.work_id) = (r.user_id, r.work_id) AND a.digest_id IS NULL)
	     OR r.kind IN ('author', 'citers') AND coalesce((r.detail->>'work')::bigint, r.work_id) = ANY (@disowned))`

func (c Change) arguments() pgx.NamedArgs {
	return pgx.NamedArgs{
		"user": c.UserID, "profile": c.ProfileID, "whole_profile": c.Cause == ProfileDeleted,
		"ended": slices.Collect(maps.Keys(c.Ended)), "resumed": c.Resumed, "disowned": c.Disowned,
		"correction_period": correctionPeriod, "undo_period": profile.UndoPeriod,
	}
}

// Affected returns the works that a change may drop or bring back.
func (c Change) Affected(ctx context.Context, db postgres.DB) ([]library.WorkID, error) {
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM reasons r WHERE `+endedReasons+`
		UNION
		SELECT work_id FROM dropped_reasons WHERE user_id = @user AND profile_id = @profile
		AND dropped_at > now() - CASE interest_id WHEN @resumed THEN @undo_period::interval ELSE @correction_period::interval END
		ORDER BY work_id`, c.arguments())
	if err != nil {
		return nil, fmt.Errorf("find the waiting papers: %w", err)
	}
	return works, nil
}

// Replace drops the reasons that a change ends, and adds what the profile now finds among the affected works.
// An alert that is left without a reason keeps its state, so it is as it was if one comes back.
func Replace(ctx context.Context, tx pgx.Tx, c Change, affected []library.WorkID, findings []Finding) error {
	drops, err := postgres.All[Drop](ctx, tx, `
		DELETE FROM reasons r WHERE `+endedReasons+`
		RETURNING work_id, profile_id, coalesce(interest_id, 0) AS interest_id, clock_timestamp() AS dropped_at`, c.arguments())
	if err != nil {
		return fmt.Errorf("drop reasons: %w", err)
	}
	for i, d := range drops {
		drops[i].InterestName, drops[i].Cause = c.Ended[d.InterestID], c.Cause
	}
	if err := addDrops(ctx, tx, c.UserID, drops); err != nil {
		return err
	}
	if err := addReasons(ctx, tx, c.UserID, findings); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		DELETE FROM dropped_reasons d WHERE user_id = $1 AND profile_id = $2
		AND EXISTS (SELECT FROM reasons r WHERE (r.user_id, r.work_id, r.interest_id) = (d.user_id, d.work_id, d.interest_id))`,
		c.UserID, c.ProfileID); err != nil {
		return fmt.Errorf("forget the reasons that came back: %w", err)
	}
	return reconcile(ctx, tx, c.UserID, affected)
}

// addDrops stores drops under their profiles' present names.
func addDrops(ctx context.Context, tx pgx.Tx, user account.UserID, drops []Drop) error {
	if len(drops) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO dropped_reasons (user_id, work_id, profile_id, interest_id, profile_name, interest_name, cause, dropped_at)
		SELECT DISTINCT ON ("WorkID", p.id, "InterestID") $1::bigint, "WorkID", p.id, "InterestID", p.name, "InterestName", "Cause", "DroppedAt"
		FROM json_to_recordset($2) d ("WorkID" bigint, "ProfileID" bigint, "InterestID" bigint, "InterestName" text, "Cause" text, "DroppedAt" timestamptz)
		JOIN profiles p ON p.id = "ProfileID"
		ON CONFLICT (user_id, work_id, profile_id, interest_id) DO UPDATE
		SET profile_name = excluded.profile_name, interest_name = excluded.interest_name, cause = excluded.cause, dropped_at = excluded.dropped_at`,
		user, drops); err != nil {
		return fmt.Errorf("record dropped reasons: %w", err)
	}
	return nil
}

// FoundBefore returns those of the works that an interest has, or once had, a reason for.
func FoundBefore(ctx context.Context, db postgres.DB, i profile.Interest, works []library.WorkID) ([]library.WorkID, error) {
	return postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM reasons WHERE user_id = $1 AND work_id = ANY ($2) AND interest_id = $3
		UNION SELECT work_id FROM dropped_reasons WHERE user_id = $1 AND work_id = ANY ($2) AND interest_id = $3`, i.UserID, works, i.ID)
}
