package format_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"citewatch/domain/format/markup"
	"citewatch/domain/paper"
	"citewatch/domain/text"
	"citewatch/testdata/sharedtest"
)

var (
	tableRow = regexp.MustCompile(`(?m)^\| (\w+/\S+) \|.*\| (.*) \|$`)
	// volumePrefix is in one feed's plain titles, but not in the Dublin Core ones that are read.
	volumePrefix = regexp.MustCompile(`^\w+, Vol\. \d+, Pages \d+: `)
	// unreadable are the recordings of errors, of bot walls, and of formats that hold no records or are not read.
	unreadable = regexp.MustCompile(`error-(?:[^a]|$)|bad-|bot-wall|\.txt$|identify`)
)

// TestRecordedReplies holds each recording to the facts that the table beside it states.
func TestRecordedReplies(t *testing.T) {
	folder := sharedtest.Path(t, "wire")
	table, err := os.ReadFile(filepath.Join(folder, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range tableRow.FindAllStringSubmatch(string(table), -1) {
		t.Run(row[1], func(t *testing.T) {
			t.Parallel()
			file, err := os.ReadFile(filepath.Join(folder, row[1]))
			if err != nil {
				t.Fatal(err)
			}
			records, problems, err := readAll(bytes.NewReader(file))
			if (err != nil) != unreadable.MatchString(row[1]) {
				t.Fatalf("got %d records, %v", len(records), err)
			}
			for _, problem := range problems {
				// The table counts a journal's issue that has no title among the records.
				if strings.Contains(problem.Reason, paper.ErrNoTitle.Error()) {
					records = append(records, paper.Record{})
				}
			}
			if err == nil && !strings.Contains(row[1], "authors") {
				facts(row[2]).check(t, records)
			}
		})
	}
}

type facts string

func (f facts) find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(string(f)); match != nil {
		return match[1]
	}
	return ""
}

func (f facts) number(pattern string) (int, bool) {
	n, err := strconv.Atoi(f.find(pattern))
	return n, err == nil
}

func (f facts) check(t *testing.T, records []paper.Record) {
	deleted, _ := f.number(`\((\d+) deleted\)`)
	if want, stated := f.number(`^(\d+) (?:records|entries|of \d)`); stated && len(records) != want-deleted {
		t.Errorf("%d records, want %d", len(records), want-deleted)
	}
	if linked, stated := f.number(`(\d+) arXiv ids`); stated {
		resolved, _ := f.number(`(\d+) doi\.org`)
		if len(records) < linked+resolved {
			t.Errorf("%d records, want at least %d", len(records), linked+resolved)
		}
	}
	title := f.find(`(?:^|first |citation_title |dc\.title )"(.*?)(?:…"|";|"$)`)
	title = volumePrefix.ReplaceAllString(title, "")
	if title == "" {
		return
	}
	if len(records) == 0 {
		t.Fatal("no records")
	}
	first := records[0]
	if words := func(s string) string { return strings.Join(text.Words(s), " ") }; !strings.HasPrefix(words(first.Title), words(markup.Text(title))) {
		t.Errorf("title %q, want %q", first.Title, title)
	}
	if want, stated := f.number(`(\d+) citation_author`); stated && len(first.Authors) != want {
		t.Errorf("authors %q, want %d", first.Authors, want)
	}
	if want, stated := f.number(`(\d+) (?:citation_reference|referenced_works)`); stated && len(first.References) != want {
		t.Errorf("%d references, want %d", len(first.References), want)
	}
	if want := f.find(`DOI (10\.\S+);`); first.DOI != cmp.Or(want, first.DOI) {
		t.Errorf("DOI %q, want %q", first.DOI, want)
	}
	if want, _ := paper.ParseDate(f.find(`; date (.*)$`)); first.Date != cmp.Or(want, first.Date) {
		t.Errorf("date %q, want %q", first.Date, want)
	}
}
