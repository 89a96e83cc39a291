package layout

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Vocabulary is the words that a document prints unbroken, in lower case.
// It tells the hyphen of "sea-otter" from that of "ot-ter" at the end of a line.
type Vocabulary map[string]bool

// NewVocabulary collects the words of lines, each pair of them that a hyphen joins, and the first of each pair with its hyphen.
func NewVocabulary(lines []Line) Vocabulary {
	known := Vocabulary{}
	broken := false
	for _, line := range lines {
		words := strings.FieldsFunc(strings.ToLower(line.Text), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
		if broken && len(words) > 0 {
			words = words[1:]
		}
		if broken = strings.HasSuffix(line.Text, "-"); broken && len(words) > 0 {
			words = words[:len(words)-1]
		}
		for _, word := range words {
			before := ""
			for part := range strings.SplitSeq(word, "-") {
				if known[part] = true; before != "" {
					known[before+"-"], known[before+"-"+part] = true, true
				}
				before = part
			}
		}
	}
	return known
}

var (
	address = regexp.MustCompile(`https?:|www\.|\b10\.\d{4,9}/|doi(?::|\.org/)10\.`)
	// addressRest is a word that would not start a sentence or a field of a reference.
	addressRest = regexp.MustCompile(`^(?:[a-z/._?=&#%~-]|\d+[^\d.,;)]|\d+\.\w|\d{1,3}\.?$|\d{5}|0|[A-Z]+[\d.]\w)`)
)

// Join makes running text of lines, mending the words and web addresses that they break.
func (v Vocabulary) Join(lines ...string) string {
	var joined []byte
	wordStart := 0
	for _, line := range lines {
		if line == "" {
			continue
		}
		if len(joined) > 0 {
			next, _, _ := strings.Cut(line, " ")
			// An address is never this long, but text without spaces may be.
			const maxWordBytes = 300
			wordStart = max(wordStart, len(joined)-maxWordBytes)
			joined = append(joined[:wordStart], v.mend(string(joined[wordStart:]), next, next == line)...)
			if joined[len(joined)-1] == ' ' {
				wordStart = len(joined)
			}
		}
		if space := strings.LastIndexByte(line, ' '); space >= 0 {
			wordStart = len(joined) + space + 1
		}
		joined = append(joined, line...)
	}
	return string(joined)
}

// mend returns the last word of a line as it should stand before the first of the next, with a space if one belongs.
func (v Vocabulary) mend(last, next string, nextIsAlone bool) string {
	end, _ := utf8.DecodeLastRuneInString(last)
	start, _ := utf8.DecodeRuneInString(next)
	switch {
	case strings.ContainsAny(last, ":/.") && (address.MatchString(last) || last == "10."):
		open := strings.ContainsRune("/_-=:", end) && !unicode.IsUpper(start) || strings.ContainsRune("_-=", end)
		mayGoOn := end == '.' || end == '/' || nextIsAlone
		if !address.MatchString(next) && (open || mayGoOn && addressRest.MatchString(next)) {
			return last
		}
	case len(last) > 1 && end == '-':
		if next == "and" || next == "or" {
			break // "pre- and post-"
		}
		if v.isBrokenWord(last[:len(last)-1], next) {
			return last[:len(last)-1]
		}
		return last
	case last != string(end) && strings.ContainsRune("–—/", end):
		return last
	}
	return last + " "
}

func (v Vocabulary) isBrokenWord(before, after string) bool {
	before = before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	after = after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLetter))]
	if before == "" || after == "" {
		return false
	}
	start, _ := utf8.DecodeRuneInString(after)
	sameCase := unicode.IsLower(start) == strings.ContainsFunc(before, unicode.IsLower)
	before, after = strings.ToLower(before), strings.ToLower(after)
	switch {
	case v[before+after]:
		return true
	case v[before+"-"+after], v[before+"-"] && len(before) > 4 && len(after) > 5:
		return false
	}
	// Short words are syllables too, as in "for-aging".
	return sameCase && (len(before) < 4 || len(after) < 4 || !v[before] || !v[after])
}
