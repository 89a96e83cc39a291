package paper

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"citewatch/domain/text"
)

// A Name is a person's name folded for comparing.
type Name struct {
	Given   []string // whole names or initials
	Surname string   // its last word, without particles such as "van"
}

var (
	particles = strings.Fields("van von der den de del della di da dos du la le ter ten")
	// otherParticles are not left out of given names, since stored names were read so. They may still start a surname.
	otherParticles = strings.Fields("al el ben bin ibn abu das do dal dei degli los las mac mc o st te op zu y i e")
	suffixes       = []string{"Jr", "Sr", "II", "III", "IV", "2nd", "3rd", "4th"}
	suffix         = regexp.MustCompile(`,? (` + strings.Join(suffixes, "|") + `)(\.?)(,|$)`)
)

func isParticle(word string) bool {
	return slices.Contains(particles, word) || slices.Contains(otherParticles, word)
}

// cutSuffix takes a suffix such as "Jr." off a name. Its first test spares most names the regular expression, which is slow.
func cutSuffix(name string) (rest, cut string) {
	if !slices.ContainsFunc(suffixes, func(s string) bool { return strings.Contains(name, s) }) {
		return name, ""
	}
	found, rest := suffix.FindStringSubmatch(name), suffix.ReplaceAllString(name, "$3")
	// In "Petrov IV" they are initials.
	if found == nil || found[1][0] == 'I' && !strings.Contains(rest, " ") {
		return name, ""
	}
	return rest, found[1] + found[2]
}

// titleOrDegree is a title before a name, or degrees after a whole one. In "Pellow, MD" they are initials.
var titleOrDegree = regexp.MustCompile(`^(?:Dr|Prof)\.? (.*)|^([^,]+ [^,]+?)(?:,? Ph\.?D\.?|, (?:M\.?D|MPH|MSc|RN)\.?)+$`)

func withoutTitlesAndDegrees(name string) string {
	mayHaveTitle := strings.HasPrefix(name, "Dr") || strings.HasPrefix(name, "Prof")
	mayHaveDegree := strings.Contains(name, "Ph") || strings.Contains(name, ", ")
	if !mayHaveTitle && !mayHaveDegree {
		return name
	}
	return titleOrDegree.ReplaceAllString(name, "$1$2")
}

// GivenFirst turns "Family, Given" into "Given Family", with any suffix such as "Jr." last, and leaves other forms alone.
func GivenFirst(name string) string {
	name = text.Tidy(name)
	rest, suffix := cutSuffix(name)
	family, given, inverted := strings.Cut(rest, ",")
	if !inverted {
		return name
	}
	return text.Tidy(given + " " + family + " " + suffix)
}

// A namePart is a word of a name as it was printed.
type namePart struct {
	text                   string
	isInitials, isParticle bool
}

func textsOf(parts []namePart) []string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.text
	}
	return texts
}

// ParseName reads "Ida Mörk", "Mörk, Ida", "I. Mörk", "Mörk IB" or a surname alone.
func ParseName(s string) Name {
	name, _ := parseName(s)
	return name
}

// parseName also returns the parts, with the given names first.
func parseName(s string) (Name, []namePart) {
	s = withoutTitlesAndDegrees(s)
	plain, _ := cutSuffix(GivenFirst(s))
	texts := strings.FieldsFunc(plain, func(r rune) bool { return r == ' ' || r == '.' })
	texts = slices.DeleteFunc(texts, func(part string) bool { return len(text.Words(part)) == 0 })
	if len(texts) == 0 {
		return Name{}, nil
	}
	style := styleOf(s, texts)
	// The surname is last, unless initials follow it as in "Mörk IB".
	surname := len(texts) - 1
	if !style.isInitials(texts[0]) {
		for surname > 0 && style.isInitials(texts[surname]) && (style.hasLower || len(texts[surname]) == 1) {
			surname--
		}
	}

	parts := make([]namePart, len(texts))
	for i, part := range slices.Concat(texts[surname+1:], texts[:surname+1]) {
		// "Di Wang" keeps her given name; "van Dyk" has none.
		word := text.Words(part)[0]
		parts[i] = namePart{part, style.isInitials(part), isParticle(word) && (i > 0 || part == word)}
	}
	return Name{Given: givenNames(parts[:len(parts)-1]), Surname: strings.Join(text.Words(texts[surname]), "")}, parts
}

// A nameStyle is how one name was typed, which decides which of its words are initials.
type nameStyle struct {
	hasLower, hasUpper bool
	// family is the words before the comma of "LEE, Ida". They are never initials.
	family []string
	// particle is the "DE" of "DE MARZI E", which is not initials either.
	particle string
}

func styleOf(name string, words []string) nameStyle {
	style := nameStyle{hasLower: strings.ContainsFunc(name, unicode.IsLower), hasUpper: strings.ContainsFunc(name, unicode.IsUpper)}
	name, _ = cutSuffix(name)
	if family, given, _ := strings.Cut(name, ","); strings.ContainsFunc(given, unicode.IsLetter) {
		style.family = strings.Fields(family)
	}
	if !style.hasLower && len(words) > 2 && slices.Contains(particles, strings.ToLower(words[0])) {
		style.particle = words[0]
	}
	return style
}

func (s nameStyle) isInitials(word string) bool {
	if word == s.particle || slices.Contains(s.family, word) {
		return false
	}
	letters := utf8.RuneCountInString(strings.ReplaceAll(word, "-", ""))
	if !s.hasUpper {
		// Typed in a hurry, "munzner t" and "munzner tm" have initials, and "wei li" and "ann ng" have none.
		twoConsonants := letters == 2 && !strings.ContainsAny(text.Fold(word), "aeiouy") && word != "ng"
		return word != strings.ToUpper(word) && (letters == 1 || twoConsonants)
	}
	// In a name set all in capitals, "IDA" is no run of initials.
	inCapitals := word == strings.ToUpper(word) && word != strings.ToLower(word)
	return inCapitals && (letters <= 2 || s.hasLower && letters == 3)
}

func givenNames(parts []namePart) (given []string) {
	for _, part := range parts {
		switch words := text.Words(part.text); {
		case part.isInitials:
			given = append(given, strings.Split(strings.Join(words, ""), "")...)
		case !part.isParticle || !slices.Contains(particles, words[0]):
			given = append(given, words...)
		}
	}
	return given
}

var twoPeople = regexp.MustCompile(`(?i)\s(?:and|&|und|et)\s|;`)

// NamesSeveral reports whether a text may list several people, such as "John Smithers and Kay Jones", or the same with a comma.
func NamesSeveral(s string) bool {
	if IsGroup(s) {
		return false
	}
	plain, _ := cutSuffix(withoutTitlesAndDegrees(text.Tidy(s)))
	before, after, hasComma := strings.Cut(plain, ",")
	if twoPeople.MatchString(plain) || strings.Contains(after, ",") {
		return true
	}
	// "Olmedo Brañas, Nuria" is one, and so are "van der Berg, Jan Peter" and "Olmedo Brañas, N. M.".
	return hasComma && isWholeName(before) && isWholeName(after)
}

// isWholeName reports whether s has two words or more besides its particles, and not only initials.
func isWholeName(s string) bool {
	_, parts := parseName(s)
	parts = slices.DeleteFunc(parts, func(p namePart) bool { return p.isParticle || len(p.text) > 1 && isParticle(text.Fold(p.text)) })
	return len(parts) > 1 && slices.ContainsFunc(parts, func(p namePart) bool { return !p.isInitials })
}
