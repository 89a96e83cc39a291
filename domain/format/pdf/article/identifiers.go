package article

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/pdf/layout"
	"citewatch/domain/paper"
)

const printedDate = `(\d\d?(?:st|nd|rd|th)? \pL{3,9}\.?,? \d{4}|\pL{3,9}\.? (?:\d\d?, )?\d{4}|\d{4}-\d\d-\d\d|\d\d[./-]\d\d[./-]\d{4})`

var (
	arxivStamp = regexp.MustCompile(`^arXiv:(\S+v\d+) +(?:\[\S+\] +)?` + printedDate)
	published  = regexp.MustCompile(`(?i)\b(?:published(?: online)?(?: on)?|available online|` +
		`publication date|date of publication|version posted):? ` + printedDate)
	copyright = regexp.MustCompile(`(?:©|Copyright|^c)[ :©]*(?:The Authors?(?:\(s\))?\.? )?((?:19|20)\d\d)\b`)

	doi = regexp.MustCompile(`\b10\.\d{4,9}/\S+`)
	// foreignDOI is a template's placeholder, or names a data set, a funder or a supplement.
	foreignDOI = regexp.MustCompile(`(?i)nnnn|xxx|1122445|^10\.(?:5281|5061|6084|17605|17632|7910|13039)/|/-/|\.s\d+$`)
	// aboutAnother introduces the DOI of something other than the paper itself.
	aboutAnother = regexp.MustCompile(`(?i)\b(?:see|refers to|related|companion|erratum|correction to|comment(?:ary)? on|reply to|` +
		`original (?:article|paper) (?:can|is|was)|(?:extended|earlier|preliminary|previous|conference) version|data|dataset|code)\b`)
	howToCite = regexp.MustCompile(`(?i)\bcit(?:e|ation)\b|reference format|©|copyright|preprint doi`)
)

// identify fills in the identifiers and the date that the title's page gives as the paper's own.
func (a article) identify(record *paper.Record, lines, title []layout.Line, properties Properties) {
	const minProseWords = 12
	page := 0
	if len(title) > 0 {
		page = title[0].Page
	}
	onPage := func(l layout.Line) bool { return l.Page <= page }
	notes := []string{properties.Subject}
	for _, p := range layout.Paragraphs(filter(a.furniture, onPage)) {
		notes = append(notes, a.text(p))
	}
	for _, p := range layout.Paragraphs(filter(lines, onPage)) {
		whole := a.text(p)
		switch {
		case howToCite.MatchString(whole), !isProse(whole, minProseWords) && !aboutAnother.MatchString(whole):
			notes = append(notes, whole)
		case strings.HasPrefix(letters(p.Last().Text), "doi"):
			notes = append(notes, p.Last().Text)
		}
	}

	record.DOI = ownDOI(notes)
	for _, pattern := range []*regexp.Regexp{published, copyright} {
		for _, note := range notes {
			if match := pattern.FindStringSubmatch(note); match != nil {
				date, _ := paper.ParseDate(match[1]) // what is certain of it will do
				record.Date = cmp.Or(record.Date, date)
			}
		}
	}
	for _, line := range filter(a.furniture, onPage) {
		if stamp := arxivStamp.FindStringSubmatch(line.Text); stamp != nil {
			record.ArXiv = paper.ParseAs(paper.ArXiv, stamp[1]).Value()
			record.Date, _ = paper.ParseDate(stamp[2])
			record.Type = paper.Preprint
		}
	}
}

// ownDOI returns the DOI that the notes give most often. It returns none on a tie,
// because a wrong one would merge the paper with another.
func ownDOI(notes []string) string {
	var mentions []string
	for _, note := range notes {
		for _, printed := range doi.FindAllString(note, -1) {
			printed, _, _ = strings.Cut(printed, "|")
			if id := paper.ParseAs(paper.DOI, paper.WithoutView(printed)).Value(); id != "" && !foreignDOI.MatchString(id) {
				mentions = append(mentions, id)
			}
		}
	}
	counts := map[string]int{}
	for _, id := range mentions {
		// A part of the paper, such as its abstract, may have the paper's DOI and a number.
		if whole := slices.IndexFunc(mentions, func(other string) bool { return strings.HasPrefix(id, other+".0") }); whole >= 0 {
			id = mentions[whole]
		}
		counts[id]++
	}
	own, most := "", 0
	for id, count := range counts {
		if count > most {
			own, most = id, count
		} else if count == most {
			own = ""
		}
	}
	return own
}
