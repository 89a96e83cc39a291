package citesummary_test

import (
	"fmt"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/search/citesummary"
)

// All sentences here are invented.
func TestOf(t *testing.T) {
	db := pgtest.New(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store := func(owner account.UserID, r paper.Record) library.WorkID {
		outcomes, err := library.Store(t.Context(), db, library.Batch{Origin: "test", Owner: owner, Items: []library.Item{{Record: r}}}, nil)
		must(err)
		return outcomes[0].Work
	}
	papers := 0
	cite := func(owner account.UserID, sentences ...string) {
		papers++
		store(owner, paper.Record{Title: fmt.Sprint("Citing ", papers), References: []paper.Reference{{DOI: "10.5555/kelp", Contexts: sentences}}})
	}
	work, err := library.Get(t.Context(), db, library.Public, store(library.Public, paper.Record{Title: "Otters protect kelp", DOI: "10.5555/kelp"}))
	must(err)
	remembered := func(viewer account.UserID) (lines []string) {
		remarks, err := citesummary.Of(t.Context(), db, viewer, work)
		must(err)
		for _, r := range remarks {
			lines = append(lines, fmt.Sprintf("%s compares=%t criticises=%t", r.Sentence, r.Compares, r.Criticises))
		}
		return lines
	}
	if got := remembered(library.Public); got != nil {
		t.Errorf("got %q before any citation", got)
	}

	owner, err := account.Create(t.Context(), db, account.NewUser{Email: "owner@example.org"})
	must(err)
	cite(owner.ID, "Otters protect kelp from my secret narwhal [1].")
	cite(library.Public, "Otters protect kelp by eating urchins [3].")
	cite(library.Public, "By eating urchins, otters protect the kelp (Mörk et al., 1974).")
	cite(library.Public, "Kelp returns to bare reefs within years where otters settle [7].", "Kelp shelters young rockfish wherever otters patrol [7].")
	cite(library.Public, "However, that survey could not account for storms [2].")
	cite(library.Public, "Unlike our approach, theirs counted from boats [9].")
	cite(library.Public, "However, frozen urchins cannot spawn [6].")
	cite(library.Public, "Samples were frozen on board [4].")
	cite(library.Public, "Divers marked urchins in kelp plots near the harbour [5].")

	lines := remembered(library.Public)
	all := strings.Join(lines, "\n")
	if len(lines) != 5 || !strings.Contains(lines[0], "eating urchins") {
		t.Fatalf("got:\n%s", all)
	}
	for phrase, want := range map[string]int{"eating urchins": 1, "[7]": 1, "frozen": 0, "narwhal": 0,
		"storms [2]. compares=false criticises=true": 1, "boats [9]. compares=true criticises=false": 1, "=true": 2} {
		if strings.Count(all, phrase) != want {
			t.Errorf("want %q %d times in:\n%s", phrase, want, all)
		}
	}
	if own := strings.Join(remembered(owner.ID), "\n"); !strings.Contains(own, "narwhal") {
		t.Errorf("the owner lacks their own sentence:\n%s", own)
	}
}
