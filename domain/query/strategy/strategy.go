// Package strategy reads search strategies as librarians publish them, in the syntax of the database that they were written for.
//
// Most papers here have no subject headings or publication types. Whatever needs them is read in the way that
// loses no paper, and its line gets a note.
package strategy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

// Limits of a strategy, besides those of a query. The longest published one that we know has 304 lines.
const (
	maxLines = 2000
	// maxWrittenOut counts words with each reference replaced by its line.
	maxWrittenOut = 3 * query.MaxWords
)

// A Strategy is one that has been read. A plain query is a strategy of one line.
type Strategy struct {
	Dialect Dialect
	Lines   []*Line
	// Query is what the whole finds.
	Query query.Query
	// IsList is set if there are several searches and none uses another. The whole then finds what any of them does.
	IsList bool

	result node
}

// A Line is one search of a strategy, or a caption.
type Line struct {
	// Name is its number, as printed or counted. A caption has none.
	Name string
	// Row is where it starts in the text, counting from 1.
	Row int
	// Text is without its number, count and comments.
	Text string
	// Query is what the line stands for in the whole. It is nil if no paper here can be tested for it.
	Query query.Query
	// Notes say where the reading differs from the database's.
	Notes []string

	node node
	// words and depth are those of the line with its references written out.
	words, depth int
}

// An Error is a mistake in a strategy, with its line and a way to mend it.
type Error struct {
	// Line is the line's name, or empty if the strategy has only one.
	Line            string
	Problem, Advice string
}

func (e *Error) Error() string {
	if e.Line == "" {
		return e.Problem + ". " + e.Advice
	}
	return "in line " + e.Line + ", " + e.Problem + ". " + e.Advice
}

func mistake(advice, problem string, args ...any) error {
	return &Error{Problem: fmt.Sprintf(problem, args...), Advice: advice}
}

// inLine puts a mistake of this package or of the keyword language into a line.
func inLine(l *Line, err error) error {
	if own, ok := errors.AsType[*query.Error](err); ok {
		if own.Query == l.Text {
			return &Error{l.Name, fmt.Sprintf("at character %d, %s", own.Position(), own.Problem), own.Advice}
		}
		return &Error{l.Name, own.Problem, own.Advice}
	}
	if e, ok := errors.AsType[*Error](err); ok && e.Line == "" {
		e.Line = l.Name
	}
	return err
}

// Parse returns the query that a text stands for. A mistake is reported as an *Error, or as a *query.Error if the text is one plain query.
func Parse(input string, d Dialect) (query.Query, error) {
	if d == Own && !strings.Contains(input, "\n") {
		mended, _ := withoutDoubledBracket(input)
		return query.Parse(mended)
	}
	s, err := Read(input, d)
	if err != nil {
		return nil, err
	}
	return s.Query, nil
}

// Read reads a strategy line by line. A mistake is reported as an *Error.
func Read(input string, d Dialect) (*Strategy, error) {
	if len(input) > query.MaxBytes || len(text.Words(input)) > query.MaxWords {
		return nil, mistake("Split it into several.", "the strategy has more than %d characters or %d words", query.MaxBytes, query.MaxWords)
	}
	s := &Strategy{Dialect: d, Lines: splitLines(input, d)}
	searches := s.Searches()
	switch {
	case len(searches) == 0:
		return nil, mistake("Type a word or a “quoted phrase”.", "there are no words to look for")
	case len(searches) > maxLines:
		return nil, mistake("Split it into several.", "the strategy has more than %d lines", maxLines)
	}
	if err := removeAnnotations(searches, d); err != nil {
		return nil, err
	}
	if isNewestFirst(searches) {
		slices.Reverse(searches)
	}
	earlier := newHistory(len(searches))
	for _, l := range searches {
		if err := earlier.read(l, d); err != nil {
			return nil, inLine(l, err)
		}
	}

	last := searches[len(searches)-1]
	s.result, s.IsList = reference{last}, len(searches) > 1 && !earlier.referred
	if s.IsList {
		s.result = earlier.union()
	}
	return s, inLine(last, s.buildQueries())
}

// Searches returns the lines that are not captions.
func (s *Strategy) Searches() []*Line {
	return slices.DeleteFunc(slices.Clone(s.Lines), func(l *Line) bool { return l.Name == "" })
}

// Reading says in words what the line stands for.
func (l *Line) Reading() string {
	switch {
	case l.Name == "":
		return "a caption, which is not searched"
	case l.Query == nil:
		return "nothing that can be tested here"
	}
	return query.Explain(query.Parts(l.Query)[0])
}

// maxQuotedLength is how much of a term a note quotes.
const maxQuotedLength = 60

func (l *Line) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(l.Notes, note) {
		l.Notes = append(l.Notes, note)
	}
}
