// Package why answers "Why didn't I get this?". It has no rules of its own: the inbox's record says what
// became of a paper, and where there is none, the matcher says what the user's profiles make of it today.
package why

import (
	"context"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/relevance"
	"citewatch/domain/text"
)

// An Outcome says where a paper's way to a user ended.
type Outcome string

// The outcomes that the inbox has a record of.
const (
	Sent    Outcome = "sent"
	Sending Outcome = "sending" // its digest is in the outbox
	Waiting Outcome = "waiting"
	NoMail  Outcome = "no-mail"
	Paused  Outcome = "paused"
	Held    Outcome = "held"
	Known   Outcome = "known"   // the record says how
	Skipped Outcome = "skipped" // the record says why
	Dropped Outcome = "dropped"
)

// The outcomes of a paper that the matcher has found no reason for, or not yet.
const (
	NeverCrawled    Outcome = "never-crawled"
	History         Outcome = "history"
	Matching        Outcome = "matching"
	BeforeInterest  Outcome = "before-interest"
	BeforeFollowing Outcome = "before-following"
	SinceRating     Outcome = "since-rating"
	WantedNow       Outcome = "wanted-now" // but not as things stood when it came
	RatedDown       Outcome = "rated-down"
	BelowThreshold  Outcome = "below-threshold"
	Unwanted        Outcome = "unwanted"
)

// An Answer is what became of one work for one user.
type Answer struct {
	library.Paper
	Outcome Outcome
	Inbox   inbox.Record
	// Alert is set if the work is in one of the user's lists.
	Alert *inbox.Alert
	// Nearest is the profile that lists or wants the work, or else comes nearest to it. It is zero if none has a say.
	Nearest Nearest
	// Rating is what the user last said of it, in any profile.
	Rating relevance.Rating
	// FollowsLab is set if a lab's profile was asked too.
	FollowsLab bool
	Arrival

	// findings are all the reasons for which the user's profiles want it today.
	findings []inbox.Finding
}

// An Arrival says how a work came to the library.
type Arrival struct {
	// Crawled is set if a source, an admin's import or one of the user's polls has served it.
	Crawled bool
	// ArrivedAt is when it last became news for the user, if it ever did.
	ArrivedAt *time.Time
	// Unmatched is set while the matcher has yet to see something about it.
	Unmatched bool
	// Unread is its language, if the user has left that out.
	Unread text.Language
}

// Of answers for a work that the user may see.
func Of(ctx context.Context, db postgres.DB, user account.User, work library.WorkID) (a Answer, err error) {
	if a.Paper, err = library.Get(ctx, db, user.ID, work); err != nil {
		return a, err
	}
	// The matcher's cursor is read before the inbox, so that a paper which is matched in between is not taken for one that was passed over.
	if a.Arrival, err = arrivalOf(ctx, db, user.ID, a.WorkID); err != nil {
		return a, fmt.Errorf("find out how work %d arrived: %w", a.WorkID, err)
	}
	if a.Inbox, err = inbox.RecordOf(ctx, db, user.ID, a.WorkID); err != nil {
		return a, err
	}
	alerts, _, err := inbox.List(ctx, db, user, inbox.Filter{Work: a.WorkID}, library.Page{})
	if err != nil {
		return a, err
	}
	if len(alerts) > 0 {
		a.Alert = &alerts[0]
	}
	if err := a.findNearest(ctx, db, user.ID); err != nil {
		return a, err
	}
	if a.Outcome = a.recordedOutcome(user); a.Outcome == "" {
		a.Outcome = a.unrecordedOutcome()
	}
	return a, nil
}

func arrivalOf(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (Arrival, error) {
	arrival, err := postgres.One[Arrival](ctx, db, `
		SELECT EXISTS (SELECT FROM records WHERE work_id = $2 AND owner_id IS NULL AND (origin = 'import' OR origin LIKE 'source:%'))
		       OR EXISTS (SELECT FROM sightings s JOIN interests i ON i.id = s.interest_id WHERE s.work_id = $2 AND i.user_id = $1) AS crawled,
		       (SELECT max(arrived_at) FROM arrivals WHERE work_id = $2 AND coalesce(owner_id, $1) = $1) AS arrived_at,
		       coalesce(unread_language($1, $2), '') AS unread`, user, work)
	if err == nil && arrival.ArrivedAt != nil {
		arrival.Unmatched, err = match.Waiting(ctx, db, user, work)
	}
	return arrival, err
}

// recordedOutcome reads the inbox's record. It is empty if that says nothing.
func (a Answer) recordedOutcome(user account.User) Outcome {
	r := a.Inbox
	// That the user has read or dismissed a paper explains nothing unless a profile would otherwise have sent it.
	isOwn := r.Known == inbox.IsSeed || r.Known == inbox.IsImported
	knownMatters := r.Known != "" && (isOwn || r.Listed || a.Nearest.Wants())
	switch {
	case r.SentAt != nil:
		return Sent
	case r.Digest != 0:
		return Sending
	case r.Listed && r.State == inbox.StateHeld:
		return Held
	case knownMatters:
		return Known
	case r.State == inbox.StateSkipped:
		return Skipped
	case !r.Listed && r.Dropped != nil:
		return Dropped
	case !r.Listed:
		return ""
	case !r.Sendable:
		return Paused
	case !user.TakesMail:
		return NoMail
	}
	return Waiting
}

// unrecordedOutcome is for a work that no interest wanted when it came, if it came at all.
func (a Answer) unrecordedOutcome() Outcome {
	n := a.Nearest
	wantedByLab := n.Wants() && n.Profile.Follows != 0
	switch {
	case wantedByLab && a.Unmatched:
		return Matching
	case wantedByLab:
		return BeforeFollowing
	case a.ArrivedAt == nil && a.Crawled:
		return History
	case a.ArrivedAt == nil:
		return NeverCrawled
	case a.Unmatched:
		return Matching
	case !n.Wants() && a.Rating == relevance.NotForMe:
		return RatedDown
	case !n.Wants() && n.Verdict != nil:
		return BelowThreshold
	case !n.Wants():
		return Unwanted
	case !n.Since().After(*a.ArrivedAt):
		return WantedNow
	case n.Hit() == nil && n.Example().Kind != relevance.Seed && n.Example().Kind != relevance.Description:
		return SinceRating
	}
	return BeforeInterest
}
