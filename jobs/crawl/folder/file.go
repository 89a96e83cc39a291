package folder

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"citewatch/domain/format"
	"citewatch/domain/paper"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/harvest"
)

// addFile adds a file's records to page. If the page fills up first, it returns where to go on.
// Problems count towards its size, so that a file of nothing else is paged too.
func addFile(ctx context.Context, page *harvest.Page, size *format.Batch, folder, name string, at position) (*position, error) {
	report := func(err error) { page.Problems = append(page.Problems, text.Tidy(name+": "+err.Error())) }
	file, info, err := openRegular(filepath.Join(folder, name))
	if err != nil {
		report(err)
		return nil, nil
	}
	defer file.Close()

	here := position{File: []byte(name), Modified: info.ModTime().UnixNano()}
	if name != string(at.File) || here.Modified != at.Modified {
		at.Offset = 0
	}
	for record, err := range format.ReadConfined(ctx, file, format.Columns{}) {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, format.ErrInterrupted):
			// If the run went on without the file, the next one would take the file's old papers for news.
			return nil, fmt.Errorf("%s: %w", name, err)
		case here.Offset < at.Offset:
			here.Offset++
			continue
		case size.IsFull():
			return &here, nil
		case err != nil:
			report(err)
		default:
			record.ID = contentID(record)
			page.Items = append(page.Items, harvest.Item{Record: record, Served: info.ModTime()})
		}
		size.Add(record)
		here.Offset++
	}
	return nil, nil
}

// openRegular refuses pipes and devices, which could block for ever.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.New("it is not an ordinary file")
	}
	file, err := os.Open(path)
	return file, info, err
}

// contentID stands in for a record's own id, which another file may use for another paper.
// It survives a move to another file, and an abstract or references that are added later.
func contentID(r paper.Record) string {
	// A DOI alone would not do: chapters often carry their book's.
	parts := text.Words(r.Title)
	if ids := r.IDs(); len(ids) > 0 {
		parts = append(parts, string(ids[0]))
	} else {
		// The id is stored, so it leaves out the names' other spellings, which may change between releases.
		plainNames, _, _ := strings.Cut(paper.Byline(r.Authors), "{")
		parts = append(parts, plainNames, string(r.Date), r.Venue, r.Volume, r.Pages, r.URL)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return fmt.Sprintf("%x", sum[:16])
}
