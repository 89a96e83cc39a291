// Package wos reads the plain text that Web of Science exports (savedrecs.txt, .ciw).
package wos

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
)

var (
	tagged = regexp.MustCompile(`^([A-Z][A-Z0-9])(?: |$)`)
	// opening is the file's header, or the start of a record that was copied out of one.
	opening = regexp.MustCompile(`(?m)^(?:FN .*\s+VR \d|PT [A-Z] *\n+[A-Z][A-Z0-9] \S)`)
)

// Is reports whether the start of a text is in this format.
func Is(start string) bool { return opening.MatchString(start) }

// Read reads the records of a file, or of several that were joined.
func Read(s *entry.Stream) error {
	entries := entry.Tagged{Entry: entryOf, List: &s.List}
	for number, line := range s.Lines() {
		match := tagged.FindStringSubmatch(line)
		if match == nil {
			entries.Continue(line)
			continue
		}
		switch tag := match[1]; tag {
		case "ER", "EF", "FN", "VR":
			entries.End()
		default:
			if (tag == "PT" || tag == "TI") && entries.Has(tag) {
				entries.End()
			}
			entries.Add(number, tag, line[len(tag):])
		}
	}
	entries.End(entry.CutShort)
	if s.IsEmpty() {
		return errors.New("the Web of Science file holds no records")
	}
	return nil
}

func entryOf(f entry.Fields) entry.Entry {
	names := entry.SplitLines(slices.Concat(f.Preferred("AF", "AU", "BF", "BA", "BE"), f.All("CA")))
	names = slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "[Anonymous]" })
	e := entry.Entry{Record: paper.Record{
		ID:           f.First("UT"),
		Title:        f.Text("TI"),
		Authors:      entry.Map(names, byline.FamilyFirstPlain),
		Venue:        f.Text("SO", "CT", "JI"),
		Abstract:     f.Text("AB"),
		DOI:          f.First("DI"),
		PMID:         f.First("PM"),
		Volume:       f.Text("VL"),
		Issue:        f.Text("IS"),
		Affiliations: strings.Split(f.Text("C3"), ";"),
	}}
	kind, _, _ := strings.Cut(f.Text("DT"), ";")
	e.SetType(kind)
	e.SetYearAndDate(f.First("PY", "EA"), f.First("PD"))
	e.SetPages(f.Text("BP", "AR"), f.Text("EP"))
	e.SetISSNs(f.All("SN", "EI"))
	e.Identify(nil, nil)
	return e
}
