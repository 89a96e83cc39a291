package article

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"citewatch/domain/format/pdf/layout"
)

var (
	aside = regexp.MustCompile(`\([^)]*\)|\{[^}]*\}|[^ ,]*@[^ ,]*|^(?i:by |authors? ?:)|\b(?:Dr|Prof|Mrs?)\b\.?|` +
		`\b(?:(?:Senior|Student|Graduate|Life|Associate) )*(?:Member|Fellow),? IEEE|` +
		`\b(?:Jr|Sr|II|III|Ph\.? ?D|[MB]Sc|MPH|MBBS|DPhil|DVM|DDS|PharmD|F[RA]C[A-Z]+)\b\.?|, ?(?:M\.?D|M\.?S|RN|[MB][AS])\b\.?`)
	nameSeparator = regexp.MustCompile(`(?:^|\s)(?:and|AND|And|und|et)(?:\s|$)|''|[^\pL\pM .'’-]+`)
	institution   = regexp.MustCompile(`(?i)universi|\b(?:univ|dept|inst|labs?|inc|ltd|llc|gmbh|corp|school|college|cent(?:er|re|ro)|` +
		`hospital|clinic|academy|faculty|division|museum|ministry|agency|council|foundation|corporation|company|research|cnrs|inria|` +
		`google|microsoft|ibm|deepmind|openai|facebook|amazon|nvidia)\b|d[eé]part[ae]?ment|dipartimento|in?stitu|laborat|pol[iy]te[ck]|[eé]cole\b`)
	// notName matches the capitalised words of addresses, subjects and labels.
	notName = regexp.MustCompile(`(?i)\b(?:sciences?|engineering|technolog\w+|comput\w+|mathemat\w+|physics|chemistry|biology|medicine|medical|` +
		`informati\w+|systems|studies|statistics|economics|national|international|state|states|united|kingdom|republic|usa|uk|street|road|avenue|` +
		`box|campus|editors?|edited|received|accepted|published|submitted|correspond\w+|authors?|e-?mail|abstract|keywords?|introduction|` +
		`article|journal|copyright|commons|licen[sc]e|access|version|january|february|september|october|november|december)\b`)
	connectives = strings.Fields(`of for the with from in on into by at via using and its their our is are what why towards through between under`)
	// pageRange shows that "Z. Phys." is a journal.
	pageRange = regexp.MustCompile(`\d{2}[–-]\d+ \(\d{4}\)|\(\d{4}\),? \d`)
	particles = strings.Fields(`van von der den de del della di da das do dos du la le ter ten bin ibn al el y e zu`)
)

// bylineText spells a line with commas for the marks and gaps that may part its names.
func bylineText(line layout.Line) string {
	line.Spans = line.Spans[:affiliationStart(line)]
	var cells []string
	for _, cell := range line.Cells() {
		cells = append(cells, cell.Spell(func(_, _ string) string { return "," }))
	}
	return strings.Join(cells, ",")
}

// affiliationStart returns the index of the span at which smaller type follows a name and its comma, or the number of spans.
func affiliationStart(line layout.Line) int {
	first := line.Spans[0]
	for i, span := range line.Spans {
		if i == 0 {
			continue
		}
		before := line.Spans[i-1]
		isSmallText := !span.Raised && span.Size < smallerType*first.Size && strings.ContainsFunc(span.Text, unicode.IsLower)
		afterComma := strings.HasPrefix(span.Text, ",") || strings.HasSuffix(before.Text, ",") && !before.Raised
		if isSmallText && afterComma {
			return i
		}
	}
	return len(line.Spans)
}

func hasAffiliation(line layout.Line) bool { return affiliationStart(line) < len(line.Spans) }

// namesIn returns the people in a byline, up to any affiliation. It returns none if s is something else.
func namesIn(s string) []string {
	if isProse(s, minNoteWords) || pageRange.MatchString(s) {
		return nil
	}
	var names []string
	others := 0
	for _, part := range nameSeparator.Split(aside.ReplaceAllString(s, ","), -1) {
		words := strings.Fields(strings.TrimLeft(part, " .-'’"))
		if institution.MatchString(part) {
			break
		}
		switch {
		case len(letters(part)) < 3:
			// A mark that is not raised, or the initial of a name that the line breaks.
		case isName(words, len(names) > 0):
			names = append(names, properName(words))
		case len(names) == 0:
			return nil
		default:
			others += len(words)
		}
	}
	if others > 2*len(names) {
		return nil
	}
	return names
}

// isName is lenient within a list of names, where a surname may have lost its capital.
func isName(words []string, inList bool) bool {
	const maxWords, maxSpelledOut = 6, 4
	if len(words) < 2 || len(words) > maxWords || notName.MatchString(strings.Join(words, " ")) {
		return false
	}
	spelledOut := 0
	for i, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case slices.Contains(particles, word):
		case slices.Contains(connectives, strings.ToLower(word)) && (!inList || word == strings.ToLower(word)):
			return false
		case unicode.IsLower(first) && !strings.ContainsFunc(word, unicode.IsUpper) && (!inList || i == 0 || len(words) > 2):
			return false
		case len(letters(word)) > 1:
			spelledOut++
		}
	}
	return spelledOut > 0 && spelledOut <= maxSpelledOut
}

func properName(words []string) string {
	name := strings.Join(words, " ")
	if last := words[len(words)-1]; len(last) > 3 && strings.Count(last, ".") == 1 {
		name = strings.TrimSuffix(name, ".")
	}
	if name = strings.TrimRight(name, "'’-"); strings.ContainsFunc(name, unicode.IsLower) {
		return name
	}
	// Each initial of "J.R." keeps its capital.
	parts := strings.Split(name, ".")
	for i, part := range parts {
		parts[i] = cases.Title(language.Und).String(part)
	}
	return strings.Join(parts, ".")
}
