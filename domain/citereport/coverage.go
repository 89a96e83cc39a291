package citereport

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/domain/source/poll"
)

// A Gap is a reason why a paper's count may be short.
type Gap int

// The gaps, the most pressing first.
const (
	NoGap Gap = iota
	// Failing is for a paper about which OpenAlex could not be asked the last time.
	Failing
	// Unfinished is for one whose citations have not been read to their end.
	Unfinished
	// Stale is for one about which OpenAlex has not been asked for days.
	Stale
	// RecentOnly is for one with too many citations to read them all, if the period reaches back beyond those that were.
	RecentOnly
	// Short is for one of which OpenAlex lists fewer citations than it counts.
	Short
	// Unlisted is for one that OpenAlex does not know.
	Unlisted
	// Unasked is for one that was found by a name, which is never sent to OpenAlex.
	Unasked
)

// A Reading is how far OpenAlex's citations of one paper have been read.
type Reading struct {
	Gap Gap
	// Counted is OpenAlex's own number for all time, in which a citing preprint and its article may be two.
	Counted int
	// Since is the first day that was read, for RecentOnly.
	Since paper.Date
}

// Coverage is what a report's counts rest on.
type Coverage struct {
	Papers map[library.WorkID]Reading
	// Gaps counts the papers that have each.
	Gaps map[Gap]int
	// UnreadPeople are followed by an id, and the last attempt to list their works failed or has yet to end.
	UnreadPeople []string
	// ReadAt is the earliest of the times when OpenAlex last answered about a paper, or nil if it never has. Error is from a failure.
	ReadAt *time.Time
	Error  string
	// Sources are crawled for papers with reference lists. Linking is set while some of those lists wait to be linked.
	Sources []source.Source
	Linking bool
}

// A listState is a poll together with OpenAlex's lists for all versions of one work.
type listState struct {
	CitedID library.WorkID
	source.Health
	Lists, Counted, Missing int
	Unread                  bool
	KnownFrom               *time.Time
}

// Coverage says what the report rests on, and where it may be short.
func (r Report) Coverage(ctx context.Context, db postgres.DB) (Coverage, error) {
	// A list that OpenAlex has merged into another is no longer counted each day, and says nothing.
	states, err := postgres.All[listState](ctx, db, `
		SELECT cited_id, last_success_at, failing_since, coalesce(error, '') AS error, lists.*
		FROM (`+polledWorks+`) polled LEFT JOIN polls USING (interest_id), LATERAL (
			SELECT count(*) AS lists, coalesce(sum(count), 0) AS counted, coalesce(sum(shortfall + unfound), 0) AS missing,
			       coalesce(bool_or(span > 0 OR known_from IS NULL), false) AS unread, max(known_from) AS known_from
			FROM (SELECT l.*, max(counted_at) OVER () AS latest FROM work_keys k JOIN citation_lists l ON l.cited = k.key
			      WHERE k.work_id = cited_id AND (k.owner_id IS NULL OR k.owner_id = $2)) l
			WHERE counted_at > latest - interval '12 hours') lists
		ORDER BY last_success_at DESC NULLS LAST`, r.ID, r.user.ID)
	if err != nil {
		return Coverage{}, fmt.Errorf("read how far citations have been read: %w", err)
	}
	c := Coverage{Papers: make(map[library.WorkID]Reading, len(r.Papers)), Gaps: map[Gap]int{}}
	for _, state := range states {
		// Of two interests in one work, the one that was answered last knows best.
		if _, seen := c.Papers[state.CitedID]; seen {
			continue
		}
		c.Papers[state.CitedID] = state.reading(r.Period)
		if state.Failing() {
			c.Error = state.Error
		}
		if state.LastSuccessAt != nil {
			c.ReadAt = state.LastSuccessAt
		}
	}
	for _, p := range r.Papers {
		if _, polled := c.Papers[p.WorkID]; !polled {
			c.Papers[p.WorkID] = Reading{Gap: Unasked}
		}
		c.Gaps[c.Papers[p.WorkID].Gap]++
	}
	if err := c.addPeople(ctx, db, r.People); err != nil {
		return c, err
	}
	if c.Linking, err = postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM unlinked_references JOIN visible_papers($1) ON id = paper_id)`, r.user.ID); err != nil {
		return c, fmt.Errorf("see whether references wait to be linked: %w", err)
	}
	c.Sources, err = source.List(ctx, db)
	return c, err
}

func (c *Coverage) addPeople(ctx context.Context, db postgres.DB, people []profile.Interest) error {
	polls, err := poll.ByInterest(ctx, db, people)
	if err != nil {
		return fmt.Errorf("read the polls of followed authors: %w", err)
	}
	for _, i := range people {
		if p := polls[i.ID]; !i.FollowsName() && (p.Failing() || p.Untried()) {
			c.UnreadPeople = append(c.UnreadPeople, i.Title())
			c.Error = cmp.Or(c.Error, p.Error)
		}
	}
	return nil
}

func (s listState) reading(within Period) Reading {
	r := Reading{Counted: s.Counted}
	switch {
	case s.Failing():
		r.Gap = Failing
	case s.Untried(), s.Unread:
		r.Gap = Unfinished
	case time.Since(*s.LastSuccessAt) > source.ReportFailingAfter:
		r.Gap = Stale
	case s.Lists == 0:
		r.Gap = Unlisted
	case !s.KnownFrom.IsZero() && within.From < paper.DateOf(*s.KnownFrom):
		r.Gap, r.Since = RecentOnly, paper.DateOf(*s.KnownFrom)
	case s.Missing > 0:
		r.Gap = Short
	}
	return r
}
