package strategy

import (
	"regexp"
	"strings"

	"citewatch/domain/query"
)

var ebsco = grammar{
	label:     "EBSCO",
	wildcards: query.Wildcards{Any: "*", One: "?", Optional: "#"},
	binding:   map[operator]int{near: 3, and: 2, not: 2, or: 1},
	distance:  regexp.MustCompile(`^(?i:[nw]\d{1,3})`),
	nearOf:    func(name string, number int) query.Near { return query.Near{Between: number, Ordered: name == "w"} },
	tagAt:     ebscoTagAt, untagged: textWordTag, sideBySide: asNeighbours, needsOperators: true, hasHeadings: true,
	stems: stemsAsOwnLanguage, linePrefix: "S",
}

var ebscoTags = newTagTable(map[tag]string{
	titleTag:       "ti",
	abstractTag:    "ab",
	summaryTag:     "xb",
	allFieldsTag:   "tx",
	headingTag:     "mh, mm, de, ma, zu",
	headingWordTag: "su, mw, mj",
	keywordTag:     "kw",
	typeTag:        "pt, zt",
	languageTag:    "la",
	indexingTag:    "ag, an, sb, rv, is, mr, po",
	dateTag:        "py, dt, em, zd, yr",
	authorTag:      "au",
	journalTag:     "so, jn",
	affiliationTag: "af",
})

var ebscoField = regexp.MustCompile(`^([A-Z]{2})(?:\(| [^)]\S*)`)

// ebscoTagAt takes two capitals for a tag only before a term. In "CT OR MRI" and "acute MI" they are a word.
func ebscoTagAt(rest string, afterTerm bool) (tags []tag, size int, err error) {
	found := ebscoField.FindStringSubmatch(rest)
	if found == nil || afterTerm || operatorNamed(found[1]) != none || operatorNamed(strings.TrimSpace(found[0][2:])) != none {
		return nil, 0, nil
	}
	t, known := ebscoTags[strings.ToLower(found[1])]
	switch {
	case known:
		return []tag{t}, len(found[1]), nil
	case strings.ContainsAny(strings.TrimSpace(found[0][2:])[:1], `("`):
		return nil, 0, unknownTag(found[1], "EBSCO")
	}
	return nil, 0, nil
}
