package bibtex

import (
	"errors"
	"iter"
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
)

// Abbreviations and cross-references can make a small file stand for a vast one. These bound what they may add.
const (
	maxGrowthFactor = 20
	minGrowthBytes  = 1 << 20
)

var (
	errTooLarge = errors.New("its abbreviations or cross-references stand for too much text")
	errNoStart  = errors.New(`these fields belong to no entry; one starts like "@article{key,"`)

	strayTitle = regexp.MustCompile(`(?im)^[ \t]*title\s*=\s*[{"]`)
	// inherited leaves out what names the parent itself, such as its DOI.
	inherited = strings.Fields("author booktitle journal journaltitle volume number issn publisher")
	dateParts = strings.Fields("date year month day")
)

// An item is an entry before its fields are given a meaning.
type item struct {
	entry.Entry
	line   int
	kind   string
	fields entry.Fields
	fault  error // why it cannot be read
}

// isHidden reports whether an item is there only for others to refer to.
func (it *item) isHidden() bool { return it.kind == "xdata" || it.kind == "set" }

func (it *item) parentKeys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range strings.SplitSeq(strings.Join(it.fields.All("crossref", "xdata"), ","), ",") {
			if key = strings.TrimSpace(key); key != "" && !yield(key) {
				return
			}
		}
	}
}

// A database is what a file has defined. It serves for one reading of it.
type database struct {
	parents    map[string]entry.Fields // by key
	macros     map[string]string
	groups     map[string][]string // by key, for the programs that list them apart from the entries
	hasGroups  bool                // from an earlier reading
	growthLeft int
}

func newDatabase() *database {
	return &database{parents: map[string]entry.Fields{}, macros: map[string]string{}, groups: map[string][]string{}, growthLeft: minGrowthBytes}
}

// items yields the file's entries, and notes its abbreviations and groups on the way.
func (db *database) items(pieces iter.Seq[entry.Piece]) iter.Seq[*item] {
	return func(yield func(*item) bool) {
		for p := range pieces {
			db.growthLeft += maxGrowthFactor * len(p.Text)
			for b := range blocks(p.Text) {
				b.line += p.LinesAbove
				for _, it := range db.read(b) {
					if !yield(it) {
						return
					}
				}
			}
		}
	}
}

func (db *database) read(b block) (items []*item) {
	after := b.source
	switch b.kind {
	case "":
	case "preamble":
		return nil
	case "comment":
		if !db.hasGroups {
			db.readGroups(b.source)
		}
		return nil
	default:
		var parsed *item
		if parsed, after = db.parse(b); b.kind == "string" {
			db.define(parsed)
		} else {
			items = append(items, parsed)
		}
	}
	if stray := strayTitle.FindStringIndex(after); stray != nil {
		before := b.source[:len(b.source)-len(after)+stray[0]]
		items = append(items, &item{line: b.line + strings.Count(before, "\n"), fault: errNoStart})
	}
	return items
}

// define notes abbreviations. A broken one shows as a warning on each entry that uses it.
func (db *database) define(it *item) {
	for name, values := range it.fields {
		db.macros[strings.Clone(name)] = values[0]
	}
}

func (db *database) grow(by int) error {
	if db.growthLeft -= by; db.growthLeft < 0 {
		return errTooLarge
	}
	return nil
}

// inherit fills in what an entry leaves to the ones that it refers to.
func (db *database) inherit(child *item) error {
	for key := range child.parentKeys() {
		parent := db.parents[strings.ToLower(key)]
		if parent == nil {
			child.Warn("it refers to the entry %q, which is not in the file", entry.Excerpt(key))
		} else if err := db.grow(child.inheritFrom(parent)); err != nil {
			return err
		}
	}
	return nil
}

// inheritFrom copies the fields that the item lacks, and returns their size.
func (it *item) inheritFrom(parent entry.Fields) (size int) {
	fill := func(name, value string) {
		if value != "" && it.fields.First(name) == "" {
			it.fields[name] = []string{value}
			size += len(value)
		}
	}
	for _, name := range inherited {
		fill(name, parent.First(name))
	}
	fill("booktitle", parent.First("title"))
	if it.fields.First("date", "year") == "" {
		for _, name := range dateParts {
			fill(name, parent.First(name))
		}
	}
	return size
}
