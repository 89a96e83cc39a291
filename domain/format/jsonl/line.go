package jsonl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
)

// An object is a record as people write it. Its own fields hide those of the
// embedded record, in order to take more spellings.
type object struct {
	paper.Record
	ID            scalar           `json:"id"`
	Title         scalar           `json:"title"`
	Authors       authors          `json:"authors"`
	Date          scalar           `json:"date"`
	Year          scalar           `json:"year"`
	ArXiv         scalar           `json:"arxiv"`
	PMID          scalar           `json:"pmid"`
	Volume        scalar           `json:"volume"`
	Issue         scalar           `json:"issue"`
	Pages         scalar           `json:"pages"`
	Affiliations  list             `json:"affiliations"`
	Categories    list             `json:"categories"`
	ISSNs         list             `json:"issns"`
	Collections   list             `json:"collections"`
	AbstractIndex map[string][]int `json:"abstract_inverted_index"`
	References    []reference      `json:"references"`
}

// Entry reads one record, which need not be on one line.
func Entry(data []byte) (entry.Entry, error) {
	if len(data) > maxLineBytes {
		return entry.Entry{}, fmt.Errorf("it is longer than %d MB", maxLineBytes>>20)
	}
	var o object
	if err := json.Unmarshal(data, &o); err != nil {
		return entry.Entry{}, entry.ExplainJSON(err)
	}
	e := entry.Entry{Record: o.record()}
	if !utf8.Valid(data) {
		e.Warn("it is not valid UTF-8, so some letters were replaced by \ufffd")
	}
	e.SetDate(string(cmp.Or(o.Date, o.Year)))
	e.Versions = readIDs(&e, e.Versions, paper.ParseID, "identifier of a paper")
	e.AuthorIDs = readIDs(&e, e.AuthorIDs, paper.ParseAuthorID, "ORCID or OpenAlex author id")
	e.Updates = readUpdates(&e)
	return e, nil
}

// readIDs puts identifiers into their one spelling, and warns of those that it leaves out.
func readIDs(e *entry.Entry, written []paper.ID, parse func(string) paper.ID, name string) (ids []paper.ID) {
	for _, spelled := range written {
		if id := parse(string(spelled)); id != "" {
			ids = append(ids, id)
		} else {
			e.Warn("%q is not a valid %s and was left out", entry.Excerpt(string(spelled)), name)
		}
	}
	return ids
}

// readUpdates leaves out an update whose paper cannot be told, since it would seem to be about this one.
func readUpdates(e *entry.Entry) (updates []paper.Update) {
	for _, written := range e.Updates {
		update := paper.Update{Kind: paper.UpdateKind(strings.ToLower(string(written.Kind))), Of: paper.ParseID(string(written.Of))}
		switch {
		case !slices.Contains([]paper.UpdateKind{paper.Correction, paper.Concern, paper.Retraction}, update.Kind):
			e.Warn("the update %q was left out: write correction, concern or retraction", entry.Excerpt(string(written.Kind)))
		case update.Of == "" && written.Of != "":
			e.Warn("%q is not a valid identifier of a paper, so its %s was left out", entry.Excerpt(string(written.Of)), update.Kind)
		default:
			updates = append(updates, update)
		}
	}
	return updates
}

func (o object) record() paper.Record {
	r := o.Record
	r.ID, r.Title, r.Authors = string(o.ID), string(o.Title), o.Authors
	r.ArXiv, r.PMID = string(o.ArXiv), string(o.PMID)
	r.Volume, r.Issue, r.Pages = string(o.Volume), string(o.Issue), string(o.Pages)
	r.Affiliations, r.Categories, r.ISSNs, r.Collections = o.Affiliations, o.Categories, o.ISSNs, o.Collections
	r.Abstract = cmp.Or(r.Abstract, AbstractFromIndex(o.AbstractIndex))
	for _, ref := range o.References {
		r.References = append(r.References, paper.Reference(ref))
	}
	return r
}
