package library

import "citewatch/domain/paper"

// Effort is a rough measure of how long something holds the identity lock. Work is cut into steps of stepEffort,
// which take about a quarter of a second each.
const (
	stepEffort = 2000
	// recordEffort is that of a record with an abstract of the usual length.
	recordEffort = 8
	// textBytesToEffort is how many bytes of longer text count as 1.
	textBytesToEffort = 400
	// A reference that is only an identifier is looked up. One with words is compared with others like it.
	bareReferenceEffort, wordedReferenceEffort = 1, 5
)

// effortOf guesses how much of a step it takes to store a record.
func effortOf(r paper.Record) int {
	effort := textEffort(r)
	for _, ref := range r.References {
		effort += referenceEffort(ref)
	}
	return effort
}

func textEffort(r paper.Record) int {
	size := 0
	for _, section := range r.Sections {
		size += len(section.Text)
	}
	return max(recordEffort, len(r.Abstract)/textBytesToEffort) + size/textBytesToEffort
}

func referenceEffort(ref paper.Reference) int {
	if ref.Title == "" && ref.Raw == "" {
		return bareReferenceEffort
	}
	return wordedReferenceEffort
}
