package inbox

import (
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

type alertKey struct {
	UserID account.UserID
	WorkID library.WorkID
}

// An earlierAlert is one that a user has for a work that is found again.
type earlierAlert struct {
	alertKey
	State            State
	Listed, InDigest bool
	Reasons          []earlierReason
}

type earlierReason struct {
	reasonKey
	// Cited is the tracked work, for a citation.
	Cited library.WorkID
}

type profileSettings struct {
	ID                     profile.ID
	Paused, DetailsAreNews bool
}

// A situation is what is stored about the users and works of some intakes: all that their decisions depend on.
type situation struct {
	alerts   map[alertKey]earlierAlert
	known    map[alertKey]Cause
	profiles map[profile.ID]profileSettings
}

func readSituation(ctx context.Context, db postgres.DB, intakes []*Intake) (situation, error) {
	var users []account.UserID
	var keys alertKeys
	for _, in := range intakes {
		users = append(users, in.UserID)
		for _, work := range in.works {
			keys.add(in.UserID, work)
		}
	}
	works := slices.Compact(slices.Sorted(slices.Values(keys.works)))
	alerts, err := postgres.All[earlierAlert](ctx, db, `
		SELECT user_id, work_id, state, listed, digest_id IS NOT NULL AS in_digest, (
			SELECT json_agg(json_build_object('ProfileID', profile_id, 'InterestID', CASE WHEN kind <> 'seed' THEN interest_id END,
			                                  'Cited', CASE kind WHEN 'citation' THEN detail->'work' END))
			FROM reasons r WHERE (r.user_id, r.work_id) = (a.user_id, a.work_id)) AS reasons
		FROM unnest($1::bigint[], $2::bigint[]) asked (user_id, work_id) JOIN alerts a USING (user_id, work_id)`, keys.users, keys.works)
	if err != nil {
		return situation{}, fmt.Errorf("read earlier alerts: %w", err)
	}
	known, err := postgres.All[struct {
		alertKey
		How Cause
	}](ctx, db, `
		SELECT user_id, work_id, how FROM known_works WHERE user_id = ANY ($1) AND work_id = ANY ($2)
		ORDER BY rank DESC -- the lowest rank comes last, and so stays in the map`, users, works)
	if err != nil {
		return situation{}, fmt.Errorf("read what users already have: %w", err)
	}
	profiles, err := postgres.All[profileSettings](ctx, db, `
		SELECT p.id, p.paused, coalesce(followed.details_are_news, p.details_are_news) AS details_are_news
		FROM profiles p LEFT JOIN profiles followed ON followed.id = p.follows_id WHERE p.user_id = ANY ($1)`, users)
	if err != nil {
		return situation{}, fmt.Errorf("read profiles: %w", err)
	}
	s := situation{alerts: map[alertKey]earlierAlert{}, known: map[alertKey]Cause{}, profiles: map[profile.ID]profileSettings{}}
	for _, a := range alerts {
		s.alerts[a.alertKey] = a
	}
	for _, k := range known {
		s.known[k.alertKey] = k.How
	}
	for _, p := range profiles {
		s.profiles[p.ID] = p
	}
	return s, nil
}

// A decision is what becomes of one work of an intake.
type decision struct {
	work library.WorkID
	// newFindings are the indexes of the intake's findings that are not among the work's reasons yet.
	newFindings []int
	// state is empty unless an alert is created, or replaces an earlier one. Novelty may still turn pending into held.
	state State
	cause Cause
	// cites has the titles of the tracked works that a paper which was already sent turns out to cite.
	cites []string
	// wanted is set if a profile that is not paused has a new finding, or had one that is dropped and may come back.
	wanted bool

	// These sum up the new findings.
	hit, detailsAreNews bool
	strength            float64
}

// decide returns a decision for each work of a prepared intake that needs something stored.
func (s situation) decide(in *Intake) (decisions []decision) {
	// dropped has every work with a dropped hit. It is true if a profile that is not paused had that hit.
	dropped := map[library.WorkID]bool{}
	for _, drop := range in.Dropped {
		dropped[drop.WorkID] = dropped[drop.WorkID] || !s.profiles[drop.ProfileID].Paused
	}
	next := 0 // the findings are in the same order as the works
	for _, work := range in.works {
		key := alertKey{in.UserID, work}
		earlier := s.alerts[key]
		wantedBeforeDrop, isDropped := dropped[work]
		d := decision{work: work, wanted: wantedBeforeDrop}
		reasons := slices.Clip(earlier.Reasons)
		for ; next < len(in.Findings) && in.Findings[next].WorkID == work; next++ {
			f := &in.Findings[next]
			reasons = d.addFinding(f, next, s.profiles[f.ProfileID], earlier.InDigest, reasons)
		}
		found := len(d.newFindings) > 0 || isDropped
		isFirstAlert := earlier.State == ""
		getsAnotherChance := d.wanted && !earlier.InDigest && (earlier.State == StateSkipped || !earlier.Listed)
		switch {
		case found && (isFirstAlert || getsAnotherChance):
			d.state, d.cause = s.initialState(key, d.wanted)
		case !found && isFirstAlert:
			d.state, d.cause = StateSkipped, in.Passed[work]
		case len(d.newFindings) == 0:
			continue
		}
		decisions = append(decisions, d)
	}
	return decisions
}

// addFinding counts a finding into the decision and returns the work's reasons with it, unless it is among those already.
// Only a reason that is new can start an alert, so matching a work again sends nothing twice.
func (d *decision) addFinding(f *Finding, index int, settings profileSettings, inDigest bool, reasons []earlierReason) []earlierReason {
	reason := earlierReason{reasonKey: f.key()}
	if slices.ContainsFunc(reasons, func(r earlierReason) bool { return r.reasonKey == reason.reasonKey }) {
		return reasons
	}
	if f.Reason.Kind == profile.Citation {
		reason.Cited = f.Reason.Work
	}
	d.newFindings = append(d.newFindings, index)
	d.detailsAreNews = d.detailsAreNews || settings.DetailsAreNews
	if settings.Paused {
		return append(reasons, reason)
	}
	d.wanted = true
	d.hit = d.hit || f.Reason.isHit()
	d.strength += f.Reason.strength()
	// A work that is tracked in two profiles gets one notice.
	toldBefore := slices.ContainsFunc(reasons, func(r earlierReason) bool { return r.Cited == reason.Cited })
	if inDigest && reason.Cited != 0 && !toldBefore {
		d.cites = append(d.cites, f.Reason.Title)
	}
	return append(reasons, reason)
}

// initialState returns the state in which an alert starts. A pending one may yet be held back as a repeat.
func (s situation) initialState(key alertKey, wantedByActiveProfile bool) (State, Cause) {
	switch how := s.known[key]; {
	case how != "":
		return StateSkipped, how
	case !wantedByActiveProfile:
		return StateSkipped, WhilePaused
	}
	return StatePending, Found
}
