package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/task"
)

// A follower is the profile by which a user follows a shared one.
type follower struct {
	ID      profile.ID
	UserID  account.UserID
	Follows profile.ID
	Owner   account.UserID
}

const selectFollowers = `SELECT f.id, f.user_id, p.id AS follows, p.user_id AS owner FROM profiles f JOIN profiles p ON p.id = f.follows_id WHERE `

func followersOf(ctx context.Context, db postgres.DB, id profile.ID) ([]follower, error) {
	followers, err := postgres.All[follower](ctx, db, selectFollowers+`p.id = $1 ORDER BY f.user_id`, id)
	if err != nil {
		return nil, fmt.Errorf("list a profile's followers: %w", err)
	}
	return followers, nil
}

// EnqueueRelays starts a job for each follower who has something to hear.
func EnqueueRelays(ctx context.Context, tx pgx.Tx, urgent bool) error {
	relayTask := func(id int64) task.Task { return task.Relay{ProfileID: id} }
	return task.RemindEach(ctx, tx, urgent, relayTask, `SELECT DISTINCT profile_id FROM relays`)
}

// relayedAtOnce keeps each step short, since the follower's own edits wait for it.
const relayedAtOnce = 200

// Relay passes on to a follower's profile all that the shared one has found or dropped since the last time.
func Relay(ctx context.Context, db postgres.DB, id profile.ID) error {
	for {
		waiting, err := postgres.One[struct {
			IDs   []int64 `db:"ids"`
			Works []library.WorkID
		}](ctx, db, `
			SELECT array_agg(id) AS ids, array_agg(work_id) AS works
			FROM (SELECT * FROM relays WHERE profile_id = $1 ORDER BY id LIMIT $2) first`, id, relayedAtOnce)
		if err != nil || len(waiting.IDs) == 0 {
			return err
		}
		// If the follower is not found, they have stopped following or now own the profile, and the relays are dropped.
		if err := relayWorks(ctx, db, id, waiting.Works); err != nil && !errors.Is(err, postgres.ErrNotFound) {
			return fmt.Errorf("relay to profile %d: %w", id, err)
		}
		// A crash before this point has the works relayed again, which changes nothing.
		if err := postgres.Exec(ctx, db, `DELETE FROM relays WHERE id = ANY ($1)`, waiting.IDs); err != nil {
			return fmt.Errorf("note what has been relayed: %w", err)
		}
	}
}

func relayWorks(ctx context.Context, db postgres.DB, id profile.ID, works []library.WorkID) error {
	f, err := postgres.One[follower](ctx, db, selectFollowers+`f.id = $1`, id)
	if err != nil {
		return err
	}
	if err := f.relayAffectedWorks(ctx, db, works); err != nil {
		return err
	}
	if works = slices.DeleteFunc(works, func(work library.WorkID) bool { return work == profileChanged }); len(works) == 0 {
		return nil
	}
	if err := f.copyPageRecords(ctx, db, works); err != nil {
		return err
	}
	return account.WithLock(ctx, db, f.UserID, func(tx pgx.Tx) error {
		// The profile may have passed to another owner while this waited.
		f, err := postgres.One[follower](ctx, tx, selectFollowers+`f.id = $1`, id)
		if err != nil {
			return err
		}
		works, err := library.Pin(ctx, tx, works)
		if err != nil {
			return err
		}
		relay, err := f.read(ctx, tx, library.Distinct(works))
		if err != nil {
			return err
		}
		return relay.Apply(ctx, tx)
	})
}

