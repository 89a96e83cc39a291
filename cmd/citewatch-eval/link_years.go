package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres"
)

// asides each mention a year that is not the date of a paper.
var asides = []string{"It won a Test of Time award in %s.", "The laboratory moved to Lisbon in %s.", "By %s it was taught at many universities."}

// withUnrelatedYears ends each passage with an aside. Its year is that of a random paper of the library,
// so that it can lift wrong papers, and is not one that the passage already mentions.
func withUnrelatedYears(ctx context.Context, pool *pgxpool.Pool, passages []passage) ([]passage, error) {
	years, err := postgres.Column[string](ctx, pool, `SELECT left(date, 4) FROM papers WHERE date <> '' ORDER BY date`)
	if err != nil {
		return nil, fmt.Errorf("reading the papers' years: %w", err)
	}
	random, changed := rand.New(rand.NewPCG(1, 1)), slices.Clone(passages)
	for i, p := range passages {
		others := slices.DeleteFunc(slices.Clone(years), func(year string) bool { return strings.Contains(p.Query, year) })
		if len(others) > 0 {
			changed[i].Query += " " + fmt.Sprintf(asides[i%len(asides)], others[random.IntN(len(others))])
		}
	}
	return changed, nil
}
