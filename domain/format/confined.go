package format

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"

	"citewatch/domain/format/entry"
	"citewatch/domain/format/pdf"
	"citewatch/domain/format/sheet"
	"citewatch/domain/paper"
)

// ErrInterrupted marks a failure that is not the file's doing, so that reading it again may succeed.
var ErrInterrupted = entry.ErrInterrupted

var errTooMuchMemory = fmt.Errorf("reading it needs more than the %d MB of memory that one file may use: "+
	"split it, or export it as RIS, BibTeX or CSV", childBytes>>20)

// ReadConfined is ReadColumns within a limit of memory, whatever the file unpacks to, and it stops when ctx ends.
// Only a process can be held to such a limit, so all but a small file is read by a copy of this program.
func ReadConfined(ctx context.Context, r io.Reader, columns Columns) iter.Seq2[paper.Record, error] {
	return func(yield func(paper.Record, error) bool) {
		source := &watchedReader{Reader: r}
		head, _ := io.ReadAll(io.LimitReader(source, entry.PieceBytes+1)) // source keeps its failure
		file := io.MultiReader(bytes.NewReader(head), source)
		records := read(ctx, file, columns)
		if needsChild(head) {
			records = readInChild(ctx, file, columns)
		}
		for record, err := range records {
			// To a parser, a source that fails looks like a file that is cut short.
			if cause := errors.Join(ctx.Err(), source.failure()); cause != nil {
				yield(paper.Record{}, entry.Interrupted(cause))
				return
			}
			if !yield(record, err) {
				return
			}
		}
		if cause := source.failure(); cause != nil {
			yield(paper.Record{}, entry.Interrupted(cause))
		}
	}
}

// needsChild is false for a file that is small even when unpacked, and for a PDF, which gets a process of its own anyway.
func needsChild(head []byte) bool {
	var start []byte
	if unpacked, err := unpack(bytes.NewReader(head)); err == nil {
		start, _ = io.ReadAll(io.LimitReader(unpacked, entry.PieceBytes+1)) // the reading proper reports any damage
	}
	return !pdf.Is(start) && (max(len(head), len(start)) > entry.PieceBytes || sheet.IsWorkbook(start))
}

// A watchedReader remembers its failure, for another goroutine to ask about.
type watchedReader struct {
	io.Reader
	failed atomic.Pointer[error]
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if err := w.failure(); err != nil {
		return 0, err
	}
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failed.Store(&err)
	}
	return n, err
}

func (w *watchedReader) failure() error {
	if err := w.failed.Load(); err != nil {
		return *err
	}
	return nil
}

func readInChild(ctx context.Context, file io.Reader, columns Columns) iter.Seq2[paper.Record, error] {
	return func(yield func(paper.Record, error) bool) {
		count, wanted := 0, true
		err := runChild(ctx, file, columns, func(m message) bool {
			count++
			wanted = yield(m.Record, m.err())
			return wanted
		})
		if err == nil || !wanted {
			return
		}
		yield(paper.Record{}, explainExit(err, count > 0))
	}
}

// explainExit says why a child failed. One that ended itself met a bad file. One that was killed or never started did not.
func explainExit(err error, readSome bool) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || !exit.Exited() {
		return entry.Interrupted(err)
	}
	cause := errors.New("it is damaged in a way that stops the reader")
	if exit.ExitCode() == exitOutOfMemory {
		cause = errTooMuchMemory
	}
	if readSome {
		return fmt.Errorf("only its start was read, since %w", cause)
	}
	return cause
}

// runChild passes on the child's messages until it ends, or take wants no more.
func runChild(ctx context.Context, file io.Reader, columns Columns, take func(message) bool) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	choice, err := json.Marshal(columns)
	if err != nil {
		return err
	}
	// A child that is stopped cannot delete its temporary files.
	scratch, err := os.MkdirTemp("", "citewatch-reader-")
	if err != nil {
		return fmt.Errorf("making a temporary folder: %w", err)
	}
	defer os.RemoveAll(scratch)

	running, stop := context.WithCancel(ctx)
	defer stop()
	child := exec.CommandContext(running, program, childFlag, string(choice))
	// It gets none of the passwords in the environment, and a group of its own, so that Ctrl-C reaches it only through ctx.
	child.Env, child.Stdin = []string{"TMPDIR=" + scratch, "GORACE=atexit_sleep_ms=0"}, file
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	messages, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return fmt.Errorf("starting the reader: %w", err)
	}
	for decoder := gob.NewDecoder(messages); ; {
		var m message
		if decoder.Decode(&m) != nil {
			break // how it ended says why
		}
		if !take(m) {
			stop()
			break
		}
	}
	return child.Wait()
}
