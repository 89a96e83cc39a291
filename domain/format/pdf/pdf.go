// Package pdf reads a paper from a PDF. The work is done in a child process, because
// only a process can be stopped on time when a file sends pdfium into a loop.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/paper"
)

// The limits on one file. The child process also stays under 512 MB: see engineBytes.
const (
	MaxBytes  = 100 << 20
	maxPages  = 1500
	timeLimit = 55 * time.Second
)

// A Fault says why a PDF could not be read in full, in words for the person who brought it.
// Reading the same file again is unlikely to help.
type Fault string

func (f Fault) Error() string { return string(f) }

// The faults that Read reports.
const (
	ErrNotPDF    Fault = "the file is not a PDF"
	ErrEncrypted Fault = "the PDF is protected by a password; save a copy without one"
	ErrScanned   Fault = "the PDF has no readable text, as in a scan; run it through text recognition (OCR) first"
	ErrTruncated Fault = "the PDF ends early, as after an interrupted download; fetch it again"
	ErrDamaged   Fault = "the PDF is damaged, or needs more than the 512 MB of memory that one file may use"
	ErrTooLarge  Fault = "the PDF is over the limit of 100 MB"
	ErrTooLong   Fault = "the PDF has too much text for a paper: the limit is 1,500 pages, or fewer if they are very dense"
	ErrTooSlow   Fault = "the PDF could not be read within the limit of one minute"
)

// Is reports whether a file that starts so is a PDF. A few bytes may come before the signature.
func Is(start []byte) bool {
	const maxBytesBefore = 1024
	before, _, found := bytes.Cut(start[:min(len(start), maxBytesBefore)], []byte("%PDF-"))
	// Markup and JSON may well mention the signature.
	return found && !bytes.ContainsAny(before, "<{[")
}

// Read returns the paper in a PDF as a clean record. The title is empty if none can be told.
//
// With a Fault, the record holds whatever the first pages and the document's properties
// gave, but no body or references. Any other error is not the file's doing.
func Read(ctx context.Context, data []byte) (paper.Record, error) {
	var fault Fault
	switch {
	case !Is(data):
		return paper.Record{}, ErrNotPDF
	case len(data) > MaxBytes:
		fault, data = ErrTooLarge, bothEnds(data)
	case isTruncated(data):
		fault = ErrTruncated
	}
	last, err := runChild(ctx, data, fault != "", timeLimit)
	if err != nil {
		return last.Record, fmt.Errorf("reading a PDF: %w", err)
	}
	last.Record.FromPDF = true
	if fault = cmp.Or(fault, last.Fault); fault != "" {
		return last.Record, fault
	}
	return last.Record, nil
}

// bothEnds keeps the parts of a huge file that tend to hold its first page and its
// catalogue. pdfium finds the objects in them as it would in a damaged file.
func bothEnds(data []byte) []byte {
	const endBytes = 8 << 20
	return slices.Concat(data[:endBytes], []byte("\nendstream\nendobj\n"), data[len(data)-endBytes:])
}

// isTruncated looks for objects after the last cross-reference, since a
// linearised file has one near its start, and padding may follow a whole file.
func isTruncated(data []byte) bool {
	last := bytes.LastIndex(data, []byte("startxref"))
	return last < 0 || bytes.Contains(data[last:], []byte(" obj"))
}
