package inbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// publicHits tries the findings' interests again, on the public papers. An edit hands a waiting paper on to newer interests,
// so their hits do not count either if the profile came by the paper only through its owner's copy.
func publicHits(ctx context.Context, db postgres.DB, owner account.UserID, findings []Finding, views map[library.WorkID]workViews) ([]profile.Hit, error) {
	if len(findings) == 0 {
		return nil, nil
	}
	asked, workOf, copyOf := map[profile.InterestID]bool{}, map[library.PaperID]library.WorkID{}, map[library.PaperID]library.PaperID{}
	for _, f := range findings {
		public, own := views[f.WorkID].public, views[f.WorkID].own
		asked[f.InterestID], copyOf[public.ID] = true, own.ID
		workOf[public.ID], workOf[own.ID] = public.WorkID, public.WorkID
	}
	papers, err := profile.ReadPapers(ctx, db, slices.Collect(maps.Keys(workOf)))
	if err != nil {
		return nil, err
	}
	wanted, err := hitsOnArrival(ctx, db, owner, papers, workOf)
	if err != nil {
		return nil, err
	}
	search := profile.Search{Papers: papers, Users: []account.UserID{owner}, WithHistory: true,
		Counts: func(i profile.Interest, _ library.PaperID) bool { return asked[i.ID] }}
	hits, err := search.Hits(ctx, db)
	return slices.DeleteFunc(hits, func(h profile.Hit) bool {
		own, isPublic := copyOf[h.PaperID]
		cameByCopy := wanted[profilePaper{h.Interest.ProfileID, own}] && !wanted[profilePaper{h.Interest.ProfileID, h.PaperID}]
		return !isPublic || cameByCopy
	}), err
}

type profilePaper struct {
	profile profile.ID
	paper   library.PaperID
}

// hitsOnArrival tries papers against a user's interests as they were when each paper's work became news.
func hitsOnArrival(ctx context.Context, db postgres.DB, user account.UserID, papers *profile.Papers, workOf map[library.PaperID]library.WorkID) (map[profilePaper]bool, error) {
	arrivals, err := postgres.All[library.Arrival](ctx, db, `
		SELECT work_id, arrived_at AS at FROM arrivals WHERE work_id = ANY ($2) AND coalesce(owner_id, $1) = $1`, user, slices.Collect(maps.Values(workOf)))
	if err != nil {
		return nil, fmt.Errorf("read when papers arrived: %w", err)
	}
	arrived := map[library.WorkID][]time.Time{}
	for _, a := range arrivals {
		arrived[a.WorkID] = append(arrived[a.WorkID], a.At)
	}
	search := profile.Search{Papers: papers, Users: []account.UserID{user}, WithHistory: true, EndedAfter: &time.Time{},
		Counts: func(i profile.Interest, id library.PaperID) bool {
			return slices.ContainsFunc(arrived[workOf[id]], i.HeldAt)
		}}
	hits, err := search.Hits(ctx, db)
	wanted := map[profilePaper]bool{}
	for _, h := range hits {
		wanted[profilePaper{h.Interest.ProfileID, h.PaperID}] = true
	}
	return wanted, err
}
