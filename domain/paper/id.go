package paper

import (
	"net/url"
	"regexp"
	"strings"
)

// An ID is a public identifier in its one spelling, such as "doi:10.5555/fern.12".
// The empty ID stands for none.
type ID string

// A Scheme is a family of identifiers.
type Scheme string

// The schemes that name papers, then those that name people.
const (
	DOI            Scheme = "doi"
	ArXiv          Scheme = "arxiv"
	PMID           Scheme = "pmid"
	OpenAlex       Scheme = "openalex"
	Page           Scheme = "url" // a paper's own page, until it has been read
	ORCID          Scheme = "orcid"
	OpenAlexAuthor Scheme = "openalex-author"
)

const (
	web        = `(?:https?://)?(?:www\.)?`
	arxivValue = `((?:` + arxivArchive + `)?\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|` + arxivArchive + `\d{7})(?:v\d+)?`
	// arxivArchive belongs to an old id. Some styles print it before a new one too.
	arxivArchive = `[a-z-]{2,16}(?:\.[a-z]{2})?/`
	doiValue     = `(10\.\d{4,9}(?:\.\d+)*/[^\s\p{C}]+)`
	doiPrefix    = `(?:doi:? ?|info:doi/)?(?:` + web + `(?:dx\.)?doi\.org/)?`
	maxIDBytes   = 300
)

// spellings matches, in lower case, every usual way to write each scheme.
var spellings = map[Scheme]*regexp.Regexp{
	ArXiv: regexp.MustCompile(`^(?:arxiv[: ] ?|oai:arxiv\.org:|` + doiPrefix + `10\.48550/arxiv\.|` +
		web + `(?:export\.)?arxiv\.org/(?:abs|pdf|html)/)?` + arxivValue + `(?:\.pdf)?/?(?: ?\[[a-z.-]+\])?$`),
	DOI:            regexp.MustCompile(`^` + doiPrefix + doiValue + `$`),
	PMID:           regexp.MustCompile(`^(?:pmid:? ?|` + web + `(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/)?([1-9]\d{0,8})/?$`),
	OpenAlex:       regexp.MustCompile(`^(?:openalex:|` + web + `openalex\.org/(?:works/)?)?(w\d+)$`),
	ORCID:          regexp.MustCompile(`^(?:orcid:? ?|` + web + `orcid\.org/)?((?:\d{4}[- ]?){3}\d{3}[\dx])/?$`),
	OpenAlexAuthor: regexp.MustCompile(`^(?:openalex-author:|` + web + `openalex\.org/(?:authors/)?)?(a\d{4,})$`),
}

var (
	arxivSubject = regexp.MustCompile(`\.[a-z]{2}/`)
	orcidGroups  = regexp.MustCompile(`(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?`)
	idInText     = regexp.MustCompile(`(?i)\barxiv(?:: ?|\.org/(?:abs|pdf)/)` + arxivValue + `|\b` + doiValue)
)

// ParseID reads a DOI, an arXiv id, a PMID or an OpenAlex id in any usual spelling.
// It returns the empty ID if s is none of these.
func ParseID(s string) ID { return parseFirst(s, ArXiv, DOI, PMID, OpenAlex) }

// ParseAuthorID reads an ORCID or an OpenAlex author id, bare or as an address.
func ParseAuthorID(s string) ID { return parseFirst(s, ORCID, OpenAlexAuthor) }

// PageID names the paper at a web address. It returns the empty ID if s is not one.
func PageID(s string) ID { return newID(Page, webAddress(s)) }

func parseFirst(s string, schemes ...Scheme) ID {
	for _, scheme := range schemes {
		if id := ParseAs(scheme, s); id != "" {
			return id
		}
	}
	return ""
}

// ParseAs reads s as an identifier of one scheme, or returns the empty ID.
func ParseAs(scheme Scheme, s string) ID {
	switch {
	case scheme == Page:
		return PageID(s)
	case s == "" || len(s) > maxIDBytes:
		return ""
	}
	match := spellings[scheme].FindStringSubmatch(trimID(s))
	if match == nil {
		return ""
	}
	switch value := match[1]; scheme {
	case ArXiv:
		if _, number, _ := strings.Cut(value, "/"); strings.Contains(number, ".") {
			return newID(scheme, number)
		}
		return newID(scheme, arxivSubject.ReplaceAllString(value, "/"))
	case DOI:
		return newID(scheme, withoutPlainView(value))
	case ORCID:
		return newID(scheme, strings.ToUpper(orcidGroups.ReplaceAllString(value, "$1-$2-$3-")))
	default:
		return newID(scheme, strings.ToUpper(value))
	}
}

// FindID returns the first DOI or arXiv id in running text, or the empty ID.
func FindID(s string) ID {
	id := ParseID(idInText.FindString(s))
	if id.Scheme() == DOI && strings.Contains(strings.ToLower(s), "/"+id.Value()) {
		return ParseID(WithoutView(id.Value())) // it ends an address
	}
	return id
}

// trimID removes what an address or the sentence around it adds to an identifier.
func trimID(s string) string {
	s = withoutProxy(strings.ToLower(strings.TrimSpace(s)))
	if host, _, _ := strings.Cut(s, "10."); strings.Contains(host, ".org/") || strings.Contains(host, ".gov/") {
		if end := strings.IndexAny(s, "?#"); end >= 0 {
			s = s[:end]
		}
		if unescaped, err := url.PathUnescape(s); err == nil {
			s = strings.ToLower(strings.ToValidUTF8(unescaped, " "))
		}
	}
	s = strings.TrimLeft(s, `<("'`)
	for {
		trimmed := strings.TrimRight(s, `.,;"' `)
		for _, pair := range []string{"()", "[]", "<>", "{}"} {
			if strings.Count(trimmed, pair[:1]) < strings.Count(trimmed, pair[1:]) {
				trimmed = strings.TrimSuffix(trimmed, pair[1:])
			}
		}
		if trimmed == s {
			return s
		}
		s = trimmed
	}
}

func newID(scheme Scheme, value string) ID {
	if value == "" {
		return ""
	}
	return ID(string(scheme) + ":" + value)
}

// Scheme returns the family that id belongs to.
func (id ID) Scheme() Scheme {
	scheme, _, _ := strings.Cut(string(id), ":")
	return Scheme(scheme)
}

// Value returns id without its scheme.
func (id ID) Value() string {
	_, value, _ := strings.Cut(string(id), ":")
	return value
}

// Record returns the least that can be said of the paper that id names.
func (id ID) Record(title string) Record { return Record{ID: string(id), Title: title}.WithID(id) }

var presentation = map[Scheme]struct{ label, address string }{
	DOI:            {"doi:", "https://doi.org/"},
	ArXiv:          {"arXiv:", "https://arxiv.org/abs/"},
	PMID:           {"PMID ", "https://pubmed.ncbi.nlm.nih.gov/"},
	OpenAlex:       {"", "https://openalex.org/"},
	ORCID:          {"ORCID ", "https://orcid.org/"},
	OpenAlexAuthor: {"", "https://openalex.org/"},
}

// Label returns id as people write it.
func (id ID) Label() string { return presentation[id.Scheme()].label + id.Value() }

// URL returns the page that id resolves to.
func (id ID) URL() string {
	if id.Scheme() == Page {
		return id.Value()
	}
	return presentation[id.Scheme()].address + (&url.URL{Path: id.Value()}).EscapedPath()
}
