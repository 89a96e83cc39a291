package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/relevance"
)

// A FeedAlert is an alert as its user's feed gives it. A feed passes through other programs, so nothing in it comes from a private record.
type FeedAlert struct {
	// Paper is the public one. If there is none it has only its WorkID, and there are no reasons.
	library.Paper
	FoundAt time.Time
	Reasons []Reason
	// Withheld are the kinds of the reasons that cannot be given, since they rest on a private record.
	Withheld []profile.Kind
}

// ForFeed returns a user's alerts for the feed of one profile: with only its reasons, and without what the user's own records say.
// The feed is the user's own, so it has every alert. What other people are told goes through Publish.
func ForFeed(ctx context.Context, db postgres.DB, alerts []Alert, user account.UserID, of profile.ID) ([]FeedAlert, error) {
	var works []library.WorkID
	for _, a := range alerts {
		works = append(works, a.WorkID)
		for _, r := range a.Reasons {
			works = append(works, r.Work)
		}
	}
	views, err := viewsOf(ctx, db, user, works)
	if err != nil {
		return nil, err
	}
	shared := make([]FeedAlert, len(alerts))
	for i, a := range alerts {
		s := &shared[i]
		s.WorkID, s.FoundAt = a.WorkID, a.FoundAt
		if !views[a.WorkID].hasPublicRecord() {
			continue
		}
		s.Paper = views[a.WorkID].public
		for _, r := range a.Reasons {
			if r.ProfileID != of {
				continue
			}
			if given, ok := r.fromPublicRecords(views[a.WorkID], views[r.Work]); ok {
				s.Reasons = append(s.Reasons, given)
			} else if !slices.Contains(s.Withheld, r.Kind) {
				s.Withheld = append(s.Withheld, r.Kind)
			}
		}
	}
	return shared, nil
}

// workViews are a work's public paper, which is zero if it is private, and the paper that one user sees.
type workViews struct{ public, own library.Paper }

// viewsOf returns the views under the ids that it is given, even if those works have been merged into others since.
func viewsOf(ctx context.Context, db postgres.DB, user account.UserID, works []library.WorkID) (map[library.WorkID]workViews, error) {
	works = library.Distinct(works)
	current, err := library.CurrentIDs(ctx, db, works)
	if err != nil {
		return nil, fmt.Errorf("follow merged works: %w", err)
	}
	public, err := library.Papers(ctx, db, library.Public, current)
	if err != nil {
		return nil, err
	}
	own, err := library.Papers(ctx, db, user, current)
	views := make(map[library.WorkID]workViews, len(works))
	for i, work := range works {
		views[work] = workViews{public[current[i]], own[current[i]]}
	}
	return views, err
}

func (v workViews) hasPublicRecord() bool { return v.public.ID != 0 }

// hasPrivateRecord reports whether the user's own records add to the work.
func (v workViews) hasPrivateRecord() bool { return v.own.ID != v.public.ID }

func (r Reason) isCloseToDescription() bool {
	return r.Likeness != nil && r.Nearest == relevance.Description
}

// fromPublicRecords returns as much of a reason as public records support, and false if that is nothing.
// found is the work that the reason is for, and named the seed or tracked work that it names.
func (r Reason) fromPublicRecords(found, named workViews) (Reason, bool) {
	if r.Kind == profile.Keywords && found.hasPrivateRecord() && !r.AtPubMed {
		shown := found.public.Title + "\n" + found.public.Abstract
		r.Evidence = slices.DeleteFunc(slices.Clone(r.Evidence), func(e query.Evidence) bool {
			return e.Purpose != "" || slices.ContainsFunc(e.Words, func(word string) bool { return !strings.Contains(shown, word) })
		})
		return r, len(r.Evidence) > 0
	}
	// A description may be taken from a draft, so it is as private as one.
	if r.isCloseToDescription() {
		return r, false
	}
	if r.Work == 0 {
		return r, true
	}
	if named.public.WorkID == 0 {
		return r, false
	}
	namedWasPrivate := r.Title != named.public.Title // the reason has the title of the record that it was found on
	if namedWasPrivate || named.hasPrivateRecord() || found.hasPrivateRecord() {
		r.Title, r.SelfCitation, r.Sentence = named.public.Title, false, ""
		if r.Likeness != nil {
			r.Likeness = r.withoutOverlap()
		}
	}
	return r, true
}
