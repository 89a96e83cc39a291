package addbox

import (
	"fmt"
	"regexp"
	"strings"

	"citewatch/domain/format/link"
	"citewatch/domain/format/pubmed"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

var (
	// longNumber may be a PMID. A shorter one is more likely a year.
	longNumber = regexp.MustCompile(`^[1-9]\d{4,8}$`)
	// shortCode is an OpenAlex id by its form, but more likely the name of a strain or a cell line.
	shortCode  = regexp.MustCompile(`(?i)^(?:\d+|[aw]\d{1,6})$`)
	withScheme = regexp.MustCompile(`(?i)^(?:[a-z]+://|www\.)`)
	// bareHost is an address without its scheme. "Node.js" and "E.coli" are none, so it needs a path or a common ending.
	bareHost = regexp.MustCompile(`(?i)^(?:[a-z\d-]+\.)+(?:(?:com|org|net|edu|gov|io|info|ac\.[a-z]{2})|[a-z]{2,}(?::\d+)?/\S*)$`)
	// listing is an address that can only be meant to be watched: an arXiv list, a feed, or a list of publications.
	listing = regexp.MustCompile(`(?i)arxiv\.org/(?:list|a|rss)/` +
		`|//rss\.|\.(?:rss|atom)$|/(?:rss|feed|atom)(?:\.xml|/)?$` +
		`|/(?:publications|papers|pubs)(?:\.html?|/)?$`)

	// badIdentifiers are meant as identifiers but cannot be used. They are refused with advice, so that they are not taken for keywords.
	badIdentifiers = []struct {
		pattern *regexp.Regexp
		problem string
	}{
		{regexp.MustCompile(`(?i)^(?:doi:|10\.\d+/|(?:https?://)?(?:dx\.)?doi\.org/)`), "is not a whole DOI. One looks like 10.5555/fern.12."},
		{regexp.MustCompile(`(?i)^(?:arxiv:.|\d{4}\.\d{3,}(?:v\d+)?$)`), "is not an arXiv id. One looks like 2401.01234."},
		{regexp.MustCompile(`(?i)^pmid:.`), "is not a PMID. One has up to nine digits."},
		{regexp.MustCompile(`(?i)^(?:orcid:.|000\d-\d[\dx-]*$)`), "is not a whole ORCID. One looks like 0000-0002-1825-0097."},
		{regexp.MustCompile(`(?i)^(?:pmcid:)?pmc\d{4,}$`), "is a PubMed Central id, which cannot be looked up. Give the paper's PMID or DOI."},
		{regexp.MustCompile(`^97[89]-?(?:\d-?){9}\d$`), "is an ISBN, which cannot be looked up. Give the book's DOI or title."},
		{regexp.MustCompile(`^[^@/]+@[^@/]+\.\pL{2,}$`), "is an email address. To follow a person, give their name or ORCID."},
	}
)

// trimPunctuation removes what a list or a sentence puts around a word. A closing bracket stays if the word has opened it.
func trimPunctuation(word string) string {
	word = strings.TrimLeft(word, separators+"<([{\"'“‘`")
	for {
		trimmed := strings.TrimRight(word, separators+".\"'”’`")
		for _, pair := range []string{"()", "[]", "<>", "{}"} {
			if strings.Count(trimmed, pair[:1]) < strings.Count(trimmed, pair[1:]) {
				trimmed = strings.TrimSuffix(trimmed, pair[1:])
			}
		}
		if trimmed == word {
			return word
		}
		word = trimmed
	}
}

func isNumber(word string) bool { return longNumber.MatchString(trimPunctuation(word)) }

func isBareHost(word string) bool {
	word = trimPunctuation(word)
	return !strings.Contains(word, "/") && !withScheme.MatchString(word) && bareHost.MatchString(word)
}

func isAddress(word string) bool { return withScheme.MatchString(word) || bareHost.MatchString(word) }

func isIdentifier(word string) bool { return isNumber(word) || isPlainlyIdentifier(word) }

// isPlainlyIdentifier holds for an identifier or an address, sound or not, that cannot be meant as a word.
func isPlainlyIdentifier(word string) bool {
	const longest = 4000 // beyond any address, and a bound on the time that trimming takes
	if len(word) > longest {
		return withScheme.MatchString(word)
	}
	word = trimPunctuation(word)
	if shortCode.MatchString(word) {
		isBareORCID := len(word) == len("0000000218250097") && paper.ParseAuthorID(word) != ""
		return isBareORCID || identifierProblem(word) != ""
	}
	return paperID(word) != "" || personID(word) != "" || isAddress(word) || identifierProblem(word) != ""
}

// identifierProblem says what is wrong with a word that is among the badIdentifiers. It is empty for any other.
func identifierProblem(word string) string {
	for _, m := range badIdentifiers {
		if m.pattern.MatchString(word) {
			return m.problem
		}
	}
	return ""
}

// unlabelled removes a label before an address, as in "arXiv:https://arxiv.org/…".
func unlabelled(word string) string {
	if _, address, _ := strings.Cut(word, ":"); withScheme.MatchString(address) {
		return address
	}
	return word
}

func personID(word string) paper.ID { return paper.ParseAuthorID(unlabelled(word)) }

func paperID(word string) paper.ID {
	word = unlabelled(word)
	id := paper.ParseID(word)
	if page := link.Resolve(nil, withHTTPS(word)); id == "" && page != nil && isAddress(word) && !pubmed.IsSearchAddress(withHTTPS(word)) {
		id = link.ID(page)
	}
	return id
}

func withHTTPS(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	return "https://" + address
}

// readIdentifier reads a word for which isIdentifier holds.
func readIdentifier(word string) Item {
	word = trimPunctuation(word)
	item := Item{Text: word}
	switch work, person := paperID(word), personID(word); {
	case person != "":
		item.offer(profile.Author, string(person))
		item.offer(profile.Citers, string(person))
	case work != "":
		item.Options = []Option{{Draft: profile.Draft{Kind: profile.Seed, Value: string(work)}}}
	case identifierProblem(word) != "":
		item.Problem = fmt.Sprintf("“%s” %s", text.Shorten(word, 100), identifierProblem(word))
	default:
		item.offerAddress(word)
	}
	return item
}

// offerAddress offers to watch an address. Unless that is plainly a list of papers, it offers the other thing that may be meant too.
func (i *Item) offerAddress(word string) {
	i.offer(profile.URL, word)
	if i.Refused() {
		return
	}
	switch address := i.Options[0].Value; {
	case listing.MatchString(address) || pubmed.IsSearchAddress(address):
		i.sure = true
	case isBareHost(word):
		i.offer(profile.Keywords, word) // such as ClinicalTrials.gov
	default:
		i.offer(profile.Seed, address)
	}
}
