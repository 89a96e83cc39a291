package library_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
)

// A testLibrary is a library in a database of its own, with shorthands that fail the test on an error.
type testLibrary struct {
	*testing.T
	db     *pgxpool.Pool
	papers int
}

func newTestLibrary(t *testing.T) *testLibrary {
	t.Parallel()
	return &testLibrary{T: t, db: pgtest.New(t)}
}

func (l *testLibrary) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *testLibrary) user(email string) account.UserID {
	l.Helper()
	user, err := account.Create(l.Context(), l.db, account.NewUser{Email: email})
	l.check(err)
	return user.ID
}

func (l *testLibrary) store(owner account.UserID, r paper.Record) library.WorkID {
	l.Helper()
	outcomes, err := library.Store(l.Context(), l.db, library.Batch{Origin: "test", Owner: owner, Items: []library.Item{{Record: r}}}, nil)
	l.check(err)
	return outcomes[0].Work
}

// cite stores a paper with these references, and returns a function that tells which works it cites by now.
func (l *testLibrary) cite(owner account.UserID, references ...paper.Reference) func() []library.WorkID {
	l.Helper()
	l.papers++
	work := l.store(owner, paper.Record{Title: fmt.Sprint("Citing ", l.papers), References: references})
	return func() []library.WorkID {
		l.Helper()
		cited, err := postgres.Column[library.WorkID](l.Context(), l.db,
			`SELECT cited_id FROM citations JOIN papers p ON p.id = paper_id WHERE p.work_id = $1 ORDER BY position`, work)
		l.check(err)
		return cited
	}
}

func (l *testLibrary) want(what string, got []library.WorkID, want ...library.WorkID) {
	l.Helper()
	if !slices.Equal(got, want) {
		l.Errorf("%s: got works %v, want %v", what, got, want)
	}
}

// deliver stores records as news in one batch.
func (l *testLibrary) deliver(origin string, owner account.UserID, records ...paper.Record) []library.Outcome {
	l.Helper()
	d := library.Batch{Origin: origin, Owner: owner}
	for _, r := range records {
		d.Items = append(d.Items, library.Item{Record: r, News: true})
	}
	outcomes, err := library.Store(l.Context(), l.db, d, nil)
	l.check(err)
	return outcomes
}

// wantWorks checks which of the public records with an id are one work, such as "pre+jx pollen".
func (l *testLibrary) wantWorks(want string) {
	l.Helper()
	works, err := postgres.Column[string](l.Context(), l.db, `
		SELECT string_agg(DISTINCT key, '+' ORDER BY key) FROM records
		WHERE owner_id IS NULL AND key <> encode(digest, 'hex') GROUP BY work_id ORDER BY 1`)
	l.check(err)
	if got := strings.Join(works, " "); got != want {
		l.Errorf("got the works %q, want %q", got, want)
	}
}

func (l *testLibrary) workOf(r paper.Record) library.WorkID {
	l.Helper()
	work, err := library.Find(l.Context(), l.db, library.Public, r.IDs()[0])
	l.check(err)
	return work
}

func (l *testLibrary) publications(viewer account.UserID, work library.WorkID) []library.Publication {
	l.Helper()
	publications, err := library.Publications(l.Context(), l.db, viewer, work)
	l.check(err)
	return publications
}

func (l *testLibrary) empty() {
	l.Helper()
	l.check(postgres.Exec(l.Context(), l.db, `DELETE FROM works`))
}

func (l *testLibrary) reindex() {
	l.Helper()
	l.check(library.StartReindex(l.Context(), l.db, library.Scope{}))
	for more := true; more; {
		var err error
		more, err = library.ReindexSome(l.Context(), l.db)
		l.check(err)
	}
}
