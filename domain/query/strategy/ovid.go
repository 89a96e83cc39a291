package strategy

import (
	"regexp"
	"strings"

	"citewatch/domain/query"
	"citewatch/domain/text"
)

var ovid = grammar{
	label:     "Ovid",
	wildcards: query.Wildcards{Any: "*$", One: "#", Optional: "?", Counted: true},
	binding:   map[operator]int{near: 2, and: 1, or: 1, not: 1},
	distance:  regexp.MustCompile(`^(?i:adj\d*|near/?\d+)`),
	nearOf: func(_ string, number int) query.Near {
		return query.Near{Between: max(0, number-1), Ordered: number < 0, SkipsStopWords: true}
	},
	tagAt: ovidTagAt, tagsFollow: true, untagged: textWordTag, needsOperators: true, hasHeadings: true,
	stems: func(*term) bool { return false },
}

var ovidTags = newTagTable(map[tag]string{
	titleTag:       "ti, ot, bt",
	abstractTag:    "ab",
	summaryTag:     "tw",
	textWordTag:    "mp",
	allFieldsTag:   "af, tx",
	keywordTag:     "kw, kf, id",
	headingTag:     "sh, me, de, ct",
	explodedTag:    "xm",
	headingWordTag: "hw, tn, dv, dq, su",
	substanceTag:   "nm, rs, ps, os, ox, px, rx",
	typeTag:        "pt, md",
	subheadingTag:  "fs, xs, fx",
	languageTag:    "lg, la",
	indexingTag:    "sb, st, ui, an, cc, cm, do, is, ib, mf, dm, cp, po, ag, sy, gr, gi, tc, tm",
	dateTag:        "yr, ed, em, dc, ez, dp, da, dd, dt, up, ep, rd",
	authorTag:      "au, fa",
	journalTag:     "jn, jw, so, jx",
	affiliationTag: "in, ad",

	{asIndexing, 0, "rn"}: "rn",
})

var (
	// ovidSuffix allows for the usual slips: spaces, a missing last dot, and dots for commas.
	ovidSuffix = regexp.MustCompile(`^(?i)(?:\. ?|in )([a-z]{2}(?: ?[,.] ?[a-z]{2})*),?( ?\.)?(?:$|[\s)])`)
	// headingSlash may have subheadings after it.
	headingSlash = regexp.MustCompile(`^/(?:all|[a-zA-Z]{2}(?:, ?[a-zA-Z]{2})*)?(?:$|[\s)])`)
)

func ovidTagAt(rest string, afterTerm bool) (tags []tag, size int, err error) {
	if !afterTerm || !strings.ContainsAny(rest[:1], "./i") {
		return nil, 0, nil
	}
	if slash := headingSlash.FindString(rest); slash != "" {
		return []tag{headingTag}, len(strings.TrimRight(slash, " )")), nil
	}
	found := ovidSuffix.FindStringSubmatchIndex(rest)
	if found == nil {
		return nil, 0, nil
	}
	codes := rest[found[2]:found[3]]
	if rest[0] == 'i' && codes != "ti,ab" {
		return nil, 0, nil // only that, from the days of SilverPlatter, is not plain English
	}
	size = max(found[3], found[5])
	for at, code := range text.Words(codes) {
		t, known := ovidTags[code]
		switch {
		case code == "or" && at > 0:
			// In ".ti. or x" the operator only looks like one more code.
			return tags, strings.Index(strings.ToLower(rest), " or"), nil
		case !known && (at > 0 || found[4] >= 0):
			return nil, 0, unknownTag(rest[:size], "Ovid")
		case !known:
			return nil, 0, nil // such as the end of "St. Mo"
		}
		tags = append(tags, t)
	}
	return tags, size, nil
}

var (
	// listedLines is or/1-5,7 or, in an older form, 1-5/or.
	listedLines = regexp.MustCompile(`(?i)\b(or|and) ?/ ?(#?\d+(?: ?[-,] ?#?\d+)*),?|\b(\d+(?:[-,]\d+)+)/(or|and)\b`)
	limitLine   = regexp.MustCompile(`(?i)^limit #?(\d+) to (.+)$`)
	copyCommand = regexp.MustCompile(`(?i)^(?:remove duplicates from|deduplicate) #?(\d+)$|^from #?(\d+) keep [-\d, ]+$|^#?(\d+) use [a-z0-9, ]+$`)
	colonEnding = regexp.MustCompile(`(\pL\pL):($|[\s).])`)
	frequency   = regexp.MustCompile(` ?/freq ?= ?\d+`)
	gluedOr     = regexp.MustCompile(`(\pL{3,})([*$])or `)
	yearOrDay   = regexp.MustCompile(`(?i)^\W*(?:yr|ed|em|dc|dd|dt|ez|up|da|rd) ?=|^\W*last \d* ?(?:year|month|week)|^\W*latest update`)
)

// mendOvid spells out what Ovid's searchers shorten or mistype.
func mendOvid(l *Line, line string) string {
	if frequency.MatchString(line) {
		l.note("A word need not be repeated, as /freq asks.")
		line = frequency.ReplaceAllString(line, "")
	}
	line = colonEnding.ReplaceAllString(line, "$1*$2")
	return gluedOr.ReplaceAllStringFunc(line, func(glued string) string {
		parts := gluedOr.FindStringSubmatch(glued)
		if text.RespellsWord(strings.ToLower(parts[1]) + "our") {
			return glued // as in tum*or
		}
		l.note("“%s” is read with a space before its “or”.", strings.TrimSpace(glued))
		return parts[1] + parts[2] + " or "
	})
}

// command reads a line that is a command about another, and returns nil for any other line. Searchers write Ovid's for every database.
func (h *history) command(l *Line) (node, error) {
	if found := copyCommand.FindStringSubmatch(l.Text); found != nil {
		if found[2] != "" {
			l.note("Records that were picked by hand cannot be told, so this is all of line %s.", found[2])
		}
		return h.refer(found[1] + found[2] + found[3])
	}
	found := limitLine.FindStringSubmatch(l.Text)
	if found == nil {
		return nil, nil
	}
	limited, err := h.refer(found[1])
	limit := &term{text: strings.Trim(found[2], `()" `), tags: []tag{indexingTag}}
	switch name := strings.ToLower(limit.text); {
	case yearOrDay.MatchString(name):
		limit.tags = []tag{dateTag}
	case name == "human" || name == "humans":
		limit.text, limit.tags = "humans", []tag{explodedTag}
	case name == "english" || name == "english language":
		limit.text, limit.tags = "english", []tag{languageTag}
	}
	return &operation{operator: and, parts: []node{limited, limit}}, err
}

// asOvidHeading takes "exp" and the star of a main topic out of a heading's words.
func asOvidHeading(t *term) {
	words, exploded := cutFold(t.text, "exp ")
	words, major := strings.CutPrefix(strings.TrimSpace(words), "*")
	if t.text = strings.Trim(words, `" `); exploded {
		t.tags = []tag{explodedTag}
	}
	if major {
		t.tags = []tag{{asHeading, query.InSummary, strings.Replace(t.tags[0].pubmed, "mh", "majr", 1)}}
	}
}

func cutFold(s, prefix string) (string, bool) {
	if len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
		return s[len(prefix):], true
	}
	return s, false
}
