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
		SELECT coalesce((SELECT CASE WHEN knew THEN $3::text ELSE $4::text END FROM novelty_verdicts WHERE user_id = $1 AND work_id = $2), '')`, user, work, Knew, WasNew)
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
