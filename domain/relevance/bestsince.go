package relevance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Selection says which papers BestSince is to return.
type Selection struct {
	Since paper.Date
	// Limit is the most that are picked. NearMisses lets those in that fall just short of the profile's threshold.
	Limit      int
	NearMisses bool
	// Also are returned besides, whatever the profile makes of them.
	Also []library.WorkID
}

// BestSince returns the public papers since a day that one of a user's profiles scores highest, best first, without
// those that it learns from or that the user has imported or dismissed. It looks at the newest meaning.BackgroundPapers.
// It stores the vectors that it needs, so db should not be a transaction, which would keep their papers locked.
func BestSince(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, wanted Selection) (best, also []Candidate, err error) {
	var recent []library.PaperID
	if wanted.Limit > 0 {
		if recent, err = postgres.Column[library.PaperID](ctx, db, `
			SELECT id FROM visible_papers($1) p WHERE date >= $3 AND id = work_id
			  AND NOT EXISTS (SELECT FROM examples e WHERE profile_id = $2 AND e.work_id = p.work_id OFFSET 0)
			  AND NOT EXISTS (SELECT FROM known_works k WHERE user_id = $1 AND k.work_id = p.work_id OFFSET 0)
			ORDER BY date DESC, id DESC LIMIT $4`, user, id, wanted.Since, meaning.BackgroundPapers); err != nil {
			return nil, nil, fmt.Errorf("list the papers since %s: %w", wanted.Since, err)
		}
	}
	asked, err := postgres.Column[library.PaperID](ctx, db, `SELECT id FROM visible_papers($1) WHERE work_id = ANY ($2)`, user, wanted.Also)
	if err != nil {
		return nil, nil, fmt.Errorf("find the papers that are asked for: %w", err)
	}
	if len(recent)+len(asked) == 0 {
		return nil, nil, nil
	}
	if err := storeVectorsForScoring(ctx, db, id); err != nil {
		return nil, nil, err
	}
	verdicts, err := Rank(ctx, db, user, id, slices.Concat(recent, asked))
	if errors.Is(err, ErrNoSeeds) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	var picked, others []Verdict
	for _, v := range verdicts {
		goodEnough := v.Passes || wanted.NearMisses && v.Relevance >= nearEnough*v.Threshold
		if len(picked) < wanted.Limit && goodEnough && slices.Contains(recent, v.PaperID) {
			picked = append(picked, v)
		} else if slices.Contains(asked, v.PaperID) {
			others = append(others, v)
		}
	}
	all := slices.Concat(picked, others)
	if err := explainAll(ctx, db, id, all); err != nil {
		return nil, nil, err
	}
	candidates, err := candidatesOf(ctx, db, user, all)
	// Explaining a paper can show that it does not pass after all.
	best = slices.DeleteFunc(candidates[:len(picked)], func(c Candidate) bool {
		return !c.Verdict.Passes && !wanted.NearMisses && !slices.Contains(asked, c.Verdict.PaperID)
	})
	return best, candidates[len(picked):], err
}

// storeVectorsForScoring stores the vectors that a profile's examples and the newest papers lack. Right after an import or a
// backfill the matcher has stored none, and each would be worked out again to train, to score and to explain, for every profile.
// It waits for nobody: a paper that someone has locked is passed over.
func storeVectorsForScoring(ctx context.Context, db postgres.DB, id profile.ID) error {
	used, _, err := usedExamples(ctx, db, id, nil)
	if err != nil {
		return err
	}
	missing, err := postgres.Column[library.PaperID](ctx, db, `
		(SELECT id FROM papers WHERE owner_id IS NULL ORDER BY date DESC, id DESC LIMIT $2)
		UNION SELECT id FROM papers WHERE id = ANY ($1)
		EXCEPT SELECT paper_id FROM paper_vectors ORDER BY id`, used.wanted().papers(), meaning.BackgroundPapers)
	if err != nil {
		return fmt.Errorf("find the papers without a vector: %w", err)
	}
	_, err = storeUnlockedVectors(ctx, db, missing)
	return err
}
