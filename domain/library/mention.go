package library

import (
	"slices"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
)

// A mention is a reference with all that could be read from it and from the text that cites it.
type mention struct {
	paper.Reference
	keys   []string // its identifiers, or else the key of its wording
	sketch citation.Sketch
	work   WorkID
}

// mentionsIn parses a record's references, and finds the sentences that cite each. It takes one record rather than a
// whole work, since the numbers in a body refer to that record's own bibliography.
func mentionsIn(r paper.Record) []mention {
	r.References = slices.Clone(r.References)
	for i, ref := range r.References {
		r.References[i] = citation.Complete(ref)
	}
	citation.AddContexts(&r)
	mentions := make([]mention, len(r.References))
	for i, ref := range r.References {
		m := mention{Reference: ref, keys: append(idKeys(ref.IDs()), localKeys(ref.ID)...), sketch: citation.SketchOf(ref)}
		if len(m.keys) == 0 {
			if key := wordingKey(ref, m.sketch); key != "" {
				m.keys = []string{key}
			}
		}
		mentions[i] = m
	}
	return mentions
}

// enrich adds what another record's reference to the same work knows: a service
// often gives the bare DOI, and the full text the title and the citing sentences.
func enrich(ref *paper.Reference, other paper.Reference) {
	if ref.Title == "" && other.Title != "" {
		ref.Raw = other.Raw
		ref.Title = other.Title
		ref.Authors = other.Authors
		ref.Year = other.Year
		ref.Venue = other.Venue
	}
	if len(ref.Contexts) == 0 {
		ref.Contexts = other.Contexts
	}
}
