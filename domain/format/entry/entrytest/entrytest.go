// Package entrytest holds the checks that every reader of bibliographies must pass.
package entrytest

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
)

// A Reader returns all that a format makes of a file.
type Reader func(data []byte) ([]paper.Record, []paper.Problem, error)

// ReaderOf gathers what a parser delivers.
func ReaderOf(parse entry.Parser) Reader {
	return func(data []byte) (records []paper.Record, problems []paper.Problem, err error) {
		err = parse.Deliver(bytes.NewReader(data), func(some entry.List) error {
			records, problems = append(records, some.Records...), append(problems, some.Problems...)
			return nil
		})
		return records, problems, err
	}
}

// Reads checks that a file gives these records and no problem.
func Reads(t *testing.T, read Reader, file string, want []paper.Record) {
	t.Helper()
	got, problems, err := read([]byte(file))
	if err != nil || problems != nil || len(got) != len(want) {
		t.Fatalf("%q gave %d records, want %d: %+v, %v, %v", file, len(got), len(want), got, problems, err)
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("record %d:\n got %+v\nwant %+v", i+1, got[i], want[i])
		}
	}
}

// A Fault is a faulty entry, with a part of the reason that it should be given.
type Fault struct {
	Entry, Reason string
	Skipped       bool
}

// Faults puts each entry between two sound ones, and checks that it is reported with its line and harms neither.
func Faults(t *testing.T, read Reader, before, after string, faults []Fault) {
	t.Helper()
	line := 1 + strings.Count(before, "\n")
	for _, fault := range faults {
		records, problems, err := read([]byte(before + fault.Entry + after))
		if err != nil || len(problems) != 1 || problems[0].Line != line || problems[0].Skipped != fault.Skipped ||
			!strings.Contains(problems[0].Reason, fault.Reason) {
			t.Errorf("%q: got %+v, %v; want %q on line %d", fault.Entry, problems, err, fault.Reason, line)
		}
		want := 3
		if fault.Skipped {
			want--
		}
		if len(records) != want {
			t.Errorf("%q: got %+v, want %d records", fault.Entry, records, want)
		}
	}
}

// Fuzz checks that any input gives only records that name a paper, and problems that name a line.
func Fuzz(f *testing.F, read Reader, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		records, problems, _ := read(file)
		for _, record := range records {
			if record.Title == "" && len(record.IDs()) == 0 {
				t.Errorf("a record names no paper: %+v", record)
			}
		}
		for _, problem := range problems {
			if problem.Line < 1 || problem.Reason == "" {
				t.Errorf("a problem lacks its line or its reason: %+v", problem)
			}
		}
	})
}
