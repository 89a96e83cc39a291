package feed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/markup"
	"citewatch/domain/paper"
)

var (
	paragraphEdge = regexp.MustCompile(`(?i)<(?:/?(?:p|div)|br)\b|\bAuthor\(s\):|\bSource:`)
	labelled      = regexp.MustCompile(`(?i)^(publication date|source|journal|citation|authors?|author\(s\)|doi) ?: ?(.*)`)

	// preamble is the citation with which Nature's journals open a description.
	preamble = regexp.MustCompile(`^([^;]{0,80}), Published online: [^;]*; (doi:\S+)\s*`)
	// placeOnly only says where the paper stands: "Bogs, Volume 3, Issue 2", "Bogs, EarlyView" or "Bogs 3(2): 1-9".
	placeOnly = regexp.MustCompile(`(?i)^(?:(.{0,120}?)[,.] )?(?:vol(?:ume|\.) ?\d+|earlyview|ahead of print|accepted article).{0,80}$|` +
		`^(\pL[^.:]{1,120}?) \d+ ?(?:\([\w -]+\))?: ?e?\d+(?:[-–]\d+)?$`)
	// heading is the word above an abstract, which may be all that there is of it.
	heading = regexp.MustCompile(`^(?:Abstract|ABSTRACT)(?:[:.] ?|$| (\p{Lu}))`)
	// filler is a link to a form of the paper, or a stop that is left of an empty field.
	filler = regexp.MustCompile(`(?i)^(?:html|xml|pdf|full text|read more|\pP*)$`)

	// bylineIn is "Ida Mörk and Rui Vale in Proceedings of…".
	bylineIn   = regexp.MustCompile(`^(.+?) in (\p{Lu}.*[^.])$`)
	venueWord  = regexp.MustCompile(`\b(?:Proceedings|Journal|Transactions|Findings|Conference|Workshop|Volume)\b`)
	personName = regexp.MustCompile(`^\p{Lu}\S*(?: (?:\p{Lu}\S*|v[ao]n|d[aeiou][lnrs]?|l[ae]|te[nr]|bin|al|el)){0,4} (?:\pL+['’-])?\p{Lu}\S*$`)
)

// describe fills in what the item says only in its descriptions. The first that has any prose left is the abstract.
func (e entry) describe(record *paper.Record) {
	for _, description := range slices.Concat(e.DCDescriptions, e.Summaries, e.Descriptions, e.Encoded, e.Contents) {
		var prose []string
		for _, paragraph := range paragraphs(string(description)) {
			if prose == nil {
				paragraph = heading.ReplaceAllString(takeCitation(record, paragraph), "$1")
			}
			if takeLabelled(record, paragraph, prose == nil) {
				continue
			}
			if !filler.MatchString(paragraph) && !strings.EqualFold(paragraph, record.Title) {
				prose = append(prose, paragraph)
			}
		}
		record.Abstract = cmp.Or(record.Abstract, strings.Join(prose, " "))
	}
}

// paragraphs marks the edges before it removes the markup, in which an element may span several of them.
func paragraphs(html string) []string {
	const edge = "\ue000" // of private use, so in no text
	var all []string
	for paragraph := range strings.SplitSeq(markup.Text(paragraphEdge.ReplaceAllString(html, edge+"$0")), edge) {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
			all = append(all, paragraph)
		}
	}
	return all
}

// takeLabelled reads a paragraph such as "Authors: Ida Mörk". Within an abstract, "Source:" is not the journal.
func takeLabelled(record *paper.Record, paragraph string, beforeProse bool) bool {
	match := labelled.FindStringSubmatch(paragraph)
	if match == nil {
		return false
	}
	switch label, value := strings.ToLower(match[1]), match[2]; {
	case label == "doi":
		doi, _, _ := strings.Cut(value, ", ")
		id := paper.ParseAs(paper.DOI, doi)
		*record = record.WithID(id)
		return id != ""
	case strings.HasPrefix(label, "author"):
		return takeAuthors(record, byline.SplitPrinted(value), beforeProse)
	case !beforeProse:
		return false
	case label == "publication date":
		date, _ := paper.ParseDate(value)
		record.Date = cmp.Or(record.Date, date)
	default:
		record.Venue = cmp.Or(record.Venue, journalOf(value))
	}
	return true
}

// takeCitation reads what may stand above an abstract without a label, and returns the rest of the paragraph.
func takeCitation(record *paper.Record, paragraph string) string {
	if labelled.MatchString(paragraph) {
		return paragraph
	}
	if match := preamble.FindStringSubmatch(paragraph); match != nil {
		record.Venue = cmp.Or(record.Venue, match[1])
		*record = record.WithID(paper.ParseID(match[2]))
		return paragraph[len(match[0]):]
	}
	if match := bylineIn.FindStringSubmatch(paragraph); match != nil {
		names := byline.SplitGivenFirst(match[1])
		if (len(names) > 1 || venueWord.MatchString(match[2])) && takeAuthors(record, names, false) {
			record.Venue = cmp.Or(record.Venue, match[2])
			return ""
		}
	}
	if match := placeOnly.FindStringSubmatch(paragraph); match != nil {
		record.Venue = cmp.Or(record.Venue, match[1], match[2])
		return ""
	}
	if names, found := strings.CutPrefix(paragraph, "by "); found && takeAuthors(record, byline.SplitGivenFirst(names), false) {
		return ""
	}
	return paragraph
}

// takeAuthors reports whether names are a byline. Unless that is certain, most must look like people's.
func takeAuthors(record *paper.Record, names []string, certain bool) bool {
	others := slices.DeleteFunc(slices.Clone(names), personName.MatchString)
	if !certain && 3*len(others) >= len(names) {
		return false
	}
	if len(record.Authors) == 0 {
		record.Authors = names
	}
	return true
}
