package lab

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

const findingColumns = `r.profile_id, coalesce(r.interest_id, 0) AS interest_id, r.work_id, r.detail AS reason`

// shownReasons are the reasons r that a lab sees of the profile $1, which was shared at $2. Those from before then, or from another profile,
// count only if their interest is still as it was.
const shownReasons = `reasons r WHERE r.profile_id = $1 AND EXISTS (SELECT FROM papers WHERE id = r.work_id AND owner_id IS NULL OFFSET 0)
	AND (r.created_at >= $2 AND r.moved_at IS NULL
	     OR EXISTS (SELECT FROM active_interests i WHERE (i.id, i.profile_id) = (r.interest_id, $1) AND i.since <= r.created_at OFFSET 0))`

// findingsFor returns what the lab may know of the profile's reasons for some works, the strongest first.
func (s Shared) findingsFor(ctx context.Context, db postgres.DB, works []library.WorkID) ([]inbox.Finding, error) {
	findings, err := postgres.All[inbox.Finding](ctx, db, `
		SELECT `+findingColumns+` FROM `+shownReasons+` AND r.user_id = $3 AND r.work_id = ANY ($4) ORDER BY strength DESC`,
		s.ProfileID, s.SharedAt, s.Owner, works)
	if err != nil {
		return nil, fmt.Errorf("read a shared profile's reasons: %w", err)
	}
	return inbox.Publish(ctx, db, s.Owner, findings)
}

// Latest returns a page of the public papers that a shared profile has found, the newest first, with the marks and ratings of the member who asks.
// It counts them as far as the page's Reach.
func Latest(ctx context.Context, db postgres.DB, user account.UserID, s Shared, page library.Page) ([]inbox.Alert, int, error) {
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM (SELECT work_id, created_at, strength FROM `+shownReasons+` ORDER BY created_at DESC LIMIT 2 * $3) latest
		GROUP BY work_id ORDER BY max(created_at) DESC, sum(strength) DESC, work_id LIMIT $3`, s.ProfileID, s.SharedAt, page.Reach())
	if err != nil {
		return nil, 0, fmt.Errorf("list what a shared profile has found: %w", err)
	}
	findings, err := s.findingsFor(ctx, db, library.Cut(works, page))
	if err != nil {
		return nil, 0, err
	}
	papers, err := library.InOrder(ctx, db, user, library.Cut(works, page))
	if err != nil {
		return nil, 0, err
	}
	ratings, err := ratingsIn(ctx, db, s.RatesIn(), library.Cut(works, page))
	if err != nil {
		return nil, 0, err
	}
	reasons := map[library.WorkID][]inbox.Reason{}
	for _, f := range findings {
		reasons[f.WorkID] = append(reasons[f.WorkID], f.Reason)
	}
	var alerts []inbox.Alert
	for _, p := range papers {
		if len(reasons[p.WorkID]) > 0 {
			alerts = append(alerts, inbox.Alert{Paper: p, Reasons: reasons[p.WorkID], Rating: ratings[p.WorkID]})
		}
	}
	return alerts, len(works), nil
}

// ratingsIn returns the ratings that one profile has for some works.
func ratingsIn(ctx context.Context, db postgres.DB, id profile.ID, works []library.WorkID) (map[library.WorkID]relevance.Rating, error) {
	ratings, err := postgres.Value[map[library.WorkID]relevance.Rating](ctx, db, `
		SELECT coalesce(json_object_agg(work_id, CASE WHEN wanted THEN $3::text ELSE $4::text END), '{}')
		FROM ratings WHERE profile_id = $1 AND work_id = ANY ($2)`, id, works, relevance.MoreLikeThis, relevance.NotForMe)
	if err != nil {
		return nil, fmt.Errorf("read a member's ratings: %w", err)
	}
	return ratings, nil
}

// A Verdict is what a lab's profile has made of a work, as one of its followers may know it.
type Verdict struct {
	// Findings are its reasons for the work, whenever it found them, in terms of the follower's profile.
	Findings []inbox.Finding
	// Waiting is set if the work has yet to be tried against the profile, or relayed.
	Waiting bool
}

// VerdictOn returns the verdict of the shared profile that follower, one of the user's own profiles, stands for.
func VerdictOn(ctx context.Context, db postgres.DB, user account.UserID, follower profile.Profile, work library.WorkID) (v Verdict, err error) {
	s, err := GetShared(ctx, db, user, follower.SharedID)
	if err != nil {
		return v, err
	}
	// The steps are asked in the order in which a work takes them, so that one which moves on meanwhile is not missed.
	unmatched, err := match.WaitingInPublic(ctx, db, s.Owner, work)
	if err != nil {
		return v, err
	}
	findings, err := s.findingsFor(ctx, db, []library.WorkID{work})
	if err != nil {
		return v, err
	}
	for _, f := range findings {
		f.ProfileID = follower.ID
		v.Findings = append(v.Findings, f)
	}
	unrelayed, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM relays WHERE profile_id = $1 AND work_id = $2)`, follower.ID, work)
	v.Waiting = unmatched || (unrelayed && len(findings) > 0)
	return v, err
}
