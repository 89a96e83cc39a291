package feed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/markup"
)

var (
	// afterJournal is where a citation goes on from the journal's name, which may have commas of its own.
	afterJournal = regexp.MustCompile(`(?i)(?:[,.;] ?| )(?:vol(?:umes?|\.|\b) ?\d|issues? \d|published online|available online|` +
		`earlyview|ahead of print|\(?(?:19|20)\d\d\b[^\pL]*(?:$|\d|[a-z]{3} \d)|\d+ ?[(:,]|doi:).*`)

	// beforeTitle and afterTitle are what publishers put around a journal's name to make the title of its feed.
	beforeTitle = regexp.MustCompile(`(?i)^(?:sciencedirect publication: |(?:the )?(?:latest|recent|most recent|current|new) ` +
		`(?:articles|issue|results|papers|content) (?:from|of|for|in) |most recent articles: |table of contents(?: for|:) )`)
	afterTitle = regexp.MustCompile(`(?i)[ :|,(\p{Pd}]+(?:(?:latest|recent|most recent|current|new|advance|forthcoming) ` +
		`(?:articles?|issues?|papers|access|content|toc)|table of contents|ahead of print|online first|early view)\)?$`)
	// publisherFirst is Atypon's "Publisher: Journal: Table of Contents".
	publisherFirst = regexp.MustCompile(`^[^:]+: (.+: Table of Contents)$`)

	// journalStem is the part of a DOI that one journal's papers tend to share: "10.5555/bogs".
	journalStem = regexp.MustCompile(`^10\.\d+/(?:(?:j|journal)\.)?(?:s\d{5}|[a-z]{2,})`)
)

// journalOf returns the name that a citation starts with, or "" for an address or an identifier.
func journalOf(citation string) string {
	if strings.Contains(citation, "://") || strings.HasPrefix(citation, "urn:") || strings.HasPrefix(citation, "10.") {
		citation, _, _ = strings.Cut(citation, ":")
		if !afterJournal.MatchString(citation) {
			return ""
		}
	}
	return afterJournal.ReplaceAllString(citation, "")
}

// venue returns the journal that an item names in a field. Some publishers repeat the paper's title there.
func (e entry) venue(title string) string {
	for _, field := range slices.Concat(e.Journals, e.JournalTitles) {
		if name := markup.Text(string(field)); name != "" && !strings.EqualFold(name, title) {
			return name
		}
	}
	return journalOf(markup.Text(e.DCSources.first()))
}

// journal returns the one journal whose feed this is, or "". The title of a blog or a saved search
// is no venue, so the title counts only where something shows that it is a journal's.
func (c channel) journal(items []Item) string {
	title := markup.Text(c.Titles.first())
	name := beforeTitle.ReplaceAllString(afterTitle.ReplaceAllString(publisherFirst.ReplaceAllString(title, "$1"), ""), "")
	titledAsJournal := name != title && slices.ContainsFunc(items, isPaper)
	declaredJournal := c.ISSNs.first() != "" || strings.Contains(c.Generators.first(), "Open Journal Systems")
	if !titledAsJournal && !declaredJournal && !shareJournalStem(items) {
		name = ""
	}
	return cmp.Or(markup.Text(c.Journals.first()), name)
}

func isPaper(item Item) bool { return item.Record.DOI != "" || len(item.Record.Authors) > 0 }

func shareJournalStem(items []Item) bool {
	const enoughItems = 3
	if len(items) < enoughItems {
		return false
	}
	stem := journalStem.FindString(items[0].Record.DOI)
	return stem != "" && !slices.ContainsFunc(items, func(item Item) bool { return journalStem.FindString(item.Record.DOI) != stem })
}
