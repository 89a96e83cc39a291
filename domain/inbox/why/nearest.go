package why

import (
	"context"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// Nearest is one profile, and what it makes of a work today.
type Nearest struct {
	Profile profile.Profile
	// Lists is set if the work is in the profile's list. The matcher is then not asked.
	Lists bool
	match.Fit
}

// Wants reports whether the profile lists the work, or would if it were news today.
func (n Nearest) Wants() bool { return n.Lists || len(n.Findings) > 0 }

// Hit returns the oldest interest that the work satisfies, or nil.
func (n Nearest) Hit() *profile.Interest {
	if len(n.Hits) == 0 {
		return nil
	}
	return new(slices.MinFunc(n.Hits, func(a, b profile.Interest) int { return a.Since.Compare(b.Since) }))
}

// Example returns the seed, the description, or the liked or saved paper, for whose sake the profile would suggest the work. It may be the work itself.
func (n Nearest) Example() relevance.Example {
	if n.Verdict.Itself.WorkID != 0 {
		return n.Verdict.Itself
	}
	return n.Verdict.Nearest
}

// Since returns the date of the interest or the example for which the profile wants a work that it does not list.
func (n Nearest) Since() time.Time {
	if hit := n.Hit(); hit != nil {
		return hit.Since
	}
	return n.Example().ChangedAt
}

// closeness is a key that orders profiles: first those that want the work, among them one that is not paused,
// then one with a hit, then one with a score, and last by the score's share of the threshold.
func (n Nearest) closeness() []float64 {
	var shareOfThreshold float64
	if n.Verdict != nil && n.Verdict.Threshold > 0 {
		shareOfThreshold = n.Verdict.Relevance / n.Verdict.Threshold
	}
	return []float64{
		oneIf(n.Wants()), oneIf(n.Wants() && !n.Profile.Paused), oneIf(len(n.Hits) > 0), oneIf(n.Verdict != nil), shareOfThreshold,
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// findNearest sets the answer's Rating, Nearest and findings.
func (a *Answer) findNearest(ctx context.Context, db postgres.DB, user account.UserID) (err error) {
	if a.Rating, err = relevance.RatingOf(ctx, db, user, a.WorkID); err != nil {
		return err
	}
	profiles, err := profile.ListWithFollowed(ctx, db, user)
	if err != nil {
		return err
	}
	var fits []match.Fit
	if a.Alert == nil {
		if fits, err = a.fits(ctx, db, user, profiles); err != nil {
			return err
		}
	}
	for _, p := range profiles {
		lists := a.Alert != nil && slices.ContainsFunc(a.Alert.Reasons, func(r inbox.Reason) bool { return r.ProfileID == p.ID })
		n := Nearest{Profile: p, Lists: lists}
		if at := slices.IndexFunc(fits, func(fit match.Fit) bool { return fit.ProfileID == p.ID }); at >= 0 {
			n.Fit = fits[at]
			a.findings = append(a.findings, n.Findings...)
		}
		if slices.Compare(n.closeness(), a.Nearest.closeness()) > 0 {
			a.Nearest = n
		}
	}
	return nil
}

// fits tries the work against the user's own profiles.
// Of a lab's it gives only the findings, since the rest may tell of its owner's private papers.
func (a *Answer) fits(ctx context.Context, db postgres.DB, user account.UserID, profiles []profile.Profile) ([]match.Fit, error) {
	var own []profile.ID
	var followed []match.Fit
	for _, p := range profiles {
		if p.Follows == 0 {
			own = append(own, p.ID)
			continue
		}
		verdict, err := lab.VerdictOn(ctx, db, user, p, a.WorkID)
		if err != nil {
			return nil, err
		}
		a.FollowsLab, a.Unmatched = true, a.Unmatched || verdict.Waiting
		followed = append(followed, match.Fit{ProfileID: p.ID, WorkID: a.WorkID, Findings: verdict.Findings})
	}
	fits, err := match.Fits(ctx, db, user, own, []library.WorkID{a.WorkID})
	return append(fits, followed...), err
}
