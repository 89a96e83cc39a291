// Package tex turns the TeX in titles, names and abstracts into Unicode.
package tex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var (
	commandName = regexp.MustCompile(`(?s)^\\([a-zA-Z]+|.?)`)
	// The argument of an accent is a letter, a special letter or another accent, in any number of braces.
	accentArgument = regexp.MustCompile(`^[ {]*(?:\pL|\\[a-zA-Z'^"~=.` + "`" + `])`)
	formula        = regexp.MustCompile(`(?s)^(?:\$\$.+?\$\$|\$(?:\\.|[^\\$])+\$)`)
	parenthesized  = regexp.MustCompile(`^\\\(((?:[^\\]|\\[^()])+)\\\)`)
	twoPrices      = regexp.MustCompile(`^\$\d[^$^_=]*[ (/-]\$\d`)
	singleQuoted   = regexp.MustCompile("^`[^`' ][^`']*'")
	address        = regexp.MustCompile(`^(?:https?://|www\.|10\.\d{4,9}/)(?:\\~\{\}|[^\s{}'])+`)
	addressEscapes = strings.NewReplacer(`\~{}`, "~", `\~`, "~", `\_`, "_", `\%`, "%", `\&`, "&", `\#`, "#")
)

// Text returns s with its accents, special letters, escapes, dashes, quotes, ties, braces
// and font commands resolved. Formulas between dollar signs, web addresses and commands
// that it does not know stay as they are, so it is safe on text that may not be TeX.
func Text(s string) string {
	r := reader{source: s, partner: pairBraces(s)}
	for r.at < len(s) {
		r.step()
	}
	return r.out.String()
}

// pairBraces maps the position of each balanced brace to that of its partner.
func pairBraces(s string) map[int]int {
	partner := map[int]int{}
	var open []int
	for i := 0; i < len(s); i++ {
		switch last := len(open) - 1; {
		case s[i] == '\\':
			i++
		case s[i] == '{':
			open = append(open, i)
		case s[i] == '}' && last >= 0:
			partner[i], partner[open[last]] = open[last], i
			open = open[:last]
		}
	}
	return partner
}

type reader struct {
	source  string
	at      int
	partner map[int]int
	out     strings.Builder
	marks   []rune // accents that wait for their letter, the outermost first
	// Apostrophes close a quotation only if one is open; elsewhere they are primes.
	inSingleQuotes, inDoubleQuotes bool
}

func (r *reader) rest() string { return r.source[r.at:] }

// replace prints s in place of the next n bytes.
func (r *reader) replace(n int, s string) {
	r.at += n
	if len(r.marks) > 0 && s != "" {
		slices.Reverse(r.marks)
		s = norm.NFC.String(strings.NewReplacer("ı", "i", "ȷ", "j").Replace(s) + string(r.marks))
		r.marks = nil
	}
	r.out.WriteString(s)
}

func (r *reader) keep(n int) { r.replace(n, r.rest()[:n]) }

func (r *reader) skipSpaces() { r.at = len(r.source) - len(strings.TrimLeft(r.rest(), " ")) }

// group takes the braced argument that comes next, if one does.
func (r *reader) group() (content string, ok bool) {
	end := r.partner[r.at]
	if end <= r.at {
		return "", false
	}
	content, r.at = r.source[r.at+1:end], end+1
	return content, true
}

func (r *reader) step() {
	rest := r.rest()
	before, _ := utf8.DecodeLastRuneInString(r.source[:r.at])
	startsWord := r.at == 0 || unicode.IsSpace(before) || strings.ContainsRune("([{", before)
	_, isPairedBrace := r.partner[r.at]
	switch {
	case isPairedBrace:
		r.at++
	case rest[0] == '\\':
		r.command()
	case rest[0] == '$' && !twoPrices.MatchString(rest):
		r.keep(max(1, len(formula.FindString(rest))))
	case !unicode.IsLetter(before) && address.MatchString(rest):
		link := address.FindString(rest)
		r.replace(len(link), addressEscapes.Replace(link))
	case rest[0] == '~' && !startsWord && isTie(before, rest[1:]):
		r.replace(1, " ")
	case rest[0] == '-':
		r.dash(startsWord)
	default:
		r.quoteOrCharacter(startsWord)
	}
}

