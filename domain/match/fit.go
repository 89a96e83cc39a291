package match

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// A Fit is what one profile makes of a work as things stand, whenever the work arrived.
type Fit struct {
	ProfileID profile.ID
	WorkID    library.WorkID
	// Hits are the interests that it satisfies.
	Hits []profile.Interest
	// Verdict is nil if the profile has nothing to score it by.
	Verdict *relevance.Verdict
	// Findings are the reasons for which the profile would list it. It has none unless it wants the work.
	Findings []inbox.Finding
}

// Fits returns what some of a user's profiles make of works, leaving out the pairs with neither a hit nor a score.
func Fits(ctx context.Context, db postgres.DB, user account.UserID, profiles []profile.ID, works []library.WorkID) ([]Fit, error) {
	var all []Fit
	for some := range slices.Chunk(works, eventsAtOnce) {
		found, err := fitsOfSome(ctx, db, user, profiles, some)
		if err != nil {
			return nil, fmt.Errorf("try papers against profiles: %w", err)
		}
		all = append(all, found...)
	}
	return all, nil
}

// Findings returns the reasons for which one of a user's profiles wants any of the works,
// less the suggestions in languages that the user does not read.
func Findings(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, works []library.WorkID) ([]inbox.Finding, error) {
	fits, err := Fits(ctx, db, user, []profile.ID{id}, works)
	if err != nil {
		return nil, err
	}
	pairs := make([]relevance.Verdict, len(fits))
	for i, fit := range fits {
		pairs[i].ProfileID, pairs[i].WorkID = id, fit.WorkID
	}
	unread, err := relevance.InUnreadLanguages(ctx, db, pairs)
	if err != nil {
		return nil, err
	}
	var findings []inbox.Finding
	for i, fit := range fits {
		for _, f := range fit.Findings {
			if isSuggestion := f.Reason.Kind == profile.Seed; !isSuggestion || !unread[i] {
				findings = append(findings, f)
			}
		}
	}
	return findings, nil
}

func fitsOfSome(ctx context.Context, db postgres.DB, user account.UserID, profiles []profile.ID, works []library.WorkID) ([]Fit, error) {
	workOf, err := library.VisiblePapers(ctx, db, user, works)
	if err != nil {
		return nil, err
	}
	ids := slices.Sorted(maps.Keys(workOf))
	papers, err := profile.ReadPapers(ctx, db, ids)
	if err != nil {
		return nil, err
	}
	var fits []Fit
	type pair struct {
		profile profile.ID
		paper   library.PaperID
	}
	places := map[pair]int{}
	fitOf := func(id profile.ID, paper library.PaperID) *Fit {
		place, exists := places[pair{id, paper}]
		if !exists {
			place = len(fits)
			fits = append(fits, Fit{ProfileID: id, WorkID: workOf[paper]})
			places[pair{id, paper}] = place
		}
		return &fits[place]
	}

	asked := func(i profile.Interest, _ library.PaperID) bool { return slices.Contains(profiles, i.ProfileID) }
	search := profile.Search{Papers: papers, Users: []account.UserID{user}, Counts: asked, WithHistory: true}
	hits, err := search.Hits(ctx, db)
	if err != nil {
		return nil, err
	}
	for _, hit := range hits {
		if asked(hit.Interest, hit.PaperID) {
			fit := fitOf(hit.Interest.ProfileID, hit.PaperID)
			fit.Hits = append(fit.Hits, hit.Interest)
			fit.Findings = append(fit.Findings, findingOf(hit, fit.WorkID))
		}
	}
	for _, id := range profiles {
		verdicts, err := relevance.Judge(ctx, db, user, id, ids)
		if errors.Is(err, relevance.ErrNoSeeds) || errors.Is(err, postgres.ErrNotFound) {
			continue // it has nothing to score by, or has just been deleted
		}
		if err != nil {
			return nil, err
		}
		for _, v := range verdicts {
			fit := fitOf(id, v.PaperID)
			fit.Verdict = &v
			if v.Wanted() {
				fit.Findings = append(fit.Findings, suggestionOf(v, relevance.SpellingOf(papers.Record(v.PaperID))))
			}
		}
	}
	return fits, nil
}
