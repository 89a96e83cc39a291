// Package folder harvests the files in a folder on the server.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"citewatch/domain/format"
	"citewatch/domain/source"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// A Harvester reads folders.
type Harvester struct{}

// New returns a harvester of folders.
func New() *Harvester { return &Harvester{} }

// Kind implements harvest.Harvester.
func (*Harvester) Kind() source.Kind {
	return source.Kind{
		Name:  "folder",
		Label: "Folder on the server",
		Covers: "The records in every file of a folder and its subfolders: " +
			"bibliographies, PDFs, JATS, JSON Lines, and saved replies, feeds and web pages.",
		Prompt:   "Full path of the folder",
		Example:  "/srv/papers",
		Schedule: "40 * * * *",
		Parse:    parseTarget,
	}
}

func parseTarget(input string) (source.Target, error) {
	path := filepath.Clean(strings.TrimSpace(input))
	if !filepath.IsAbs(path) {
		return source.Target{}, errors.New("give the folder's full path, starting with /")
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return source.Target{}, fmt.Errorf("%s is not a folder that the server can read", path)
	}
	return source.Target{Value: path, Name: "Folder " + path}, nil
}

// A position is the place in a folder where the next page starts.
type position struct {
	File []byte `json:"file"` // a name need not be UTF-8, which a JSON string must
	// Offset counts the records and problems already served from the file as it was at Modified.
	Offset   int   `json:"offset"`
	Modified int64 `json:"modified"`
}

// Page serves every file whatever the window, because copying a file in can keep its old time.
func (*Harvester) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	at, err := listing.State[position](request.Cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	names, problems, err := listFiles(request.Target)
	if err != nil {
		return harvest.Page{}, err
	}
	var page harvest.Page
	if request.Cursor == "" {
		page.Problems = problems
	}
	var size format.Batch
	start, _ := slices.BinarySearch(names, string(at.File))
	for _, name := range names[start:] {
		if err := ctx.Err(); err != nil {
			return harvest.Page{}, err
		}
		next, err := addFile(ctx, &page, &size, request.Target, name, at)
		if err != nil {
			return harvest.Page{}, err
		}
		if next != nil {
			page.Next, err = listing.Cursor(next)
			return page, err
		}
	}
	return page, nil
}

// listFiles returns the sorted paths within folder. It leaves out hidden files, since tools such as rsync
// give a file a hidden name until it is whole.
func listFiles(folder string) (names, problems []string, err error) {
	// The final slash makes the walk enter a folder that is itself a symbolic link.
	root := folder + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == root:
			return err
		case err != nil:
			problems = append(problems, err.Error())
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			name, _ := filepath.Rel(folder, path)
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("reading the folder: %w", err)
	}
	slices.Sort(names)
	return names, problems, nil
}
