package profile

import (
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/text"
)

// A Draft is an interest that has been checked but belongs to no profile yet.
type Draft struct {
	Kind Kind
	// Value is a query, an address, an author's name or id, or a work's paper.ID.
	Value string
	// WorkID names a work of the library directly, in place of Value.
	WorkID library.WorkID
	// Dialect and AtPubMed are for keywords: the syntax that they are in, and whether PubMed is asked for them too.
	Dialect  strategy.Dialect
	AtPubMed bool `db:"at_pubmed"`
}

const maxAddressBytes = 2000

// ParseDraft checks what a user gave for an interest, and puts it in the form in which it is stored.
func ParseDraft(kind Kind, typed string) (Draft, error) {
	if kind == Keywords {
		return TypedKeywords{Text: typed}.Draft()
	}
	parse := kind.rules().parse
	if parse == nil {
		return Draft{}, invalid.Input("There is no kind of interest called “%s”.", kind)
	}
	value, err := parse(text.Tidy(typed))
	return Draft{Kind: kind, Value: value}, err
}

// Query returns what a draft of keywords, or of an author's name, matches papers by. It is nil for any other.
func (d Draft) Query() (query.Query, error) {
	if read := d.Kind.rules().query; read != nil {
		return read(d)
	}
	return nil, nil
}

// Polled reports whether the crawler polls a page or a service for the interest.
func (d Draft) Polled() bool {
	polled := d.Kind.rules().polled
	return polled != nil && polled(d)
}

func always(Draft) bool { return true }
