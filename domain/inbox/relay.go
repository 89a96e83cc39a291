package inbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Relay passes what a lab's profile now finds on to one follower. ProfileID is the follower's own profile that stands for the lab's.
type Relay struct {
	UserID    account.UserID
	ProfileID profile.ID
	Findings  []Finding
	// Dropped are the works for which the lab's profile may have lost a reason.
	Dropped []library.WorkID
	// Passed is as in an Intake.
	Passed map[library.WorkID]Cause
}

// Apply brings the user's reasons in line, as if they had made the same changes to a profile of their own.
// What is new to them is received like any other news, so it is checked against what they have.
func (r Relay) Apply(ctx context.Context, tx pgx.Tx) error {
	if err := r.drop(ctx, tx); err != nil {
		return err
	}
	// An alert that lost a reason has kept its state, and must not be born again when one comes back.
	dropped, err := postgres.Column[library.WorkID](ctx, tx, `
		DELETE FROM dropped_reasons WHERE user_id = $1 AND profile_id = $2 AND work_id = ANY ($3) RETURNING work_id`,
		r.UserID, r.ProfileID, worksOf(r.Findings))
	if err != nil {
		return fmt.Errorf("find the reasons that come back: %w", err)
	}
	back := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !slices.Contains(dropped, f.WorkID) })
	if err := addReasons(ctx, tx, r.UserID, back); err != nil {
		return err
	}
	if err := reconcile(ctx, tx, r.UserID, slices.Concat(r.Dropped, dropped)); err != nil {
		return err
	}
	return r.receive(ctx, tx)
}

func worksOf(findings []Finding) []library.WorkID {
	works := make([]library.WorkID, len(findings))
	for i, f := range findings {
		works[i] = f.WorkID
	}
	return library.Distinct(works)
}

// drop takes away the unsent reasons of the works that lost one. Those that still hold are among the findings, and come back.
// The interests go unnamed, since one may be a private seed.
func (r Relay) drop(ctx context.Context, tx pgx.Tx) error {
	drops, err := postgres.All[Drop](ctx, tx, `
		DELETE FROM reasons r USING alerts a
		WHERE (r.user_id, r.profile_id) = ($1, $2) AND r.work_id = ANY ($3) AND (a.user_id, a.work_id) = ($1, r.work_id) AND a.digest_id IS NULL
		RETURNING r.work_id, r.profile_id, $4::text AS cause, clock_timestamp() AS dropped_at`, r.UserID, r.ProfileID, r.Dropped, Edited)
	if err != nil {
		return fmt.Errorf("drop relayed reasons: %w", err)
	}
	return addDrops(ctx, tx, r.UserID, drops)
}

func (r Relay) receive(ctx context.Context, tx pgx.Tx) error {
	intakes := []*Intake{{UserID: r.UserID, Findings: r.Findings, Passed: r.Passed}}
	if err := Prepare(ctx, tx, novelty.NewChecker(worksOf(r.Findings)), intakes); err != nil {
		return err
	}
	works := intakes[0].Works()
	pinned, err := library.Pin(ctx, tx, works)
	if err != nil {
		return err
	}
	if !slices.Equal(pinned, works) {
		return errors.New("a paper that the news repeats has just merged with another")
	}
	return Receive(ctx, tx, intakes)
}

// RenameInterests has the reasons of a profile, and of its followers, name the copies of the interests that found them.
// A reason whose interest was not copied stays, and names none.
func RenameInterests(ctx context.Context, tx pgx.Tx, id profile.ID, copies []profile.Copy) error {
	copyOf := map[profile.InterestID]profile.InterestID{}
	for _, c := range copies {
		copyOf[c.Original] = c.Copied
	}
	if err := postgres.Exec(ctx, tx, `
		UPDATE reasons r SET interest_id = ($2::jsonb ->> r.interest_id::text)::bigint
		FROM profiles p WHERE (p.id = $1 OR p.follows_id = $1) AND r.profile_id = p.id AND r.interest_id IS NOT NULL`, id, copyOf); err != nil {
		return fmt.Errorf("have reasons follow copied interests: %w", err)
	}
	return nil
}

// ByLab reports whether the drop was relayed from a lab's profile.
func (d Drop) ByLab() bool { return d.Cause == Edited && d.InterestID == 0 }
