package inbox

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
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
	for _, reason := range a.Reasons {
		if reason.ProfileID != 0 {
			return true
		}
	}
	return false
}

// A Filter picks some of a user's alerts. The zero Filter picks all.
type Filter struct {
	// Statuses may include the empty one.
	Statuses []Status
	Profile  profile.ID
	Digest   DigestID
	Work     library.WorkID
	// Undismissed leaves out what the user has dismissed.
	Undismissed bool
	// From and Before, if set, bound when the alerts were found.
	From, Before *time.Time
}

// Shown are the statuses of everything that is not held back.
var Shown = []Status{Pending, Sent, ""}

// List returns a page of a user's alerts and how many there are: the latest day first, and
// the best first within a day. A page of size 0 is the whole list.
func List(ctx context.Context, db postgres.DB, user account.User, f Filter, page library.Page) ([]Alert, int, error) {
	rows, err := postgres.All[struct {
		Alert
		RepeatsID library.WorkID
		Total     int
	}](ctx, db, `
		WITH found AS (
			SELECT a.work_id, a.status, coalesce(a.repeats_id, 0) AS repeats_id, a.repetition, a.new_sentences, a.created_at AS found_at, r.strength
			FROM listed_alerts a JOIN (
				SELECT work_id, sum(strength) AS strength, min(created_at) AS first_found_at FROM reasons
				WHERE user_id = @user AND (@any_profile OR profile_id = @profile) AND (@any_work OR work_id = @work)
				  AND (@any_digest OR work_id IN (SELECT work_id FROM alerts WHERE digest_id = @digest))
				GROUP BY work_id) r USING (work_id)
			WHERE a.user_id = @user AND (@statuses::text[] IS NULL OR a.status = ANY (@statuses)) AND tstzrange(@from, @before) @> r.first_found_at
			  AND NOT (@undismissed AND a.work_id IN (SELECT work_id FROM marks WHERE user_id = @user AND dismissed))
		), page AS (
			SELECT *, count(*) OVER () AS total, CASE WHEN @any_digest THEN (found_at AT TIME ZONE @zone)::date END AS day
			FROM found ORDER BY day DESC, strength DESC, work_id LIMIT nullif(@size, 0) OFFSET @offset)
		SELECT work_id, status, repeats_id, repetition, new_sentences, found_at, total, rating_of(@user, work_id) AS rating,
		       (SELECT jsonb_agg(detail::jsonb || jsonb_build_object('profile', p.name, 'profile_id', p.id, 'paused', p.paused)
		                         ORDER BY r.strength DESC, r.created_at, r.profile_id, r.interest_id)
		        FROM reasons r LEFT JOIN profiles p ON p.id = r.profile_id WHERE r.user_id = @user AND r.work_id = page.work_id) AS reasons
		FROM page ORDER BY day DESC, strength DESC, work_id`,
		pgx.StrictNamedArgs{"user": user.ID, "zone": user.TimeZone, "statuses": f.Statuses, "undismissed": f.Undismissed, "from": f.From, "before": f.Before,
			"any_profile": f.Profile == 0, "profile": f.Profile, "any_digest": f.Digest == 0, "digest": f.Digest, "any_work": f.Work == 0, "work": f.Work,
			"size": page.Size, "offset": page.Offset})
	if err != nil {
		return nil, 0, fmt.Errorf("list alerts: %w", err)
	}
	var works []library.WorkID
	for _, row := range rows {
		works = append(works, row.WorkID, row.RepeatsID)
	}
	papers, err := library.Papers(ctx, db, user.ID, works)
	alerts, total := make([]Alert, len(rows)), 0
	for i, row := range rows {
		row.Paper = papers[row.WorkID]
		if repeated, ok := papers[row.RepeatsID]; ok {
			row.Repeats = &repeated
		}
		alerts[i], total = row.Alert, row.Total
	}
	return alerts, total, err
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
