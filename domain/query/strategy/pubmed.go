package strategy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/query"
)

var pubmed = grammar{
	label: "PubMed",
	// PubMed has no $, but those who come from Ovid write it.
	wildcards: query.Wildcards{Any: "*$", Optional: "?"},
	binding:   map[operator]int{and: 1, or: 1, not: 1},
	tagAt:     pubmedTagAt, tagsFollow: true, untagged: untaggedTag, hasHeadings: true,
	// An untagged word is mapped to headings and to its other forms.
	stems: func(t *term) bool { return t.tags[0] == untaggedTag && !t.quoted && stemsAsOwnLanguage(t) },
}

// untaggedTag is that of a term without one.
var untaggedTag = tag{inText, query.InSummary, ""}

var pubmedTags = newTagTable(map[tag]string{
	titleTag:      "ti, title, tt, transliterated title",
	abstractTag:   "ab, abstract",
	summaryTag:    "tiab, title/abstract, ti/ab",
	textWordTag:   "tw, text word, text words, text",
	allFieldsTag:  "all, all fields",
	explodedTag:   "mh, mesh, mesh terms, mesh term, mesh heading",
	keywordTag:    "ot, other term, keyword, kw",
	substanceTag:  "nm, supplementary concept, substance name, substance",
	typeTag:       "pt, ptyp, publication type",
	subheadingTag: "sh, subheading, mesh subheading, subheadings",
	languageTag:   "la, lang, language",
	dateTag: "dp, pdat, publication date, date - publication, edat, entry date, date - entry, entrez date, " +
		"date - entrez, crdt, create date, date - create, mhda, mesh date, date - mesh, " +
		"dcom, date - completion, lr, date - modification, epdat, ppdat",
	authorTag:      "au, author, fau, author - full, full author name, 1au, author - first, lastau, author - last",
	journalTag:     "ta, journal, jour",
	affiliationTag: "ad, affiliation, affl, cn, author - corporate, corporate author",

	{asHeading, query.InSummary, "majr"}: "majr, mesh major topic",
	{asHeading, query.InSummary, "pa"}:   "pa, pharmacological action",
	{asType, query.InSummary, "sb"}:      "sb, subset, filter",
	{asIndexing, 0, "rn"}:                "rn, ec/rn number",
	{asIndexing, 0, "uid"}:               "uid, pmid",
	{asIndexing, 0, "pl"}:                "pl, place of publication",
	{asIndexing, 0, "si"}:                "si, secondary source id",
	{asIndexing, 0, "gr"}:                "gr, grant number, grants and funding",
	{asIndexing, 0, "aid"}:               "aid, doi, lid",
})

func pubmedTagNames() string {
	return strings.Join(slices.Sorted(maps.Keys(pubmedTags)), "|")
}

var (
	pubmedTag = regexp.MustCompile(`^\[ ?([^\]:]*?) ?(?:: ?((?i:no ?exp)|~\d+))? ?\]/?`)
	// bareSubsets are filters that PubMed takes without a tag.
	bareSubsets = regexp.MustCompile(`^(?i:pubstatus\w+|pmcbook|pubmednotmedline|hasabstract|inprocess)$`)
	// dateRange is "2010"[dp] : "2020"[dp], of which the second half is enough.
	dateRange = regexp.MustCompile(`(?i)"?\d{4}[\d/]*"? ?\[[a-z -]+\] ?: ?`)
	// chemicalLabel starts a word, as in [18F]FDG.
	chemicalLabel = regexp.MustCompile(`^\[\d+[A-Za-z]{1,3}\]`)
)

func pubmedTagAt(rest string, afterTerm bool) (tags []tag, size int, err error) {
	if rest[0] != '[' || chemicalLabel.MatchString(rest) {
		return nil, 0, nil
	}
	found := pubmedTag.FindStringSubmatch(rest)
	if found == nil {
		return nil, 0, mistake("Write it as otter[tiab].", "a field tag after “[” is never closed, or has a part that is not known")
	}
	t, known := pubmedTags[strings.ToLower(found[1])]
	switch {
	case !known:
		return nil, 0, unknownTag(found[0], "PubMed")
	case !afterTerm:
		return nil, 0, mistake("Put it right after its word.", "“%s” follows no word", found[0])
	case found[2] != "" && found[2][0] != '~':
		t.pubmed += ":noexp"
	}
	return []tag{t}, len(found[0]), nil
}
