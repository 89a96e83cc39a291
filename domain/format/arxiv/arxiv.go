// Package arxiv holds the conventions that arXiv's OAI-PMH replies, feeds and pages share.
package arxiv

import (
	"regexp"
	"strings"
	"time"

	"citewatch/domain/format/tex"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// An Entry is a paper as arXiv describes it, with its text still in TeX.
type Entry struct {
	ID                       paper.ID
	Title, Abstract, Comment string
	Authors, Affiliations    []string
	Categories               []string // the primary one first
	// Date is the earliest that was given, which may be that of a later version.
	Date paper.Date
	// JournalDOIs names the published versions, with spaces between them.
	JournalDOIs string
	Withdrawn   bool
}

// withdrawal does not match a comment that only mentions another paper's withdrawal.
var withdrawal = regexp.MustCompile(`(?i)^(?:(?:the )?(?:paper|article|manuscript|submission) (?:has been |is )?)?` +
	`withdrawn(?:$|[.,:;]| by| due| because)|` +
	`\bthis (?:paper|article|manuscript|submission|preprint|work) (?:has been|is) withdrawn`)

// Record returns the clean record of the preprint.
func (e Entry) Record() paper.Record {
	record := paper.Record{
		ID: e.ID.Value(), ArXiv: e.ID.Value(), URL: e.ID.URL(),
		Title: plain(e.Title), Abstract: plain(e.Abstract),
		Authors: allPlain(e.Authors), Affiliations: allPlain(e.Affiliations),
		Date: e.firstDate(), Venue: "arXiv", Type: paper.Preprint, Categories: e.Categories,
	}
	if len(e.Categories) > 0 {
		record.Venue += " " + e.Categories[0]
	}
	for spelled := range strings.FieldsSeq(e.JournalDOIs) {
		if id := paper.ParseID(spelled); id.Scheme() == paper.DOI {
			record.Versions = append(record.Versions, id)
		}
	}
	if e.Withdrawn || withdrawal.MatchString(text.Tidy(e.Comment)) {
		record.Updates = []paper.Update{{Kind: paper.Retraction}}
	}
	return record.Clean()
}

// firstDate falls back on the month in the id, which no first version can be later than.
func (e Entry) firstDate() paper.Date {
	month := announced(e.ID)
	if month.IsZero() || e.Date != "" && e.Date.Time().Before(month.AddDate(0, 1, 0)) {
		return e.Date
	}
	return paper.NewDate(month.Year(), int(month.Month()), 0)
}

// IsOldAt reports whether the paper had been out for over a month when it was served,
// so that it must have come again for some change, such as a new cross-list or a journal's DOI.
func IsOldAt(id paper.ID, served time.Time) bool {
	return !served.Before(announced(id).AddDate(0, 2, 0))
}

// announced returns the start of the month in an id: "3101.00042" and "hep-th/9901001" both have one.
func announced(id paper.ID) time.Time {
	number := id.Value()[strings.IndexByte(id.Value(), '/')+1:]
	month, _ := time.Parse("0601", number[:min(len(number), len("0601"))])
	return month
}

func plain(s string) string { return tex.Text(text.Tidy(s)) }

func allPlain(list []string) []string {
	var all []string
	for _, s := range list {
		all = append(all, plain(s))
	}
	return all
}
