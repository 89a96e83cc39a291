package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A section is a part of a structured abstract.
type section int

const (
	unheaded section = iota
	background
	aim
	methods
	results
	conclusion
	// backMatter is about the paper and not its subject: funding, registration, keywords.
	backMatter
)

// headingWords give a heading its section. Of several the latest section holds, as in "Methods and results".
var headingWords = func() map[string]section {
	sections := map[string]section{}
	for s, words := range map[section]string{
		unheaded: "abstract summary unlabelled and & of the main key principal primary recent study review " +
			"authors' authors author's clinical data trial level expert",
		background: "background introduction context importance rationale motivation",
		aim:        "aim aims objective objectives purpose goal goals hypothesis hypotheses question questions",
		methods: "method methods methodology material materials design setting settings participants patients subjects " +
			"population intervention interventions exposure exposures outcome outcomes measure measures measurements " +
			"sources selection extraction criteria collection analysis search strategy approach research",
		results:    "result results findings synthesis observations",
		conclusion: "conclusion conclusions interpretation discussion opinion",
		backMatter: "funding registration keywords availability contact disclosure disclosures copyright limitations evidence ethics dissemination",
	} {
		for word := range strings.FieldsSeq(words) {
			sections[word] = s
		}
	}
	for _, word := range []string{"relevance", "significance", "implications", "implementation"} {
		sections[word] = unheaded // they only round off another heading: "Conclusions and relevance"
	}
	return sections
}()

// cutHeadings takes the headings off a sentence, and returns the section that it is in.
// A heading is made of headingWords, and ends in a colon or a full stop, or before a word with a capital.
func cutHeadings(current section, s string) (section, string) {
	if !startsUpper(s) {
		return current, s
	}
	named, rest, cut := unheaded, s, s
	for {
		end := strings.IndexAny(rest, " /,:.")
		if end < 0 {
			end = len(rest)
		}
		word := strings.ToLower(rest[:end])
		own, known := headingWords[word]
		if !known {
			return current, cut
		}
		after := strings.TrimLeft(rest[end:], " /,")
		closed := after == "" || after[0] == ':' || after[0] == '.'
		named, rest = max(named, own), strings.TrimLeft(after, ":. ")
		// Without a colon, "Patients", "The" and "Data" are as likely to open the sentence itself.
		namesSection := own != unheaded && (own != methods || strings.HasPrefix(word, "method"))
		needsNoColon := namesSection || word == "abstract" || word == "relevance"
		if closed || needsNoColon && startsUpper(rest) {
			if cut = rest; named != unheaded {
				current = named
			}
		}
		if closed {
			return cutHeadings(current, rest)
		}
	}
}

func startsUpper(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}
