package query

import (
	"fmt"
	"unicode/utf8"
)

// An Error is a mistake in a query, with its place and a way to mend it.
type Error struct {
	Query   string
	Offset  int // in bytes
	Problem string
	Advice  string
}

// Position returns the place of the mistake in characters, counting from 1.
func (e *Error) Position() int { return utf8.RuneCountInString(e.Query[:e.Offset]) + 1 }

func (e *Error) Error() string {
	return fmt.Sprintf("at character %d, %s. %s", e.Position(), e.Problem, e.Advice)
}
