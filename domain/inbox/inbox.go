// Package inbox keeps what was found for each user, why, and what became of it. It alone writes alerts, reasons,
// notices and marks, and an alert changes only by these transitions, each of which records its cause:
//
//   - Receive makes it pending, held or skipped.
//   - Replace drops reasons and adds others, when an interest changes.
//   - Send and JudgeNovelty make it pending on the user's word, and Recommend on a colleague's.
//   - Relay has a follower's reasons keep up with those of a lab's profile.
//   - Settle puts it in a digest, or skips it if the user has dealt with the paper meanwhile.
//   - Return takes it out of a digest that has not been sent.
//
// Whoever calls one with a transaction holds the user's account.Lock, and has pinned the works with library.Pin. Marks need only the pin.
// The SQL that belongs here, and says which works are never emailed, is in migrations/functions/inbox.
package inbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/relevance"
)

// A State says whether an alert is for email.
type State string

// The states. An alert that a digest has taken stays pending, and the digest says whether it was sent.
const (
	StatePending State = "pending"
	StateHeld    State = "held"
	StateSkipped State = "skipped"
)

// A Cause says why an alert came to its state.
type Cause string

// The causes of being pending or held. The SQL adds "hit" and "no repeat", for held alerts that it releases.
const (
	Found   Cause = "found"
	Repeat  Cause = "repeat"
	Asked   Cause = "asked"
	NewToMe Cause = "new to me"
	// Recommended is for what a colleague has sent.
	Recommended Cause = "recommended"
)

// The causes of being skipped. The first five are the ways in which a user can already have a work.
const (
	IsSeed      Cause = "seed"
	IsImported  Cause = "imported"
	IsDismissed Cause = "dismissed"
	IsRead      Cause = "read"
	IsKnown     Cause = "known"

	// IsSaved and IsRated are for what the user saw in their inbox before a digest took it.
	IsSaved Cause = "saved"
	IsRated Cause = "rated"

	WhilePaused   Cause = "paused"
	OtherLanguage Cause = "language"
	Liked         Cause = "liked"
	Disliked      Cause = "disliked"
	// OverAmount is for a suggestion that lost out to others in a full week.
	OverAmount Cause = relevance.OverAmount
	// Unrecorded is for what was skipped before causes were kept.
	Unrecorded Cause = "unrecorded"
)

// A Record is all that the inbox has noted of one work for one user.
type Record struct {
	// State is empty if there is no alert.
	State     State
	Cause     Cause
	ChangedAt time.Time
	Listed    bool
	// Sendable is set if the next digest would take it.
	Sendable bool
	Digest   DigestID
	SentAt   *time.Time
	// Known says how the user has the work now, or has dealt with its alert, if they have.
	Known Cause
	// Dropped is the last of its reasons to be dropped, if any was.
	Dropped *Drop
}

// RecordOf returns what has become of a work for a user.
func RecordOf(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (Record, error) {
	record, err := postgres.One[Record](ctx, db, `
		SELECT coalesce(a.state, '') AS state, coalesce(a.cause, '') AS cause,
		       coalesce(a.changed_at, now()) AS changed_at, coalesce(a.listed, false) AS listed,
		       EXISTS (SELECT FROM sendable_alerts WHERE user_id = $1 AND work_id = $2) AS sendable,
		       coalesce(a.digest_id, 0) AS digest, d.sent_at, coalesce(how_cleared($1, $2), '') AS known
		FROM (SELECT) one LEFT JOIN alerts a ON a.user_id = $1 AND a.work_id = $2 LEFT JOIN digests d ON d.id = a.digest_id`, user, work)
	if err != nil {
		return record, fmt.Errorf("read what became of work %d: %w", work, err)
	}
	dropped, err := postgres.One[Drop](ctx, db, `
		SELECT work_id, profile_id, interest_id, profile_name, interest_name, cause, dropped_at FROM dropped_reasons
		WHERE user_id = $1 AND work_id = $2 ORDER BY dropped_at DESC LIMIT 1`, user, work)
	if errors.Is(err, postgres.ErrNotFound) {
		return record, nil
	}
	if err != nil {
		return record, fmt.Errorf("read the dropped reasons of work %d: %w", work, err)
	}
	record.Dropped = &dropped
	return record, nil
}
