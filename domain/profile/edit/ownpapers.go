package edit

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// AnswerOwn records whether a work is the user's own, and returns it. A yes tracks its citations in the profile, and taking the yes back ends that.
func AnswerOwn(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, work library.WorkID, verdict profile.Verdict) (
	p library.Paper, err error,
) {
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if _, err := profile.Get(ctx, tx, user, id); err != nil {
			return err
		}
		if p, err = library.GetPinned(ctx, tx, user, work); err != nil {
			return err
		}
		ended, err := profile.SetOwnAnswer(ctx, tx, user, id, p.WorkID, verdict)
		if err != nil {
			return err
		}
		if verdict == profile.Theirs {
			return AddWorks(ctx, tx, user, id, profile.Citation, []library.WorkID{p.WorkID})
		}
		return Remove(ctx, tx, user, ended...)
	})
	return p, err
}
