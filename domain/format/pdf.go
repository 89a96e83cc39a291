package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"citewatch/domain/format/entry"
	"citewatch/domain/format/pdf"
	"citewatch/domain/paper"
)

// readPDF reports a fault as a problem, and not as an error, if the title or an identifier was still read.
func readPDF(ctx context.Context, r io.Reader) (iter.Seq2[paper.Record, error], error) {
	data, err := readViaTempFile(io.LimitReader(r, pdf.MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading the file: %w", err)
	}
	// The reader has its own limit of time.
	record, err := pdf.Read(ctx, data)
	fault, isFault := errors.AsType[pdf.Fault](err)
	if err != nil && !isFault {
		return nil, entry.Interrupted(err)
	}
	if record.Title == "" && len(record.IDs()) == 0 {
		return nil, cmp.Or(err, errors.New("neither a title nor an identifier could be found in the PDF"))
	}
	var problems []paper.Problem
	if isFault {
		problems = append(problems, paper.Problem{Reason: fault.Error()})
	}
	return cleanSequence([]paper.Record{record}, problems), nil
}

// readViaTempFile is io.ReadAll by way of a temporary file, since gathering bytes of unknown length in memory takes several times their size.
func readViaTempFile(r io.Reader) ([]byte, error) {
	file, err := entry.NewTempFile()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := io.Copy(file, r)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = file.ReadAt(data, 0)
	return data, err
}
