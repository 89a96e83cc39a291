package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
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

	// Prepare sorts the findings by work, and sets the fields below.

	// details has the JSON of each finding's reason.
	details [][]byte
	// works are all those of Findings, Dropped and Passed, in order.
	works   []library.WorkID
	repeats map[library.WorkID]novelty.Repeat
}

// Works returns every work that receiving a prepared intake writes about.
func (in *Intake) Works() []library.WorkID {
	works := slices.Clone(in.works)
	for _, repeat := range in.repeats {
		works = append(works, repeat.RepeatsID)
	}
	return works
}

// sortAndEncode sets the intake's details and works.
func (in *Intake) sortAndEncode() (err error) {
	slices.SortStableFunc(in.Findings, func(a, b Finding) int { return cmp.Compare(a.WorkID, b.WorkID) })
	in.details, in.repeats = make([][]byte, len(in.Findings)), map[library.WorkID]novelty.Repeat{}
	works := slices.Collect(maps.Keys(in.Passed))
	for i := range in.Findings {
		if in.details[i], err = json.Marshal(&in.Findings[i].Reason); err != nil {
			return fmt.Errorf("encode a reason: %w", err)
		}
		works = append(works, in.Findings[i].WorkID)
	}
	for _, drop := range in.Dropped {
		works = append(works, drop.WorkID)
	}
	slices.Sort(works)
	in.works = slices.Compact(works)
	return nil
}

// Prepare does the slow part of receiving intakes, which needs no lock: above all, it finds what repeats something.
func Prepare(ctx context.Context, db postgres.DB, checker *novelty.Checker, intakes []*Intake) error {
	for _, in := range intakes {
		if err := in.sortAndEncode(); err != nil {
			return err
		}
	}
	s, err := readSituation(ctx, db, intakes)
	if err != nil {
		return err
	}
	var candidates []novelty.Candidate
	byUser := make(map[account.UserID]*Intake, len(intakes))
	for _, in := range intakes {
		byUser[in.UserID] = in
		candidates = append(candidates, noveltyCandidates(in.UserID, s.decide(in))...)
	}
	repeats, err := checker.Repeats(ctx, db, candidates)
	for _, repeat := range repeats {
		byUser[repeat.UserID].repeats[repeat.WorkID] = repeat
	}
	return err
}

// noveltyCandidates returns the works that would be emailed.
// Of two that repeat each other the first is sent, so hits come first, and then the stronger.
func noveltyCandidates(user account.UserID, decisions []decision) []novelty.Candidate {
	decisions = slices.DeleteFunc(decisions, func(d decision) bool { return d.state != StatePending || len(d.newFindings) == 0 })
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
