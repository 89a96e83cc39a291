// Package tryout tries an interest on the papers that the library already has:
// whether a query finds the papers that it must, what an edit adds and loses, and which papers stand under a name.
// It changes nothing.
package tryout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
	"citewatch/domain/text"
)

const maxMustFind = 100

// A Check is a paper that a search should find.
type Check struct {
	Typed string
	// Paper is the zero paper if the library has no record of it.
	Paper library.Paper
	// Losses are the places at which the search loses the paper. It has none if the search finds it.
	Losses []strategy.Loss
}

// ValidateMustFind refuses a list of papers, one a line, that is too long to be checked.
func ValidateMustFind(typed string) error {
	if len(lines(typed)) > maxMustFind {
		return invalid.Input("At most %d papers that it must find can be given.", maxMustFind)
	}
	return nil
}

func lines(typed string) []string {
	return strings.FieldsFunc(typed, func(r rune) bool { return r == '\n' })
}

// MustFind runs a search on each paper of a list that ValidateMustFind accepts. A line is an identifier or a whole title.
func MustFind(ctx context.Context, db postgres.DB, user account.UserID, s *strategy.Strategy, typed string) ([]Check, error) {
	var checks []Check
	for _, line := range lines(typed) {
		checked, err := check(ctx, db, user, s, text.Tidy(line))
		if err != nil {
			return nil, fmt.Errorf("check a paper that must be found: %w", err)
		}
		checks = append(checks, checked)
	}
	return checks, nil
}

func check(ctx context.Context, db postgres.DB, user account.UserID, s *strategy.Strategy, typed string) (Check, error) {
	checked := Check{Typed: typed}
	work, err := FindWork(ctx, db, user, typed)
	if err == nil {
		checked.Paper, err = library.Get(ctx, db, user, work)
	}
	if errors.Is(err, postgres.ErrNotFound) {
		return checked, nil
	}
	if err != nil {
		return checked, err
	}
	records, err := library.Records(ctx, db, []library.PaperID{checked.Paper.ID})
	checked.Losses = s.Losses(query.Analyse(records[checked.Paper.ID]))
	return checked, err
}

// FindWork finds a work by an identifier, by its whole title, or by words that only one title has in a row.
func FindWork(ctx context.Context, db postgres.DB, user account.UserID, typed string) (library.WorkID, error) {
	const titlesCompared = 25
	if id := paper.ParseID(typed); id != "" {
		return library.Find(ctx, db, user, id)
	}
	phrase, mistake := query.Term{Typed: typed, In: query.InTitle}.Phrase()
	if mistake != nil {
		return 0, postgres.ErrNotFound
	}
	found, _, err := search.Page(ctx, db, user, search.Request{Query: phrase}, library.Page{Size: titlesCompared})
	if err != nil {
		return 0, err
	}
	hasThatTitle := func(r search.Result) bool { return paper.TitleKey(r.Title) == paper.TitleKey(typed) }
	if at := slices.IndexFunc(found, hasThatTitle); at >= 0 {
		return found[at].WorkID, nil
	}
	if len(found) == 1 {
		return found[0].WorkID, nil
	}
	return 0, postgres.ErrNotFound
}
