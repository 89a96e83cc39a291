// Package endnote reads EndNote's two formats: XML, and the tagged text (.enw) that publishers offer too.
package endnote

import (
	"math"
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
)

var (
	tagged    = regexp.MustCompile(`^\s*%(\S)(?:\s|$)`)
	twoFields = regexp.MustCompile(`(?im)^ *%[0TA][ \t]+\S.*\n\s*%[A-Z0-9][ \t]`)
	// In a BibTeX file, lines that start with "%" are comments.
	bibTeXEntry = regexp.MustCompile(`(?m)^\s*@\w+\s*\{`)
)

// elements gives each tag the name that its field has in XML.
var elements = map[string]string{
	"0": "ref-type", "T": "title", "A": "authors", "E": "secondary-authors", "J": "full-title", "B": "secondary-title",
	"I": "publisher", "D": "year", "8": "date", "V": "volume", "N": "number", "P": "pages", "X": "abstract",
	"R": "electronic-resource-num", "U": "related-urls", "@": "isbn", "M": "accession-num", "Z": "notes",
	"9": "work-type", "+": "auth-address", "~": "remote-database-name", "W": "remote-database-provider",
}

// IsTagged reports whether the start of a text is in the tagged format.
func IsTagged(start string) bool {
	return twoFields.MatchString(start) && !bibTeXEntry.MatchString(start)
}

// ReadTagged reads the records of a tagged file. They need not begin with their type, nor have one.
func ReadTagged(s *entry.Stream) error {
	entries := entry.Tagged{Entry: entryOf, List: &s.List}
	spacing, blanks := lineSpacing(s.Head()), 0
	for number, line := range s.Lines() {
		match := tagged.FindStringSubmatch(line)
		switch {
		case strings.TrimSpace(line) == "":
			blanks++
			continue
		case match == nil:
			entries.Continue(line)
		default:
			tag := strings.ToUpper(match[1])
			isRepeated := (tag == "0" || tag == "T") && entries.Has(elements[tag])
			// A blank line alone ends nothing, since one may follow an abstract.
			opensParagraph := blanks > spacing && strings.ContainsAny(tag, "0TA") && entries.Has("title")
			if isRepeated || opensParagraph {
				entries.End()
			}
			entries.Add(number, elements[tag], line[len(match[0]):])
		}
		blanks = 0
	}
	entries.End()
	return nil
}

// lineSpacing is the number of blank lines that the file has even within a record.
func lineSpacing(source string) int {
	spacing, last := math.MaxInt, 0
	for number, line := range entry.Lines(source) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if last > 0 {
			spacing = min(spacing, number-last-1)
		}
		last = number
	}
	return spacing
}
