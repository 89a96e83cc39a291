package citereport_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/citereport"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
)

// All papers and people in these tests are invented.

const ownProfile = "Citations of my papers"

// record makes a paper whose DOI ends in its id, and which cites those with some other ids.
func record(id, title, authors string, date paper.Date, cited ...string) paper.Record {
	r := paper.Record{DOI: doi(id), Title: title, Date: date}
	if authors != "" {
		r.Authors = strings.Split(authors, "; ")
	}
	for _, id := range cited {
		r.References = append(r.References, paper.Reference{DOI: doi(id)})
	}
	return r
}

func doi(id string) string { return "10.5555/" + id }

// A researcher is a user with one profile.
type researcher struct {
	*jobstest.World
	t       *testing.T
	user    account.User
	profile profile.ID
}

func newResearcher(t *testing.T, w *jobstest.World, email string, d profile.Document) researcher {
	t.Helper()
	user := w.User(email)
	return researcher{w, t, user, w.Profile(user, d)}
}

func tracking(ids ...string) profile.Document {
	d := profile.Document{Name: ownProfile}
	for _, id := range ids {
		d.Citations = append(d.Citations, doi(id))
	}
	return d
}

func (r researcher) work(id string) library.WorkID { return r.WorkOf(r.user.ID, doi(id)) }

func (r researcher) subject() citereport.Subject {
	r.t.Helper()
	s, err := citereport.SubjectOf(r.t.Context(), r.Pool, r.user, r.profile)
	r.Must(err)
	return s
}

func (r researcher) storePrivately(records ...paper.Record) {
	r.t.Helper()
	delivery := library.Batch{Origin: "upload", Owner: r.user.ID}
	for _, record := range records {
		delivery.Items = append(delivery.Items, library.Item{Record: record})
	}
	_, err := library.Store(r.t.Context(), r.Pool, delivery, nil)
	r.Must(err)
}

// report also holds every report to its own years, rows and CSV and, if nothing is filtered, to its papers' pages.
func (r researcher) report(f citereport.Filter) citereport.Report {
	r.t.Helper()
	report, err := r.subject().Report(r.t.Context(), r.Pool, f)
	r.Must(err)
	var byYear, byPaper, inFile citereport.Count
	for _, year := range report.Years {
		byYear.Citations, byYear.Self = byYear.Citations+year.Citations, byYear.Self+year.Own
	}
	for _, row := range report.Rows {
		byPaper.Citations, byPaper.Self = byPaper.Citations+row.Citations, byPaper.Self+row.Self
		if onPage := r.countOnPage(row.WorkID); f == (citereport.Filter{}) && onPage != row.Count {
			r.t.Errorf("“%s” has %v in the report and %v on its page", row.Title, row.Count, onPage)
		}
	}
	for _, row := range r.csvOf(report) {
		if inFile.Citations++; row["Self-citation"] == "yes" {
			inFile.Self++
		}
	}
	if byYear != report.Count || byPaper != report.Count || inFile != report.Count {
		r.t.Errorf("the total is %v, but the years have %v, the papers %v and the CSV %v", report.Count, byYear, byPaper, inFile)
	}
	return report
}

func (r researcher) countOnPage(work library.WorkID) (count citereport.Count) {
	r.t.Helper()
	cited, err := library.Get(r.t.Context(), r.Pool, r.user.ID, work)
	r.Must(err)
	_, count.Citations, err = library.Citing(r.t.Context(), r.Pool, r.user.ID, work, library.Page{Size: 10, Offset: 990})
	r.Must(err)
	years, err := library.CitationsByYear(r.t.Context(), r.Pool, r.user.ID, cited)
	r.Must(err)
	for _, year := range years {
		count.Self += year.Own
	}
	return count
}

func (r researcher) csvOf(report citereport.Report) (rows []map[string]string) {
	r.t.Helper()
	var file bytes.Buffer
	r.Must(report.WriteCitations(r.t.Context(), r.Pool, &file))
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file.String(), "\ufeff"))).ReadAll()
	r.Must(err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}
