package novelty

import (
	"cmp"
	"context"
	_ "embed" // for the long query
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

//go:embed repetitions.sql
var repetitionsSQL string

// Scoring every pair would take too long. So a candidate is scored only against the few earlier papers that have
// most of its sketch, and only if they have half as much of it as the least repetition leads one to expect.
const (
	shortlistSize      = 20
	shareForRepetition = 0.5
)

// A pair is a new paper and an earlier one that it may repeat.
type pair struct{ PaperID, EarlierID library.PaperID }

// A resemblance is a pair with its score.
type resemblance struct {
	pair
	repeatsID  library.WorkID
	repetition float64
}

// A reader is one user's share of some candidates.
type reader struct {
	Point
	ID         account.UserID
	candidates []Candidate
	// alike has the resemblances of each candidate, closest first.
	alike [][]resemblance
}

// readersOf groups candidates by user, leaving out those who have novelty off.
func readersOf(ctx context.Context, db postgres.DB, candidates []Candidate) ([]reader, error) {
	byUser := map[account.UserID][]Candidate{}
	for _, c := range candidates {
		byUser[c.UserID] = append(byUser[c.UserID], c)
	}
	readers, err := postgres.All[reader](ctx, db, `SELECT id, `+pointColumns+` FROM users WHERE id = ANY ($1) AND novelty_level <> 'off' ORDER BY id`,
		slices.Collect(maps.Keys(byUser)))
	for i := range readers {
		readers[i].candidates = byUser[readers[i].ID]
	}
	return readers, err
}

func distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// A holding is a work that a user has.
type holding struct {
	UserID account.UserID
	WorkID library.WorkID
}

// holdings say which of some works each user has in their history, and of which they see a paper of their own.
type holdings struct {
	has map[holding]bool
	own map[holding]library.PaperID
}

func (h holdings) paperOf(user account.UserID, work library.WorkID) library.PaperID {
	return cmp.Or(h.own[holding{user, work}], library.PaperID(work))
}

func loadHoldings(ctx context.Context, db postgres.DB, users []account.UserID, works []library.WorkID) (holdings, error) {
	h := holdings{has: map[holding]bool{}, own: map[holding]library.PaperID{}}
	var one holding
	var own library.PaperID
	rows, _ := db.Query(ctx, `
		SELECT user_id, work_id, 0 FROM novelty_history WHERE user_id = ANY ($1) AND work_id = ANY ($2)
		UNION ALL
		SELECT owner_id, work_id, id FROM papers WHERE owner_id = ANY ($1) AND work_id = ANY ($2)`, users, works)
	_, err := pgx.ForEachRow(rows, []any{&one.UserID, &one.WorkID, &own}, func() error {
		if own == 0 {
			h.has[one] = true
		} else {
			h.own[one] = own
		}
		return nil
	})
	return h, err
}

// shortlist gives the readers' candidates their resemblances, as yet unscored.
func (c *Checker) shortlist(ctx context.Context, db postgres.DB, readers []reader) (err error) {
	users, minShare := make([]account.UserID, len(readers)), 1.0
	for i, r := range readers {
		users[i], minShare = r.ID, min(minShare, r.minShare())
	}
	if c.overlaps == nil || minShare < c.overlaps.minShare {
		if c.overlaps, err = newOverlapIndex(ctx, db, c.works, minShare); err != nil {
			return err
		}
	}
	histories, err := postgres.Column[library.WorkID](ctx, db, `SELECT DISTINCT work_id FROM novelty_history WHERE user_id = ANY ($1)`, users)
	if err != nil {
		return err
	}
	if err := c.overlaps.add(ctx, db, histories); err != nil {
		return err
	}
	works := slices.Clone(c.works)
	for _, found := range c.overlaps.found {
		for _, o := range found {
			works = append(works, o.work)
		}
	}
	held, err := loadHoldings(ctx, db, users, distinct(works))
	if err != nil {
		return err
	}
	for i := range readers {
		readers[i].shortlist(c.overlaps.found, held)
	}
	return nil
}

func (r *reader) minShare() float64 { return shareForRepetition * r.minRepetition() }

func (r *reader) shortlist(found map[library.PaperID][]overlap, held holdings) {
	// A candidate may repeat only the candidates before it. The history has place 0.
	places := make(map[library.WorkID]int, len(r.candidates))
	for i, c := range r.candidates {
		places[c.WorkID] = i + 1
	}
	r.alike = make([][]resemblance, len(r.candidates))
	minShare := r.minShare()
	for i, c := range r.candidates {
		paper := held.paperOf(r.ID, c.WorkID)
		var earlier []overlap
		for _, o := range found[paper] {
			place := places[o.work]
			cameBefore := 0 < place && place <= i || place == 0 && held.has[holding{r.ID, o.work}]
			if o.share >= minShare && cameBefore && o.paper == held.paperOf(r.ID, o.work) {
				earlier = append(earlier, o)
			}
		}
		slices.SortFunc(earlier, func(a, b overlap) int {
			return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(places[a.work], places[b.work]), cmp.Compare(a.work, b.work))
		})
		for _, o := range earlier[:min(len(earlier), shortlistSize)] {
			r.alike[i] = append(r.alike[i], resemblance{pair: pair{paper, o.paper}, repeatsID: o.work})
		}
	}
}

// score has Postgres score the readers' resemblances, and drops those too faint to be repeats.
func (c *Checker) score(ctx context.Context, db postgres.DB, readers []reader) error {
	var papers, earlier []library.PaperID
	for _, r := range readers {
		for _, alike := range slices.Concat(r.alike...) {
			if _, scored := c.repetitions[alike.pair]; !scored {
				c.repetitions[alike.pair], papers, earlier = 0, append(papers, alike.PaperID), append(earlier, alike.EarlierID)
			}
		}
	}
	if len(papers) > 0 {
		var p pair
		var repetition float64
		rows, _ := db.Query(ctx, repetitionsSQL, papers, earlier)
		if _, err := pgx.ForEachRow(rows, []any{&p.PaperID, &p.EarlierID, &repetition}, func() error { c.repetitions[p] = repetition; return nil }); err != nil {
			return err
		}
	}
	for _, r := range readers {
		least := r.minRepetition()
		for i, alike := range r.alike {
			for at := range alike {
				alike[at].repetition = c.repetitions[alike[at].pair]
			}
			r.alike[i] = slices.DeleteFunc(alike, func(a resemblance) bool { return a.repetition < least })
			slices.SortFunc(r.alike[i], func(a, b resemblance) int {
				return cmp.Or(cmp.Compare(b.repetition, a.repetition), cmp.Compare(a.repeatsID, b.repeatsID))
			})
		}
	}
	return nil
}
