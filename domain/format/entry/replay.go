package entry

import (
	"encoding/gob"
	"fmt"
	"io"
	"iter"
	"slices"
)

// MaxDocumentBytes limits the formats that must be kept whole, in memory or on disk.
const MaxDocumentBytes = 256 << 20

// ErrTooLarge reports such a file that is over the limit.
var ErrTooLarge = fmt.Errorf("the file is over %d MB, the most for its format: split it, or use JSON Lines", MaxDocumentBytes>>20)

// Replay is Pieces for a format whose entries refer to later ones: parse may go through the pieces several times.
// A long text waits in a temporary file.
func (s *Stream) Replay(cut Cutter, parse func(iter.Seq[Piece])) error {
	s.Head()
	if s.ended {
		parse(slices.Values(slices.Collect(s.Pieces(cut))))
		return nil
	}
	file, err := NewTempFile()
	if err != nil {
		return err
	}
	defer file.Close()
	encoder, size := gob.NewEncoder(file), 0
	for p := range s.Pieces(cut) {
		if size += len(p.Text); size > MaxDocumentBytes {
			return ErrTooLarge
		}
		if err := encoder.Encode(p); err != nil {
			return err
		}
	}
	parse(func(yield func(Piece) bool) {
		decoder := gob.NewDecoder(io.NewSectionReader(file, 0, 2*MaxDocumentBytes))
		for s.err == nil {
			var p Piece
			if s.err = decoder.Decode(&p); s.err != nil || !yield(p) {
				return
			}
			s.flush()
			if p.IsLast {
				return
			}
		}
	})
	return nil
}
