package bibtex

import (
	"iter"
	"strings"

	"citewatch/domain/format/entry"
)

// prescan finds what entries need from elsewhere in the file: their groups, and the entries that they refer to.
// Only those are kept, so that a file of any length fits in memory.
func prescan(pieces iter.Seq[entry.Piece]) *database {
	first, wanted := newDatabase(), map[string]bool{}
	for it := range first.items(pieces) {
		for key := range it.parentKeys() {
			wanted[strings.Clone(strings.ToLower(key))] = true
		}
	}
	db := newDatabase()
	db.groups, db.hasGroups = first.groups, true
	if len(wanted) == 0 {
		return db
	}
	second := newDatabase()
	second.hasGroups, second.parents = true, db.parents
	for it := range second.items(pieces) {
		if key := strings.ToLower(it.ID); wanted[key] && db.parents[key] == nil {
			_ = second.inherit(it) // the entry's own turn reports what is wrong with it
			fields := entry.Fields{}
			for name, values := range it.fields {
				fields[strings.Clone(name)] = values // a name would keep its whole piece in memory
			}
			db.parents[strings.Clone(key)] = fields
		}
	}
	return db
}
