package profile

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source/lookup"
	"citewatch/domain/task"
)

// maxInterests limits each kind for one user. Seeds and citations come by the library-full.
var maxInterests = map[Kind]int{Keywords: 2000, Author: 2000, URL: 500, Citation: 50_000, Seed: 50_000}

// Add puts a draft into a profile, or returns the same interest if it is already there.
// A work that the library lacks is looked up in the background. Nothing that arrived earlier is emailed for it.
func Add(ctx context.Context, db postgres.DB, user account.UserID, profile ID, d Draft) (InterestID, error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (InterestID, error) {
		held, err := postgres.Value[int](ctx, tx, `
			SELECT (SELECT count(*) FROM interests WHERE user_id = $1 AND kind = $3) FROM profiles WHERE user_id = $1 AND id = $2`, user, profile, d.Kind)
		if err != nil {
			return 0, err
		}
		if held >= maxInterests[d.Kind] {
			return 0, invalid.Input("You have %d interests of this kind, which is the limit. Remove one first.", held)
		}
		if d.Kind.AboutWork() {
			if d.WorkID, err = findWork(ctx, tx, user, d); err != nil {
				return 0, err
			}
		}
		id, err := postgres.Value[InterestID](ctx, tx, `
			INSERT INTO interests (profile_id, user_id, kind, value, work_id, known_facts)
			VALUES ($1, $2, $3, $4, nullif($5::bigint, 0), (SELECT facts FROM papers WHERE id = $5))
			ON CONFLICT (profile_id, kind, coalesce(work_id::text, md5(value))) DO UPDATE SET value = interests.value
			RETURNING id`, profile, user, d.Kind, d.Value, d.WorkID)
		if err != nil {
			return 0, fmt.Errorf("add an interest: %w", err)
		}
		switch {
		case d.Kind == Seed:
			// The user has this paper now, so it is no longer worth an email.
			err = postgres.Exec(ctx, tx, `DELETE FROM alerts WHERE user_id = $1 AND work_id = $2 AND status <> 'sent' AND digest_id IS NULL`, user, d.WorkID)
		case d.polled():
			err = startPolling(ctx, tx, id, d.Kind)
		}
		return id, err
	})
}

// AddWorks is Add for many works of the library at once, as seeds or as tracked citations.
func AddWorks(ctx context.Context, tx pgx.Tx, user account.UserID, profile ID, kind Kind, works []library.WorkID) error {
	held, err := postgres.Value[int](ctx, tx, `
		WITH added AS (
			INSERT INTO interests (profile_id, user_id, kind, value, work_id, known_facts)
			SELECT p.id, $1, $3, '', work, (SELECT facts FROM papers WHERE id = work)
			FROM profiles p, unnest($4::bigint[]) work WHERE p.user_id = $1 AND p.id = $2
			ON CONFLICT DO NOTHING RETURNING id),
		polled AS (INSERT INTO polls (interest_id) SELECT id FROM added WHERE $3 = 'citation')
		SELECT (SELECT count(*) FROM added) + (SELECT count(*) FROM interests WHERE user_id = $1 AND kind = $3)`, user, profile, kind, works)
	if err == nil && held > maxInterests[kind] {
		return invalid.Input("That would make %d interests of this kind, and the limit is %d.", held, maxInterests[kind])
	}
	return err
}

func findWork(ctx context.Context, tx pgx.Tx, user account.UserID, d Draft) (library.WorkID, error) {
	var err error
	if d.WorkID == 0 {
		d.WorkID, err = library.Reserve(ctx, tx, user, paper.ID(d.Value))
	} else {
		err = library.Hold(ctx, tx)
	}
	if err != nil {
		return 0, err
	}
	work, err := library.Get(ctx, tx, user, d.WorkID)
	if err != nil || work.ID != 0 {
		return work.WorkID, err
	}
	ids := []paper.ID{paper.ID(d.Value)}
	if d.Value == "" {
		if ids, err = library.IDs(ctx, tx, user, work.WorkID); err != nil {
			return 0, err
		}
	}
	return work.WorkID, lookup.Ask(ctx, tx, user, ids[:min(len(ids), 1)])
}

func startPolling(ctx context.Context, tx pgx.Tx, id InterestID, kind Kind) error {
	if kind == Citation {
		// These are polled in batches, at the scheduler's next tick.
		return postgres.Exec(ctx, tx, `INSERT INTO polls (interest_id) VALUES ($1) ON CONFLICT DO NOTHING`, id)
	}
	return task.EnqueueEach(ctx, tx, func(id int64) task.Task { return task.Poll{InterestID: id} },
		`INSERT INTO polls (interest_id, next_at) VALUES ($1, now() + interval '1 hour') ON CONFLICT DO NOTHING RETURNING interest_id`, id)
}

// Remove deletes an interest, and the alerts that only it was about to send.
func Remove(ctx context.Context, db postgres.DB, user account.UserID, id InterestID) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		if err := forgetUnsent(ctx, tx, user, "interest_id", int64(id)); err != nil {
			return err
		}
		return postgres.Change(ctx, tx, `DELETE FROM interests WHERE user_id = $1 AND id = $2`, user, id)
	})
}

// forgetUnsent drops the reasons whose column has id unless they were emailed, and then the alerts left without any.
func forgetUnsent(ctx context.Context, tx pgx.Tx, user account.UserID, column string, id int64) error {
	// Waiting for the matcher keeps it from adding a reason that would be left behind.
	if err := postgres.Lock(ctx, tx, MatchingLock); err != nil {
		return err
	}
	return errors.Join(
		postgres.Exec(ctx, tx, `
			DELETE FROM reasons r WHERE user_id = $1 AND `+column+` = $2
			AND NOT EXISTS (SELECT FROM alerts WHERE user_id = $1 AND work_id = r.work_id AND digest_id IS NOT NULL)`, user, id),
		postgres.Exec(ctx, tx, `
			DELETE FROM alerts a WHERE user_id = $1 AND status <> 'sent'
			AND NOT EXISTS (SELECT FROM reasons WHERE user_id = $1 AND work_id = a.work_id)`, user))
}

// MatchingLock is held while news is matched against interests.
const MatchingLock = "matching"
