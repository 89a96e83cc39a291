package profile

import (
	"context"
	"slices"

	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// A Kind is a sort of interest.
type Kind string

// The kinds of interest.
const (
	Keywords    Kind = "keywords"
	Citation    Kind = "citation"
	URL         Kind = "url"
	Seed        Kind = "seed"
	Author      Kind = "author"
	Citers      Kind = "citers"
	Description Kind = "description"
)

// Kinds lists the kinds in the order in which they are shown. Only those that are listed here are matched.
var Kinds = []Kind{Keywords, Description, Seed, Citation, Author, Citers, URL}

// rules are all that sets one kind of interest apart. Each kind's are in a file of its own.
type rules struct {
	// limit is how many one user may have.
	limit int
	// parse checks what a user typed, and returns it in its one spelling. Keywords have more to them: see TypedKeywords.
	parse                  func(typed string) (string, error)
	aboutWork, aboutPerson bool
	// suggests is set if papers are scored against it, and it has no hits.
	suggests bool
	// keepsFinds is set if the papers that an interest has found stay in the profile when it is edited.
	keepsFinds bool
	// keepsSightings is set if they are matched again, but what its poll has seen passes to the new version.
	keepsSightings bool

	// Each of the rest may be nil.

	// query returns what a draft matches papers by, or nil.
	query func(Draft) (query.Query, error)
	// polled reports whether the crawler polls a page or a service for a draft.
	polled func(Draft) bool
	// hits finds and explains the papers of a search that satisfy interests of this kind.
	hits func(context.Context, postgres.DB, *Search) ([]Hit, error)
	// strength ranks a hit. Without it, each has 1.
	strength func(Explanation) float64
}

// rules returns the zero rules for an unknown kind.
func (k Kind) rules() rules {
	switch k {
	case Keywords:
		return keywordRules()
	case Citation:
		return citationRules()
	case URL:
		return watchedRules()
	case Seed:
		return seedRules()
	case Description:
		return descriptionRules()
	case Author:
		return authorRules()
	case Citers:
		return citersRules()
	}
	return rules{}
}

// AboutWork reports whether interests of this kind name a work.
func (k Kind) AboutWork() bool { return k.rules().aboutWork }

// AboutPerson reports whether they name a person.
func (k Kind) AboutPerson() bool { return k.rules().aboutPerson }

// Suggests reports whether they lead to suggestions rather than hits.
func (k Kind) Suggests() bool { return k.rules().suggests }

// KeepsFinds reports whether what an interest of this kind has found still counts after it is edited.
func (k Kind) KeepsFinds() bool { return k.rules().keepsFinds }

// KeepsSightings reports whether the next version of an interest of this kind takes over what its poll has seen.
func (k Kind) KeepsSightings() bool { return k.rules().keepsFinds || k.rules().keepsSightings }

// kindsAboutWorks returns the kinds that name a work, or those that do not.
func kindsAboutWorks(about bool) []Kind {
	return slices.DeleteFunc(slices.Clone(Kinds), func(k Kind) bool { return k.AboutWork() != about })
}
