package strategy

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/text"
)

// What a line found on the day stands at its end, and in Web of Science at its start.
var (
	// certainCount cannot be anything else: "(345)", "Results: 345", "345 document results", "45,678".
	certainCount = regexp.MustCompile(`(?i)\s+(?:\((?:n ?= ?)?` + count + ` ?(?:hits|results|records)?\)|(?:results|hits):? ` + count + `|` +
		count + ` (?:document )?(?:hits|results|records|documents)|\d{1,3}(?:,\d{3})+)$`)
	// countAfterEnd follows a tag, a bracket, a quotation mark or a wildcard, or a line of references: "otter.tw. 345", "1 or 2 345".
	countAfterEnd = regexp.MustCompile(`([/\])"*$]|[.,]\pL\pL\.?|^[#S(\d].*?\d) ` + count + `$`)
	// lastNumber is a count only if every line has one.
	lastNumber = regexp.MustCompile(` \d+$`)
	// cutCount has lost its end in copying: "otter.tw. (3".
	cutCount = regexp.MustCompile(`([/.\]]) \(\d*$`)
	// leadingCount is as in "1,200 TS=diet".
	leadingCount = regexp.MustCompile(`^\d[\d,]*\s+([A-Z]{2,3}=|#\d)`)
	onlyNumbers  = regexp.MustCompile(`(?i)^(?:[#S]?\d+|and|or|not|[-\s(),/])+$`)
)

var (
	// limits and settings are what a database's history prints after a search.
	limits = regexp.MustCompile(`(?:^|\s)(?:Limiters -|Narrow by \w+:|Filters(?: applied| activated)?:|` +
		`Limits:|Refined by:|Publication date from \d).*$`)
	settings = regexp.MustCompile(`(?:^|\s)(?:Sort by:|Search modes -|Expanders -|Interface -|Indexes=|Timespan[=:]|` +
		`Editions:|Date Run:).*$|([)\]"*.\d]) (?:Display|Advanced)$`)
	// searchWord is as in "Search: otter" and "Combine 1 AND 2".
	searchWord = regexp.MustCompile(`^Search:? |^Combine:? ([#S]?\d)`)
	// comment is Ovid's, or the searcher's own, in square brackets. A chemical's label, as in [18F]FDG, has none of its spaces.
	comment = regexp.MustCompile(`"[^"]*"|([/.\d)]|\s)\s*\[[^\]]*\](?:$|\s)|\s\[mp=[^\]]*$`)
	// headingRemark spells out a subheading, as in "Arteries/su (surgery)".
	headingRemark = regexp.MustCompile(`(/(?:\pL\pL(?:, ?\pL\pL)*)?) \([\pL &,]+\)$`)
)

// removeAnnotations takes from each search its count, and what the database or the searcher noted beside it.
func removeAnnotations(searches []*Line, d Dialect) error {
	uncounted := map[*Line]bool{}
	for _, l := range searches {
		if d == Own {
			l.Text = text.Tidy(l.Text)
			continue
		}
		line, err := searchCell(l)
		if err != nil {
			return inLine(l, err)
		}
		line = withoutSettings(l, searchWord.ReplaceAllString(leadingCount.ReplaceAllString(line, "$1"), "$1"))
		bare := withoutCount(line)
		uncounted[l] = bare == line
		if d == Ovid {
			bare = withoutComments(bare)
		}
		l.Text = text.Tidy(bare)
	}
	lacksCount := func(l *Line) bool {
		return uncounted[l] && (!lastNumber.MatchString(l.Text) || endsUnfinished.MatchString(lastNumber.ReplaceAllString(l.Text, "")))
	}
	if len(searches) > 1 && !slices.ContainsFunc(searches, lacksCount) {
		for l, mayHaveOne := range uncounted {
			if mayHaveOne {
				l.Text = lastNumber.ReplaceAllString(l.Text, "")
			}
		}
	}
	return nil
}

func withoutSettings(l *Line, line string) string {
	if limits.MatchString(line) {
		l.note("The filters printed beside it are dropped.")
	}
	return strings.TrimSpace(settings.ReplaceAllString(limits.ReplaceAllString(line, ""), "$1"))
}

func withoutComments(line string) string {
	line = comment.ReplaceAllStringFunc(line, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return found[:1] + " "
	})
	return headingRemark.ReplaceAllString(withoutCount(strings.TrimSpace(line)), "$1")
}

func withoutCount(line string) string {
	line = cutCount.ReplaceAllString(line, "$1")
	if at := certainCount.FindStringIndex(line); at != nil && at[0] > 0 && !endsUnfinished.MatchString(line[:at[0]]) {
		return line[:at[0]]
	}
	found := countAfterEnd.FindStringSubmatchIndex(line)
	if found == nil {
		return line
	}
	// After a number, only a line of references has a count: "type 2 3" has none.
	search := line[:found[3]]
	endsInNumber := strings.TrimRight(search, "0123456789") != search
	if endsInNumber && !onlyNumbers.MatchString(search) || strings.HasSuffix(strings.ToLower(search), "or/") {
		return line
	}
	return search
}
