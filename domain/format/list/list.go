// Package list reads a plain list of identifiers or references, as people type or paste one.
package list

import (
	"errors"
	"fmt"
	"regexp"

	"citewatch/domain/citation"
	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
)

// ErrNotAList reports a text in which too little names a paper.
var ErrNotAList = errors.New("it is not a list of papers")

const (
	// maxSkippedPerRecord tells a list with some faults from prose that happens to mention a paper.
	maxSkippedPerRecord = 3
	// maxProblemsInProse is the number of faults after which a long text need not be read to its end.
	maxProblemsInProse = 500
)

var undated = regexp.MustCompile(`(?i)\b(?:in press|forthcoming|submitted|n\.d\.)`)

// Read reads a record for each DOI, arXiv id, PMID and reference. That of an identifier has no title.
func Read(s *entry.Stream) error {
	// The first piece shows whether the text is a list. After that, prose is only skipped.
	isList := false
	for p := range s.Pieces(lastItem) {
		var list entry.List
		for _, it := range items(p.Text) {
			if it.words == nil {
				addReference(&list, it)
			}
			for _, word := range it.words {
				addIdentifier(&list, it.line, word)
			}
			if !isList && len(list.Problems) > maxProblemsInProse && isProse(list) {
				break
			}
		}
		if !isList && isProse(list) {
			return ErrNotAList
		}
		isList = true
		s.AddPiece(p, list.Records, list.Problems)
	}
	return nil
}

func isProse(list entry.List) bool {
	return len(list.Records) == 0 || len(list.Problems) > maxSkippedPerRecord*len(list.Records)
}

func addIdentifier(list *entry.List, line int, word string) {
	if id := identifier(word); id != "" {
		list.Add(line, entry.Entry{Record: id.Record("")})
	} else {
		list.Skip(line, fmt.Sprintf("%q is not a DOI, an arXiv id or a PMID", entry.Excerpt(word)))
	}
}

func addReference(list *entry.List, it item) {
	if len(it.text) > maxReferenceBytes {
		list.Skip(it.line, "it is too long for a reference: put each on a line of its own")
		return
	}
	ref := citation.Parse(entry.Plain(it.text))
	e := entry.Entry{Record: paper.Record{DOI: ref.DOI, ArXiv: ref.ArXiv, PMID: ref.PMID}}
	// The parser finds a title in any text, so it is believed only where there is more to a reference.
	hasSource := len(ref.Authors) > 0 || ref.Venue != ""
	hasDate := ref.Year != 0 || undated.MatchString(it.text)
	if ref.Title != "" && hasSource && hasDate {
		e.Title, e.Authors, e.Venue, e.Date = ref.Title, ref.Authors, ref.Venue, paper.NewDate(ref.Year, 0, 0)
	}
	e.Identify([]string{address.FindString(it.text)}, nil)
	if e.Title == "" && len(e.IDs()) == 0 {
		list.Skip(it.line, "it is not a DOI, an arXiv id, a PMID or a reference with a title and a year")
		return
	}
	list.Add(it.line, e)
}
