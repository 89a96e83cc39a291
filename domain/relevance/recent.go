package relevance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Candidate is a paper with a profile's verdict on it.
type Candidate struct {
	library.Paper
	Verdict Verdict
}

// recentPapers is how many of the newest papers count as recent.
const recentPapers = 2000

// BestRecent returns the recent papers that one of a user's profiles would suggest, best first,
// whether they came as news or as history. A profile without seeds has none.
func BestRecent(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, limit int) ([]Candidate, error) {
	return recent(ctx, db, user, id, limit, func(v Verdict) bool { return v.Passes })
}

// nearEnough is the share of the threshold that a near miss reaches.
const nearEnough = 0.5

// NearMisses returns the recent papers that fall just short of a profile's threshold, best first,
// without those that the user has in some list or has rated there.
func NearMisses(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, limit int) ([]Candidate, error) {
	listed, err := postgres.Column[library.WorkID](ctx, db, `SELECT work_id FROM alerts WHERE user_id = $1 AND listed ORDER BY work_id`, user)
	if err != nil {
		return nil, err
	}
	return recent(ctx, db, user, id, limit, func(v Verdict) bool {
		_, has := slices.BinarySearch(listed, v.WorkID)
		return !has && !v.Passes && v.Relevance >= nearEnough*v.Threshold
	})
}

func recent(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, limit int, keep func(Verdict) bool) ([]Candidate, error) {
	papers, err := postgres.Column[library.PaperID](ctx, db, `
		SELECT id FROM visible_papers($1) WHERE work_id NOT IN (SELECT work_id FROM examples WHERE profile_id = $2)
		ORDER BY date DESC, id DESC LIMIT $3`, user, id, recentPapers)
	if err != nil {
		return nil, fmt.Errorf("list recent papers: %w", err)
	}
	verdicts, err := Rank(ctx, db, user, id, papers)
	if errors.Is(err, ErrNoSeeds) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool { return !keep(v) })
	verdicts = verdicts[:min(len(verdicts), limit)]
	if err := explainAll(ctx, db, id, verdicts); err != nil {
		return nil, err
	}
	works := make([]library.WorkID, len(verdicts))
	for i, v := range verdicts {
		works[i] = v.WorkID
	}
	found, err := library.Papers(ctx, db, user, works)
	candidates := make([]Candidate, len(verdicts))
	for i, v := range verdicts {
		candidates[i] = Candidate{found[v.WorkID], v}
	}
	return candidates, err
}
