package paper

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/text"
)

// A place is where and when a publication appeared. Its numbers are 0 when unknown.
type place struct {
	venue               []string
	meeting, numbered   bool // numbered if firstPage is an article's number
	year, volume, issue int
	firstPage, lastPage int
}

var (
	number = regexp.MustCompile(`\d{1,9}`)
	// lostPage is a range whose start a database has replaced by a word: "Suppl-29".
	lostPage = regexp.MustCompile(`^\pL+-\d+$`)
	// articleNumber stands for pages in a journal that has none: "e12724".
	articleNumber = regexp.MustCompile(`^\pL\d{4,}$`)
	// venueNote is what follows a venue's name: a subtitle, a town, the meeting that an issue reports.
	venueNote    = regexp.MustCompile(`(?i)\. ?conference\b.*|[:(\[=].*| [-—] .*`)
	meetingWords = strings.Fields("conf conference congress meeting proc proceedings symp symposium workshop")
)

func readPlace(r Record) place {
	p := place{year: r.Date.Year(), volume: firstNumber(r.Volume), issue: firstNumber(r.Issue), numbered: articleNumber.MatchString(r.Pages)}
	for _, word := range text.Words(venueNote.ReplaceAllString(r.Venue, "")) {
		p.meeting = p.meeting || slices.Contains(meetingWords, word)
		if !slices.Contains(smallWords, word) && !strings.ContainsAny(word, digits) {
			p.venue = append(p.venue, word)
		}
	}
	if pages := number.FindAllString(r.Pages, 2); len(pages) > 0 && !lostPage.MatchString(r.Pages) {
		first, last := pages[0], pages[len(pages)-1]
		// "183-94" ends on page 194.
		p.firstPage, p.lastPage = firstNumber(first), firstNumber(first[:max(len(first)-len(last), 0)]+last)
	}
	return p
}

func firstNumber(s string) int {
	n, _ := strconv.Atoi(number.FindString(s)) // 0 if there is none
	return n
}

// A placeLikeness says how far two places agree, part by part.
type placeLikeness struct {
	venue, volume, issue, pages agreement
	yearsApart                  int // 0 if a year is unknown
	year                        agreement
	bothMeetings                bool
	// sameRange is set if both run over the same pages, which no two papers of a volume do.
	sameRange bool
}

func comparePlaces(a, b place) placeLikeness {
	l := placeLikeness{
		venue:        compareVenues(a.venue, b.venue),
		volume:       compareValues(a.volume, b.volume),
		issue:        compareValues(a.issue, b.issue),
		pages:        compareValues(a.firstPage, b.firstPage),
		year:         compareValues(a.year, b.year),
		bothMeetings: a.meeting && b.meeting,
		sameRange:    a.firstPage == b.firstPage && a.lastPage == b.lastPage && a.lastPage > a.firstPage+1,
	}
	if l.year == conflicts {
		l.yearsApart = max(a.year-b.year, b.year-a.year)
	}
	// Sources differ on whether a cover page counts, and on whether an article has pages or a number.
	pagesOverlap := max(a.firstPage, b.firstPage) <= min(a.lastPage, b.lastPage)
	numberForPages := a.numbered != b.numbered && l.issue != conflicts
	if l.pages == conflicts && (pagesOverlap || numberForPages) {
		l.pages = unknown
	}
	// They also put a supplement's number in place of the volume, and an article's in place of the issue.
	issueForVolume := a.volume == b.issue || b.volume == a.issue
	if l.volume == conflicts && l.year == agrees && issueForVolume {
		l.volume = unknown
	}
	numberForIssue := a.issue == b.firstPage || b.issue == a.firstPage || (a.issue > maxIssue) != (b.issue > maxIssue)
	if l.issue == conflicts && numberForIssue {
		l.issue = unknown
	}
	return l
}

// maxIssue is above the number of issues in the volume of a weekly.
const maxIssue = 99

// samePage reports whether both are the same page of the same volume.
func (l placeLikeness) samePage() bool {
	sameVolume := l.volume == agrees && (l.yearsApart <= 1 || l.venue == agrees)
	sameVenueAndYear := l.venue == agrees && l.year == agrees
	return l.pages == agrees && (sameVolume || sameVenueAndYear)
}

// differ reports whether the places cannot be that of one publication.
func (l placeLikeness) differ() bool {
	switch {
	case l.samePage():
		return false
	case l.pages == conflicts, l.volume == conflicts, l.issue == conflicts && l.pages != agrees:
		return true
	case l.volume == agrees, l.pages == agrees:
		return l.yearsApart > 1
	}
	// A meeting goes by many names, and a paper is seldom given at two in one year.
	return l.year == conflicts || l.venue == conflicts && !l.bothMeetings
}

func compareVenues(a, b []string) agreement {
	switch {
	case len(a) == 0 || len(b) == 0:
		return unknown
	case abbreviates(a, b) || abbreviates(b, a):
		return agrees
	}
	return conflicts
}

// abbreviates reports whether short is long with words cut or left out, or is its initials.
func abbreviates(short, long []string) bool {
	var initials strings.Builder
	rest := short
	for _, word := range long {
		initials.WriteByte(word[0])
		if len(rest) > 0 && strings.HasPrefix(word, rest[0]) {
			rest = rest[1:]
		}
	}
	return len(rest) == 0 || len(short) == 1 && len(long) > 1 && short[0] == initials.String()
}
