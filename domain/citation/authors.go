package citation

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	notAName = regexp.MustCompile(`(?i:\bet\.? ?al+(?:ii)?\b|\band others\b|\bu\. ?a\b)\.?|\b(?:Jr|Sr|II|III|2nd|3rd)\b\.?|\([^)]*\)?|…|\. ?\. ?\.`)
	// betweenPeople never stands within a name, as a comma may.
	betweenPeople = regexp.MustCompile(`[;&/]|(?:^|[ ,.])(?:and|AND|und|et) `)
	// namePiece is a word, or an initial with its full stop and any hyphen before it.
	namePiece = regexp.MustCompile(`-?[\pL\pM][\pL\pM\d\p{Sk}'’‐-]*(?: ?\.)?`)
)

// splitAuthors turns a printed list of authors into names of the form "Given Family".
func splitAuthors(list string) []string {
	var authors []string
	mixedCase := strings.ContainsFunc(betweenPeople.ReplaceAllString(notAName.ReplaceAllString(list, ""), ""), unicode.IsLower)
	for _, group := range betweenPeople.Split(notAName.ReplaceAllString(list, " "), -1) {
		var parts []namePart
		for part := range strings.SplitSeq(group, ",") {
			parts = append(parts, readNameParts(part, mixedCase)...)
		}
		for i := 0; i < len(parts); i++ {
			switch p := parts[i]; {
			case i+1 < len(parts) && p.isFamilyOf(parts[i+1], len(parts) == 2 && len(authors) == 0):
				i++
				authors = append(authors, spellName(parts[i].pieces, p.pieces))
			case p.words > 0:
				authors = append(authors, p.wholeName())
			}
		}
	}
	return authors
}

// A namePart is what stands between two commas: a whole name, a family name or given names.
type namePart struct {
	pieces          []piece
	words, initials int // particles such as "van" are neither
}

type piece struct {
	text       string
	isInitials bool
}

// readNameParts returns several parts only where commas were lost, as in "I. Mörk R. Vale".
func readNameParts(s string, mixedCase bool) []namePart {
	var parts []namePart
	var p namePart
	printed := namePiece.FindAllString(s, -1)
	for i, text := range printed {
		next := p.readPiece(text, mixedCase, i == len(printed)-1)
		startsNextName := next.isInitials && p.words > 0 && p.initials > 0 && !p.pieces[len(p.pieces)-1].isInitials
		if startsNextName {
			parts, p = append(parts, p), namePart{}
		}
		p.pieces = append(p.pieces, next)
		if next.isInitials {
			p.initials++
		} else if !inLowerCase(next.text) && !isParticle(next.text, i, len(printed)) {
			p.words++
		}
	}
	if len(p.pieces) > 0 {
		parts = append(parts, p)
	}
	return parts
}

// readPiece tells whether the piece that follows p is a word or initials.
func (p namePart) readPiece(printed string, mixedCase, isLast bool) piece {
	bare := strings.TrimRight(printed, " .")
	hasStop := bare != printed
	letters := utf8.RuneCountInString(strings.ReplaceAll(bare, "-", ""))
	isInitial := letters == 1 && (inUpperCase(bare) || hasStop || bare[0] == '-')
	isShortRun := inUpperCase(bare) && (letters <= 2 || letters == 3 && mixedCase)
	// In "WU J" and "J. LEE" the capitals are a name.
	runMayBeInitials := mixedCase || isLast && !p.onlyInitials()
	switch {
	case isInitial, isShortRun && runMayBeInitials:
		return piece{spellInitials(bare), true}
	case letters == 2 && hasStop && !inLowerCase(bare) && p.words == 0 && !isLast:
		return piece{bare + ".", true} // "Yu." or "Ph."
	}
	return piece{text: bare}
}

func inUpperCase(s string) bool { return s == strings.ToUpper(s) && s != strings.ToLower(s) }
func inLowerCase(s string) bool { return s == strings.ToLower(s) && s != strings.ToUpper(s) }

// isParticle recognises the capitalised start of "Van Dyk" and "De La Rue".
func isParticle(word string, place, words int) bool {
	return place+1 < words && slices.Contains([]string{"van", "von", "de", "del", "der", "den", "la", "le", "el", "al", "st"}, strings.ToLower(word))
}

// spellInitials turns "JH" into "J. H." and "J-H" into "J.-H.".
func spellInitials(letters string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(strings.Split(letters, ""), ". ")+".", "-. ", "-"), " -", "-")
}

func (p namePart) onlyInitials() bool { return p.words == 0 && p.initials > 0 }

// isFamilyOf reports whether p is a family name and next holds the given names that go with it.
func (p namePart) isFamilyOf(next namePart, standAlone bool) bool {
	switch {
	case p.initials > 0 || p.words == 0:
		return false
	case strings.ContainsFunc(p.pieces[0].text, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }):
		return false // these scripts print a name as one word
	case next.onlyInitials():
		return true
	case p.words == 1:
		return next.words <= 2 || standAlone
	}
	return next.words == 1 && (standAlone || !next.pieces[0].isInitials)
}

// wholeName spells "I. Mörk" and "Mörk I" alike.
func (p namePart) wholeName() string {
	family := len(p.pieces)
	for !p.pieces[0].isInitials && p.pieces[family-1].isInitials {
		family--
	}
	return spellName(p.pieces[family:], p.pieces[:family])
}

func spellName(given, family []piece) string {
	var name strings.Builder
	for _, p := range slices.Concat(given, family) {
		if name.Len() > 0 && p.text[0] != '-' {
			name.WriteByte(' ')
		}
		name.WriteString(p.text)
	}
	return name.String()
}
