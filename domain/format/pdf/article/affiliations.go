package article

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/pdf/layout"
)

var (
	// affiliationMark is a number that is not raised. The marks that are get spelled as a pilcrow.
	affiliationMark = regexp.MustCompile(`(^|¶|[;.,] |\pL )\d\d?(?:\. (\p{Lu})| (Dep|Sch|Ins|Uni|Fac|Cen|Div|Lab|Pro))|^\d `)
	contact         = regexp.MustCompile(`(?i)[;,.]? *\(?(?:\be-?mail|\bcorrespond|\btel\b|\bphone|\{|[^ ]*@).*`)
	leadIn          = regexp.MustCompile(`^(?i:(?:present )?address|affiliations?): *|^.*\b(?:is|are|was|were)(?: \w+)? with (?:the )?`)
	// notAffiliation matches the notes that name an institution for another reason.
	notAffiliation = regexp.MustCompile(`(?i)©|\b(?:copyright|licen[sc]e[de]?|edit(?:ed|or)|reviewed|funding|funded|supported|grants?|` +
		`proceedings|journal|publish\w+|reprints|related|downloaded|citation|cite|keywords|press)\b`)
)

// affiliations returns the institutions that the title's page names outside its prose.
func (a article) affiliations(page []layout.Line) []string {
	const minProseWords = 40
	var found []string
	labelled := false
	for _, paragraph := range layout.Paragraphs(page) {
		if isProse(a.text(paragraph), minProseWords) {
			continue
		}
		var texts []string
		for _, line := range paragraph {
			mark := ""
			if hasAffiliation(line) {
				mark, line.Spans = "¶", line.Spans[affiliationStart(line):]
			}
			texts = append(texts, mark+contact.ReplaceAllString(line.Spell(func(_, _ string) string { return "¶" }), ""))
		}
		whole := a.words.Join(texts...)
		// A label such as "Edited by:" is a paragraph of its own.
		excluded := labelled
		labelled = notAffiliation.MatchString(whole) && strings.HasSuffix(whole, ":")
		if excluded {
			continue
		}
		for part := range strings.SplitSeq(affiliationMark.ReplaceAllString(whole, "$1¶$2$3"), "¶") {
			if notAffiliation.MatchString(part) {
				break
			}
			part = strings.Trim(leadIn.ReplaceAllString(part, ""), " ,;.*∗†‡")
			if isAffiliation(part) && !slices.Contains(found, part) {
				found = append(found, part)
			}
		}
	}
	return found
}

func isAffiliation(s string) bool {
	const maxBytes, minProseWords = 300, 7
	return len(s) < maxBytes && institution.MatchString(s) && !isProse(s, minProseWords) && !articleKind.MatchString(letters(s))
}
