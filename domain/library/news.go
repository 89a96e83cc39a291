package library

import (
	"context"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// A Span is a stretch of the log: the events after one, up to and including another.
type Span struct{ After, Until EventID }

// Empty reports whether the span has no events.
func (s Span) Empty() bool { return s.Until <= s.After }

// NextSpan returns the span of at most limit events that follows a place in the log.
func NextSpan(ctx context.Context, db postgres.DB, after EventID, limit int) (Span, error) {
	until, err := postgres.Value[EventID](ctx, db, `
		SELECT coalesce(max(id), $1) FROM (SELECT id FROM events WHERE id > $1 ORDER BY id LIMIT $2) next`, after, limit)
	if err != nil {
		return Span{}, fmt.Errorf("read the library's log: %w", err)
	}
	return Span{after, until}, nil
}

// An Arrival is a paper that is news, for everyone or for one user.
type Arrival struct {
	WorkID   WorkID
	PaperID  PaperID
	Audience account.UserID // Public for everyone
	At       time.Time
	// Fresh is set if it has only now arrived, and Grown if it has gained much text or many references.
	// With neither, it is old news that has changed a little.
	Fresh, Grown bool
}

// Concerns reports whether the arrival is news for a user.
func (a Arrival) Concerns(user account.UserID) bool {
	return a.Audience == Public || a.Audience == user
}

// Arrivals returns the news that the span's events are about, oldest first, as it stands now. Public news comes once more
// for each user who has records of their own about it. An event about a private record gives news for its owner alone.
func (s Span) Arrivals(ctx context.Context, db postgres.DB) ([]Arrival, error) {
	arrivals, err := postgres.All[Arrival](ctx, db, `
		SELECT e.work_id, p.id AS paper_id, coalesce(e.owner_id, a.owner_id, p.owner_id, 0) AS audience, a.arrived_at AS at,
		       bool_or(e.cause = 'arrived') AS fresh, bool_or(e.cause IN ('text added', 'references added')) AS grown
		FROM work_events e
		JOIN arrivals a ON a.work_id = e.work_id AND coalesce(a.owner_id = e.owner_id, true)
		JOIN papers p ON p.work_id = e.work_id AND coalesce(p.owner_id = coalesce(e.owner_id, a.owner_id), true)
		WHERE e.id > $1 AND e.id <= $2 AND e.cause NOT IN ('new fact', 'split')
		GROUP BY e.work_id, p.id, audience, a.arrived_at ORDER BY a.arrived_at, e.work_id, p.owner_id NULLS LAST`, s.After, s.Until)
	if err != nil {
		return nil, fmt.Errorf("read the waiting news: %w", err)
	}
	return arrivals, nil
}

// A FactChange is a public work whose facts may be news to those who have it.
type FactChange struct {
	WorkID WorkID
	Facts  []Fact
	// Earlier is nil if the work has merged or been split, so that each of its readers may know something else.
	Earlier []Fact
}

// FactChanges returns the works that have a new fact, or have merged, within the span.
func (s Span) FactChanges(ctx context.Context, db postgres.DB) ([]FactChange, error) {
	changes, err := postgres.All[FactChange](ctx, db, `
		SELECT DISTINCT ON (e.work_id) e.work_id, p.facts, e.earlier_facts AS earlier FROM work_events e JOIN papers p ON p.id = e.work_id
		WHERE e.id > $1 AND e.id <= $2 AND e.cause IN ('new fact', 'merged') ORDER BY e.work_id, e.earlier_facts IS NULL, e.id`, s.After, s.Until)
	if err != nil {
		return nil, fmt.Errorf("read the new facts: %w", err)
	}
	return changes, nil
}

// ArrivalColumns returns arrivals as the arrays that a query can unnest.
func ArrivalColumns(arrivals []Arrival) (papers []PaperID, audiences []account.UserID, times []time.Time) {
	for _, a := range arrivals {
		papers = append(papers, a.PaperID)
		audiences = append(audiences, a.Audience)
		times = append(times, a.At)
	}
	return papers, audiences, times
}
