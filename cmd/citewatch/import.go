package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"citewatch/jobs/index"
	"citewatch/views/words"
)

type importCommand struct {
	Backfill bool     `help:"Import as history, which is never emailed."`
	Paths    []string `arg:"" name:"path" help:"Files, or folders of them."`
}

func (cmd importCommand) Run(ctx context.Context, s settings) error {
	files, err := filesUnder(cmd.Paths)
	if err != nil {
		return err
	}
	return s.withApp(ctx, anyDatabase, func(a app) error {
		papers := &index.Import{DB: a.Pool, Backfill: cmd.Backfill}
		unreadable := 0
		for at, path := range files {
			switch err := importFile(ctx, papers, path); {
			case ctx.Err() != nil:
				return ctx.Err()
			case errors.Is(err, index.ErrNotStored):
				return stoppedIn(path, len(files)-at-1, err)
			case err != nil:
				tell("%s: %v", path, err)
				unreadable++
			}
		}
		tell("%s added, %s updated, %s already there, %s skipped.",
			words.Number(papers.Added), words.Number(papers.Updated), words.Number(papers.Unchanged), words.Number(papers.Skipped))
		if papers.Wanted > 0 {
			tell("%s without a title will be looked up when the workers next run, and stored as history.", words.Count(papers.Wanted, "identifier"))
		}
		if unreadable+papers.Skipped > 0 {
			return errors.New("not everything could be read, as said above; the rest went in")
		}
		return nil
	})
}

// stoppedIn explains an import that the database has ended. It gives no counts, since a batch may be in only in part.
func stoppedIn(path string, filesLeft int, cause error) error {
	if filesLeft > 0 {
		path += ", with " + words.Count(filesLeft, "later file") + " still to read"
	}
	return fmt.Errorf("the import stopped in %s: %w\n"+
		"What was stored before that is kept. Mend the cause and run the same command again; nothing is added twice", path, cause)
}

// filesUnder lists the files among paths, and those in its folders that are not hidden.
func filesUnder(paths []string) (files []string, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			return nil, err
		} else if !info.IsDir() {
			files = append(files, root)
			continue
		}
		if err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch hidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
			case err != nil:
				return fmt.Errorf("%s: %w", root, err)
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir():
				files = append(files, filepath.Join(root, path))
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func importFile(ctx context.Context, papers *index.Import, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not an ordinary file; save it as one first")
	}
	bar := newBar(filepath.Base(path), info.Size())
	papers.Problem = func(problem error) {
		_ = bar.Clear() // a bar that cannot be drawn harms nothing
		tell("%s: %v", path, problem)
	}
	return errors.Join(papers.File(ctx, file, bar), bar.Finish())
}
