package search_test

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/query"
	"citewatch/domain/search"
)

// A shelf is a library for one test. All papers and people in these tests are invented.
type shelf struct {
	*testing.T
	db *pgxpool.Pool
}

func newShelf(t *testing.T, records ...paper.Record) shelf {
	t.Parallel()
	s := shelf{t, pgtest.New(t)}
	s.store("test", library.Public, records...)
	return s
}

func (s shelf) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s shelf) user(email string) account.UserID {
	s.Helper()
	user, err := account.Create(s.Context(), s.db, account.NewUser{Email: email})
	s.check(err)
	return user.ID
}

func (s shelf) store(origin string, owner account.UserID, records ...paper.Record) []library.Outcome {
	s.Helper()
	delivery := library.Batch{Origin: origin, Owner: owner}
	for _, r := range records {
		delivery.Items = append(delivery.Items, library.Item{Record: r})
	}
	outcomes, err := library.Store(s.Context(), s.db, delivery, nil)
	s.check(err)
	return outcomes
}

func (s shelf) request(typed string, r search.Request) search.Request {
	s.Helper()
	var err error
	r.Query, err = query.Parse(typed)
	s.check(err)
	return r
}

func titlesOf(results []search.Result) []string {
	var titles []string
	for _, result := range results {
		titles = append(titles, result.Title)
	}
	return titles
}

// finds fails the test unless a search finds, and counts, just these titles in this order.
func (s shelf) finds(viewer account.UserID, typed string, r search.Request, want ...string) {
	s.Helper()
	results, total, err := search.Page(s.Context(), s.db, viewer, s.request(typed, r), library.Page{Size: 25})
	s.check(err)
	if got := titlesOf(results); !slices.Equal(got, want) || total != len(want) {
		s.Errorf("%s %+v: got %q of %d, want %q", typed, r, got, total, want)
	}
}
