package profile

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"citewatch/domain/invalid"
	"citewatch/domain/text"
)

// MaxDescription is in characters. The text model reads little more than that.
const MaxDescription = 1500

// A description says in a sentence what a profile is about. Papers are scored against it as they are against seeds.
func descriptionRules() rules { return rules{limit: 500, parse: parseDescription, suggests: true} }

// preamble is how people lead up to their subject. Papers seldom write so, and its words would weigh as rare ones do.
var preamble = regexp.MustCompile(`(?i)\b(?:` + firstPerson + `|` + papersAbout + `)\b`)

const (
	// firstPerson is "I am mainly interested in", "we would like to read", and so on.
	firstPerson = `(?:I|we)(?:['’]m|['’]re|['’]d| am| are| would)?(?: also| mainly| mostly)? ` +
		`(?:interested in|looking for|curious about|work(?:ing)? on|care about|study|follow|want|like)(?: to (?:read|see|follow|know))?`
	papersAbout = `(?:new |recent )?(?:papers|articles|publications|research|anything|everything) (?:on|about)`
)

// SubjectOf returns a description without the words that only lead up to its subject.
func SubjectOf(description string) string { return preamble.ReplaceAllString(description, " ") }

func parseDescription(typed string) (string, error) {
	if length := utf8.RuneCountInString(typed); length > MaxDescription {
		return "", invalid.Input("The description has %d characters, and the limit is %d. A sentence or two works best.", length, MaxDescription)
	}
	if !slices.ContainsFunc(text.Tokens(SubjectOf(typed)), func(t text.Token) bool { return !text.IsStopWord(t.Word) }) {
		return "", invalid.Input("Say what the papers should be about, as in “how sea otters change kelp forests”.")
	}
	return typed, nil
}
