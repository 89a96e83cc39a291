package format

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

const (
	childFlag = "--file-reader-child"
	// childBytes leaves room within 300 MB for the program's own code, and for the process that stores the records.
	childBytes      = 170 << 20
	exitOutOfMemory = 3
)

// The child's work starts here and not in main, so that no program or test that reads a file can forget to serve it.
func init() {
	if len(os.Args) != 3 || os.Args[1] != childFlag {
		return
	}
	go enforceLimits(os.Getppid())
	if serveParent(os.Args[2]) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// A message is a record or an error, on its way from the child.
type message struct {
	Record   paper.Record
	Problem  *paper.Problem
	Question *UnknownColumnsError
	Failure  string
	// Interrupted is set if the failure is ErrInterrupted.
	Interrupted bool
}

func messageOf(record paper.Record, err error) (m message) {
	switch {
	case err == nil && recordBytes(record) > maxRecordBytes:
		reason := fmt.Sprintf("“%s” is too large: a paper may have %d MB of text and references",
			text.Shorten(record.Title, 60), maxRecordBytes>>20)
		m.Problem = &paper.Problem{Reason: reason, Skipped: true}
	case err == nil:
		m.Record = record
	case errors.As(err, &m.Problem):
		m.Problem.Reason = text.Shorten(m.Problem.Reason, maxReasonLength)
	case !errors.As(err, &m.Question):
		m.Failure, m.Interrupted = text.Shorten(err.Error(), maxReasonLength), errors.Is(err, ErrInterrupted)
	}
	return m
}

// maxReasonLength matters only where a reason quotes the file.
const maxReasonLength = 2000

func (m message) err() error {
	switch {
	case m.Problem != nil:
		return m.Problem
	case m.Question != nil:
		return m.Question
	case m.Interrupted:
		return childInterruption(m.Failure)
	case m.Failure != "":
		return errors.New(m.Failure)
	}
	return nil
}

// A childInterruption is ErrInterrupted, in the child's words.
type childInterruption string

func (c childInterruption) Error() string { return string(c) }
func (childInterruption) Unwrap() error   { return ErrInterrupted }

func serveParent(choice string) error {
	var columns Columns
	if err := json.Unmarshal([]byte(choice), &columns); err != nil {
		return err
	}
	messages := gob.NewEncoder(os.Stdout)
	for record, err := range ReadColumns(os.Stdin, columns) {
		if err := messages.Encode(messageOf(record, err)); err != nil {
			return err
		}
	}
	return nil
}

// enforceLimits ends the child if it passes its limit, or outlives its parent.
func enforceLimits(parent int) {
	// The collector works harder as this comes near, so that garbage alone never reaches the limit.
	debug.SetMemoryLimit(childBytes / 3)
	used := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(2 * time.Millisecond) {
		metrics.Read(used)
		held := used[0].Value.Uint64() - used[1].Value.Uint64()
		if held > childBytes || os.Getppid() != parent {
			os.Exit(exitOutOfMemory)
		}
	}
}
