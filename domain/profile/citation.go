package profile

import (
	"context"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A citation is found in the crawled bibliographies, and by polling OpenAlex.
func citationRules() rules {
	return rules{limit: MaxWorks, parse: parseWork, aboutWork: true, polled: always, hits: citationHits}
}

func citationHits(ctx context.Context, db postgres.DB, s *Search) ([]Hit, error) {
	citing, err := postgres.All[struct {
		Interest
		PaperID   library.PaperID
		Reference paper.Reference
	}](ctx, db, `
		SELECT `+interestColumns+`, c.paper_id, c.reference FROM citations c JOIN interest_versions i ON i.work_id = c.cited_id
		WHERE c.paper_id = ANY (@papers) AND `+searchedInterests+` ORDER BY i.id, i.version DESC`, s.arguments(Citation))
	if err != nil {
		return nil, fmt.Errorf("find the papers that cite tracked works: %w", err)
	}
	var hits []Hit
	for _, c := range citing {
		if s.Counts(c.Interest, c.PaperID) {
			hit := Hit{c.Interest, c.PaperID, Explanation{Kind: Citation, Work: c.WorkID}}
			if contexts := c.Reference.Contexts; len(contexts) > 0 {
				hit.Explanation.Sentence = contexts[0]
			}
			hits = append(hits, hit)
		}
	}
	sighted, err := s.sightings(ctx, db, Citation)
	if err != nil {
		return nil, err
	}
	for _, hit := range sighted {
		hits = append(hits, Hit{hit.Interest, hit.PaperID, Explanation{Kind: Citation, Work: hit.Interest.WorkID}})
	}
	return hits, nameCitedWorks(ctx, db, s, hits)
}

// nameCitedWorks completes the hits' explanations with the cited works, each as its own user sees it.
func nameCitedWorks(ctx context.Context, db postgres.DB, s *Search, hits []Hit) (err error) {
	works := map[account.UserID][]library.WorkID{}
	for _, hit := range hits {
		works[hit.Interest.UserID] = append(works[hit.Interest.UserID], hit.Explanation.Work)
	}
	papers := map[account.UserID]map[library.WorkID]library.Paper{}
	for user, own := range works {
		if papers[user], err = library.Papers(ctx, db, user, own); err != nil {
			return err
		}
	}
	for i, hit := range hits {
		cited := papers[hit.Interest.UserID][hit.Explanation.Work]
		hits[i].Explanation.Title = cited.Title
		hits[i].Explanation.SelfCitation = paper.SharedAuthor(s.Papers.records[hit.PaperID].Authors, cited.Authors) != ""
	}
	return nil
}

// CitingMine returns, newest first, the works that cite any that a user tracks, in one profile or for 0 in all.
// If a bound is set, they were published within it. A paper that has only a year or a month counts from its start.
func CitingMine(ctx context.Context, db postgres.DB, user account.UserID, profile ID, from, before *time.Time) ([]library.WorkID, error) {
	return postgres.Column[library.WorkID](ctx, db, `
		WITH tracked AS (SELECT * FROM active_interests WHERE user_id = $1 AND kind = 'citation' AND $2::bigint IN (0, profile_id))
		SELECT work_id FROM visible_papers($1)
		WHERE (id IN (SELECT paper_id FROM citations WHERE cited_id IN (SELECT work_id FROM tracked))
		       OR work_id IN (SELECT work_id FROM sightings WHERE (interest_id, version) IN (SELECT id, version FROM tracked)))
		  AND ($3::date IS NULL AND $4::date IS NULL OR daterange($3, $4) @> to_date(nullif(date, ''), 'YYYY-MM-DD'))
		ORDER BY date DESC, id`, user, profile, from, before)
}

// CountTrackers counts the users who track a work's citations or have it as a seed.
func CountTrackers(ctx context.Context, db postgres.DB, work library.WorkID) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(DISTINCT user_id) FROM active_interests WHERE work_id = $1`, work)
}
