package paper

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"citewatch/domain/text"
)

var (
	// spelledOut is how a name is written where its letters cannot be.
	spelledOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa", "đ", "dj")

	cyrillic = strings.NewReplacer(
		"а", "a", "б", "b", "в", "v", "г", "g", "д", "d", "е", "e", "ж", "zh", "з", "z",
		"и", "i", "і", "i", "к", "k", "л", "l", "м", "m", "н", "n", "о", "o", "п", "p",
		"р", "r", "с", "s", "т", "t", "у", "u", "ф", "f", "х", "kh", "ц", "ts", "ч", "ch", "ш", "sh",
		"щ", "shch", "ъ", "", "ы", "y", "ь", "", "э", "e", "є", "e", "ю", "yu", "я", "ya")
	// variants are the letters on which ways of transliterating differ.
	variants = strings.NewReplacer("tsch", "ch", "tch", "ch", "kh", "h", "ks", "x", "xander", "xandr", "ksander", "xandr")
	// lostUmlaut is one that was spelled out by some and dropped by others. After a vowel or a q, as in Bauer, it is none.
	lostUmlaut = regexp.MustCompile(`((?:^|[^aeiouq])[aou])e|(a)a`)
	// softVowel is the я, ю or е of Cyrillic: Yudin and Iudin, Tatyana and Tatiana.
	softVowel = regexp.MustCompile(`(^|[^aeiou])[jy]([aeu])`)
	// softEnding takes in -sky, -ski, -skii and -skiy, and Sergey and Sergei.
	softEnding = regexp.MustCompile(`(sk|[a-z]{2}[^aeiouy]e?)(?:iy|ii|ij|yi|yy|y|j)$`)
	offEnding  = regexp.MustCompile(`([a-z]{3}[oe])ff$`)
	// slavicSurname says that a name has probably been transliterated from Cyrillic.
	slavicSurname = regexp.MustCompile(`..(?:[oe]va?|[oe]ff|ina?|sk(?:[iy][iyj]?|a[iy]a)|enko|chuk)$`)
)

// A spelling is a name in plain letters.
type spelling struct {
	given   []string
	surname string
}

// spellingsOf returns a name in the spelling that its transliterations share, and with its umlauts spelled out if that is another.
func spellingsOf(given []namePart, surname string) []spelling {
	spellOut := func(s string) string {
		if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return spelledOut.Replace(norm.NFC.String(strings.ToLower(s)))
		}
		return s
	}
	longGiven := slices.Clone(given)
	for i, part := range longGiven {
		if !part.isInitials {
			longGiven[i].text = spellOut(part.text)
		}
	}
	return slices.Concat(plainSpellings(givenNames(given), surname), plainSpellings(givenNames(longGiven), spellOut(surname)))
}

// plainSpellings writes a name in plain Latin letters. Given names are respelled only beside a Slavic surname,
// and then as a second spelling. Otherwise Xuefeng would become Xufeng, and Khalid would fit the initial H.
func plainSpellings(given []string, printedSurname string) []spelling {
	surname := latin(strings.Join(text.Words(printedSurname), ""))
	plain := spelling{make([]string, len(given)), plainSurname(surname)}
	for i, name := range given {
		plain.given[i] = latin(name)
	}
	if !slavicSurname.MatchString(surname) {
		return []spelling{plain}
	}
	respelled := spelling{slices.Clone(plain.given), plain.surname}
	for i, name := range respelled.given {
		respelled.given[i] = respell(name)
	}
	return []spelling{plain, respelled}
}

func latin(name string) string {
	if name != "" && name[0] >= utf8.RuneSelf {
		return cyrillic.Replace(name)
	}
	return name
}

// plainSurname returns the spelling that the variants of a surname share. Short names stay as they are, or Xue would become Xu.
func plainSurname(name string) string {
	const shortest = 5
	switch rest, isMac := strings.CutPrefix(name, "mac"); {
	case name == "lv", name == "lyu":
		return "lue" // Lü
	case len(name) < shortest:
		return name
	case isMac && len(name) > shortest+1:
		name = "mc" + rest
	}
	if strings.Contains(name, "ue") || strings.Contains(name, "oe") || strings.Contains(name, "ae") || strings.Contains(name, "aa") {
		name = lostUmlaut.ReplaceAllString(name, "$1$2")
	}
	return respell(name)
}

// respell brings the transliterations of a folded name together.
func respell(name string) string {
	name = variants.Replace(name)
	if strings.ContainsAny(name, "jy") && name[0] != 'j' {
		name = softVowel.ReplaceAllString(name, "${1}i$2")
	}
	if rest, found := strings.CutPrefix(name, "ie"); found {
		name = "e" + rest // Yevgeny and Evgeny
	}
	if name == "" || !strings.ContainsAny(name[len(name)-1:], "fijy") {
		return name
	}
	return offEnding.ReplaceAllString(softEnding.ReplaceAllString(name, "${1}i"), "${1}v")
}
