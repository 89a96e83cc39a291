// Package bibtex reads BibTeX and BibLaTeX files.
package bibtex

import (
	"errors"
	"iter"

	"citewatch/domain/format/entry"
)

// Read reads the entries of a file. A broken one is skipped, and does not take its neighbours with it.
func Read(s *entry.Stream) error {
	err := s.Replay(lastBlock, func(pieces iter.Seq[entry.Piece]) {
		db := prescan(pieces)
		for item := range db.items(pieces) {
			if item.isHidden() {
				continue
			}
			if item.fault == nil {
				item.fault = db.inherit(item)
			}
			if groups := db.takeGroups(item); item.fault != nil {
				s.Skip(item.line, item.fault.Error())
			} else {
				s.Add(item.line, item.complete(groups))
			}
		}
	})
	if err == nil && s.IsEmpty() {
		return errors.New("the BibTeX file has no entries")
	}
	return err
}
