package relevance

import (
	"context"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// An AmountProposal is a weekly amount that would suit a profile better than the one that it has. Nothing changes unless the user agrees.
type AmountProposal struct {
	ProfileID profile.ID
	Profile   string
	Amount    float64
	Proposed  int
	// Of the suggestions that have been rated since the amount was chosen, so many were liked.
	Rated, Liked int
	// GoodWeekly is how many papers a week score nearly as well as the liked ones, if that is known.
	GoodWeekly *float64
}

const (
	// A proposal needs fewestRated ratings, and only the latest mostRated count.
	fewestRated, mostRated = 4, 100
	// After this many ratings without a like, none of the profile's suggestions is taken to be good.
	ratedWithoutLike = 10
	// More are proposed only to a reader who has liked this share of what they rated.
	wellLiked = 0.4
	// Fewer are proposed if the good papers of a week are under this share of the amount.
	fewGood = 0.7
	// One proposal changes the amount by no more than these factors.
	mostRaised, mostLowered = 1.5, 0.5
)

// ProposedAmounts returns the proposals for a user's profiles.
func ProposedAmounts(ctx context.Context, db postgres.DB, user account.UserID) ([]AmountProposal, error) {
	rated, err := postgres.All[AmountProposal](ctx, db, `
		SELECT p.id AS profile_id, p.name AS profile, p.amount, m.good_weekly, count(*) AS rated, count(*) FILTER (WHERE wanted) AS liked
		FROM profiles p JOIN models m ON m.profile_id = p.id, LATERAL (
			SELECT work_id, wanted FROM ratings
			WHERE profile_id = p.id AND rated_at > coalesce((SELECT chosen_at FROM amount_choices WHERE profile_id = p.id), '-infinity')
			ORDER BY rated_at DESC LIMIT $2) g
		WHERE p.user_id = $1 AND p.method = 'default' AND NOT p.paused
		  AND EXISTS (SELECT FROM reasons r WHERE (r.user_id, r.work_id, r.profile_id, r.kind) = ($1, g.work_id, p.id, 'seed') OFFSET 0)
		GROUP BY p.id, m.good_weekly ORDER BY p.id`, user, mostRated)
	if err != nil {
		return nil, fmt.Errorf("count the ratings of suggestions: %w", err)
	}
	var proposals []AmountProposal
	for _, p := range rated {
		if p.Proposed = p.better(); p.Proposed != 0 {
			proposals = append(proposals, p)
		}
	}
	return proposals, nil
}

// better returns the amount to propose, or 0.
func (p AmountProposal) better() int {
	if p.Rated < fewestRated {
		return 0
	}
	good := p.Amount
	if p.GoodWeekly != nil {
		good = *p.GoodWeekly
	}
	if p.Liked == 0 && p.Rated >= ratedWithoutLike {
		good = 0
	}
	lower := max(math.Round(max(good, mostLowered*p.Amount)), 1)
	higher := max(int(math.Round(min(good, mostRaised*p.Amount))), int(p.Amount)+1)
	pleased := float64(p.Liked) >= wellLiked*float64(p.Rated)
	switch {
	case good < fewGood*p.Amount && lower < p.Amount:
		return int(lower)
	case good > p.Amount && pleased && p.Amount < MaxAmount:
		return min(higher, MaxAmount)
	}
	return 0
}

// KeepAmount notes that a user is content with a profile's amount. Another is proposed only after more ratings.
func KeepAmount(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID) error {
	return postgres.Change(ctx, db, `
		INSERT INTO amount_choices SELECT id, clock_timestamp() FROM profiles WHERE user_id = $1 AND id = $2 AND follows_id IS NULL
		ON CONFLICT (profile_id) DO UPDATE SET chosen_at = excluded.chosen_at`, user, id)
}

// SetAmount changes the amount of one of a user's profiles, and nothing else.
func SetAmount(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, amount int) error {
	if err := checkAmount(float64(amount)); err != nil {
		return err
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := profile.SetAmount(ctx, tx, user, id, amount); err != nil {
			return err
		}
		return KeepAmount(ctx, tx, user, id)
	})
}
