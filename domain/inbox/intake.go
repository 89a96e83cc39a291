package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/postgres"
)

// An Intake is all that one batch of news brings one user.
type Intake struct {
	UserID   account.UserID
	Findings []Finding
	// Dropped are hits of interests that were changed before the news could be matched.
	Dropped []Drop
	// Passed are works that were not suggested for some other cause than their score.
	Passed map[library.WorkID]Cause

	// Prepare sets the rest. It sorts the findings by work, and details has the JSON of each.
	details [][]byte
	repeats map[library.WorkID]novelty.Repeat
}

// Works returns every work that receiving the intake writes about.
func (in *Intake) Works() (works []library.WorkID) {
	for _, f := range in.Findings {
		works = append(works, f.WorkID)
	}
	for _, d := range in.Dropped {
		works = append(works, d.WorkID)
	}
	for work := range in.Passed {
		works = append(works, work)
	}
	for _, repeat := range in.repeats {
		works = append(works, repeat.RepeatsID)
	}
	slices.Sort(works)
	return slices.Compact(works)
}

// Prepare does the slow part of receiving intakes, which needs no lock: above all, it finds what repeats something.
func Prepare(ctx context.Context, db postgres.DB, checker *novelty.Checker, intakes []*Intake) error {
	for _, in := range intakes {
		slices.SortStableFunc(in.Findings, func(a, b Finding) int { return cmp.Compare(a.WorkID, b.WorkID) })
		in.details, in.repeats = make([][]byte, len(in.Findings)), map[library.WorkID]novelty.Repeat{}
		for i := range in.Findings {
			var err error
			if in.details[i], err = json.Marshal(&in.Findings[i].Reason); err != nil {
				return fmt.Errorf("encode a reason: %w", err)
			}
		}
	}
	s, err := readSituation(ctx, db, intakes)
	if err != nil {
		return err
	}
	var candidates []novelty.Candidate
	byUser := make(map[account.UserID]*Intake, len(intakes))
	for _, in := range intakes {
		candidates, byUser[in.UserID] = append(candidates, candidatesAmong(in.UserID, s.decide(in))...), in
	}
	repeats, err := checker.Repeats(ctx, db, candidates)
	for _, repeat := range repeats {
		byUser[repeat.UserID].repeats[repeat.WorkID] = repeat
	}
	return err
}

// candidatesAmong returns the works that would be emailed. Of two that repeat each other the first is sent, so hits come first, and then the stronger.
func candidatesAmong(user account.UserID, decisions []decision) []novelty.Candidate {
	decisions = slices.DeleteFunc(decisions, func(d decision) bool { return d.state != StatePending })
	hitsFirst := func(d decision) int {
		if d.hit {
			return 0
		}
		return 1
	}
	slices.SortFunc(decisions, func(a, b decision) int {
		return cmp.Or(hitsFirst(a)-hitsFirst(b), cmp.Compare(b.strength, a.strength), cmp.Compare(a.work, b.work))
	})
	candidates := make([]novelty.Candidate, len(decisions))
	for i, d := range decisions {
		candidates[i] = novelty.Candidate{UserID: user, WorkID: d.work, Hit: d.hit, DetailsAreNews: d.detailsAreNews}
	}
	return candidates
}
