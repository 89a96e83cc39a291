package novelty

import (
	"cmp"
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// An Assessment is how one work stands to what a user had before it.
type Assessment struct {
	Score
	// Closest is the paper that it repeats, or else the closest in words. It is nil if there is neither.
	Closest *library.Paper
	// Paraphrase is set if it repeats Closest in other words. Sentences go by words, and so may look new all the same.
	Paraphrase bool
	Sentences  []Sentence
}

// Assess compares a work with a user's history: all of it or, if the work is an alert, what came no later.
func Assess(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) (Assessment, error) {
	p, err := library.Get(ctx, db, user, work)
	if err != nil {
		return Assessment{}, err
	}
	history, err := historyBefore(ctx, db, user, p.WorkID, nil, nil)
	if err != nil {
		return Assessment{}, err
	}
	score, err := ScoreOf(ctx, db, p.ID, history)
	if err != nil {
		return Assessment{}, err
	}
	point, err := PointOf(ctx, db, user)
	if err != nil {
		return Assessment{}, err
	}
	a := Assessment{Score: score}
	a.Paraphrase = point.Repeats(a.Score) && !point.repeatsWords(a.Score)
	closestID := cmp.Or(point.Repeated(a.Score), a.ClosestID)
	if a.Sentences, err = sentencesOf(ctx, db, p.ID, closestID, history...); err != nil || closestID == 0 {
		return a, err
	}
	closestWork, err := postgres.Value[library.WorkID](ctx, db, `SELECT work_id FROM papers WHERE id = $1`, closestID)
	if err != nil {
		return a, err
	}
	closest, err := library.Get(ctx, db, user, closestWork)
	a.Closest = &closest
	return a, err
}

// maxHistory bounds the cost of a history of many thousand papers. Repeats are looked for in all of it.
const maxHistory = 1000

// historyBefore returns the latest papers that a user had when a work came, and the one that it repeats.
// arriving are works of the same batch that count as had already, and leftOut are works that do not count.
func historyBefore(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID, arriving, leftOut []library.WorkID) ([]library.PaperID, error) {
	papers, err := postgres.Column[library.PaperID](ctx, db, `
		WITH alert AS (SELECT created_at, repeats_id FROM alerts WHERE user_id = $1 AND work_id = $2 AND listed AND state <> 'skipped')
		SELECT id FROM visible_papers($1) WHERE work_id = ANY (ARRAY (
			SELECT work_id FROM (SELECT work_id, since FROM novelty_history WHERE user_id = $1
			UNION ALL SELECT unnest($5::bigint[]), now()) history
			WHERE work_id <> ALL ($3::bigint[] || $2::bigint) AND since <= coalesce((SELECT created_at FROM alert), now())
			  AND work_id NOT IN (SELECT work_id FROM alerts WHERE user_id = $1 AND repeats_id = $2)
			ORDER BY since DESC, work_id DESC LIMIT $4) || (SELECT repeats_id FROM alert))`, user, work, leftOut, maxHistory, arriving)
	if err != nil {
		return nil, fmt.Errorf("read a user's history: %w", err)
	}
	return papers, nil
}
