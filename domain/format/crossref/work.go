package crossref

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"citewatch/domain/format/biorxiv"
	"citewatch/domain/format/markup"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

type work struct {
	DOI           string       `json:"DOI"`
	Type          string       `json:"type"`
	Title         []string     `json:"title"`
	OriginalTitle []string     `json:"original-title"`
	Subtitle      []string     `json:"subtitle"`
	Abstract      string       `json:"abstract"`
	Authors       []author     `json:"author"`
	Container     []string     `json:"container-title"`
	Institutions  []named      `json:"institution"`
	Publisher     string       `json:"publisher"`
	Group         string       `json:"group-title"`
	Volume        reply.Scalar `json:"volume"`
	Issue         reply.Scalar `json:"issue"`
	Pages         reply.Scalar `json:"page"`
	ArticleNumber reply.Scalar `json:"article-number"`
	ISSNs         []string     `json:"ISSN"`
	Issued        date         `json:"issued"`
	Posted        date         `json:"posted"`
	Approved      date         `json:"approved"`
	Created       date         `json:"created"`
	References    []reference  `json:"reference"`
	UpdateTo      []update     `json:"update-to"`
	UpdatedBy     []update     `json:"updated-by"`
	Relation      struct {
		IsPreprintOf []relative `json:"is-preprint-of"`
		HasPreprint  []relative `json:"has-preprint"`
	} `json:"relation"`
}

type named struct {
	Name string `json:"name"`
}

type author struct {
	Given        string  `json:"given"`
	Family       string  `json:"family"`
	Group        string  `json:"name"`
	ORCID        string  `json:"ORCID"`
	Affiliations []named `json:"affiliation"`
}

type relative struct {
	ID string `json:"id"`
}

type update struct {
	DOI   string `json:"DOI"`
	Type  string `json:"type"`
	Label string `json:"label"`
}

// updateKinds leaves out the updates that are neither corrections nor retractions, such as "new_version".
var updateKinds = map[string]paper.UpdateKind{
	"correction": paper.Correction, "corrigendum": paper.Correction, "erratum": paper.Correction,
	"partial_retraction":    paper.Correction,
	"expression_of_concern": paper.Concern,
	"retraction":            paper.Retraction, "withdrawal": paper.Retraction, "removal": paper.Retraction,
}

func (u update) kind() paper.UpdateKind { return updateKinds[strings.Join(text.Words(u.Type), "_")] }

type date struct {
	Parts  [][3]reply.Scalar `json:"date-parts"`
	Moment string            `json:"date-time"`
}

func (d date) day() paper.Date {
	parts := reply.First(d.Parts)
	return paper.NewDate(parts[0].Int(), parts[1].Int(), parts[2].Int())
}

var abstractHeading = regexp.MustCompile(`(?i)^\s*(?:<(?:\w+:)?sec\b[^>]*>\s*)?<(?:\w+:)?title>\s*(?:abstract|summary)[\s.:]*</[^>]+>`)

func (w work) entry() reply.Entry {
	doi := paper.ParseAs(paper.DOI, w.DOI).Value()
	record := paper.Record{
		ID:       doi,
		DOI:      doi,
		Title:    w.title(),
		Date:     cmp.Or(w.Issued.day(), w.Posted.day(), w.Approved.day()),
		Venue:    markup.Text(cmp.Or(reply.First(w.Container), reply.First(w.Institutions).Name)),
		Abstract: markup.Text(abstractHeading.ReplaceAllString(w.Abstract, "")),
		Type:     w.Type,
		Volume:   string(w.Volume),
		Issue:    string(w.Issue),
		Pages:    string(cmp.Or(w.Pages, w.ArticleNumber)),
		ISSNs:    w.ISSNs,
		Updates:  w.updates(),
	}
	if w.Type == "posted-content" {
		record.Type, record.Venue = paper.Preprint, cmp.Or(record.Venue, w.Publisher)
	}
	if biorxiv.IsDOI(doi) {
		record.Categories = []string{biorxiv.Subject(w.Group)}
	}
	for _, a := range w.Authors {
		record.Authors = append(record.Authors, markup.Text(cmp.Or(a.Group, a.Given+" "+a.Family)))
		record.AuthorIDs = append(record.AuthorIDs, paper.ParseAs(paper.ORCID, a.ORCID))
		for _, affiliation := range a.Affiliations {
			record.Affiliations = append(record.Affiliations, markup.Text(affiliation.Name))
		}
	}
	for _, version := range slices.Concat(w.Relation.IsPreprintOf, w.Relation.HasPreprint) {
		record.Versions = append(record.Versions, paper.ParseID(version.ID))
	}
	for _, cited := range w.References {
		record.References = append(record.References, cited.reference())
	}
	created, _ := time.Parse(time.RFC3339, w.Created.Moment)
	return reply.Entry{Record: record, Served: created}
}

func (w work) title() string {
	// A retraction must get through even if its notice was deposited without a title.
	title := markup.Text(cmp.Or(reply.First(w.Title), reply.First(w.OriginalTitle), reply.First(w.UpdateTo).Label))
	subtitle := markup.Text(reply.First(w.Subtitle))
	if title == "" || isRunningHead(subtitle, title) {
		return title
	}
	if !strings.ContainsAny(title[len(title)-1:], ":?!.") {
		title += ":"
	}
	return title + " " + subtitle
}

// isRunningHead spots the shortened titles that some publishers deposit as subtitles.
func isRunningHead(subtitle, title string) bool {
	words, inTitle := text.Words(subtitle), text.Words(title)
	all := len(words)
	fresh := slices.DeleteFunc(words, func(word string) bool { return slices.Contains(inTitle, word) })
	return 2*len(fresh) <= all
}

func (w work) updates() []paper.Update {
	var updates []paper.Update
	for _, u := range w.UpdatedBy {
		if u.kind() != "" {
			updates = append(updates, paper.Update{Kind: u.kind()})
		}
	}
	for _, u := range w.UpdateTo {
		if of := paper.ParseID(u.DOI); u.kind() != "" && of != "" {
			updates = append(updates, paper.Update{Kind: u.kind(), Of: of})
		}
	}
	return updates
}
