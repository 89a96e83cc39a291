package citation

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A datedEntry is a reference as "Vale and Mörk, 2019a" would name it.
type datedEntry struct {
	entry    int
	surnames []string // of the first three authors
	letter   string   // that its own text prints after the year
}

// maxNamesBytes is how far before a year its authors are looked for.
const maxNamesBytes = 80

var (
	// letters follows the year in "2019a" and "2019a,b".
	letters = regexp.MustCompile(`^[a-z](?:, ?[a-z])*\b`)
	// fillers may stand between the names and the year, as in "Vale (see 2019)".
	fillers = []string{"see", "in", "jr"}
	// asSurnames writes a hyphenated or possessive name as one word, the way paper.ParseName does.
	asSurnames = strings.NewReplacer("&", " and ", "-", "", "‐", "", "'s ", " ", "’s ", " ", "'", "", "’", "")
	ands       = []string{"and", "und", "et", "y"}
)

// authorYearStyle reads markers such as "(Vale et al., 2019a, 2020)" and "Vale and Mörk (2020)".
func authorYearStyle(references []paper.Reference) style {
	byYear := entriesByYear(references)
	return func(sentence string) []marker {
		var markers []marker
		for at := 0; at < len(sentence); at++ {
			if !isDigit(rune(sentence[at])) {
				continue
			}
			rest := strings.TrimLeftFunc(sentence[at:], isDigit)
			end := len(sentence) - len(rest)
			if candidates := byYear[yearOf(sentence[at:end])]; end-at == len("2019") && len(candidates) > 0 {
				named := bestNamed(candidates, namesBefore(sentence[max(0, at-maxNamesBytes):at]))
				for _, entry := range withLetters(named, letters.FindString(rest[:min(len(rest), maxNamesBytes)])) {
					markers = append(markers, marker{at, entry})
				}
			}
			at = end
		}
		return markers
	}
}

func entriesByYear(references []paper.Reference) map[int][]datedEntry {
	byYear := map[int][]datedEntry{}
	for i, ref := range references {
		if len(ref.Authors) == 0 {
			ref = Complete(ref)
		}
		if len(ref.Authors) == 0 {
			continue
		}
		d := datedEntry{entry: i}
		for _, author := range ref.Authors[:min(3, len(ref.Authors))] {
			d.surnames = append(d.surnames, paper.ParseName(author).Surname)
		}
		if _, after, found := strings.Cut(ref.Raw, strconv.Itoa(ref.Year)); found {
			d.letter = letters.FindString(after)
		}
		byYear[ref.Year] = append(byYear[ref.Year], d)
	}
	return byYear
}

// namesBefore returns the folded words that lead up to a year, skipping the same authors' earlier years and their letters.
func namesBefore(s string) []string {
	words := text.Words(asSurnames.Replace(s))
	for len(words) > 0 {
		last := words[len(words)-1]
		isYear, isLetter := yearOf(strings.TrimRight(last, "abcdefgh")) != 0, len(last) == 1 && last <= "h"
		if !isYear && !isLetter && !slices.Contains(fillers, last) {
			break
		}
		words = words[:len(words)-1]
	}
	return words
}

// bestNamed returns the candidates whose authors fit the end of words best.
func bestNamed(candidates []datedEntry, words []string) []datedEntry {
	var best []datedEntry
	bestFit := 1
	for _, d := range candidates {
		if fit := d.fit(words); fit > bestFit {
			best, bestFit = []datedEntry{d}, fit
		} else if fit == bestFit {
			best = append(best, d)
		}
	}
	return best
}

// fit is 0 if words do not end in the entry's authors, and higher the more exactly they do.
func (d datedEntry) fit(words []string) int {
	if len(words) == 0 {
		return 0
	}
	last, authors := len(words)-1, len(d.surnames)
	is := func(at int, names ...string) bool { return at >= 0 && slices.Contains(names, words[at]) }
	if is(last, "al", "colleagues", "coworkers") && is(last-1, ands...) {
		if is(last-2, d.surnames[0]) || authors > 1 && is(last-2, d.surnames[1]) && is(last-3, d.surnames[0]) {
			return authors
		}
		return 0
	}
	// There is room for "and" and for particles between the names.
	earlier := words[max(0, last-authors-2):last]
	namesAll := authors > 1 && is(last, d.surnames[authors-1]) &&
		slices.Contains(earlier, d.surnames[0]) && slices.Contains(earlier, d.surnames[authors-2])
	switch {
	case namesAll:
		return 2 + authors
	case is(last-2, d.surnames[0]) && is(last-1, ands...):
		return 1 // the entry's list of authors may be cut short
	case !is(last, d.surnames[0]):
		return 0
	case authors == 1:
		return 2
	case is(last-1, ands...):
		return 0
	}
	return 1
}

// withLetters chooses among the entries that share their authors and year. Where the
// entries print no letters, "b" is the second of them.
func withLetters(named []datedEntry, list string) []int {
	if len(named) == 1 {
		return []int{named[0].entry}
	}
	var entries []int
	for _, letter := range text.Words(list) {
		place := slices.IndexFunc(named, func(d datedEntry) bool { return d.letter == letter })
		if place < 0 {
			place = int(letter[0] - 'a')
		}
		if place < len(named) {
			entries = append(entries, named[place].entry)
		}
	}
	return entries
}
