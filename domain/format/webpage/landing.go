package webpage

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/format/arxiv"
	"citewatch/domain/format/byline"
	"citewatch/domain/format/link"
	"citewatch/domain/format/markup"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
)

// tags holds the values of a page's meta tags by their names in lower case.
type tags map[string][]string

func readTags(document *goquery.Document) tags {
	t := tags{}
	for _, meta := range document.Find("meta[content]").EachIter() {
		name := cmp.Or(meta.AttrOr("name", ""), meta.AttrOr("property", ""), meta.AttrOr("id", ""))
		t.add(name, meta.AttrOr("content", ""))
	}
	return t
}

var synonyms = strings.NewReplacer("bepress_citation_", "citation_", "dcterms.", "dc.", "dc:", "dc.")

func (t tags) add(name, value string) {
	name = synonyms.Replace(strings.ToLower(strings.TrimSpace(name)))
	if value = strings.TrimSpace(value); value != "" {
		t[name] = append(t[name], value)
	}
}

// all returns the values of the first of names that the page has.
func (t tags) all(names ...string) []string {
	for _, name := range names {
		if values := t[name]; len(values) > 0 {
			return values
		}
	}
	return nil
}

func (t tags) first(names ...string) string { return cmp.Or(t.all(names...)...) }

// paper returns nil unless the tags describe one paper.
func (t tags) paper(pageTitle string, address *url.URL) *paper.Record {
	const mostTranslations = 3 // of a title; a page with more titles lists several papers
	titles := t.all("citation_title", "eprints.title")
	record := t.record(address)
	// Content management systems put dc.title on every page, so it takes more to make a paper.
	inJournal := t.first("prism.publicationname") != "" && len(record.Authors) > 0
	namesPaper := len(titles) > 0 || record.DOI != "" || inJournal
	if !namesPaper || len(reply.Distinct(titles)) > mostTranslations {
		return nil
	}
	title := cmp.Or(cmp.Or(titles...), t.first("dc.title", "prism.title", "og:title"), pageTitle)
	abstract := t.first("citation_abstract", "eprints.abstract", "dc.abstract", "dc.description")
	record.Title, record.Abstract = markup.Text(title), markup.Text(abstract)

	switch id := paper.ParseAs(paper.ArXiv, t.first("citation_arxiv_id")); {
	case id != "" && record.Venue == "":
		record = arxiv.Entry{ID: id, Title: title, Abstract: abstract, Authors: record.Authors, Date: record.Date, JournalDOIs: record.DOI}.Record()
	case id != "":
		record.Versions = []paper.ID{id}
	}
	if record = record.Clean(); record.Title == "" {
		return nil
	}
	return &record
}

// record reads all but the title and the abstract.
func (t tags) record(address *url.URL) paper.Record {
	record := paper.Record{
		Authors: t.authors(),
		Date:    t.date(),
		Venue: markup.Text(t.first("citation_journal_title", "citation_conference_title", "citation_conference", "citation_inbook_title",
			"citation_dissertation_institution", "citation_technical_report_institution", "eprints.publication", "prism.publicationname")),
		DOI:          t.doi(),
		PMID:         t.first("citation_pmid"),
		Volume:       t.first("citation_volume", "eprints.volume", "prism.volume"),
		Issue:        t.first("citation_issue", "eprints.number", "prism.number"),
		Pages:        t.pages(),
		ISSNs:        reply.Distinct(t.all("citation_issn", "eprints.issn", "prism.issn")),
		Affiliations: reply.Distinct(t.all("citation_author_institution")),
	}
	if own := link.Resolve(address, t.first("citation_abstract_html_url", "citation_public_url", "prism.url")); own != nil {
		record.URL = own.String()
	}
	if open := link.Resolve(address, t.first("citation_pdf_url")); open != nil && t.first("citation_pdf_url") != "" {
		record.FullTextURL = open.String()
	}
	record.ID = cmp.Or(record.DOI, record.URL)
	if strings.HasSuffix(strings.ToLower(record.Venue), "rxiv") {
		record.Type = paper.Preprint
	}
	for _, spelled := range t.all("citation_author_orcid") {
		if id := paper.ParseAs(paper.ORCID, spelled); id != "" {
			record.AuthorIDs = append(record.AuthorIDs, id)
		}
	}
	for _, cited := range t.all("citation_reference") {
		record.References = append(record.References, readReference(cited))
	}
	return record
}

func (t tags) authors() []string {
	if together := t.first("citation_authors"); together != "" && t.first("citation_author") == "" {
		return byline.Split(markup.Text(together))
	}
	var names []string
	for _, name := range t.all("citation_author", "eprints.creators_name", "dc.creator", "dc.creator.personalname", "dc.contributor") {
		names = append(names, byline.Name(markup.Text(name)))
	}
	return names
}

func (t tags) pages() string {
	first, last := t.first("citation_firstpage", "prism.startingpage"), t.first("citation_lastpage", "prism.endingpage")
	return strings.Join(reply.Distinct([]string{first, last}), "-")
}

func (t tags) date() paper.Date {
	return reply.Date(t.first("citation_publication_date", "citation_date", "citation_online_date", "citation_year",
		"eprints.date", "prism.publicationdate", "dc.date.issued", "dc.issued", "dc.date"))
}

func (t tags) doi() string {
	for _, name := range []string{"citation_doi", "prism.doi", "dc.identifier.doi", "dc.identifier", "eprints.id_number", "doi"} {
		for _, spelled := range t[name] {
			if id := paper.ParseAs(paper.DOI, spelled); id != "" {
				return id.Value()
			}
		}
	}
	return ""
}

// referenceField starts at the name, not at any semicolon, because titles and DOIs hold those too.
var referenceField = regexp.MustCompile(`(?:^|;)\s*(citation_\w+)=`)

// readReference reads free text, or fields such as "citation_title=Reeds;citation_author=R. Vale".
func readReference(cited string) paper.Reference {
	names, values := referenceField.FindAllStringSubmatch(cited, -1), referenceField.Split(cited, -1)
	if len(names) == 0 {
		return paper.Reference{Raw: markup.Text(cited)}
	}
	fields := tags{}
	for i, name := range names {
		fields.add(name[1], strings.TrimRight(markup.Text(values[i+1]), "; "))
	}
	reference := paper.Reference{
		Title: fields.first("citation_title", "citation_inbook_title"), Year: fields.date().Year(),
		DOI: fields.doi(), PMID: fields.first("citation_pmid"), ArXiv: fields.first("citation_arxiv_id"),
	}
	for _, authors := range fields.all("citation_author") {
		reference.Authors = append(reference.Authors, byline.Split(authors)...)
	}
	if reference.Title == "" {
		// Journal, volume and page are then all that names the paper.
		reference.Raw = strings.Join(reply.Distinct([]string{
			strings.Join(reference.Authors, ", "), fields.first("citation_journal_title"), fields.first("citation_volume"),
			fields.first("citation_pages", "citation_firstpage", "citation_first_page"), string(fields.date()),
		}), ", ")
	}
	return reference
}
