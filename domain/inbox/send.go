package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// Send makes a work pending because the user asks for it. The findings are added to any reasons that it has.
func Send(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID, findings []Finding) error {
	return makePending(ctx, tx, user, work, Asked, findings)
}

// makePending gives a work a pending alert, dated now. An alert that a digest has taken stays as it is, so it is not sent twice.
func makePending(ctx context.Context, tx pgx.Tx, user account.UserID, work library.WorkID, cause Cause, findings []Finding) error {
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO alerts (user_id, work_id, state, cause) VALUES ($1, $2, $3, $4)
		ON CONFLICT (user_id, work_id) DO UPDATE
		SET state = $3, cause = $4, changed_at = excluded.changed_at, created_at = excluded.created_at, cleared = false
		WHERE alerts.digest_id IS NULL`, user, work, StatePending, cause); err != nil {
		return fmt.Errorf("make work %d pending: %w", work, err)
	}
	if err := addReasons(ctx, tx, user, findings); err != nil {
		return err
	}
	return reconcile(ctx, tx, user, []library.WorkID{work})
}