// relayedReasons are the reasons r of the shared profile that a follower is to get, which are of three kinds:
//   - those found since they began to follow it, unless the reason moved in with an interest from another profile;
//   - older ones for a paper that has since become news for everyone, as a reason is dated by when the owner first heard of the paper;
//   - those for a paper that the follower has, or had, from this profile.
const relayedReasons = `reasons r JOIN profiles f ON f.id = @follower
	WHERE (r.user_id, r.profile_id) = (@owner, @followed) AND r.work_id = ANY (@works) AND (
	(r.created_at >= f.created_at AND r.moved_at IS NULL)
	OR EXISTS (SELECT FROM arrivals WHERE work_id = r.work_id AND owner_id IS NULL AND arrived_at >= greatest(f.created_at, r.moved_at))
	OR EXISTS (SELECT FROM reasons own WHERE (own.user_id, own.work_id, own.profile_id) = (f.user_id, r.work_id, f.id))
	OR EXISTS (SELECT FROM dropped_reasons own WHERE (own.user_id, own.work_id, own.profile_id) = (f.user_id, r.work_id, f.id)))`

// arguments are the named parameters of the queries about a follower.
func (f follower) arguments(works []library.WorkID) pgx.NamedArgs {
	return pgx.NamedArgs{"follower": f.ID, "user": f.UserID, "owner": f.Owner, "followed": f.Follows, "works": works, "undo_period": profile.UndoPeriod}
}

// read returns what the shared profile says of some pinned works.
func (f follower) read(ctx context.Context, tx pgx.Tx, works []library.WorkID) (inbox.Relay, error) {
	relay := inbox.Relay{UserID: f.UserID, ProfileID: f.ID}
	// Drops are read first. Whatever the owner changes in between is then either whole in the findings, or relayed again.
	dropped, err := postgres.Column[library.WorkID](ctx, tx, `
		SELECT DISTINCT work_id FROM dropped_reasons WHERE (user_id, profile_id) = (@owner, @followed) AND work_id = ANY (@works)`, f.arguments(works))
	if err != nil {
		return relay, fmt.Errorf("read what the shared profile has dropped: %w", err)
	}
	found, err := postgres.All[inbox.Finding](ctx, tx, `
		SELECT `+findingColumns+` FROM `+relayedReasons+` AND NOT `+isOutdated+` ORDER BY r.created_at, r.interest_id`, f.arguments(works))
	if err != nil {
		return relay, fmt.Errorf("read what the shared profile has found: %w", err)
	}
	doubted, again, err := f.matchAgain(ctx, tx, works, dropped)
	if err != nil {
		return relay, err
	}
	dropped, found = append(dropped, doubted...), mergeFindings(found, again)
	if relay.Findings, err = inbox.Publish(ctx, tx, f.Owner, found); err != nil {
		return relay, err
	}
	copies, err := f.pageCopies(ctx, tx, works)
	if err != nil {
		return relay, err
	}
	// Publish has left out the papers that only a watched page tells of. The follower gets those as their own copies.
	for _, finding := range found {
		if copied := copies[finding.WorkID]; copied != 0 && finding.Reason.Kind == profile.URL {
			finding.WorkID, finding.Reason.Relayed = copied, true
			relay.Findings = append(relay.Findings, finding)
		}
	}
	for _, work := range dropped {
		relay.Dropped = append(relay.Dropped, cmp.Or(copies[work], work))
	}
	for i := range relay.Findings {
		relay.Findings[i].ProfileID = f.ID
	}
	return withoutUnreadLanguages(ctx, tx, relay)
}

// withoutUnreadLanguages passes over the suggestions that the follower's own profiles would leave out.
func withoutUnreadLanguages(ctx context.Context, tx pgx.Tx, relay inbox.Relay) (inbox.Relay, error) {
	pairs := make([]relevance.Verdict, len(relay.Findings))
	for i, f := range relay.Findings {
		pairs[i].ProfileID, pairs[i].WorkID = f.ProfileID, f.WorkID
	}
	unread, err := relevance.InUnreadLanguages(ctx, tx, pairs)
	if err != nil {
		return relay, err
	}
	relay.Passed = map[library.WorkID]inbox.Cause{}
	for i := range unread {
		relay.Passed[pairs[i].WorkID] = inbox.OtherLanguage
	}
	isUnreadSuggestion := func(f inbox.Finding) bool { return f.Reason.Kind == profile.Seed && relay.Passed[f.WorkID] != "" }
	relay.Findings = slices.DeleteFunc(relay.Findings, isUnreadSuggestion)
	return relay, nil
}
