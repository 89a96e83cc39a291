package citation

import (
	"cmp"
	"regexp"
	"strings"

	"citewatch/domain/paper"
)

var (
	// printedDOI allows the spaces that line breaks leave after a slash or a hyphen, and after a
	// full stop if what follows is no ordinary word, year or page number.
	printedDOI = regexp.MustCompile(`(?:^|[^\d.]|\D\.)(10 ?\. ?\d{4,9} ?(?:[/_-] |\. (?:0\d|\d{5,}|\d+[./-]\w|[a-z]+[.-]?\d)|[^\s\[])+)`)
	// afterDOI is what styles print after a DOI, for when the space between them was lost.
	afterDOI     = regexp.MustCompile(`(?i)[.,;(]+(?:(?:arxiv|doi|pmid|pmcid|pubmed|epub|url|issn|isbn|(?:url)?https?)\b.*|\(\d{4}\)\W*)$`)
	printedArXiv = regexp.MustCompile(`(?i)(?:arxiv(?:\.org)?(?: preprint| e-prints?)?[ :.,/]*` +
		`(?:abs/|pdf/|[a-z-]{2,16}(?:\.[a-z]{2})?/)?|\babs/) ?(\d{4}\. ?\d{4,5})|` +
		`\b((?:astro-ph|cond-mat|gr-qc|(?:hep|nucl)-[a-z]{2,3}|math-ph|quant-ph|q-bio|physics|math|nlin|cs)(?:\.[a-z]{2})? ?/ ?\d{7})\b`)
	printedPMID = regexp.MustCompile(`(?i)(?:\bpmid|\bpubmed(?: id)?|pubmed\.ncbi\.nlm\.nih\.gov)[ :/]+(\d{4,9})\b`)
)

// addIdentifiers sets the identifiers that entry prints.
func addIdentifiers(ref *paper.Reference, entry string) {
	find := func(pattern *regexp.Regexp) string {
		if match := pattern.FindStringSubmatch(entry); match != nil {
			return strings.ReplaceAll(cmp.Or(match[1:]...), " ", "")
		}
		return ""
	}
	ref.ArXiv = paper.ParseAs(paper.ArXiv, find(printedArXiv)).Value()
	ref.PMID = paper.ParseAs(paper.PMID, find(printedPMID)).Value()
	if id := paper.ParseID(afterDOI.ReplaceAllString(find(printedDOI), "")); id.Scheme() == paper.DOI {
		ref.DOI = id.Value()
		if strings.Contains(strings.ToLower(entry), "/"+ref.DOI) {
			ref.DOI = paper.ParseAs(paper.DOI, paper.WithoutView(ref.DOI)).Value() // it ends an address
		}
	}
}
