// Package paper holds the rules about records, identifiers, dates and names, and decides whether two records are of one work.
package paper

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/text"
)

// A Record is what one source or file said about a paper. Its text is plain
// Unicode, except that formulas stay in TeX between dollar signs.
type Record struct {
	// ID is the origin's own name for the record, and means nothing elsewhere.
	ID       string   `json:"id,omitempty"`
	Title    string   `json:"title"`
	Authors  []string `json:"authors,omitempty"` // "Given Family"
	Date     Date     `json:"date,omitempty"`
	Venue    string   `json:"venue,omitempty"`
	Abstract string   `json:"abstract,omitempty"`

	DOI      string `json:"doi,omitempty"`
	ArXiv    string `json:"arxiv,omitempty"`
	PMID     string `json:"pmid,omitempty"`
	OpenAlex string `json:"openalex,omitempty"`
	URL      string `json:"url,omitempty"`
	// PMCID and FullTextURL lead to an open copy, as JATS or PDF.
	PMCID       string `json:"pmcid,omitempty"`
	FullTextURL string `json:"full_text_url,omitempty"`
	// FromPDF marks a header that was read off a page, which any other record outranks.
	FromPDF bool `json:"from_pdf,omitempty"`

	Type         string   `json:"type,omitempty"` // the origin's word, but always Preprint for a preprint
	Volume       string   `json:"volume,omitempty"`
	Issue        string   `json:"issue,omitempty"`
	Pages        string   `json:"pages,omitempty"`
	ISSNs        []string `json:"issns,omitempty"`
	Categories   []string `json:"categories,omitempty"` // of a preprint server, the primary one first
	Affiliations []string `json:"affiliations,omitempty"`
	AuthorIDs    []ID     `json:"author_ids,omitempty"` // ORCIDs and OpenAlex author ids, in no order
	// Collections are the groups in which a user filed the paper, and so belong to that user's record alone.
	Collections []string `json:"collections,omitempty"`
	// Tags and Note are what a user wrote about the paper. They are for exports, and are never stored with a record.
	Tags []string `json:"-"`
	Note string   `json:"-"`

	// Versions are the other publications of this work that the origin declares.
	Versions []ID `json:"versions,omitempty"`
	// Updates are corrections and retractions, of this paper or announced by it.
	Updates []Update `json:"updates,omitempty"`

	Sections   []Section   `json:"sections,omitempty"`
	References []Reference `json:"references,omitempty"`
}

// Preprint is the Type of a record that describes a preprint.
const Preprint = "preprint"

// A Section is a part of a paper's body, one paragraph a line.
type Section struct {
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// An Update is a correction, an expression of concern or a retraction.
type Update struct {
	Kind UpdateKind `json:"kind"`
	// Of names the paper that a notice is about. It is empty on that paper's own record.
	Of ID `json:"of,omitempty"`
}

// UpdateKind says which of these an update is.
type UpdateKind string

// The kinds of update. A withdrawn preprint counts as retracted.
const (
	Correction UpdateKind = "correction"
	Concern    UpdateKind = "concern"
	Retraction UpdateKind = "retraction"
)

var pmcid = regexp.MustCompile(`PMC\d+`)

// ErrNoTitle reports a record that could not be shown to anyone.
var ErrNoTitle = errors.New("it has no title")

// Clean returns the record as it is stored: text tidied, identifiers in their one
// spelling, and malformed identifiers and links left out.
func (r Record) Clean() Record {
	for _, field := range []*string{&r.ID, &r.Title, &r.Venue, &r.Abstract, &r.Type, &r.Volume, &r.Issue, &r.Pages} {
		*field = text.Tidy(*field)
	}
	for _, list := range []*[]string{&r.Authors, &r.Affiliations, &r.Categories, &r.ISSNs, &r.Collections} {
		*list = tidyAll(*list)
	}
	r.DOI, r.ArXiv = cleanDOIAndArXiv(r.DOI, r.ArXiv)
	r.PMID = ParseAs(PMID, r.PMID).Value()
	r.OpenAlex = ParseAs(OpenAlex, r.OpenAlex).Value()
	r.URL, r.FullTextURL, r.PMCID = webAddress(r.URL), webAddress(r.FullTextURL), pmcid.FindString(strings.ToUpper(r.PMCID))

	var sections []Section
	for _, s := range r.Sections {
		s = Section{Heading: text.Tidy(s.Heading), Text: strings.Join(tidyAll(strings.Split(s.Text, "\n")), "\n")}
		if s != (Section{}) {
			sections = append(sections, s)
		}
	}
	var references []Reference
	for _, ref := range r.References {
		if ref = ref.clean(); !ref.isEmpty() {
			references = append(references, ref)
		}
	}
	r.Sections, r.References = sections, references
	return r
}

// IDs returns the identifiers of the publication that the record describes.
func (r Record) IDs() []ID {
	return presentIDs(newID(DOI, r.DOI), newID(ArXiv, r.ArXiv), newID(PMID, r.PMID), newID(OpenAlex, r.OpenAlex))
}

// WithID returns the record with id in the field of its scheme, unless that is already filled.
func (r Record) WithID(id ID) Record {
	switch id.Scheme() {
	case DOI:
		r.DOI = cmp.Or(r.DOI, id.Value())
	case ArXiv:
		r.ArXiv = cmp.Or(r.ArXiv, id.Value())
	case PMID:
		r.PMID = cmp.Or(r.PMID, id.Value())
	case OpenAlex:
		r.OpenAlex = cmp.Or(r.OpenAlex, id.Value())
	}
	return r
}

// Link returns the address of the paper itself, or "" if none is known.
func (r Record) Link() string {
	if r.URL != "" {
		return r.URL
	}
	if ids := r.IDs(); len(ids) > 0 {
		return ids[0].URL()
	}
	return ""
}

// PDF returns the address of an open PDF of the paper, or "" if none is known.
func (r Record) PDF() string {
	// bioRxiv and medRxiv give the address of the JATS, and keep the PDF beside it.
	base, isBesideJATS := strings.CutSuffix(r.FullTextURL, ".source.xml")
	switch {
	case r.ArXiv != "":
		return "https://arxiv.org/pdf/" + r.ArXiv
	case r.PMCID != "":
		return "https://pmc.ncbi.nlm.nih.gov/articles/" + r.PMCID + "/pdf/"
	case isBesideJATS:
		return base + ".full.pdf"
	case strings.HasSuffix(r.FullTextURL, ".xml"):
		return ""
	}
	return r.FullTextURL
}

func presentIDs(ids ...ID) []ID {
	return slices.DeleteFunc(ids, func(id ID) bool { return id == "" })
}

// cleanDOIAndArXiv reads arXiv's own DOI as the arXiv id that it stands for.
func cleanDOIAndArXiv(doi, arxiv string) (string, string) {
	arxiv = ParseAs(ArXiv, arxiv).Value()
	if id := ParseAs(ArXiv, doi); id != "" {
		return "", id.Value()
	}
	return ParseAs(DOI, doi).Value(), arxiv
}

func tidyAll(list []string) []string {
	var tidy []string
	for _, s := range list {
		if s = text.Tidy(s); s != "" {
			tidy = append(tidy, s)
		}
	}
	return tidy
}

func webAddress(s string) string {
	u, err := url.Parse(text.Tidy(s))
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return ""
	}
	return u.String()
}
