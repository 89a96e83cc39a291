package novelty

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A reader is one user's share of some candidates.
type reader struct {
	Point
	ID         account.UserID
	candidates []Candidate
	// byWords and byMeaning have the resemblances of each candidate, closest first.
	byWords, byMeaning [][]resemblance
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

// A userWork names one work for one user.
type userWork struct {
	UserID account.UserID
	WorkID library.WorkID
}

// userWorks say which of some works each user has in their history, and of which they see a private paper of their own.
type userWorks struct {
	has map[userWork]bool
	own map[userWork]library.PaperID
}

func (h userWorks) paperOf(user account.UserID, work library.WorkID) library.PaperID {
	return cmp.Or(h.own[userWork{user, work}], library.PaperID(work))
}

func loadUserWorks(ctx context.Context, db postgres.DB, users []account.UserID, works []library.WorkID) (userWorks, error) {
	h := userWorks{has: map[userWork]bool{}, own: map[userWork]library.PaperID{}}
	var one userWork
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
