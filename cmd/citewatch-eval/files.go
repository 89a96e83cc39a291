package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"text/tabwriter"
)

// input holds the arguments of the tasks that can write their answers.
type input struct {
	Path string `arg:"" help:"The data to measure on." type:"path"`
	Out  string `help:"Write the answers to this file. Labels are then not needed." type:"path" placeholder:"FILE"`
}

// writeAnswers calls write if the answers were asked for.
func (in input) writeAnswers(write func(w io.Writer)) error {
	if in.Out == "" {
		return nil
	}
	file, err := os.Create(in.Out)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	write(buffered) // a failed write shows at Flush
	return errors.Join(buffered.Flush(), file.Close())
}

// unlabelled reports whether err only says that the labels are missing, in a run that needs none.
func (in input) unlabelled(err error) bool { return in.Out != "" && errors.Is(err, fs.ErrNotExist) }

// needLabels ends a run whose rows have no labels, which is a failure unless only answers were asked for.
func (in input) needLabels() error {
	if in.Out != "" {
		return nil
	}
	return fmt.Errorf("%s has no labels; --out writes the answers without them", in.Path)
}

// plainOrGzipped returns path, or path.gz if only that exists.
func plainOrGzipped(path string) string {
	if _, err := os.Stat(path); err != nil {
		if _, err := os.Stat(path + ".gz"); err == nil {
			return path + ".gz"
		}
	}
	return path
}

// readLines returns the lines of a file that are not blank.
func readLines(path string) ([]string, error) {
	file, err := os.Open(plainOrGzipped(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(file.Name(), ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", file.Name(), err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines, nil
}

// readPairs returns the lines of a file with two columns.
func readPairs(path string) ([][2]string, error) {
	lines, err := readLines(path)
	pairs := make([][2]string, len(lines))
	for i, line := range lines {
		var found bool
		if pairs[i][0], pairs[i][1], found = strings.Cut(line, "\t"); !found {
			return nil, fmt.Errorf("%s: row %d has no tab", path, i+1)
		}
	}
	return pairs, err
}

// readAnswers returns the second column of a file by its first, which is an id. Further columns are ignored.
func readAnswers(path string) (map[string]string, error) {
	pairs, err := readPairs(path)
	if err != nil {
		return nil, err
	}
	answers := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		if _, repeated := answers[pair[0]]; repeated {
			return nil, fmt.Errorf("%s has two answers for %s", path, pair[0])
		}
		answers[pair[0]], _, _ = strings.Cut(pair[1], "\t")
	}
	return answers, nil
}

// readJSONLines returns the values of a file with one on each line.
func readJSONLines[T any](path string) ([]T, error) {
	lines, err := readLines(path)
	values := make([]T, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal([]byte(line), &values[i]); err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", path, i+1, err)
		}
	}
	return values, err
}

// printTable prints rows whose cells are separated by tabs.
func printTable(rows ...string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, row) // a failed write shows at Flush
	}
	return table.Flush()
}
