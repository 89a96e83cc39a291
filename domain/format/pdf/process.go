package pdf

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A report is all that the child knows so far. It sends one at each stage, so that
// the latest survives its death.
type report struct {
	Record paper.Record
	// Fault is what to tell the user if no later report comes.
	Fault Fault
	Final bool
}

// startLimit is for compiling pdfium, which happens once and is no file's doing. It takes
// a few seconds, but a minute under the race detector.
const startLimit = 5 * time.Minute

// runChild has a copy of this program read the file within a limit of time, and returns its last report.
func runChild(ctx context.Context, data []byte, headerOnly bool, limit time.Duration) (report, error) {
	program, err := os.Executable()
	if err != nil {
		return report{}, err
	}
	cache, err := cacheDir()
	if err != nil {
		return report{}, fmt.Errorf("making a folder for pdfium's cache: %w", err)
	}
	limited, stop := context.WithCancel(ctx)
	defer stop()
	deadline := time.AfterFunc(startLimit, stop)
	defer deadline.Stop()

	child := exec.CommandContext(limited, program, childFlag, cache, strconv.Itoa(len(data)), strconv.FormatBool(headerOnly))
	var stderr bytes.Buffer
	// The child gets none of the passwords in the environment.
	child.Env, child.Stdin, child.Stderr = []string{}, bytes.NewReader(data), &stderr
	reports, err := child.StdoutPipe()
	if err != nil {
		return report{}, err
	}
	if err := child.Start(); err != nil {
		return report{}, fmt.Errorf("starting the reader: %w", err)
	}
	last := lastReport(reports, sync.OnceFunc(func() { deadline.Reset(limit) }))
	timedOut := limited.Err() != nil
	if last.Final {
		stop()
	}
	exit := child.Wait()

	switch {
	case last.Final:
	case ctx.Err() != nil:
		return last, ctx.Err()
	case last.Fault == "":
		return last, fmt.Errorf("the reader did not start (%w): %s", exit, text.Shorten(text.Tidy(stderr.String()), 300))
	case timedOut:
		last.Fault = ErrTooSlow
	}
	return last, nil
}

func lastReport(r io.Reader, onReport func()) report {
	var last report
	for decoder := gob.NewDecoder(r); !last.Final; {
		var next report
		if decoder.Decode(&next) != nil {
			break
		}
		last = next
		onReport()
	}
	return last
}

// cacheDir keeps pdfium compiled, which saves seconds on every file. It holds machine
// code, so a user without a cache folder gets a private one and never a shared one.
var cacheDir = sync.OnceValues(func() (string, error) {
	if root, err := os.UserCacheDir(); err == nil {
		dir := filepath.Join(root, "citewatch", "pdfium")
		if os.MkdirAll(dir, 0o700) == nil {
			return dir, nil
		}
	}
	return os.MkdirTemp("", "citewatch-pdfium-")
})
