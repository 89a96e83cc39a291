package profile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// Methods is what a review has to report of a profile's searching.
type Methods struct {
	Started time.Time
	// Versions has every version of the interests that name no work, in the order in which they were added.
	// OfWorks has those of a page of the seeds and tracked citations, which AllOfWorks counts as far as the page's Reach.
	Versions, OfWorks []VersionAsRun
	AllOfWorks        int
	// Examined counts the papers that arrived since it started, and Found the different ones that it found.
	Examined, Found int
	// LastRun is nil until the log has a line.
	LastRun *time.Time
	Gaps    []Gap
}

// A VersionAsRun is a version of an interest, with the number of papers that it found while it held.
type VersionAsRun struct {
	Interest
	Found int
}

// A Gap is a time in which something could not be read. Without a name it is a time in which citewatch itself did not run.
type Gap struct {
	Name        string
	From, Until time.Time
}

// MethodsOf returns the Methods of one of a user's profiles.
func MethodsOf(ctx context.Context, db postgres.DB, user account.UserID, id ID, page library.Page) (Methods, error) {
	m, err := postgres.One[Methods](ctx, db, `
		SELECT created_at AS started, (SELECT count(*) FROM arrivals WHERE owner_id IS NULL AND arrived_at > p.created_at) AS examined,
		       (SELECT count(*) FROM (SELECT DISTINCT work_id FROM reasons WHERE user_id = $1 AND profile_id = $2) works) AS found
		FROM profiles p WHERE user_id = $1 AND id = $2`, user, id)
	if err != nil {
		return m, err
	}
	ids, err := interestIDs(ctx, db, "interests", user, id, kindsAboutWorks(true), page)
	if err != nil {
		return m, err
	}
	m.AllOfWorks = len(ids)
	versions, err := versionsAsRun(ctx, db, id, library.Cut(ids, page))
	if err != nil {
		return m, err
	}
	for _, v := range versions {
		if v.Kind.AboutWork() {
			m.OfWorks = append(m.OfWorks, v)
		} else {
			m.Versions = append(m.Versions, v)
		}
	}
	runs, err := postgres.All[Run](ctx, db, `SELECT ran_at, failing FROM profile_runs WHERE profile_id = $1 ORDER BY id`, id)
	if len(runs) > 0 {
		m.LastRun = &runs[len(runs)-1].RanAt
	}
	m.Gaps = gapsIn(runs, m.Started)
	return m, err
}

// versionsAsRun returns those of a profile's interests that name no work, and of some others. It reads the profile's reasons once for all of them.
func versionsAsRun(ctx context.Context, db postgres.DB, id ID, others []InterestID) ([]VersionAsRun, error) {
	versions, err := postgres.All[VersionAsRun](ctx, db, `
		WITH shown AS (SELECT * FROM interest_versions
		WHERE id = ANY ($3::bigint[] || ARRAY (SELECT id FROM interests WHERE profile_id = $1 AND kind = ANY ($2)))),
		by_version AS (
			SELECT id, version, count(*) AS found FROM shown JOIN reasons r ON r.profile_id = $1 AND interest_id = id
			WHERE r.created_at >= since AND r.created_at < coalesce(until, 'infinity') GROUP BY id, version)
		SELECT `+interestColumns+`, coalesce(found, 0) AS found FROM shown i LEFT JOIN by_version USING (id, version) ORDER BY id, version`,
		id, kindsAboutWorks(false), others)
	if err != nil {
		return nil, fmt.Errorf("read the versions of a profile's interests: %w", err)
	}
	return versions, nil
}

// gapsIn finds the gaps in a profile's log, which it is given oldest first. A line is due each day, so two days without one are a gap.
func gapsIn(runs []Run, started time.Time) (gaps []Gap) {
	const longestSilence = 48 * time.Hour
	before := started
	for _, run := range runs {
		if run.RanAt.Sub(before) > longestSilence {
			gaps = append(gaps, Gap{From: before, Until: run.RanAt})
		}
		for _, name := range run.Failing {
			if at := slices.IndexFunc(gaps, func(g Gap) bool { return g.Name == name && g.Until.Equal(before) }); at >= 0 {
				gaps[at].Until = run.RanAt
			} else {
				gaps = append(gaps, Gap{name, run.RanAt, run.RanAt})
			}
		}
		before = run.RanAt
	}
	return gaps
}
