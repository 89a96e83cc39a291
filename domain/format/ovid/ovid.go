// Package ovid reads the text that Ovid exports. A field's name stands on a line of its own above
// the indented value, or, in the "Reprint/Medlars" form, as a tag before it.
package ovid

import (
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
)

var (
	recordNumber = regexp.MustCompile(`^(?:<\d+\.? ?>|\d+\.)\s*$`)
	tagged       = regexp.MustCompile(`^([A-Z][A-Z0-9]) +- `)
	fieldName    = regexp.MustCompile(`^\p{Lu}[\pL /&().,'-]{1,60}$`)

	namedTitle  = regexp.MustCompile(`(?m)^Title *\n+[ \t]+\S`)
	namedSource = regexp.MustCompile(`(?m)^(?:Source|Authors?) *\n+[ \t]+\S`)
	// Ovid numbers the records of its RIS too, but those have a type.
	numberedTags = regexp.MustCompile(`(?m)^<\d+\.? ?> *\n+[A-Z]{2} +- `)
	risType      = regexp.MustCompile(`(?m)^TY +- `)
)

// Is reports whether the start of a text is in one of these forms.
func Is(start string) bool {
	hasNamedFields := namedTitle.MatchString(start) && namedSource.MatchString(start)
	return hasNamedFields || numberedTags.MatchString(start) && !risType.MatchString(start)
}

// Read reads the records of a file, and passes over the search history above them.
func Read(s *entry.Stream) error {
	entries := entry.Tagged{Entry: entryOf, List: &s.List}
	var name, firstName string // a line is known to be a name only when a value follows it
	var nameLine int
	for number, line := range s.Lines() {
		line = strings.TrimRight(line, " \t")
		switch match := tagged.FindStringSubmatch(line); {
		case line == "":
		case recordNumber.MatchString(line):
			entries.End()
			name, firstName = "", ""
		case match != nil:
			entries.Add(number, match[1], line[len(match[0]):])
		case line[0] != ' ' && line[0] != '\t':
			if name, nameLine = "", number; fieldName.MatchString(line) {
				name = line
			}
		case name == "":
			entries.Continue(line)
		default:
			// Where the numbers have been lost, a record ends when its fields start again.
			if (name == firstName || name == "Title") && entries.Has("Title") {
				entries.End()
			}
			if firstName == "" {
				firstName = name
			}
			entries.Add(nameLine, name, line)
			name = ""
		}
	}
	entries.End()
	return nil
}
