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
	best, err := pickRecent(ctx, db, user, id, limit, nil, func(verdicts []Verdict) ([]Verdict, error) {
		return slices.DeleteFunc(verdicts, func(v Verdict) bool { return !v.Passes }), nil
	})
	// Explaining a paper can show that it does not pass after all.
	return slices.DeleteFunc(best, func(c Candidate) bool { return !c.Verdict.Passes }), err
}

// nearEnough is the share of the threshold that a near miss reaches.
const nearEnough = 0.5

// NearMisses returns, best first, the recent papers that fall just short of a profile's threshold, and those that
// lately passed it in a full week. It leaves out those that the user has in some list or has rated there.
func NearMisses(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, limit int) ([]Candidate, error) {
	over, err := postgres.Column[library.PaperID](ctx, db, `
		SELECT p.id FROM alerts a JOIN visible_papers($1) p USING (work_id)
		WHERE a.user_id = $1 AND cause = $3 AND a.created_at > now() - $4::interval
		  AND NOT EXISTS (SELECT FROM examples e WHERE profile_id = $2 AND e.work_id = p.work_id OFFSET 0)
		ORDER BY a.created_at DESC LIMIT $5`, user, id, OverAmount, paceSpan, recentPapers)
	if err != nil {
		return nil, fmt.Errorf("list the papers for which there was no room: %w", err)
	}
	return pickRecent(ctx, db, user, id, limit, over, func(verdicts []Verdict) ([]Verdict, error) {
		verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool {
			return v.Passes && !slices.Contains(over, v.PaperID) || v.Relevance < nearEnough*v.Threshold
		})
		listed, err := postgres.Column[library.WorkID](ctx, db, `
			SELECT work_id FROM alerts WHERE user_id = $1 AND work_id = ANY ($2) AND listed`, user, worksOf(verdicts))
		return slices.DeleteFunc(verdicts, func(v Verdict) bool { return slices.Contains(listed, v.WorkID) }), err
	})
}

// pickRecent ranks the recent papers and some more, and returns the first of those that keep leaves, explained.
func pickRecent(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, limit int, more []library.PaperID,
	keep func([]Verdict) ([]Verdict, error),
) ([]Candidate, error) {
	papers, err := recentOthers(ctx, db, user, id)
	if err != nil {
		return nil, err
	}
	verdicts, err := Rank(ctx, db, user, id, append(papers, more...))
	if errors.Is(err, ErrNoSeeds) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if verdicts, err = keep(verdicts); err != nil {
		return nil, err
	}
	verdicts = verdicts[:min(len(verdicts), limit)]
	if err := explainAll(ctx, db, id, verdicts); err != nil {
		return nil, err
	}
	return candidatesOf(ctx, db, user, verdicts)
}

// recentOthers returns the recent papers that are not among a profile's examples.
func recentOthers(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID) ([]library.PaperID, error) {
	// The offset has each paper looked up among the examples, of which there may be far more.
	papers, err := postgres.Column[library.PaperID](ctx, db, `
		SELECT id FROM visible_papers($1) p WHERE NOT EXISTS (SELECT FROM examples e WHERE profile_id = $2 AND e.work_id = p.work_id OFFSET 0)
		ORDER BY date DESC, id DESC LIMIT $3`, user, id, recentPapers)
	if err != nil {
		return nil, fmt.Errorf("list recent papers: %w", err)
	}
	return papers, nil
}

func candidatesOf(ctx context.Context, db postgres.DB, user account.UserID, verdicts []Verdict) ([]Candidate, error) {
	found, err := library.Papers(ctx, db, user, worksOf(verdicts))
	candidates := make([]Candidate, len(verdicts))
	for i, v := range verdicts {
		candidates[i] = Candidate{found[v.WorkID], v}
	}
	return candidates, err
}

func worksOf(verdicts []Verdict) []library.WorkID {
	works := make([]library.WorkID, len(verdicts))
	for i, v := range verdicts {
		works[i] = v.WorkID
	}
	return works
}
