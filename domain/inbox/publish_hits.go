package inbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// publicHits tries the findings' interests again, on the public papers. A public paper has the id of its work.
// An edit hands a waiting paper on to newer interests, so a hit counts only if its profile also wanted the public paper when that came.
func publicHits(ctx context.Context, db postgres.DB, owner account.UserID, findings []Finding) ([]profile.Hit, error) {
	if len(findings) == 0 {
		return nil, nil
	}
	ids, asked := make([]library.PaperID, len(findings)), map[profile.InterestID]bool{}
	for i, f := range findings {
		ids[i], asked[f.InterestID] = library.PaperID(f.WorkID), true
	}
	papers, err := profile.ReadPapers(ctx, db, ids)
	if err != nil {
		return nil, err
	}
	search := profile.Search{Papers: papers, Users: []account.UserID{owner}, WithHistory: true,
		Counts: func(i profile.Interest, _ library.PaperID) bool { return asked[i.ID] }}
	hits, err := search.Hits(ctx, db)
	if err != nil {
		return nil, err
	}
	wanted, err := wantedOnArrival(ctx, db, owner, papers, ids)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(hits, func(h profile.Hit) bool { return !wanted[profilePaper{h.Interest.ProfileID, h.PaperID}] }), nil
}

type profilePaper struct {
	profile profile.ID
	paper   library.PaperID
}

// wantedOnArrival tries public papers against a user's interests as they were when each paper became news.
func wantedOnArrival(ctx context.Context, db postgres.DB, user account.UserID, papers *profile.Papers, ids []library.PaperID) (map[profilePaper]bool, error) {
	arrivals, err := postgres.All[library.Arrival](ctx, db, `
		SELECT work_id AS paper_id, arrived_at AS at FROM arrivals WHERE work_id = ANY ($2) AND coalesce(owner_id, $1) = $1`, user, ids)
	if err != nil {
		return nil, fmt.Errorf("read when papers arrived: %w", err)
	}
	arrived := map[library.PaperID][]time.Time{}
	for _, a := range arrivals {
		arrived[a.PaperID] = append(arrived[a.PaperID], a.At)
	}
	search := profile.Search{Papers: papers, Users: []account.UserID{user}, WithHistory: true, EndedAfter: &time.Time{},
		Counts: func(i profile.Interest, id library.PaperID) bool { return slices.ContainsFunc(arrived[id], i.HeldAt) }}
	hits, err := search.Hits(ctx, db)
	wanted := map[profilePaper]bool{}
	for _, h := range hits {
		wanted[profilePaper{h.Interest.ProfileID, h.PaperID}] = true
	}
	return wanted, err
}
