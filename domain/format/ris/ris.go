// Package ris reads RIS files, in the dialects of the reference managers and the literature databases.
package ris

import (
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
)

var (
	// A word processor may have changed the hyphen after a tag to a dash.
	tagged    = regexp.MustCompile(`^\s*([a-zA-Z][a-zA-Z0-9])(\s*)\p{Pd}(\s)?`)
	firstLine = regexp.MustCompile(`(?i)^\s*(?:TY\s*\p{Pd}\s*[a-z]+(?: [a-z]+)?\s*$|(?:TY|TI|T1|AU|A1)  -)`)
)

// Begins reports whether a line is the first of a record.
func Begins(line string) bool { return firstLine.MatchString(line) }

// Read reads the records of a file, and passes over the text between them.
func Read(s *entry.Stream) error {
	r := reader{entries: entry.Tagged{Entry: entryOf, List: &s.List}}
	for number, line := range s.Lines() {
		r.read(number, line)
	}
	r.entries.End(entry.CutShort)
	return nil
}

type reader struct {
	entries entry.Tagged
	gap     string // what the file puts between a tag and its hyphen
}

// proseTags are those of the fields that may have several paragraphs.
var proseTags = []string{"AB", "N2", "N1"}

func (r *reader) read(number int, line string) {
	tag, value := r.cut(line)
	switch {
	case tag == "" && value == "" && !r.entries.InField(proseTags...):
		r.entries.EndField()
	case tag == "":
		r.entries.Continue(value)
	case tag == "ER":
		r.entries.End()
	default:
		if tag == "TY" && r.entries.Has("TY") {
			r.entries.End()
		}
		r.entries.Add(number, tag, value)
	}
}

// cut returns no tag for a line that only continues a field, such as "pH - a measure".
func (r *reader) cut(line string) (tag, value string) {
	match := tagged.FindStringSubmatch(line)
	if match == nil {
		return "", strings.TrimSpace(line)
	}
	tag, value = strings.ToUpper(match[1]), strings.TrimSpace(line[len(match[0]):])
	gap := match[2]
	if Begins(line) {
		r.gap = gap
		return tag, value
	}
	isStandard := gap == "  "
	isLikeFirstLine := gap == r.gap && (match[3] != "" || value == "") && r.entries.InEntry()
	if isStandard || isLikeFirstLine || tag == "ER" && value == "" {
		return tag, value
	}
	return "", strings.TrimSpace(line)
}
