package novelty

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Verdict is a user's word on whether they knew a work.
type Verdict string

// The verdicts.
const (
	Unjudged Verdict = ""
	Knew     Verdict = "knew"
	WasNew   Verdict = "new"
)

// VerdictOn returns what a user has said of a work.
func VerdictOn(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (Verdict, error) {
	verdict, err := postgres.Value[Verdict](ctx, db, `
		SELECT coalesce((SELECT CASE WHEN knew THEN $3::text ELSE $4::text END FROM novelty_verdicts WHERE user_id = $1 AND work_id = $2), '')`,
		user, work, Knew, WasNew)
	if err != nil {
		return "", fmt.Errorf("read a verdict: %w", err)
	}
	return verdict, nil
}

// Withdraw deletes a user's verdict on a work, which then leaves no trace in their point. The caller holds the user's lock.
func Withdraw(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID) error {
	if err := postgres.Exec(ctx, tx, `DELETE FROM novelty_verdicts WHERE user_id = $1 AND work_id = $2`, user, work); err != nil {
		return fmt.Errorf("withdraw a verdict: %w", err)
	}
	return replayVerdicts(ctx, tx, user)
}

// Judge records that a user knew a work, or that it was new to them, in place of any earlier verdict on it.
// The caller has locked the user and pinned the work.
func Judge(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID, score Score, knew bool) error {
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO novelty_verdicts (user_id, work_id, knew, repetition, novelty, departure, similarity) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (user_id, work_id) DO UPDATE SET knew = $3, repetition = $4, novelty = $5, departure = $6, similarity = $7`,
		user, work, knew, score.Repetition, score.Novelty, score.Departure, score.Similarity); err != nil {
		return fmt.Errorf("record a verdict: %w", err)
	}
	return replayVerdicts(ctx, tx, user)
}

// ForgetVerdicts puts a user's point back where their level starts.
func ForgetVerdicts(ctx context.Context, db postgres.DB, user account.UserID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `DELETE FROM novelty_verdicts WHERE user_id = $1`, user); err != nil {
			return fmt.Errorf("forget verdicts: %w", err)
		}
		return replayVerdicts(ctx, tx, user)
	})
}

// replayVerdicts works a user's point out from the start, so that a verdict that is repeated counts once and one that is reversed leaves no trace.
func replayVerdicts(ctx context.Context, tx pgx.Tx, user account.UserID) error {
	point, err := PointOf(ctx, tx, user)
	if err != nil {
		return err
	}
	// A work with no abstract, or nothing to compare it with, says nothing of where repeats begin.
	verdicts, err := postgres.All[struct {
		Score
		Knew bool
	}](ctx, tx, `
		SELECT knew, repetition, novelty, departure, similarity FROM novelty_verdicts
		WHERE user_id = $1 AND (repetition > 0 OR similarity > 0) ORDER BY created_at, work_id`, user)
	if err != nil {
		return fmt.Errorf("read verdicts: %w", err)
	}
	point.Shift = 0
	for _, verdict := range verdicts {
		point = point.moved(verdict.Knew, verdict.Score)
	}
	return account.SetNoveltyShift(ctx, tx, user, point.Shift)
}
