package profile

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// ownName stands for the user themself in author_verdicts, however their name is spelled. Every other name there has a colon.
const ownName = "me"

// An OwnAnswer is a user's word on whether a work is by them.
type OwnAnswer struct {
	WorkID library.WorkID
	Mine   bool
}

// OwnAnswers returns all that a user has given, the latest first.
func OwnAnswers(ctx context.Context, db postgres.DB, user account.UserID) ([]OwnAnswer, error) {
	answers, err := postgres.All[OwnAnswer](ctx, db, `
		SELECT work_id, theirs AS mine FROM author_verdicts WHERE user_id = $1 AND name = $2 ORDER BY decided_at DESC, work_id`, user, ownName)
	if err != nil {
		return nil, fmt.Errorf("read which papers are the user's: %w", err)
	}
	return answers, nil
}

// SetOwnAnswer records, or for Undecided takes back, whether a work is the user's. It is a step of edit.AnswerOwn.
// If that replaces a yes, it returns the tracked citation that the yes added to the profile, for the caller to remove.
func SetOwnAnswer(ctx context.Context, tx pgx.Tx, user account.UserID, id ID, work library.WorkID, verdict Verdict) (ended []Interest, err error) {
	if verdict != Theirs {
		if ended, err = postgres.All[Interest](ctx, tx, selectActive+`user_id = $1 AND profile_id = $2 AND kind = $3 AND work_id = $4
			AND created_at >= (SELECT decided_at FROM author_verdicts WHERE (user_id, name, work_id) = ($1, $5, $4) AND theirs)`,
			user, id, Citation, work, ownName); err != nil {
			return nil, fmt.Errorf("find what an answer added: %w", err)
		}
	}
	if verdict == Undecided {
		err = postgres.Exec(ctx, tx, `DELETE FROM author_verdicts WHERE (user_id, name, work_id) = ($1, $2, $3)`, user, ownName, work)
	} else {
		err = postgres.Exec(ctx, tx, `
			INSERT INTO author_verdicts AS v (user_id, name, work_id, theirs) VALUES ($1, $2, $3, $4)
			ON CONFLICT (user_id, name, work_id) DO UPDATE SET theirs = excluded.theirs, decided_at = excluded.decided_at
			WHERE v.theirs <> excluded.theirs`,
			user, ownName, work, verdict == Theirs)
	}
	if err != nil {
		return nil, fmt.Errorf("record whether a paper is the user's: %w", err)
	}
	return ended, nil
}
