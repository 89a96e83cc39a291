package strategy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/query"
)

var webOfScience = grammar{
	label:     "Web of Science",
	wildcards: query.Wildcards{Any: "*", One: "?", Optional: "$"},
	binding:   map[operator]int{near: 4, not: 3, and: 2, or: 1},
	distance:  regexp.MustCompile(`^(?:(?i:near(?:/\d+)?)|SAME)`),
	nearOf: func(name string, number int) query.Near {
		const bareNear = 15
		switch {
		case name == "same":
			return query.Near{Between: query.MaxBetween} // outside addresses it is AND
		case number < 0:
			return query.Near{Between: bareNear}
		}
		return query.Near{Between: number}
	},
	tagAt: wosTagAt, untagged: textWordTag, sideBySide: asAllWords,
	stems: func(t *term) bool { return !t.quoted && stemsAsOwnLanguage(t) },
}

var wosTags = newTagTable(map[tag]string{
	titleTag:       "ti",
	abstractTag:    "ab",
	textWordTag:    "ts",
	allFieldsTag:   "all",
	keywordTag:     "ak, kp",
	headingTag:     "mh",
	explodedTag:    "mhx",
	languageTag:    "la",
	indexingTag:    "dt, wc, su, cu, ps, ci, do, is, ut, pmid, fo, fg, ft, fd, ai, publ, sdg, edn, oa, tmac, tmso, tmic",
	dateTag:        "py, dop, ld, fpy",
	authorTag:      "au",
	journalTag:     "so, cf",
	affiliationTag: "ad, og, oo, sg, gp",
})

var wosField = regexp.MustCompile(`^([A-Za-z]{2,4}) ?==?`)

func wosTagAt(rest string, _ bool) (tags []tag, size int, err error) {
	found := wosField.FindStringSubmatch(rest)
	if found == nil {
		return nil, 0, nil
	}
	t, known := wosTags[strings.ToLower(found[1])]
	if !known {
		return nil, 0, unknownTag(found[0], "Web of Science")
	}
	return []tag{t}, len(found[0]), nil
}

// wosLabels are the names that Web of Science shows in place of its tags.
var wosLabels = map[string]string{"topic": "TS", "title": "TI", "abstract": "AB", "all fields": "ALL", "author": "AU", "author keywords": "AK",
	"keyword plus": "KP", "publication titles": "SO", "publication name": "SO", "document types": "DT", "languages": "LA", "language": "LA",
	"year published": "PY", "publication years": "PY", "publication date": "DOP", "web of science categories": "WC", "research areas": "SU"}

var (
	wosLabelNames = strings.Join(slices.Sorted(maps.Keys(wosLabels)), "|")
	// labelAfter is as in "otter (Topic)" and "Review (Exclude - Document Types)", and labelBefore as in "TOPIC: (otter)".
	labelAfter  = regexp.MustCompile(`\s\((Exclude - )?([A-Z][\pL ]+)\)`)
	labelBefore = regexp.MustCompile(`\b((?i:` + wosLabelNames + `)): ?\(`)
	// beforeClause is what a label does not cover: the operator after the last one, or all up to a tagged group or a reference.
	beforeClause = regexp.MustCompile(`^(?s:.*(?:=\s?\(.*\)|#\d+\)*))?\s+(?i:and|or|not)\s`)
)

// withFieldTags rewrites the searches that Web of Science shows with labels.
func withFieldTags(line string) string {
	line = labelBefore.ReplaceAllStringFunc(line, func(label string) string {
		name, _, _ := strings.Cut(label, ":")
		return wosLabels[strings.ToLower(name)] + "=("
	})
	var tagged strings.Builder
	done := 0
	for _, at := range labelAfter.FindAllStringSubmatchIndex(line, -1) {
		code := wosLabels[strings.ToLower(line[at[4]:at[5]])]
		if code == "" {
			continue
		}
		before := beforeClause.FindString(line[done:at[0]])
		tagged.WriteString(before)
		if isExcluded := at[2] >= 0; isExcluded {
			tagged.WriteString("NOT ")
		}
		tagged.WriteString(code + "=(" + line[done+len(before):at[0]] + ")")
		done = at[1]
	}
	return tagged.String() + line[done:]
}
