package strategy

import (
	"regexp"
	"strconv"
	"strings"

	"citewatch/domain/query"
)

// A grammar is all that sets one database's syntax apart. Each is in a file of its own.
type grammar struct {
	label     string
	wildcards query.Wildcards
	// binding says how tightly each operator binds. Equal ones are read from left to right.
	binding map[operator]int
	// distance finds a proximity operator, and nearOf reads it from its lower-case name and its number, which is -1 if it has none.
	distance *regexp.Regexp
	nearOf   func(name string, number int) query.Near
	// tagAt reads a field tag at the start of rest, if there is one, and returns its length.
	tagAt func(rest string, afterTerm bool) (tags []tag, size int, err error)
	// tagsFollow is set if a tag stands after its term, and not before.
	tagsFollow bool
	untagged   tag
	// sideBySide says what words mean with only spaces between them.
	sideBySide juxtaposition
	// stems reports whether the database looks for other forms of a term's words.
	stems func(t *term) bool
	// needsOperators is set if terms with nothing between them are a mistake, and not joined by AND.
	needsOperators bool
	// hasHeadings is set if its records have the headings of MeSH or the like.
	hasHeadings bool
	// linePrefix is what a reference has before its number. A # is taken everywhere.
	linePrefix string
}

type juxtaposition int

const (
	asPhrase juxtaposition = iota
	asAllWords
	// asNeighbours is in any order, with up to neighbourDistance words between.
	asNeighbours
)

// neighbourDistance is EBSCO's default.
const neighbourDistance = 5

func (d Dialect) grammar() *grammar {
	switch d {
	case Ovid:
		return &ovid
	case PubMed:
		return &pubmed
	case Scopus:
		return &scopus
	case WoS:
		return &webOfScience
	case EBSCO:
		return &ebsco
	}
	return &grammar{}
}

func (g *grammar) near(written string) query.Near {
	name := strings.TrimRight(written, "0123456789")
	number := -1
	if len(name) < len(written) {
		number, _ = strconv.Atoi(written[len(name):]) // too many digits give the largest number
	}
	return g.nearOf(strings.ToLower(strings.TrimSuffix(name, "/")), number)
}

// A tag says what a term is looked for in.
type tag struct {
	kind tagKind
	in   query.Sections
	// pubmed is PubMed's tag for the same, if it has one.
	pubmed string
}

type tagKind int

const (
	inText tagKind = iota
	// asHeading is a subject heading, a substance or an author's keyword, which counts as its words.
	asHeading
	// asType is a publication type or a subheading, for which words can only stand in.
	asType
	// asIndexing is anything else that only the database knows, such as a language or a subset.
	asIndexing
	asDate
	asAuthor
)

var (
	titleTag    = tag{inText, query.InTitle, "ti"}
	abstractTag = tag{inText, query.InAbstract, "ab"}
	summaryTag  = tag{inText, query.InSummary, "tiab"}
	// textWordTag is the title, the abstract and the indexing terms.
	textWordTag    = tag{inText, query.InSummary, "tw"}
	allFieldsTag   = tag{inText, query.InSummary | query.InByline | query.InVenue, "all"}
	journalTag     = tag{inText, query.InVenue, "ta"}
	affiliationTag = tag{inText, query.InByline, "ad"}
	authorTag      = tag{asAuthor, 0, "au"}
	headingTag     = tag{asHeading, query.InSummary, "mh:noexp"}
	explodedTag    = tag{asHeading, query.InSummary, "mh"}
	headingWordTag = tag{asHeading, query.InSummary, "tw"}
	keywordTag     = tag{asHeading, query.InSummary, "ot"}
	substanceTag   = tag{asHeading, query.InSummary, "nm"}
	typeTag        = tag{asType, query.InSummary, "pt"}
	subheadingTag  = tag{asType, query.InSummary, "sh"}
	languageTag    = tag{asIndexing, 0, "la"}
	indexingTag    = tag{kind: asIndexing}
	dateTag        = tag{kind: asDate}
)

// takesInIndexing reports whether a field of text has the record's headings in it too.
func (t tag) takesInIndexing() bool { return t == textWordTag || t == allFieldsTag || t == untaggedTag }

// A tagTable has the tags of a dialect by their lower-case names.
type tagTable map[string]tag

// newTagTable takes, for each tag, its names with commas between them.
func newTagTable(names map[tag]string) tagTable {
	table := tagTable{}
	for t, list := range names {
		for name := range strings.SplitSeq(list, ",") {
			table[strings.TrimSpace(name)] = t
		}
	}
	return table
}

func unknownTag(written, database string) error {
	return mistake("Correct it, or choose the syntax that the strategy was written in.",
		"“%s” is not a field of %s that citewatch knows", strings.TrimSpace(written), database)
}

// stemsAsOwnLanguage is the rule of our own language: a word in capitals, or alone in quotation marks, is not stemmed.
func stemsAsOwnLanguage(t *term) bool {
	return strings.ContainsAny(t.text, " -") || !t.quoted && !query.InCapitals(t.text)
}
