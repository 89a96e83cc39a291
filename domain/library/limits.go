package library

import (
	"fmt"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// Limits of one record. A long book has some 25,000 different words.
const (
	maxTitleBytes = 5_000
	// maxVocabularyBytes keeps a paper's lexemes, stems and words together, within a tsvector's megabyte.
	maxVocabularyBytes = 400_000
	// A book of 1,500 pages has some 6 MB, and the largest consortium 15,000 authors.
	maxTextBytes  = 16 << 20
	maxAuthors    = 50_000
	maxReferences = 100_000
)

// MaxAbstract is how many characters of an abstract are shown, and judged for novelty. All of it is matched, searched and exported.
const MaxAbstract = 20_000

// shownAbstract is the SQL for the abstract of papers p, cut at MaxAbstract. It uses octet_length and substr,
// which Postgres answers without unpacking all of a long value.
var shownAbstract = fmt.Sprintf(`CASE
	WHEN octet_length(p.abstract) > %[1]d AND substr(p.abstract, %[1]d + 1, 1) <> '' THEN substr(p.abstract, 1, %[1]d) || '…'
	ELSE p.abstract END`, MaxAbstract)

// checkLimits refuses a record that could not be shown or indexed, before it can fail its whole batch.
func checkLimits(r paper.Record) error {
	if r.Title == "" {
		return paper.ErrNoTitle
	}
	if len(r.Title) > maxTitleBytes {
		return fmt.Errorf("its title is longer than %d characters", maxTitleBytes)
	}
	if len(r.Authors) > maxAuthors {
		return fmt.Errorf("it has more than %d authors", maxAuthors)
	}
	if len(r.References) > maxReferences {
		return fmt.Errorf("it has more than %d references", maxReferences)
	}
	parts := append([]string{r.Title, r.Abstract, r.Venue}, r.Affiliations...)
	parts = append(parts, r.Authors...)
	for _, section := range r.Sections {
		parts = append(parts, section.Heading, section.Text)
	}
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if size > maxTextBytes {
		return fmt.Errorf("its text is longer than %d MB", maxTextBytes>>20)
	}
	if size <= maxVocabularyBytes/4 {
		return nil // too short to be worth counting its words
	}
	return checkVocabulary(parts)
}

func checkVocabulary(parts []string) error {
	size := 0
	seen := map[string]bool{}
	for _, part := range parts {
		for _, word := range text.Words(part) {
			if !seen[word] {
				seen[word] = true
				size += len(word) + 1
			}
		}
	}
	if size > maxVocabularyBytes {
		return fmt.Errorf("its %d different words are more than can be indexed, which is about 45,000", len(seen))
	}
	return nil
}
