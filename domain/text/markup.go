package text

import (
	"regexp"
	"slices"
	"strings"
)

// styleCommands and styleTags set how words look, and are not words themselves.
var (
	styleCommands = strings.Fields(`bf bm boldsymbol ce emph it mathbb mathbf mathcal mathit mathrm mathsf mathtt rm text textbf
		textit textrm textsc textsf textsubscript textsuperscript texttt underline`)
	styleTags = strings.Fields(`b em i inf sub sup`)

	markup = `[$_^{}]|\\[()]|\\(?:` + strings.Join(styleCommands, "|") + `)\b ?|</?(?i:` + strings.Join(styleTags, "|") + `)>`
	// anyMarkup takes in the backslash of a command that is a word, such as \alpha.
	anyMarkup = regexp.MustCompile(markup + `|\\$`)
)

// isMarkupName reports whether a run of letters in s is the name of a style's command or tag.
func isMarkupName(s string, start, end int) bool {
	if s[start-1] == '\\' {
		return slices.Contains(styleCommands, s[start:end])
	}
	inTag := end < len(s) && s[end] == '>' && (s[start-1] == '<' || strings.HasSuffix(s[:start], "</"))
	return inTag && slices.Contains(styleTags, strings.ToLower(s[start:end]))
}

func withoutMarkup(between string) string {
	if !strings.ContainsAny(between, `$_^{}\<`) {
		return between
	}
	return anyMarkup.ReplaceAllString(between, "")
}

func isOnlyMarkup(between string) bool { return withoutMarkup(between) == "" }

var closingMarkup = regexp.MustCompile(`^(?:\}|</(?i:` + strings.Join(styleTags, "|") + `)>)+`)

// WholeSpan widens a stretch of s that starts or ends within a short formula or a tag, so that it can be shown by itself.
func WholeSpan(s string, start, end int) (int, int) {
	const reach = 60 // bytes
	from := max(0, start-reach)
	if open := strings.LastIndexByte(s[from:start], '$'); open >= 0 && inFormula(s, start) {
		start = from + open
	}
	if closing := strings.IndexByte(s[end:min(len(s), end+reach)], '$'); closing >= 0 && inFormula(s, end) {
		return start, end + closing + 1
	}
	if strings.ContainsAny(s[start:end], "<{") {
		end += len(closingMarkup.FindString(s[end:]))
	}
	return start, end
}

// inFormula reports whether a place of s follows an odd number of dollar signs in a paragraph that has them in pairs.
func inFormula(s string, at int) bool {
	before := s[strings.LastIndexByte(s[:at], '\n')+1 : at]
	after, _, _ := strings.Cut(s[at:], "\n")
	return strings.Count(before, "$")%2 == 1 && strings.Count(after, "$")%2 == 1
}
