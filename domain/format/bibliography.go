package format

import (
	"errors"
	"fmt"
	"regexp"

	"citewatch/domain/format/bibtex"
	"citewatch/domain/format/endnote"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/list"
	"citewatch/domain/format/medline"
	"citewatch/domain/format/ovid"
	"citewatch/domain/format/ris"
	"citewatch/domain/format/sheet"
	"citewatch/domain/format/wos"
)

// headBytes holds a first record, even below a long search history.
const headBytes = 128 << 10

var (
	errUnknownFormat = errors.New("the format of the file is not known; " + knownFormats)
	arrayLine        = regexp.MustCompile(`^\[\s*(?:\{|$)`)

	// refusals name the files that people bring and citewatch does not read, with what to do instead.
	refusals = []struct {
		start  *regexp.Regexp
		reason string
	}{
		// The mark of the old Office formats, as it looks once it has been taken for text.
		{regexp.MustCompile(`\AÐÏ\x11à`), "the file is an old Excel or Word file, or has a password: " +
			"save a sheet as .xlsx or CSV, and a document as plain text"},
		{regexp.MustCompile(`\ASQLite format 3`), "the file is a reference manager's own database: export the library from it"},
		{regexp.MustCompile(`\A\{\\rtf`), "the file is an RTF document: save it as plain text"},
		{regexp.MustCompile(`(?s)\A.?\x00.\x00`), "the file is not text, or is UTF-16 without a byte order mark: save it as UTF-8"},
	}
)

// bibliographyParser tells the formats of plain text by the first line that only one of them could have.
// What comes before that line, such as a title or a database's notice, is no matter.
func bibliographyParser(start []byte, columns Columns) (entry.Parser, error) {
	for _, refusal := range refusals {
		if refusal.start.Match(start) {
			return nil, errors.New(refusal.reason)
		}
	}
	source := entry.Source(start)
	head := source[:min(len(source), headBytes)]
	switch {
	case ovid.Is(head):
		return ovid.Read, nil
	case wos.Is(head):
		return wos.Read, nil
	case endnote.IsTagged(head):
		return endnote.ReadTagged, nil
	}
	for number, line := range entry.Lines(source) {
		switch {
		case bibtex.Begins(line):
			return bibtex.Read, nil
		case medline.Begins(line):
			return medline.Read, nil
		case ris.Begins(line):
			return ris.Read, nil
		case arrayLine.MatchString(line):
			return nil, fmt.Errorf("a JSON array starts on line %d: remove the text above and below it", number)
		case number <= sheet.MaxLinesAbove && sheet.IsHeader(line):
			return columns.Read, nil
		}
	}
	// What is left has nothing to prove its format by.
	if err := refuseLabelledText(head); err != nil {
		return nil, err
	}
	if sheet.IsTable(source) {
		return columns.Read, nil
	}
	return readList, nil
}

func readList(s *entry.Stream) error {
	err := list.Read(s)
	if errors.Is(err, list.ErrNotAList) {
		return errUnknownFormat
	}
	return err
}
