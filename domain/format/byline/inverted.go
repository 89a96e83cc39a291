package byline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"citewatch/domain/format/entry"
	"citewatch/domain/text"
)

var (
	// initialsLast is how MEDLINE and Embase write a name: "Mörk IB", "Mörk I B", "van Dyk J.-P.".
	initialsLast = regexp.MustCompile(`^([^,]*\p{Ll}[^,]*?) ((?:\p{Lu}\.?[- ]?){1,4})$`)
	generation   = regexp.MustCompile(`^(.+?),? ((?:Jr|Sr|II|III|IV)\.?)$`)
	// strayInitials are middle initials behind a comma of their own: "Dyk,Jan,P.".
	strayInitials = regexp.MustCompile(`^([^,]+,[^,]+), ?((?:\p{Lu}\. ?)+)$`)
)

// FamilyFirst is Name for a format that puts the family name first, with or without a comma.
// There a comma at the end marks a name that has no parts, such as an institution's.
func FamilyFirst(s string) string {
	s, whole := strings.CutSuffix(text.Tidy(s), ",")
	if whole || institution.MatchString(s) {
		return Name(s)
	}
	if match := generation.FindStringSubmatch(s); match != nil {
		if initialsLast.MatchString(match[1]) {
			return FamilyFirst(match[1]) + " " + match[2]
		}
		return Name(s)
	}
	return Name(initialsLast.ReplaceAllString(strayInitials.ReplaceAllString(s, "$1 $2"), "$2 $1"))
}

// FamilyFirstPlain is FamilyFirst for a name that may hold markup or TeX.
func FamilyFirstPlain(s string) string { return FamilyFirst(entry.Plain(s)) }

// SplitPrinted is Split for a byline that may be printed as in a reference: "Mörk I, Vale RJ.".
func SplitPrinted(s string) []string {
	names := Split(s)
	isOtherwise := func(name string) bool { return !initialsLast.MatchString(name) && !institution.MatchString(name) }
	if len(names) == 0 || slices.ContainsFunc(names, isOtherwise) {
		return names
	}
	if isClosingStop := strings.Count(s, ".") == 1; isClosingStop {
		names[len(names)-1] = strings.TrimSuffix(names[len(names)-1], ".")
	}
	return entry.Map(names, FamilyFirst)
}

// Inverted writes a name so that FamilyFirst reads it back: "Mörk, Ida", "Vale, Rui, Jr." or "Moss Society,".
func Inverted(name string) string {
	parts := PartsOf(name)
	switch {
	case !strings.Contains(name, " "):
		return name
	case parts.Suffix != "":
		return parts.Family + ", " + parts.Given + ", " + parts.Suffix
	}
	return strings.TrimSpace(parts.Family + ", " + parts.Given)
}

// Parts are those of a name. One that cannot safely be cut is all Family.
type Parts struct{ Given, Family, Suffix string }

// PartsOf cuts up "Given Family" or "Given Family Jr.".
func PartsOf(name string) Parts {
	whole, parts := Parts{Family: name}, Parts{}
	if match := generation.FindStringSubmatch(name); match != nil {
		name, parts.Suffix = match[1], match[2]
	}
	words := strings.Fields(name)
	if len(words) < 2 || initialsLast.MatchString(name) {
		return whole
	}
	familyStart := len(words) - 1
	isParticle := func(word string) bool { return unicode.IsLower([]rune(word)[0]) }
	if particle := slices.IndexFunc(words[1:], isParticle); particle >= 0 {
		familyStart = particle + 1
	}
	parts.Given, parts.Family = strings.Join(words[:familyStart], " "), strings.Join(words[familyStart:], " ")
	if Name(parts.Family+", "+parts.Given) != name {
		return whole
	}
	return parts
}
