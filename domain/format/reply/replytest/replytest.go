// Package replytest holds the checks that the parsers of all services share.
package replytest

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/testdata/sharedtest"
)

// Recorded returns a real reply such as "pubmed/esearch.json", and skips the test if it is not installed.
func Recorded(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(sharedtest.Path(t, "wire/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Facts are what is known about a recorded reply.
type Facts struct {
	File                    string
	Records, Skipped, Total int
	Title                   string // how the first record's title starts
	References              int    // of all records; 0 is not checked
	Err                     string // part of the error
}

// Check reads each of a service's recorded replies.
func Check(t *testing.T, service string, read func([]byte) (reply.List, error), all []Facts) {
	for _, want := range all {
		t.Run(want.File, func(t *testing.T) {
			list, err := read(Recorded(t, service+"/"+want.File))
			if want.Err != "" {
				Fails(t, err, want.Err)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			got := Facts{File: want.File, Records: len(list.Entries), Skipped: len(list.Problems), Total: list.Total}
			if got.Title = reply.First(list.Records()).Title; strings.HasPrefix(got.Title, want.Title) {
				got.Title = want.Title
			}
			for _, record := range list.Records() {
				if want.References > 0 {
					got.References += len(record.References)
				}
			}
			Equal(t, got, want)
		})
	}
}

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

// Fails fails the test unless err is an error that mentions each of parts.
func Fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// A Parser is the Records function of a service's format.
type Parser func([]byte) ([]paper.Record, []paper.Problem, error)

// Must returns what parse reads in data, and ends the test if that fails.
func (parse Parser) Must(t testing.TB, data string) ([]paper.Record, []paper.Problem) {
	t.Helper()
	records, problems, err := parse([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return records, problems
}

// Rejects checks that each reply fails with an error that mentions the cause given for it.
func (parse Parser) Rejects(t testing.TB, causes map[string]string) {
	t.Helper()
	for data, cause := range causes {
		_, _, err := parse([]byte(data))
		Fails(t, err, cause)
	}
}

// Fuzz checks that parse survives any input, and returns only records that can be stored.
func (parse Parser) Fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		records, _, _ := parse(data)
		for _, record := range records {
			if record.ID == "" || record.Title == "" {
				t.Errorf("incomplete record %+v", record)
			}
		}
	})
}
