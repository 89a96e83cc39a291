package index

import (
	"strings"

	"citewatch/domain/paper"
)

// Indexing takes up to a hundred times a text's size in memory, and more for an abstract, whose sentences are kept too.
const (
	maxUploadAbstract   = 100 << 10
	maxUploadBody       = 1 << 20 // some 300 pages
	maxUploadReferences = 10_000
)

// cutLongText keeps the start of a record's abstract, references and sections, and reports whether there was more.
func cutLongText(r *paper.Record) (isCut bool) {
	startOf := func(text string, bytes int) string { return strings.Clone(strings.ToValidUTF8(text[:bytes], "")) }
	isCut = len(r.Abstract) > maxUploadAbstract
	if isCut {
		r.Abstract = startOf(r.Abstract, maxUploadAbstract)
	}
	if len(r.References) > maxUploadReferences {
		r.References, isCut = r.References[:maxUploadReferences], true
	}
	room := maxUploadBody
	for i, section := range r.Sections {
		if len(section.Text) > room {
			r.Sections = append(r.Sections[:i:i], paper.Section{Heading: section.Heading, Text: startOf(section.Text, room)})
			return true
		}
		room -= len(section.Text)
	}
	return isCut
}
