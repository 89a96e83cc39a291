package novelty

import (
	"cmp"
	"context"
	_ "embed" // for the long query
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

//go:embed repetitions.sql
var repetitionsSQL string

const similaritiesSQL = `SELECT a, b, coalesce(meaning_similarity(a, b), 0) FROM unnest($1::bigint[], $2::bigint[]) pairs (a, b)`

// Scoring every pair would take too long. So a candidate is scored only against the few earlier
// papers that have most of its rare stems, and as many that have most of its signs.
const shortlistSize = 20

// A pair is a new paper and an earlier one that it may repeat.
type pair struct{ PaperID, EarlierID library.PaperID }

// A resemblance is a pair, and the earlier paper's work.
type resemblance struct {
	pair
	repeatsID library.WorkID
}

// shortlist gives the readers' candidates their resemblances, as yet unscored.
func (c *Checker) shortlist(ctx context.Context, db postgres.DB, readers []reader) (err error) {
	// The index must serve the reader who holds back most.
	users := make([]account.UserID, len(readers))
	repetition, similarity := unbounded, unbounded
	for i, r := range readers {
		users[i] = r.ID
		repetition, similarity = min(repetition, r.minRepetition()), min(similarity, r.minSimilarity())
	}
	if !c.index.reaches(repetition, similarity) {
		if c.index, err = newOverlapIndex(ctx, db, c.works, repetition, similarity); err != nil {
			return err
		}
	}
	histories, err := postgres.Column[library.WorkID](ctx, db, `SELECT DISTINCT work_id FROM novelty_history WHERE user_id = ANY ($1)`, users)
	if err != nil {
		return err
	}
	if err := c.index.add(ctx, db, histories); err != nil {
		return err
	}
	had, err := loadUserWorks(ctx, db, users, library.Distinct(append(c.index.works(), c.works...)))
	if err != nil {
		return err
	}
	for i, r := range readers {
		readers[i].byWords = r.shortlist(c.index.stems.found, minStemShare(r.minRepetition()), had)
		readers[i].byMeaning = r.shortlist(c.index.signs.found, c.index.signs.minShare(r.minSimilarity()), had)
	}
	return nil
}

// shortlist returns the resemblances of each of the reader's candidates.
func (r reader) shortlist(found overlaps, minShare float64, had userWorks) [][]resemblance {
	alike := make([][]resemblance, len(r.candidates))
	if len(found) == 0 {
		return alike
	}
	// A candidate may repeat only the candidates before it. The history has place 0.
	places := make(map[library.WorkID]int, len(r.candidates))
	for i, c := range r.candidates {
		places[c.WorkID] = i + 1
	}
	for i, c := range r.candidates {
		paper := had.paperOf(r.ID, c.WorkID)
		var earlier []overlap
		for _, o := range found[paper] {
			place := places[o.work]
			cameBefore := 0 < place && place <= i || place == 0 && had.has[userWork{r.ID, o.work}]
			// Of a work's papers only the one that this reader sees counts, and never another user's private one.
			if o.share >= minShare && cameBefore && o.paper == had.paperOf(r.ID, o.work) {
				earlier = append(earlier, o)
			}
		}
		slices.SortFunc(earlier, func(a, b overlap) int {
			return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(places[a.work], places[b.work]), cmp.Compare(a.work, b.work))
		})
		for _, o := range earlier[:min(len(earlier), shortlistSize)] {
			alike[i] = append(alike[i], resemblance{pair{paper, o.paper}, o.work})
		}
	}
	return alike
}

// score has Postgres score the readers' resemblances, and drops those too faint to be repeats.
func (c *Checker) score(ctx context.Context, db postgres.DB, readers []reader) error {
	var byWords, byMeaning [][]resemblance
	for _, r := range readers {
		byWords, byMeaning = append(byWords, r.byWords...), append(byMeaning, r.byMeaning...)
	}
	if err := c.repetitions.add(ctx, db, repetitionsSQL, slices.Concat(byWords...)); err != nil {
		return err
	}
	if err := c.similarities.add(ctx, db, similaritiesSQL, slices.Concat(byMeaning...)); err != nil {
		return err
	}
	for _, r := range readers {
		c.repetitions.rank(r.byWords, r.minRepetition())
		c.similarities.rank(r.byMeaning, r.minSimilarity())
	}
	return nil
}

// pairScores has one measure of each pair that has been scored.
type pairScores map[pair]float64

// add scores the pairs that it lacks, by a query that takes them as two arrays.
func (s pairScores) add(ctx context.Context, db postgres.DB, sql string, alike []resemblance) error {
	var papers, earlier []library.PaperID
	for _, a := range alike {
		if _, scored := s[a.pair]; !scored {
			s[a.pair] = 0 // the query has no row for a pair without an abstract
			papers, earlier = append(papers, a.PaperID), append(earlier, a.EarlierID)
		}
	}
	if len(papers) == 0 {
		return nil
	}
	var p pair
	var score float64
	rows, _ := db.Query(ctx, sql, papers, earlier)
	_, err := pgx.ForEachRow(rows, []any{&p.PaperID, &p.EarlierID, &score}, func() error { s[p] = score; return nil })
	return err
}

// rank leaves in each list the resemblances that reach least, closest first.
func (s pairScores) rank(lists [][]resemblance, least float64) {
	for i, alike := range lists {
		lists[i] = slices.DeleteFunc(alike, func(a resemblance) bool { return s[a.pair] < least })
		slices.SortFunc(lists[i], func(a, b resemblance) int {
			return cmp.Or(cmp.Compare(s[b.pair], s[a.pair]), cmp.Compare(a.repeatsID, b.repeatsID))
		})
	}
}
