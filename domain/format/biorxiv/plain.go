package biorxiv

import (
	"regexp"
	"strings"

	"citewatch/domain/format/markup"
	"citewatch/domain/format/tex"
)

// The servers' typesetting leaves its marks in the text: O_ opens an element and C_ closes it.
var (
	figure        = regexp.MustCompile(`(?s)O_FIG.*?C_FIG|O_TBL.*?C_TBL`)
	smallCapitals = regexp.MustCompile(`[OC]_SCP(?:LOW|CAP)`)
	block         = regexp.MustCompile(`[OMC]_(?:LI|ST_ABS|TEXTBOX|QD|FD|FIG)`)
	namedLetter   = regexp.MustCompile(`\{[A-Za-z]{2,}\}`)
	// boxedLetter is Greek. Other words in square brackets are the authors' own.
	boxedLetter = regexp.MustCompile(`\[((?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|` +
		`mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi|omega))\]`)
	boxedEntity = regexp.MustCompile(`\[(&#?\w+;)\]`)
	signs       = strings.NewReplacer("{+/-}", "±", "{micro}", "µ", "{degrees}", "°", "{middle dot}", "·",
		"{superscript 2}", "²", "{superscript 3}", "³", "[~]", "~")
	// gluedHeading starts a paragraph and runs into its first word, as in "ResultsBreast cancer" and "METHODSWe".
	gluedHeading = regexp.MustCompile(`(?m)^( *(?:[\pL/&,-]+ ){0,4}(?i:(?:` + headingEnds + `)s?))(\p{Lu}.?|\d)`)
)

const headingEnds = `abstract|aim|background|conclusion|context|design|discussion|exposure|finding|funding|highlight|` +
	`importance|interpretation|intervention|introduction|measure|method|methodology|motivation|objective|outcome|participant|point|` +
	`purpose|rationale|registration|relevance|result|setting|significance|statement|summary|teaser|availability|implementation`

// plainAbstract is plain for a text that may have headings.
func plainAbstract(s string) string {
	return plain(gluedHeading.ReplaceAllStringFunc(block.ReplaceAllString(figure.ReplaceAllString(s, " "), " "), withColon))
}

func plain(s string) string {
	if s == "NA" {
		return ""
	}
	s = block.ReplaceAllString(figure.ReplaceAllString(s, " "), " ")
	s = boxedEntity.ReplaceAllString(smallCapitals.ReplaceAllString(s, ""), "$1")
	s = boxedLetter.ReplaceAllString(signs.Replace(s), "{$1}")
	return markup.Text(namedLetter.ReplaceAllStringFunc(s, letterNamed))
}

// withColon parts a glued heading from its paragraph. After one in capitals, more capitals are more of the same word.
func withColon(glued string) string {
	parts := gluedHeading.FindStringSubmatch(glued)
	heading, start := parts[1], parts[2]
	if heading == strings.ToUpper(heading) && start == strings.ToUpper(start) && !strings.HasPrefix(start, "A ") {
		return glued
	}
	return heading + ": " + start
}

// letterNamed reads "{beta}", whose names are TeX's.
func letterNamed(braced string) string {
	command := `\` + strings.Trim(braced, "{}")
	if letter := tex.Text(command); letter != command && strings.TrimSpace(letter) != "" {
		return letter
	}
	return braced
}