// isTie tells "Fig.~3" from the tilde of "10~20", "=~5" and "/~vale".
func isTie(before rune, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	isRange := (unicode.IsDigit(before) || before == '%') && unicode.IsDigit(next)
	return after != "" && !isRange && !strings.ContainsRune("/=<>", before)
}

func (r *reader) dash(startsWord bool) {
	after := strings.TrimLeft(r.rest(), "-")
	next, _ := utf8.DecodeRuneInString(after)
	isOption := startsWord && unicode.IsLetter(next)
	switch n := len(r.rest()) - len(after); {
	case n == 3:
		r.replace(n, "—")
	case n == 2 && !isOption && next != '>':
		r.replace(n, "–")
	default:
		r.keep(n)
	}
}

func (r *reader) quoteOrCharacter(startsWord bool) {
	rest := r.rest()
	_, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "``"):
		r.inDoubleQuotes = true
		r.replace(2, "“")
	case r.inDoubleQuotes && strings.HasPrefix(rest, "''"):
		r.inDoubleQuotes = false
		r.replace(2, "”")
	case r.inDoubleQuotes && rest[0] == '"':
		r.inDoubleQuotes = false
		r.replace(1, "”")
	case startsWord && singleQuoted.MatchString(rest):
		r.inSingleQuotes = true
		r.replace(1, "‘")
	case r.inSingleQuotes && rest[0] == '\'':
		r.inSingleQuotes = false
		r.replace(1, "’")
	default:
		r.keep(size)
	}
}

func (r *reader) command() {
	start := r.at
	name := commandName.FindStringSubmatch(r.rest())[1]
	r.at += len(`\`) + len(name)
	symbol := cmp.Or(symbols[name], symbols[strings.TrimPrefix(name, "text")])
	switch {
	case accents[name] != 0 && accentArgument.MatchString(r.rest()):
		r.marks = append(r.marks, accents[name])
		r.at = len(r.source) - len(strings.TrimLeft(r.rest(), " {"))
	case name == "~" || name == "^":
		r.replace(0, name)
	case letters[name] != "":
		r.replace(0, letters[name])
		r.skipSpaces()
	case symbol != "":
		r.replace(0, symbol)
		joinsWords := slices.Contains(joiners, name) && !strings.HasSuffix(r.source[:start], " ")
		if joinsWords || name == "textbackslash" {
			r.skipSpaces()
		}
	case slices.Contains(spaces, name):
		r.replace(0, " ")
	case slices.Contains(styles, name):
		if len(name) > 1 && name != "xspace" {
			r.skipSpaces()
		}
	case name == "(":
		r.inlineFormula(start)
	default:
		r.commandWithArguments(name, start)
	}
}

// inlineFormula respells \( … \) with dollar signs.
func (r *reader) inlineFormula(start int) {
	match := parenthesized.FindStringSubmatch(r.source[start:])
	if match == nil {
		r.replace(0, r.source[start:r.at])
		return
	}
	r.at = start
	r.replace(len(match[0]), "$"+match[1]+"$")
}

func (r *reader) commandWithArguments(name string, start int) {
	argument, ok := r.group()
	switch {
	case ok && slices.Contains(silent, name):
	case ok && (name == "url" || name == "path" || name == "doi"):
		r.replace(0, addressEscapes.Replace(argument))
	case ok && name == "ensuremath":
		r.replace(0, "$"+argument+"$")
	default:
		for ok {
			_, ok = r.group()
		}
		r.replace(0, r.source[start:r.at])
	}
}
