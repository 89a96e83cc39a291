// Package format reads the records in a file of any kind that citewatch knows.
// The packages below it each read one format.
package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"

	"citewatch/domain/format/decode"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/jsonl"
	"citewatch/domain/format/pdf"
	"citewatch/domain/format/sheet"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// Read yields the clean records in r, which may be gzipped, and is in UTF-8, UTF-16 or Windows-1252.
// It tells the format from the content: a PDF, JATS, a bibliography, a sheet, JSON Lines, or a saved reply of a service, a feed or a web page.
//
// A fault in one record is yielded as a *paper.Problem, and reading goes on. Any other error
// ends the sequence. A record lacks a title only if the file gives just its identifier or a link to it.
//
// A sheet whose column of titles is not recognised gives only an *UnknownColumnsError.
//
// A format that is a run of entries is streamed, but nothing limits what one document or entry takes: see ReadConfined.
func Read(r io.Reader) iter.Seq2[paper.Record, error] { return ReadColumns(r, Columns{}) }

type (
	// Columns are a person's answer to an UnknownColumnsError.
	Columns = sheet.Columns
	// An UnknownColumnsError holds what a person needs to say which column of a sheet is which.
	UnknownColumnsError = sheet.UnknownColumnsError
)

// ReadColumns is Read with a choice of columns, which matters only if the file is a sheet.
func ReadColumns(r io.Reader, columns Columns) iter.Seq2[paper.Record, error] {
	return read(context.Background(), r, columns)
}

func read(ctx context.Context, r io.Reader, columns Columns) iter.Seq2[paper.Record, error] {
	return func(yield func(paper.Record, error) bool) {
		records, err := open(ctx, r, columns)
		if err != nil {
			yield(paper.Record{}, err)
			return
		}
		records(yield)
	}
}

func open(ctx context.Context, r io.Reader, columns Columns) (iter.Seq2[paper.Record, error], error) {
	unpacked, err := unpack(r)
	if err != nil {
		return nil, err
	}
	raw, unpacked := sample(unpacked)
	if pdf.Is(raw) {
		return readPDF(ctx, unpacked)
	}
	if sheet.IsWorkbook(raw) {
		data, err := io.ReadAll(io.LimitReader(unpacked, sheet.MaxWorkbookBytes+1))
		if err != nil {
			return nil, fmt.Errorf("reading the file: %w", err)
		}
		cells, parse, err := columns.OpenWorkbook(data)
		return stream(cells, parse, false), err
	}
	start, content := sample(Text(unpacked))
	if len(start) == 0 {
		// A folder or a damaged archive is not merely empty.
		if _, err := io.ReadAll(content); err != nil {
			return nil, fmt.Errorf("reading the file: %w", err)
		}
	}
	if isJSONLines(start) {
		return jsonl.Read(content), nil
	}
	parse, err := parserFor(start, columns)
	return stream(content, parse, decode.IsAssumed(raw)), err
}

// garbled finds what Chinese or Russian turns into when it is read as Windows-1252. No language has so many of these letters in a row.
var garbled = regexp.MustCompile(`[\x{a1}-\x{ff}]{8}`)

func isGarbled(r paper.Record) bool { return garbled.MatchString(r.Title) }

var errUnwanted = errors.New("no more records are wanted")

// stream yields what a parser makes of a text. If the text's encoding is only assumed, a garbled title shows the assumption
// to be wrong, and ends the reading. In any other text that title was garbled before it was saved, and is read as it stands.
func stream(content io.Reader, parse entry.Parser, encodingIsAssumed bool) iter.Seq2[paper.Record, error] {
	return func(yield func(paper.Record, error) bool) {
		err := parse.Deliver(content, func(some entry.List) error {
			if at := slices.IndexFunc(some.Records, isGarbled); at >= 0 && encodingIsAssumed {
				return fmt.Errorf("its letters come out as in “%s”, so it is in an encoding that citewatch does not read: save it as UTF-8",
					text.Shorten(some.Records[at].Title, 40))
			}
			for record, problem := range cleanSequence(some.Records, some.Problems) {
				if !yield(record, problem) {
					return errUnwanted
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errUnwanted) {
			yield(paper.Record{}, err)
		}
	}
}

// wholeDocument is for a format that is one document.
func wholeDocument(parse documentParser) entry.Parser {
	return func(s *entry.Stream) error {
		data, err := io.ReadAll(io.LimitReader(s, entry.MaxDocumentBytes+1))
		if err != nil || len(data) > entry.MaxDocumentBytes {
			return cmp.Or(err, entry.ErrTooLarge)
		}
		s.Records, s.Problems, err = parse(data)
		return err
	}
}

// fromLine says how far a file was read, if a piece after its first fails.
func fromLine(p entry.Piece, err error) error {
	if p.LinesAbove == 0 {
		return err
	}
	return fmt.Errorf("nothing was read from line %d on: %w", p.LinesAbove+1, err)
}

func cleanSequence(records []paper.Record, problems []paper.Problem) iter.Seq2[paper.Record, error] {
	for i, record := range records {
		records[i] = record.Clean()
	}
	return (&entry.List{Records: records, Problems: problems}).All()
}
