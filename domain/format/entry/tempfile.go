package entry

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrInterrupted marks a failure that is not the file's doing, so that reading it again may succeed.
var ErrInterrupted = errors.New("the reading was interrupted")

// Interrupted marks cause with ErrInterrupted.
func Interrupted(cause error) error { return fmt.Errorf("%w: %w", ErrInterrupted, cause) }

// A TempFile holds what is too large to wait in memory. Its failures, as on a full disk, are marked with ErrInterrupted.
type TempFile struct{ file *os.File }

// NewTempFile returns a file that has no name and lasts until it is closed, so a crash leaves nothing behind.
func NewTempFile() (TempFile, error) {
	file, err := os.CreateTemp("", "citewatch-read-")
	if err != nil {
		return TempFile{}, Interrupted(fmt.Errorf("making a temporary file: %w", err))
	}
	if err := os.Remove(file.Name()); err != nil {
		return TempFile{}, Interrupted(errors.Join(err, file.Close()))
	}
	return TempFile{file}, nil
}

func (t TempFile) Write(p []byte) (int, error) {
	n, err := t.file.Write(p)
	if err != nil {
		return n, Interrupted(err)
	}
	return n, nil
}

// ReadAt implements [io.ReaderAt].
func (t TempFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := t.file.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, Interrupted(err)
	}
	return n, err
}

// Close frees the file's space.
func (t TempFile) Close() error { return t.file.Close() }
