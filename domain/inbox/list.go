package inbox

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/relevance"
)

// A Status says where an alert stands, as its user sees it.
type Status string

// The statuses. A work that is in a profile's list but is not for email, such as a seed, has none.
const (
	Pending Status = "pending"
	Sent    Status = "sent"
	Held    Status = "held"
)

// An Alert is one work for one user, with every reason for it, the strongest first.
type Alert struct {
	library.Paper
	Status  Status
	Reasons []Reason
	Rating  relevance.Rating
	// Repeats is the earlier work that this one rewords, if any.
	Repeats    *library.Paper
	Repetition float64
	// NewSentences are what it says that Repeats does not.
	NewSentences []string
	FoundAt      time.Time
}

// Ratable reports whether some profile that found the work is still there to learn from a rating.
func (a Alert) Ratable() bool {
	return slices.ContainsFunc(a.Reasons, func(r Reason) bool { return r.ProfileID != 0 })
}

// List returns a page of a user's alerts and how many there are, as Works does.
func List(ctx context.Context, db postgres.DB, user account.User, f Filter, page library.Page) ([]Alert, int, error) {
	works, total, err := Works(ctx, db, user, f, page)
	if err != nil {
		return nil, 0, err
	}
	alerts, err := Alerts(ctx, db, user.ID, works)
	return alerts, total, err
}

// Batches returns a user's alerts for any number of works, a few at a time. It ends with its first error.
func Batches(ctx context.Context, db postgres.DB, user account.UserID, works []library.WorkID) iter.Seq2[[]Alert, error] {
	const atOnce = 200
	return func(yield func([]Alert, error) bool) {
		for some := range slices.Chunk(works, atOnce) {
			// A work may have merged since the list was read.
			some, err := library.CurrentIDs(ctx, db, some)
			var alerts []Alert
			if err == nil {
				alerts, err = Alerts(ctx, db, user, some)
			}
			if !yield(alerts, err) || err != nil {
				return
			}
		}
	}
}

// reasonsAsJSON selects the reasons of alert a, the strongest first. To what is stored it adds what can change: see Reason.
const reasonsAsJSON = `
	SELECT jsonb_agg(
		detail::jsonb || jsonb_build_object(
			'profile', p.name, 'profile_id', p.id, 'paused', p.paused, 'sender', ` + senderAddress + `,
			'shared', EXISTS (SELECT FROM shared_profiles WHERE profile_id = p.id))
		ORDER BY r.strength DESC, r.created_at, r.profile_id, r.interest_id)
	FROM reasons r LEFT JOIN profiles p ON p.id = r.profile_id WHERE r.user_id = $1 AND r.work_id = a.work_id`

// Alerts returns a user's alerts for some works, in their order. A work that is in none of their lists is left out.
func Alerts(ctx context.Context, db postgres.DB, user account.UserID, works []library.WorkID) ([]Alert, error) {
	if len(works) == 0 {
		return nil, nil
	}
	rows, err := postgres.All[struct {
		Alert
		RepeatsID library.WorkID
	}](ctx, db, `
		SELECT a.work_id, status, coalesce(repeats_id, 0) AS repeats_id, repetition, new_sentences, created_at AS found_at,
		       rating_of($1, a.work_id) AS rating, (`+reasonsAsJSON+`) AS reasons
		FROM unnest($2::bigint[]) WITH ORDINALITY wanted (id, place)
		JOIN listed_alerts a ON a.user_id = $1 AND a.work_id = wanted.id
		ORDER BY place`, user, works)
	if err != nil {
		return nil, fmt.Errorf("read alerts: %w", err)
	}
	var named []library.WorkID
	for _, row := range rows {
		named = append(named, row.WorkID, row.RepeatsID)
	}
	papers, err := library.Papers(ctx, db, user, named)
	if err != nil {
		return nil, err
	}
	alerts := make([]Alert, 0, len(rows))
	for _, row := range rows {
		row.Paper = papers[row.WorkID]
		if repeated, ok := papers[row.RepeatsID]; ok {
			row.Repeats = &repeated
		}
		if len(row.Reasons) > 0 {
			alerts = append(alerts, row.Alert)
		}
	}
	return alerts, nil
}

// CountHeld returns how many of a user's alerts are held back. It counts no further than one beyond library.CountedAhead.
func CountHeld(ctx context.Context, db postgres.DB, user account.UserID) (int, error) {
	return postgres.Value[int](ctx, db, `
		SELECT count(*) FROM (SELECT FROM alerts a WHERE user_id = $1 AND listed AND `+isHeld+` ORDER BY created_at DESC LIMIT $2) held`,
		user, library.CountedAhead+1)
}

// Counts are how many alerts a user has of each status.
type Counts struct{ Pending, Sent, Held int }

// Count returns a user's Counts.
func Count(ctx context.Context, db postgres.DB, user account.UserID) (Counts, error) {
	return postgres.One[Counts](ctx, db, `
		SELECT count(*) FILTER (WHERE status = 'pending') AS pending, count(*) FILTER (WHERE status = 'sent') AS sent,
		       count(*) FILTER (WHERE status = 'held') AS held
		FROM listed_alerts WHERE user_id = $1`, user)
}
