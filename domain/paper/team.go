package paper

import (
	"regexp"
	"slices"
)

// Names reads each printed name once, for comparing very many lists of authors. It is not for concurrent use.
type Names map[string]*Author

// An Author is a printed name that has been read.
type Author struct {
	Printed string
	person  Person
	pattern *regexp.Regexp // compiled when first needed
}

// Name returns the author's name in its plainest form.
func (a *Author) Name() Name { return a.person.Name() }

func (a *Author) isIn(byline string) bool {
	if a.pattern == nil {
		var err error
		if a.pattern, err = regexp.Compile(a.person.Pattern()); err != nil {
			return false // a source may give a whole paragraph as a name, whose pattern is too deep
		}
	}
	return a.pattern.MatchString(byline)
}

// Read returns the authors with these names.
func (n Names) Read(printed []string) []*Author {
	authors := make([]*Author, len(printed))
	for i, name := range printed {
		if authors[i] = n[name]; authors[i] == nil {
			authors[i] = &Author{Printed: name, person: ParsePerson(name)}
			n[name] = authors[i]
		}
	}
	return authors
}

// A Team is a list of authors that others are looked for in.
type Team struct {
	byline   string
	surnames map[string]bool
	has      map[*Author]bool
}

// NewTeam returns the team of these authors.
func NewTeam(authors []string) Team {
	t := Team{byline: Byline(authors), surnames: map[string]bool{}, has: map[*Author]bool{}}
	for _, surname := range SurnamesIn(t.byline) {
		t.surnames[surname] = true
	}
	return t
}

// Has reports whether someone in the team may be this author.
func (t Team) Has(a *Author) bool {
	if !slices.ContainsFunc(a.person.forms, func(f form) bool { return t.surnames[f.Surname] }) {
		return false
	}
	found, known := t.has[a]
	if !known {
		found = a.isIn(t.byline)
		t.has[a] = found
	}
	return found
}

// HasAny reports whether any of the authors may be in the team.
func (t Team) HasAny(authors []*Author) bool { return slices.ContainsFunc(authors, t.Has) }

// SharedAuthor returns the first of authors who may be one of others, or "".
func SharedAuthor(authors, others []string) string {
	team := NewTeam(others)
	for _, name := range authors {
		if team.Has(&Author{Printed: name, person: ParsePerson(name)}) {
			return name
		}
	}
	return ""
}
