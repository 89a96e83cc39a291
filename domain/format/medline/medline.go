// Package medline reads the tagged records that PubMed saves as .nbib or as text.
package medline

import (
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
)

var (
	// tagged allows less indentation than the six spaces of a continued line.
	tagged    = regexp.MustCompile(`^ {0,4}([a-zA-Z]{2,4}) *\p{Pd}(?: |$)`)
	firstLine = regexp.MustCompile(`(?i)^\s*PMID *- *\d*\s*$`)
)

// Begins reports whether a line is the first of a record.
func Begins(line string) bool { return firstLine.MatchString(line) }

// Read reads the records of a file, and passes over the text between them.
func Read(s *entry.Stream) error {
	entries := entry.Tagged{Entry: entryOf, List: &s.List}
	afterBlank := false
	for number, line := range s.Lines() {
		match := tagged.FindStringSubmatch(line)
		isBlank := strings.TrimSpace(line) == ""
		switch {
		case Begins(line):
			entries.End()
			_, pmid, _ := strings.Cut(line, "-")
			entries.Add(number, "PMID", pmid)
		case match != nil:
			tag := strings.ToUpper(match[1])
			// A second title belongs to a record that has lost its first line.
			if tag == "TI" && entries.Has(tag) {
				entries.End()
			}
			entries.Add(number, tag, line[len(match[0]):])
		case !isBlank && (!afterBlank || line[0] == ' ' || line[0] == '\t'):
			entries.Continue(line)
		}
		afterBlank = isBlank
	}
	entries.End()
	return nil
}
