package strategy

import (
	"regexp"
	"strings"

	"citewatch/domain/query"
)

var scopus = grammar{
	label:     "Scopus",
	wildcards: query.Wildcards{Any: "*$", One: "?"},
	binding:   map[operator]int{or: 4, near: 3, and: 2, not: 1},
	distance:  regexp.MustCompile(`^(?i:(?:w|pre)/\d+)`),
	nearOf:    func(name string, number int) query.Near { return query.Near{Between: number, Ordered: name == "pre"} },
	tagAt:     scopusTagAt, untagged: summaryTag, sideBySide: asAllWords,
	stems: func(t *term) bool { return !t.braced && stemsAsOwnLanguage(t) },
}

var scopusTags = newTagTable(map[tag]string{
	titleTag:       "title",
	abstractTag:    "abs",
	summaryTag:     "title-abs",
	textWordTag:    "title-abs-key",
	allFieldsTag:   "all, title-abs-key-auth",
	keywordTag:     "key, authkey",
	headingWordTag: "indexterms, chem, chemname, tradename",
	languageTag:    "language",
	indexingTag: "limit-to, exclude, doctype, srctype, subjarea, index, affilcountry, af-id, au-id, issn, eissn, doi, pmid, casregnumber, " +
		"fund-all, fund-sponsor, pubstage, openaccess, publisher, ref, reftitle, refauth, srcid",
	dateTag:        "pubdatetxt, recent",
	authorTag:      "auth, author-name, authlastname, firstauth",
	journalTag:     "srctitle, exactsrctitle, conf, confname",
	affiliationTag: "affil, affilorg, affilcity",
})

var (
	scopusField = regexp.MustCompile(`^([A-Za-z][A-Za-z-]+)( ?)\(`)
	// scopusYears is rewritten into a field like the others.
	scopusYears = regexp.MustCompile(`(?i)\b(?:PUBYEAR|(?:ORIG-)?LOAD-DATE) ?(?:[<>=]=?|AFT|BEF|IS) ?(\d+)`)
)

func scopusTagAt(rest string, _ bool) (tags []tag, size int, err error) {
	found := scopusField.FindStringSubmatch(rest)
	if found == nil || operatorNamed(found[1]) != none {
		return nil, 0, nil
	}
	t, known := scopusTags[strings.ToLower(found[1])]
	switch isSurelyField := found[2] == "" || query.InCapitals(found[1]); {
	case known && (isSurelyField || strings.Contains(found[1], "-")):
		return []tag{t}, len(found[1]), nil
	case query.InCapitals(found[1]) && (found[2] == "" || strings.Contains(found[1], "-")):
		return nil, 0, unknownTag(found[1], "Scopus")
	}
	return nil, 0, nil
}
