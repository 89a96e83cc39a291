package search

import (
	"errors"
	"strings"

	"citewatch/domain/invalid"
	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/text/discourse"
)

// A Form is a search as it was typed. The errors of its methods are the user's to mend.
type Form struct {
	Query         string
	Purpose       discourse.Purpose
	Order         Order
	CitedOnly     bool
	Author, Venue string
	From, Until   string
	Origin        string
}

// A FilterError is a mistake in one of a form's filters: from, until, author or venue.
type FilterError struct {
	Field string
	error
}

func (e *FilterError) Unwrap() error { return e.error }

// Identifier returns the identifier that the query is, if it is one.
func (f Form) Identifier() paper.ID {
	// A short number is more likely a year than a PMID.
	if len(f.Query) <= len("2031") {
		return ""
	}
	return paper.ParseID(f.Query)
}

// Keywords returns the query with all of the form that the keyword language can say, which is what can be tracked.
func (f Form) Keywords() string {
	if strategy.Detect(f.Query) != strategy.Own {
		return f.Query
	}
	return query.For(f.Purpose, query.Narrowed(query.Narrowed(f.Query, "author", f.Author), "venue", f.Venue))
}

// Request checks the form as a search by words.
func (f Form) Request() (Request, error) {
	r, err := f.filters()
	if err != nil {
		return r, err
	}
	if dialect := strategy.Detect(f.Query); dialect != strategy.Own || strings.Contains(f.Query, "\n") {
		r.Query, err = f.strategyWithFilters(dialect)
		return r, err
	}
	if _, err = strategy.Parse(f.Query, strategy.Own); err == nil || f.Query == "" {
		r.Query, err = strategy.Parse(f.Keywords(), strategy.Own)
	}
	if err != nil {
		return r, invalid.Input("The query cannot be read: %w", err)
	}
	return r, nil
}

// MeaningFilters checks the form as a search by meaning. The typed text is not read as keywords,
// so the request's query has only the author and the venue.
func (f Form) MeaningFilters() (Request, error) {
	r, err := f.filters()
	if err != nil {
		return r, err
	}
	r.Query, err = f.authorAndVenue()
	return r, err
}

// authorAndVenue returns those two filters as a query, or nil if both are empty.
func (f Form) authorAndVenue() (query.Query, error) {
	keywords := Form{Author: f.Author, Venue: f.Venue}.Keywords()
	if keywords == "" {
		return nil, nil
	}
	return query.Parse(keywords)
}

// filters checks all of the form but its query, and returns a request that has none yet.
func (f Form) filters() (r Request, err error) {
	r = Request{Order: f.Order, CitedOnly: f.CitedOnly, Origin: f.Origin}
	if r.From, r.Until, err = ParsePeriod(f.From, f.Until); err != nil {
		if _, _, errOfFrom := ParsePeriod(f.From, ""); errOfFrom != nil {
			return r, &FilterError{"from", err}
		}
		return r, &FilterError{"until", err}
	}
	// Each field is checked by itself first, so that a mistake is named where it was typed.
	for _, filter := range []struct{ label, field, typed string }{{"Author", "author", f.Author}, {"Venue", "venue", f.Venue}} {
		if filter.typed == "" {
			continue
		}
		_, err := query.Parse(query.Narrowed("", query.Field(filter.field), filter.typed))
		if mistake, ok := errors.AsType[*query.Error](err); ok {
			return r, &FilterError{filter.field, invalid.Input("Under %s, %s. %s", filter.label, mistake.Problem, mistake.Advice)}
		}
	}
	return r, nil
}

// strategyWithFilters is for a search of several lines or in a database's syntax, to which the filters cannot be added as text.
func (f Form) strategyWithFilters(dialect strategy.Dialect) (query.Query, error) {
	q, err := strategy.Parse(f.Query, dialect)
	if err != nil {
		return nil, invalid.Input("The search cannot be read in the syntax of %s: %w", dialect.Label(), err)
	}
	filters, err := f.authorAndVenue()
	if err != nil {
		return nil, err
	}
	if filters != nil {
		q = query.All{q, filters}
	}
	if f.Purpose != "" {
		q = query.Purposed{Query: q, Purpose: f.Purpose}
	}
	return q, nil
}
