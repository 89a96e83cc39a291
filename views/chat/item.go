package chat

import (
	"cmp"
	"slices"
	"strings"

	"citewatch/domain/format/tex"
	"citewatch/domain/inbox"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/text"
	"citewatch/domain/text/excerpt"
	"citewatch/views/route"
	"citewatch/views/words"
)

// An item is a paper as a post tells of it. Each field is plain text on one line.
type item struct {
	title, link, byline, adds, reason string
	alert                             inbox.PublishedAlert
}

// How many characters of a field are shown. Together they keep one item within every service's limits.
const (
	titleLength   = 300
	authorsLength = 150
	venueLength   = 100
	reasonLength  = 200
	// nameLength is for what a reason or a heading names.
	nameLength = 100
)

// line returns text on one line, cut to a limit.
func line(s string, limit int) string { return text.Shorten(text.Tidy(s), limit) }

func quoted(name string) string { return "“" + line(name, nameLength) + "”" }

func itemOf(a inbox.PublishedAlert, baseURL string) item {
	byline := slices.Concat(words.Warnings(a.Paper), []string{line(words.Authors(a.Authors), authorsLength), line(a.Venue, venueLength), a.Date.Label()})
	return item{
		alert:  a,
		title:  cmp.Or(line(words.Title(a.Title), titleLength), "A paper without a title"),
		link:   cmp.Or(webLink(a.Link), webLink(baseURL+route.Work(a.WorkID))),
		byline: words.Dotted(byline...),
		adds:   line(tex.Readable(excerpt.Of(a.Abstract)), excerpt.MaxLength),
		reason: line(reasonFor(a), reasonLength),
	}
}

// generalReasons give each kind of reason without naming a paper, a person or a page.
var generalReasons = map[profile.Kind]string{
	profile.Keywords: "Matches the profile's keywords",
	profile.Citation: "Cites a tracked paper",
	profile.Citers:   "Cites a followed author",
	profile.Author:   "By a followed author",
	profile.URL:      "New on a watched page",
	profile.Seed:     "Close to what the profile is about",
}

// reasonFor gives the strongest reason, a hit before a suggestion. Its readers are not the profile's user, so it says no "you".
// It never names a watched page, whose address may hold a key, nor the description, nor a paper that the user has liked or saved.
func reasonFor(a inbox.PublishedAlert) string {
	r := a.Reasons[max(0, slices.IndexFunc(a.Reasons, func(r inbox.Reason) bool { return r.Kind != profile.Seed }))]
	title := quoted(words.Title(r.Title))
	switch {
	case r.Kind == profile.Keywords && len(r.Evidence) > 0:
		// What is said of a purpose leads into a quotation, for which there is no room.
		if found, _, _ := strings.Cut(words.Matched(r.Evidence).Sentence.String(), "; on "); found != "Has " {
			return found
		}
	case r.Kind == profile.Author && r.Author != "":
		return "By " + followed(r)
	case r.Kind == profile.Citers && r.Author != "":
		return "Cites a paper by " + followed(r)
	case r.Kind == profile.Citation && r.Title != "":
		return "Cites " + title
	case namesSeed(r) && r.Work != a.WorkID:
		return "Close to " + title
	}
	return generalReasons[r.Kind]
}

// namesSeed is false for a suggestion that is closest to a paper that the user has only liked or saved.
func namesSeed(r inbox.Reason) bool {
	isSeed := r.Likeness == nil || r.Nearest == relevance.Seed
	return r.Kind == profile.Seed && r.Title != "" && r.Work != 0 && isSeed
}

func followed(r inbox.Reason) string {
	if r.Doubtful {
		return line(r.Author, nameLength) + ", or a namesake"
	}
	return line(r.Author, nameLength)
}
