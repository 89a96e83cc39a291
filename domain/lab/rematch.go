package lab

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A change of interests leaves alone the reasons that the owner has been emailed, while a follower may still be waiting for those papers.
// So wherever a change may have touched a follower's paper, the matcher is asked what the profile makes of it now.

// profileChanged takes the place of a work's id in a relay that says that the shared profile's interests may have changed.
const profileChanged library.WorkID = 0

// isOutdated holds for a reason r whose interest has left the profile @followed, or has been edited since the paper was found.
// A watched address keeps its finds through an edit.
const isOutdated = `(r.interest_id IS NOT NULL AND NOT EXISTS (
	SELECT FROM active_interests i WHERE (i.id, i.profile_id) = (r.interest_id, @followed) AND (i.since <= r.created_at OR i.kind = 'url')))`

// unsentReasons are the follower's own reasons r that no digest has taken.
const unsentReasons = `reasons r JOIN alerts a USING (user_id, work_id) WHERE (r.user_id, r.profile_id) = (@user, @follower) AND a.digest_id IS NULL`

// recentDrops are the follower's own drops that a change can still undo.
const recentDrops = `dropped_reasons WHERE (user_id, profile_id) = (@user, @follower) AND dropped_at > now() - @undo_period::interval`

// relayAffectedWorks adds relays for the works that a change of interests may drop or bring back, if profileChanged is among the given works.
func (f follower) relayAffectedWorks(ctx context.Context, db postgres.DB, works []library.WorkID) error {
	if !slices.Contains(works, profileChanged) {
		return nil
	}
	if err := postgres.Exec(ctx, db, `
		INSERT INTO relays (profile_id, work_id) SELECT @follower, work_id FROM (
			SELECT work_id FROM `+unsentReasons+` AND `+isOutdated+` UNION SELECT work_id FROM `+recentDrops+`) affected`, f.arguments(nil)); err != nil {
		return fmt.Errorf("find the papers that a change affects: %w", err)
	}
	return nil
}

// matchAgain returns those of some pinned works whose stored reasons may be out of date, and what the profile finds among them today.
func (f follower) matchAgain(ctx context.Context, tx pgx.Tx, works, droppedByOwner []library.WorkID) ([]library.WorkID, []inbox.Finding, error) {
	arguments := f.arguments(works)
	arguments["dropped"] = droppedByOwner
	doubted, err := postgres.Column[library.WorkID](ctx, tx, `
		SELECT r.work_id FROM `+relayedReasons+` AND `+isOutdated+`
		UNION SELECT work_id FROM `+unsentReasons+` AND work_id = ANY (@works) AND (work_id = ANY (@dropped) OR `+isOutdated+`)
		UNION SELECT work_id FROM `+recentDrops+` AND work_id = ANY (@works)`, arguments)
	if err != nil {
		return nil, nil, fmt.Errorf("find the reasons that may be out of date: %w", err)
	}
	fits, err := match.Fits(ctx, tx, f.Owner, []profile.ID{f.Follows}, doubted)
	var findings []inbox.Finding
	for _, fit := range fits {
		findings = append(findings, fit.Findings...)
	}
	return doubted, findings, err
}

// mergeFindings adds those of more that name another work or another interest.
func mergeFindings(found, more []inbox.Finding) []inbox.Finding {
	for _, f := range more {
		if !slices.ContainsFunc(found, func(had inbox.Finding) bool { return had.WorkID == f.WorkID && had.InterestID == f.InterestID }) {
			found = append(found, f)
		}
	}
	return found
}
