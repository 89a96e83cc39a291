package webpage

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"citewatch/domain/format/reply"
	"citewatch/domain/text"
)

// evidence ranks the reasons for taking some text to be a title.
type evidence int

const (
	none     evidence = iota
	sentence          // it reads like one
	setOff            // it is quoted, linked, bold or a heading
	marked            // the markup calls it one
)

type guess struct {
	text     string
	evidence evidence
}

// title returns the best guess in the entry, from the narrowest scope among equals.
func (e entry) title() guess {
	var best guess
	for _, s := range e {
		if g := s.title(); g.evidence > best.evidence {
			best = g
		}
	}
	return best
}

var (
	quoted = regexp.MustCompile(`[“"]([^“”"\n]{10,})[”"]`)
	// sentenceEnd leaves the full stop of an initial alone.
	sentenceEnd = regexp.MustCompile(`([\p{Ll}\d)]|\p{Lu}{2})\. |\(?\b(?:19|20)\d\d[a-z]?\)[.:,]? |\n`)
)

func (s scope) title() guess {
	if titles := s.titlesBy(isMarkedTitle); len(titles) > 0 {
		return guess{titles[0], marked}
	}
	lines := linesOf(s...)
	candidates := s.titlesBy(isHeading)
	for _, quotation := range quoted.FindAllStringSubmatch(lines, -1) {
		candidates = append(candidates, asTitle(quotation[1]))
	}
	candidates = append(append(candidates, s.titlesBy(isAnchor)...), s.titlesBy(isBold)...)
	if titles := reply.Distinct(candidates); len(titles) > 0 {
		return guess{titles[0], setOff}
	}
	for part := range strings.Lines(sentenceEnd.ReplaceAllString(lines, "$1\n")) {
		if title := asTitle(leadingAuthors.ReplaceAllString(text.Tidy(part), "")); title != "" && !isNames(title) && !venue.MatchString(title) {
			return guess{title, sentence}
		}
	}
	return guess{evidence: none}
}

// titlesBy returns the different titles in the outermost elements of some kind.
func (s scope) titlesBy(isKind func(*html.Node) bool) []string {
	var titles []string
	s.walk(func(n *html.Node) bool {
		if !isKind(n) {
			return true
		}
		switch content := textOf(n); {
		case section.MatchString(content):
		case isMarkedTitle(n):
			titles = append(titles, trimTitle(content))
		case isHeading(n), !isNames(content) && !venue.MatchString(content):
			titles = append(titles, asTitle(content))
		}
		return false
	})
	return reply.Distinct(titles)
}

var otherTitleClass = regexp.MustCompile(`(?:sub|section|page|post|site|journal|book|venue|container|source|year)[-_]*title`)

func isMarkedTitle(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	class := strings.ToLower(attribute(n, "class"))
	return n.Data == "papertitle" || strings.Contains(class, "title") && !otherTitleClass.MatchString(class)
}

func isHeading(n *html.Node) bool { return is(n, headings...) }
func isAnchor(n *html.Node) bool  { return is(n, "a") }
func isBold(n *html.Node) bool    { return is(n, "b", "strong", "cite") }

const (
	nameWord = `(?:\p{Lu}[\pL'’.-]*|van|von|de[rnl]?|d[aiu]|l[ae])[*†‡]*`
	name     = nameWord + `(?: ` + nameWord + `){0,3}`
	initials = `(?:\p{Lu}\.[ -]?)+`
)

var (
	names = regexp.MustCompile(`^` + name + `(?:(?:[,;] |,? (?:and|&) )` + name + `)*(?:,? et al\.?|,? and others)?[,.]?$`)
	// leadingAuthors matches "I. Mörk and R. Vale, " and "Mörk, I., Vale, R. ", which no sentence end sets off.
	leadingAuthors = regexp.MustCompile(`^(?:(?:and |& )?(?:` + initials + nameWord + `(?:[,:] | (?:and|&) )|` +
		nameWord + `, ` + initials + `[,;:]? ?))+`)
	venue = regexp.MustCompile(`(?i)^(?:in|to appear|accepted|submitted|published|under review)\b.*\d|` +
		`\b(?:proceedings|journal|conference|symposium|workshop|transactions|preprint|award)\b`)
	section = regexp.MustCompile(`(?i)^(?:\d{4}|(?:[\pL-]+ ){0,3}(?:publications|papers|preprints|articles))$`)
	// labelWords say what a link is, not what it is about.
	labelWords = regexp.MustCompile(`(?i)\b(?:https?://\S+|www\.\S+|10\.\d{4}\S+|arxiv\S*|\S+\.pdf|\d+|pdf|html|doi|paper|preprint|abstract|` +
		`full|text|version|download|view|read|more|link|here|click|project|page|website|code|video|slides|poster|bibtex|` +
		`publisher|official|open|access|free|final|accepted|manuscript|article|online|other|[km]b|the|this|on|at|in|to|of)\b`)
)

// isNames reports whether s could be one person's name or a list of them.
func isNames(s string) bool {
	return strings.Contains(s, " ") && names.MatchString(s) && saysEnough(s, 2)
}

// asTitle returns s as a title, or "" if it says too little or too much to be one.
func asTitle(s string) string {
	const fewestWords, mostCharacters = 3, 400
	if s = trimTitle(s); utf8.RuneCountInString(s) > mostCharacters || !saysEnough(s, fewestWords) {
		return ""
	}
	return s
}

func saysEnough(s string, words int) bool {
	return len(text.Words(labelWords.ReplaceAllString(s, ""))) >= words
}

var titleTrimmings = regexp.MustCompile(`(?i)^(?:title:|\[\w+\]|\s)+|(?:\[[^\]]{0,20}\]|\(pdf\)|[\s.,;:])+$`)

func trimTitle(s string) string {
	s = titleTrimmings.ReplaceAllString(text.Tidy(s), "")
	if match := quoted.FindStringSubmatch(s); match != nil && match[0] == s {
		return strings.TrimRight(match[1], ".,")
	}
	return s
}
