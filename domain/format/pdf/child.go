package pdf

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"citewatch/domain/format/pdf/article"
	"citewatch/domain/format/pdf/layout"
	"citewatch/domain/paper"
)

const childFlag = "--pdf-reader-child"

// The child's work starts here and not in main, so that no program or test that reads a PDF can forget to serve it.
func init() { serveIfChild() }

// serveIfChild reads one PDF and exits, if Read started this process. Otherwise it returns at once.
func serveIfChild() {
	if len(os.Args) != 5 || os.Args[1] != childFlag {
		return
	}
	if err := serve(os.Args[2], os.Args[3], os.Args[4] == "true"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(cache, size string, headerOnly bool) error {
	length, err := strconv.Atoi(size)
	if err != nil {
		return fmt.Errorf("reading the file's size: %w", err)
	}
	// The file is read only now, because compiling takes much of the allowed memory.
	engine, err := startEngine(cache)
	if err != nil {
		return fmt.Errorf("starting pdfium: %w", err)
	}
	// The parent stops the child sooner, unless it has died itself.
	time.AfterFunc(timeLimit+5*time.Second, func() { os.Exit(1) })
	data := make([]byte, length)
	if _, err := io.ReadFull(os.Stdin, data); err != nil {
		return fmt.Errorf("receiving the file: %w", err)
	}

	reports := gob.NewEncoder(os.Stdout)
	record, err := readPaper(engine, data, headerOnly, func(sofar paper.Record) {
		// If the parent is gone, the final report says so.
		_ = reports.Encode(report{Record: sofar.Clean(), Fault: ErrDamaged})
	})
	final := report{Record: record.Clean(), Final: true}
	if err != nil && !errors.As(err, &final.Fault) {
		final.Fault = ErrDamaged
	}
	return reports.Encode(final)
}

// readPaper calls progress with the metadata so far before each step that might not end.
func readPaper(engine engine, data []byte, headerOnly bool, progress func(paper.Record)) (paper.Record, error) {
	progress(paper.Record{})
	doc, err := openDocument(engine, data)
	if err != nil {
		return article.Header(nil, salvageProperties(data)), err
	}
	properties := doc.properties()
	progress(article.Header(nil, properties))

	var pages []layout.Page
	for page, err := range doc.pages() {
		if err != nil || headerOnly && len(pages) == article.HeaderPages {
			return article.Header(pages, properties), err
		}
		if pages = append(pages, page); len(pages) == 1 {
			progress(article.Header(pages, properties))
		}
	}
	switch {
	case headerOnly:
		return article.Header(pages, properties), nil
	case !layout.Legible(pages):
		// The few words of a stamp, or symbols, would make a worse title than the file's own.
		return article.Header(nil, properties), ErrScanned
	}
	return article.Read(pages, properties), nil
}
