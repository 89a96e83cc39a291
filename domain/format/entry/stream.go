package entry

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"citewatch/domain/paper"
)

const (
	// PieceBytes is how much of a file is parsed at once. Its records can take a hundred times that.
	PieceBytes = 256 << 10
	// MaxOpenBytes is how far a quote or a brace may stay open before it is taken never to close.
	MaxOpenBytes  = 4 << 20
	maxEntryBytes = 32 << 20
)

// A Stream gives a parser a text piece by piece, and passes on what the parser has added to its List before it reads more.
// To the parser, a text that fails or is no longer wanted simply ends.
type Stream struct {
	List

	text    *bufio.Reader
	deliver func(List) error
	ahead   string // read, and not yet given out
	ended   bool
	err     error

	hadRecords, hadProblems bool
}

// A Parser reads one format from a stream.
type Parser func(*Stream) error

// Deliver gives the entries of a text to deliver, a few at a time. After an error it gives none, since the last may be cut short.
func (parse Parser) Deliver(text io.Reader, deliver func(List) error) error {
	s := &Stream{text: bufio.NewReader(text), deliver: deliver}
	if err := parse(s); s.err == nil {
		s.err = err
	}
	s.flush()
	return s.err
}

// HasRecords reports whether the parser has added any record so far.
func (s *Stream) HasRecords() bool { return s.hadRecords || s.Records != nil }

// IsEmpty reports whether it has added neither a record nor a problem.
func (s *Stream) IsEmpty() bool { return !s.HasRecords() && !s.hadProblems && s.Problems == nil }

func (s *Stream) flush() {
	if s.err == nil {
		s.hadRecords, s.hadProblems = s.HasRecords(), s.hadProblems || s.Problems != nil
		s.err = s.deliver(s.List)
		s.List = List{}
	}
}

// readAhead adds about size bytes to what is ahead. It does not stop within a letter or a line end.
func (s *Stream) readAhead(size int) {
	const maxExtraBytes = 64 << 10
	var more bytes.Buffer
	_, err := io.CopyN(&more, s.text, int64(size))
	for err == nil {
		var next []byte
		if next, err = s.text.Peek(1); err != nil {
			break
		}
		if isBetween := more.Bytes()[more.Len()-1] != '\r' && utf8.RuneStart(next[0]); isBetween || more.Len() > size+maxExtraBytes {
			break
		}
		_, err = io.CopyN(&more, s.text, 1)
	}
	s.ahead, s.ended = s.ahead+Source(more.Bytes()), err != nil
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = fmt.Errorf("reading the file: %w", err)
	}
}

// Head returns the first piece of the text as a Source, to tell its layout by. It leaves it to be read.
func (s *Stream) Head() string {
	if s.ahead == "" && !s.ended {
		s.readAhead(PieceBytes)
	}
	return s.ahead
}

// A Piece is a part of a Source that holds whole entries.
type Piece struct {
	Text       string
	LinesAbove int
	IsLast     bool
}

// A Cutter returns where the entry starts that may go on past the end of a text, or 0 if that is its first.
type Cutter func(text string) int

// Pieces yields the text, cut between entries.
func (s *Stream) Pieces(cut Cutter) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		s.Head()
		for above := 0; s.err == nil; {
			if s.ended {
				yield(Piece{Text: s.ahead, LinesAbove: above, IsLast: true})
				return
			}
			if end := cut(s.ahead); end > 0 {
				p := Piece{Text: s.ahead[:end], LinesAbove: above}
				s.ahead, above = s.ahead[end:], above+strings.Count(p.Text, "\n")
				if !yield(p) {
					return
				}
			}
			s.flush()
			if s.err == nil && len(s.ahead) > maxEntryBytes {
				s.err = fmt.Errorf("nothing was read from line %d on, where an entry is longer than %d MB", above+1, maxEntryBytes>>20)
			}
			if s.err == nil {
				// Doubling keeps a long entry from being searched again and again.
				s.readAhead(max(PieceBytes, min(len(s.ahead), maxEntryBytes-len(s.ahead))))
			}
		}
	}
}

// Lines yields each line of the text, with its number and without its end.
func (s *Stream) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for p := range s.Pieces(func(text string) int { return strings.LastIndexByte(text, '\n') + 1 }) {
			if !p.IsLast {
				p.Text = strings.TrimSuffix(p.Text, "\n")
			}
			for number, line := range Lines(p.Text) {
				if !yield(p.LinesAbove+number, line) {
					return
				}
			}
		}
	}
}

// Read gives the text to a parser that finds the ends of its entries as it goes.
func (s *Stream) Read(p []byte) (int, error) {
	for s.ahead == "" && !s.ended && s.err == nil {
		s.flush()
		if s.err == nil {
			s.readAhead(PieceBytes)
		}
	}
	if s.ahead == "" || s.err != nil {
		return 0, io.EOF
	}
	n := copy(p, s.ahead)
	s.ahead = s.ahead[n:]
	return n, nil
}

// AddPiece adds what another parser has made of a piece. A problem's line counts from the piece's start.
func (s *Stream) AddPiece(p Piece, records []paper.Record, problems []paper.Problem) {
	s.Records = append(s.Records, records...)
	for _, problem := range problems {
		if problem.Line > 0 {
			problem.Line += p.LinesAbove
		} else if p.LinesAbove > 0 {
			problem.Reason = fmt.Sprintf("counting from line %d, %s", p.LinesAbove+1, problem.Reason)
		}
		s.Problems = append(s.Problems, problem)
	}
}
