package query

import (
	"iter"
	"strings"
)

// A Section is a part of a paper that is searched by itself. A phrase never spans two.
type Section int

// The sections of a paper. Byline is its authors and their affiliations.
const (
	Title Section = iota
	Abstract
	Body
	Byline
	Venue
	sectionCount
)

func (s Section) String() string {
	return [...]string{"title", "abstract", "body", "header", "venue"}[s]
}

// Sections is a set of them.
type Sections uint8

// The usual sets of sections.
const (
	InTitle    Sections = 1 << Title
	InAbstract Sections = 1 << Abstract
	InBody     Sections = 1 << Body
	InByline   Sections = 1 << Byline
	InVenue    Sections = 1 << Venue

	InSummary = InTitle | InAbstract
	InHeader  = InTitle | InByline | InVenue
	Anywhere  = InHeader | InAbstract | InBody
)

// Has reports whether s is in the set.
func (in Sections) Has(s Section) bool { return in&(1<<s) != 0 }

// All yields the sections of the set in order.
func (in Sections) All() iter.Seq[Section] {
	return func(yield func(Section) bool) {
		for s := range sectionCount {
			if in.Has(s) && !yield(s) {
				return
			}
		}
	}
}

// place says the set in words.
func (in Sections) place() string {
	switch in {
	case Anywhere:
		return "anywhere"
	case InHeader:
		return "in the header"
	}
	var names []string
	for s := range in.All() {
		names = append(names, [...]string{"title", "abstract", "body", "authors' names and affiliations", "venue"}[s])
	}
	last := len(names) - 1
	if last == 0 {
		return "in the " + names[0]
	}
	return "in the " + strings.Join(names[:last], ", ") + " or " + names[last]
}

// A Field is a prefix that says where to look. The empty Field is title or abstract.
type Field string

const authorField Field = "author"

var fields = map[Field]Sections{
	"": InSummary, "title": InTitle, "abstract": InAbstract, "body": InBody, "header": InHeader, "venue": InVenue, "any": Anywhere, authorField: 0,
}

// scholarFields are Google Scholar's names for fields. Those that start with "all" hold for the rest of the query.
var scholarFields = map[string]Field{"intitle": "title", "allintitle": "title", "intext": "any", "allintext": "any", "source": "venue"}

func isField(name string) bool {
	_, known := fields[Field(name)]
	return known
}
