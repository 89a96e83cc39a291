package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/postgres"
)

// JudgeNovelty records that a user knew a work, or that it was new to them. One that was new is no longer
// held back, or skipped for being known. released reports whether it goes into their next digest because of that.
func JudgeNovelty(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID, knew bool) (released bool, err error) {
	assessment, err := novelty.Assess(ctx, db, user, work)
	if err != nil {
		return false, err
	}
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (bool, error) {
		if err := account.Lock(ctx, tx, user); err != nil {
			return false, err
		}
		p, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return false, err
		}
		before, err := RecordOf(ctx, tx, user, p.WorkID)
		if err != nil {
			return false, err
		}
		if err := novelty.Judge(ctx, tx, user, p.WorkID, assessment.Score, knew); err != nil {
			return false, err
		}
		if knew {
			return false, nil
		}
		if err := postgres.Exec(ctx, tx, `
			UPDATE alerts SET state = $3, cause = $4, changed_at = clock_timestamp()
			WHERE user_id = $1 AND work_id = $2 AND (state = $5 OR cause = $6)`,
			user, p.WorkID, StatePending, NewToMe, StateHeld, IsKnown); err != nil {
			return false, fmt.Errorf("release work %d: %w", p.WorkID, err)
		}
		after, err := RecordOf(ctx, tx, user, p.WorkID)
		return after.Sendable && !before.Sendable, err
	})
}

// WithdrawVerdict takes back what a user said in JudgeNovelty. A work that this released is held back again, unless a digest has taken it.
func WithdrawVerdict(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		p, err := library.GetPinned(ctx, tx, user, work)
		if err != nil {
			return err
		}
		if err := novelty.Withdraw(ctx, tx, user, p.WorkID); err != nil {
			return err
		}
		if err := postgres.Exec(ctx, tx, `
			UPDATE alerts SET state = $3, cause = $4, changed_at = clock_timestamp()
			WHERE user_id = $1 AND work_id = $2 AND cause = $5 AND digest_id IS NULL AND repeats_id IS NOT NULL`,
			user, p.WorkID, StateHeld, Repeat, NewToMe); err != nil {
			return fmt.Errorf("hold work %d back again: %w", p.WorkID, err)
		}
		// If it has become a hit meanwhile, this releases it again.
		return reconcile(ctx, tx, user, []library.WorkID{p.WorkID})
	})
}
