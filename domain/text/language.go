package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

// A Language is a code of ISO 639-3, or empty where the language is unknown.
type Language string

// English is the language of most papers.
const English Language = "eng"

// Name returns what the language is called in English, or "" if LanguageOf does not know it.
func (l Language) Name() string {
	if l == "cmn" {
		return "Chinese" // writing does not tell Mandarin from the other spoken kinds
	}
	return whatlanggo.CodeToLang(string(l)).String()
}

// Languages returns all that LanguageOf can tell, by name.
func Languages() []Language {
	var all []Language
	for language := range whatlanggo.Langs {
		all = append(all, Language(language.Iso6393()))
	}
	slices.SortFunc(all, func(a, b Language) int { return cmp.Compare(a.Name(), b.Name()) })
	return all
}

const (
	// Under minLanguageBytes, about two lines, a guess is too often wrong to filter by.
	minLanguageBytes = 150
	// sampleBytes is how much of each end of a passage is looked at.
	sampleBytes = 500
	// English prose has at least minMarkers of englishMarkers, and one in every bytesToAMarker.
	minMarkers     = 3
	bytesToAMarker = 120
	// With fewer markers, it has one of them or of englishHints in every bytesToAHint.
	bytesToAHint = 50
)

var (
	// englishMarkers are common in English and are words of hardly any other language.
	englishMarkers = strings.Fields("the and that with this which from were these their")
	// englishHints are common too. Other languages have one or two of them, but not many.
	englishHints = strings.Fields("The This These We Our of to for by on is are has have can we our its such across between while")
)

// LanguageOf returns the language of a passage, unless it is too short or too mixed to tell.
func LanguageOf(passage string) Language {
	if len(passage) < minLanguageBytes {
		return ""
	}
	if len(passage) <= sampleBytes {
		return guessLanguage(passage)
	}
	first, last := guessLanguage(passage[:sampleBytes]), guessLanguage(passage[len(passage)-sampleBytes:])
	if first != "" && last != "" && first != last {
		return "" // it comes with a translation
	}
	return cmp.Or(first, last)
}

func guessLanguage(passage string) Language {
	// Counting markers settles most abstracts without the detector, which is slow.
	markers := countWords(passage, englishMarkers)
	richInMarkers := markers >= minMarkers && markers*bytesToAMarker >= len(passage)
	if richInMarkers || markers > 0 && (markers+countWords(passage, englishHints))*bytesToAHint >= len(passage) {
		return English
	}
	guess := whatlanggo.Detect(passage)
	switch {
	case !guess.IsReliable():
		return ""
	case guess.Lang == whatlanggo.Cmn && strings.ContainsFunc(passage, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }):
		return "jpn" // scholarly Japanese has more kanji than kana, and the detector goes by the commoner script
	case guess.Lang != whatlanggo.Eng && markers >= minMarkers:
		return "" // it is partly English, or terms have misled the detector
	}
	return Language(guess.Lang.Iso6393())
}

func countWords(passage string, wanted []string) (count int) {
	for word := range strings.FieldsSeq(passage) {
		if slices.Contains(wanted, word) {
			count++
		}
	}
	return count
}
