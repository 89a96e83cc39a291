package profile

import (
	"context"
	_ "embed" // for the long query
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

//go:embed runlog.sql
var logSQL string

// A Run is one line of a profile's log, and covers the time since the line before.
type Run struct {
	RanAt time.Time
	// Interests are the first of AllInterests, as they stood. Unchanged is set if the line before has the same.
	Interests    []string
	AllInterests int
	Unchanged    bool
	// Examined counts the papers that sources and imports brought.
	Examined, Found, New int
	// Failing names the sources and pages that could not be read at the time.
	Failing []string
}

// LogRuns adds a line to the log of each profile that has none today (UTC), or of all if everything is set.
// It takes a few profiles at a time, since their users' clicks wait meanwhile.
func LogRuns(ctx context.Context, db postgres.DB, everything bool) error {
	const profilesAtOnce, worksNamed = 100, 1000
	due, err := postgres.Column[ID](ctx, db, `SELECT id FROM profiles WHERE $1 OR logged_at < date_trunc('day', now(), 'UTC') ORDER BY id`, everything)
	if err != nil {
		return fmt.Errorf("find the profiles whose log is due: %w", err)
	}
	for some := range slices.Chunk(due, profilesAtOnce) {
		if err := postgres.Exec(ctx, db, logSQL, everything, some, worksNamed); err != nil {
			return fmt.Errorf("log the profiles' runs: %w", err)
		}
	}
	return nil
}

// Runs returns a page of the log of one of a user's profiles, newest first, and the length of the log.
// Each line has only the first few of its interests.
func Runs(ctx context.Context, db postgres.DB, user account.UserID, id ID, page library.Page, few int) ([]Run, int, error) {
	lines, err := runIDs(ctx, db, user, id)
	if err != nil {
		return nil, 0, err
	}
	runs, err := readRuns(ctx, db, library.Cut(lines, page), few)
	return runs, len(lines), err
}

// EachRun returns the whole of that log as it stands, with all interests. It reads a few lines at a time, and ends with its first error.
func EachRun(ctx context.Context, db postgres.DB, user account.UserID, id ID) iter.Seq2[Run, error] {
	const atOnce = 20
	return func(yield func(Run, error) bool) {
		lines, err := runIDs(ctx, db, user, id)
		for some := range slices.Chunk(lines, atOnce) {
			var runs []Run
			if runs, err = readRuns(ctx, db, some, math.MaxInt32); err != nil {
				break
			}
			for _, run := range runs {
				if !yield(run, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Run{}, fmt.Errorf("read a profile's log: %w", err))
		}
	}
}

func runIDs(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]int64, error) {
	return postgres.Column[int64](ctx, db, `
		SELECT r.id FROM profile_runs r JOIN profiles p ON p.id = profile_id WHERE p.user_id = $1 AND p.id = $2 ORDER BY r.id DESC`, user, id)
}

func readRuns(ctx context.Context, db postgres.DB, lines []int64, mostInterests int) ([]Run, error) {
	// A line has no interests of its own if they are those of the line before.
	return postgres.All[Run](ctx, db, `
		SELECT ran_at, examined, found, new, failing, coalesce(stood.interests[:$2], '{}') AS interests,
		       coalesce(cardinality(stood.interests), 0) AS all_interests, r.interests IS NULL AS unchanged
		FROM profile_runs r LEFT JOIN LATERAL (
			SELECT interests FROM profile_runs WHERE profile_id = r.profile_id AND id <= r.id AND interests IS NOT NULL
			ORDER BY id DESC LIMIT 1) stood ON true
		WHERE r.id = ANY ($1) ORDER BY r.id DESC`, lines, mostInterests)
}
