package search

import (
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/text"
	"citewatch/domain/text/period"
)

// A Time is a time that a passage mentions, with what the passage attaches it to.
type Time struct {
	period.Mention
	// names are the surnames that it is cited with, as in "Mörk and Vale (1998)".
	names []string
	// ofFinding is set if it says when something was found or published.
	ofFinding bool
	// place is the number of subject words before it.
	place int
}

// Attached reports whether the time belongs to a name or a finding, and so probably is the date of a source.
func (t Time) Attached() bool { return len(t.names) > 0 || t.ofFinding }

// clauseBytes is how far on either side of a time its clause is read.
const clauseBytes = 120

const (
	surname = `\p{Lu}[\pL'’-]*`
	// findingVerb is in the past or the present, but never a form that is mostly a noun, such as "reports".
	findingVerb = `show(?:s|ed|n)|found|finds|known|discovered|demonstrated|proved?|reported|observed|` +
		`described|concluded|revealed|established|identified|` +
		`confirmed|suggested|argued|estimated|measured|tested|studied|proposed|introduced|presented|published|appeared|released|wrote|` +
		`developed|invented|devised|designed|built|created|coined|defined|formulated|derived|isolated|sequenced|linked`
	publication = `stud(?:y|ies)|papers?|articles?|preprints?|reports?|reviews?|surveys?|trials?|experiments?|` +
		`analys[ie]s|research|work|thesis|book|findings?|results?`
)

var (
	citedNames = regexp.MustCompile(`((?:` + surname + `,? (?:(?:and|&) )?){0,3}` + surname + `)?` +
		`( ?et\.? ?al\.?| and (?:colleagues|co-?workers|others))?(?:['’]s?)?[ ,.]*[(\[]? ?$`)
	// sameCitation stands between the years of "Mörk (1995, 1999)".
	sameCitation = regexp.MustCompile(`^(?:[,;] ?|,? and )$`)
	// timeOpeners are capitalised only because they open a sentence. Stop words are the others.
	timeOpeners = []string{"around", "circa", "till", "throughout", "spring", "summer", "autumn", "fall", "winter"}

	clauseBreak = regexp.MustCompile(`[.!?] \p{Lu}|[;:,()]| (?:and|but|which|who|while|whereas|although) `)
	// afterOpening is what stands between a time that opens a sentence and its verb: "In 1998, Mörk and Vale".
	afterOpening = regexp.MustCompile(`^,? ?(?:` + surname + `(?:,| and| et al\.)? )*`)
	findingVerbs = regexp.MustCompile(`\b(?:` + findingVerb + `)\b`)
	// A publication is dated only by a time right beside it: "a 2019 field study", but not "the study won a prize in 2019".
	publicationBefore = regexp.MustCompile(`\b(?i:` + publication + `) (?:of|from|in) (?:the )?$`)
	publicationAfter  = regexp.MustCompile(`^(?: [\pL-]+){0,2}?[ -](?:` + publication + `)\b`)
	// A year that opens or closes a bracket is a citation, even if the name is elsewhere.
	bracketBefore, bracketAfter = regexp.MustCompile(`[(\[,] ?$`), regexp.MustCompile(`^ ?[)\]]`)
)

// readTimes finds the times of a passage, and what each is attached to.
func readTimes(prose string) []Time {
	var times []Time
	for i, m := range period.Find(prose) {
		before := prose[max(0, m.Start-clauseBytes):m.Start]
		after := prose[m.End:min(len(prose), m.End+clauseBytes)]
		t := Time{Mention: m, names: namesEnding(before), ofFinding: datesFinding(before, after)}
		if i > 0 && sameCitation.MatchString(prose[times[i-1].End:m.Start]) {
			t.names, t.ofFinding = times[i-1].names, t.ofFinding || times[i-1].ofFinding
		}
		times = append(times, t)
	}
	return times
}

// namesEnding returns the folded surnames of the citation that a text ends in.
func namesEnding(before string) (names []string) {
	cited := citedNames.FindStringSubmatch(before)[1]
	for _, token := range text.Tokens(cited) {
		first, _ := utf8.DecodeRuneInString(cited[token.Start:])
		if unicode.IsUpper(first) && len(token.Word) > 1 {
			names = append(names, token.Word)
		}
	}
	if last := len(names) - 1; last >= 0 && (text.IsStopWord(names[last]) || slices.Contains(timeOpeners, names[last])) {
		return nil
	}
	return names
}

func datesFinding(before, after string) bool {
	bracketed := bracketBefore.MatchString(before) && bracketAfter.MatchString(after)
	if bracketed || publicationBefore.MatchString(before) || publicationAfter.MatchString(after) {
		return true
	}
	earlier := clauseBreak.Split(before, -1)
	later := clauseBreak.Split(after[len(afterOpening.FindString(after)):], 2)
	return findingVerbs.MatchString(earlier[len(earlier)-1]) || findingVerbs.MatchString(later[0])
}
