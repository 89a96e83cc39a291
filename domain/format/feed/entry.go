package feed

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/link"
	"citewatch/domain/format/markup"
	"citewatch/domain/paper"
)

// An entry is an item of any of the three formats. Fields go by their local name, because
// PRISM has a namespace for each version; only Dublin Core's twins of core fields are told apart.
type entry struct {
	DCTitles       values `xml:"http://purl.org/dc/elements/1.1/ title"`
	DCDescriptions values `xml:"http://purl.org/dc/elements/1.1/ description"`
	DCSources      values `xml:"http://purl.org/dc/elements/1.1/ source"`

	About        string     `xml:"about,attr"`
	GUIDs        values     `xml:"guid"`
	IDs          values     `xml:"id"`
	Identifiers  values     `xml:"identifier"`
	DOIs         values     `xml:"doi"`
	Links        []anchor   `xml:"link"`
	Titles       values     `xml:"title"`
	Creators     values     `xml:"creator"`
	Authors      []person   `xml:"author"`
	Bylines      values     `xml:"authors"`
	Makers       values     `xml:"maker>Person>name"`
	Contributors values     `xml:"http://purl.org/dc/elements/1.1/ contributor"`
	Categories   []category `xml:"category"`

	Descriptions values `xml:"description"`
	Summaries    values `xml:"summary"`
	Contents     values `xml:"content"`
	Encoded      values `xml:"encoded"`

	Published values `xml:"published"`
	Dates     values `xml:"date"`
	PubDates  values `xml:"pubDate"`
	Issued    values `xml:"publicationDate"`
	Updated   values `xml:"updated"`
	Covers    values `xml:"coverDate"`

	Journals      values `xml:"publicationName"`
	JournalTitles values `xml:"publicationTitle"`
	FirstPages    values `xml:"startingPage"`
	LastPages     values `xml:"endingPage"`
	Volumes       values `xml:"volume"`
	Numbers       values `xml:"number"`

	arxivFields
}

type values []markup.Inner

func (v values) first() string { return string(cmp.Or(v...)) }

// An anchor has its address in the text in RSS, and in an attribute in Atom.
type anchor struct {
	Text string `xml:",chardata"`
	Href string `xml:"href,attr"`
	Rel  string `xml:"rel,attr"`
}

type category struct {
	Text string `xml:",chardata"`
	Term string `xml:"term,attr"`
}

type person struct {
	Text         string   `xml:",chardata"`
	Name         string   `xml:"name"`
	Affiliations []string `xml:"affiliation"`
}

func mainLink(anchors []anchor) string {
	for _, a := range anchors {
		if a.Rel == "" || a.Rel == "alternate" {
			return cmp.Or(a.Href, a.Text)
		}
	}
	return ""
}

func (e entry) guid() string { return cmp.Or(e.GUIDs.first(), e.IDs.first(), e.About) }

var laterVersion = regexp.MustCompile(`\dv(?:[2-9]|[1-9]\d+)\b`)

// item leaves the guid in Record.ID.
func (e entry) item(site *url.URL) Item {
	if id := paper.ParseAs(paper.ArXiv, e.guid()); id != "" && strings.Contains(strings.ToLower(e.guid()), "arxiv.org") {
		return e.arxivItem(id)
	}
	record := paper.Record{
		ID:      e.guid(),
		Title:   markup.Text(cmp.Or(e.DCTitles.first(), e.Titles.first())), // the plain title may start with the volume
		Authors: e.authors(),
		Date:    e.date(),
		Volume:  e.Volumes.first(),
		Issue:   e.Numbers.first(),
	}
	record.Venue = e.venue(record.Title)
	if first, last := e.FirstPages.first(), e.LastPages.first(); first != "" {
		record.Pages = strings.TrimSuffix(strings.Join(slices.Compact([]string{first, last}), "-"), "-")
	}
	for _, spelled := range slices.Concat(e.DOIs, e.Identifiers, e.GUIDs, e.IDs) {
		// A bare number is the publisher's own, and no PMID.
		if strings.Trim(string(spelled), "0123456789.") != "" {
			record = record.WithID(paper.ParseID(string(spelled)))
		}
	}
	address := link.Resolve(nil, e.guid())
	if href := mainLink(e.Links); strings.TrimSpace(href) != "" {
		address = link.Resolve(site, href)
	}
	if address != nil {
		record = record.WithID(link.ID(address))
		record.URL = address.String()
	}
	if guid := link.Resolve(nil, e.guid()); guid != nil {
		record = record.WithID(link.ID(guid))
	}
	e.describe(&record)

	revised := false
	for domain, server := range map[string]string{"biorxiv.org": "bioRxiv", "medrxiv.org": "medRxiv"} {
		if address != nil && link.IsOn(address, domain) {
			record.Type, record.Venue, revised = paper.Preprint, server, laterVersion.MatchString(address.Path)
		}
	}
	if revised {
		record.Date = ""
	}
	return Item{Record: record.Clean(), Revised: revised}
}

// mailbox matches how RSS 2.0 wants an author written: "ida@example.org (Ida Mörk)".
var mailbox = regexp.MustCompile(`^\s*\S+@\S+\s*(?:\((.*)\))?\s*$`)

var lineBreak = regexp.MustCompile(`(?i)<br ?/?>`)

// authors takes the first kind of field that names anyone, since many feeds give the names twice.
func (e entry) authors() []string {
	var people values
	for _, author := range e.Authors {
		people = append(people, markup.Inner(cmp.Or(author.Name, mailbox.ReplaceAllString(author.Text, "$1"))))
	}
	for _, fields := range []values{e.Creators, people, e.Bylines, e.Makers, e.Contributors} {
		var lines []string
		for _, field := range fields {
			if line := markup.Text(lineBreak.ReplaceAllString(string(field), ";")); line != "" {
				lines = append(lines, line)
			}
		}
		switch {
		case len(lines) == 1:
			return byline.SplitPrinted(lines[0])
		case len(lines) > 1:
			return byline.Names(lines)
		}
	}
	return nil
}

func (e entry) date() paper.Date {
	for _, spelled := range slices.Concat(e.Published, e.Dates, e.PubDates, e.Issued, e.Updated, e.Covers) {
		if date, _ := paper.ParseDate(string(spelled)); date != "" {
			return date
		}
	}
	return ""
}
