package addbox

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/paper"
)

// longestName is in words, without particles.
const longestName = 4

var (
	// nameWord starts with a capital, or is in a script that has none.
	nameWord           = regexp.MustCompile(`^(?:(?:al|el|d|l)['’-])?[\p{Lu}\p{Lo}][\pL\pM.'’-]*$`)
	particle           = regexp.MustCompile(`^(?:van|von|de[lnr]?|della|d[aiou]s?|l[ae]|te[nr]?|zu|bin|ibn|al|el|y|e)$`)
	initials           = regexp.MustCompile(`^(?:\p{Lu}\.?[ -]?){1,3}$`)
	surnameAndInitials = regexp.MustCompile(`^[^,]+, (?:\p{Lu}\.[ -]?){1,3}$`)
	betweenNames       = regexp.MustCompile(`\s*(?:,?\s+(?:and|&)\s|[;|])\s*`)
)

// isName reports whether text is written like one person's or one group's name. So is "Machine Learning", which the user is asked about.
func isName(typed string) bool {
	if paper.IsGroup(typed) && nameWord.MatchString(strings.Fields(typed)[0]) && !isProse(typed) {
		return true
	}
	words := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(typed, ",", " ")), particle.MatchString)
	hasOtherWord := slices.ContainsFunc(words, func(word string) bool { return !nameWord.MatchString(word) })
	return len(words) >= 2 && len(words) <= longestName && !hasOtherWord && !paper.NamesSeveral(typed)
}

// namesIn returns the names of a byline, or nil if any part of it is no name.
func namesIn(typed string) (names []string) {
	for _, part := range betweenNames.Split(typed, -1) {
		if isName(part) {
			names = append(names, part)
			continue
		}
		first := len(names)
		for _, piece := range listMark.Split(part, -1) {
			if initials.MatchString(piece) && len(names) > first { // "Mörk, I., Vale, R."
				names[len(names)-1] += ", " + piece
			} else {
				names = append(names, piece)
			}
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return !isName(name) }) {
		return nil
	}
	return names
}
