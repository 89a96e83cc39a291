package ovid

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/paper"
)

var (
	// titleNotes follow a title's last stop: "Moss.[Article]", "Moss. [Review] [12 refs]". A translated title is all in brackets.
	titleNotes = regexp.MustCompile(`([.?!\]"”)])(?: ?\[[^\[\]]{1,40}\]\.?)+$`)
	// betweenNames was a full stop and two spaces in older exports.
	betweenNames = regexp.MustCompile(`;|\.  +|\n`)
	// afterName is what journals print there: degrees, and the marks of affiliations.
	afterName = regexp.MustCompile(`(?:[ ,]+(?:\d+|[*+#†‡§]+|\[[^\]]*\]|PhD|MSc|MPH|MBBS|PharmD|DPhil|BSc))+$`)
	// degrees could also be initials, and so count only after a whole given name.
	degrees = regexp.MustCompile(`^([^,]+, \p{Lu}[\p{Ll}.].*?)(?:,? (?:MD|RN|MS|MA|BA|BS|DO|DDS|MBA|MSN|FRCP\w*|FAC\w+))+$`)
	// closingStop ends the list, and is no initial's.
	closingStop = regexp.MustCompile(`(\pL\pL)\.$`)
)

func entryOf(f entry.Fields) entry.Entry {
	e := entry.Entry{Record: paper.Record{
		Title:    titleNotes.ReplaceAllString(f.Text("Title", "TI"), "$1"),
		Authors:  authors(f),
		Abstract: f.Text("Abstract", "AB"),
		DOI:      f.First("Digital Object Identifier", "DOI Number", "DOI", "DO", "DI"),
	}}
	e.PMID = pmid(f)
	kind, _, _ := strings.Cut(f.First("Publication Type", "Document Type", "PT"), "\n")
	e.SetType(strings.TrimRight(kind, ". "))
	e.SetDate(f.First("Year of Publication", "YR"))
	e.SetCitation(f.Text("Source", "SO"))
	e.SetISSNs(f.All("ISSN", "ISSN Print", "ISSN Electronic", "IS"))
	e.Identify(f.All("URL"), nil)
	return e
}

func pmid(f entry.Fields) string {
	names := []string{"PMID", "PubMed ID", "PM", "Unique Identifier"}
	// In other databases this tag holds their own numbers.
	if strings.Contains(f.First("DB"), "MEDLINE") {
		names = append(names, "UI")
	}
	number, _, _ := strings.Cut(f.First(names...), " ") // Embase adds a link
	return paper.ParseAs(paper.PMID, number).Value()
}

func authors(f entry.Fields) []string {
	listed := slices.Concat(f.Preferred("Authors Full Name", "FA", "Authors", "Author", "AU"), f.All("Corporate Author"))
	return entry.Map(betweenNames.Split(strings.Join(listed, ";"), -1), func(name string) string {
		name = closingStop.ReplaceAllString(entry.Plain(name), "$1")
		return byline.FamilyFirst(degrees.ReplaceAllString(afterName.ReplaceAllString(name, ""), "$1"))
	})
}
