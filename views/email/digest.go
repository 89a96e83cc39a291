// Package email writes the messages that citewatch sends, as HTML and as plain text.
package email

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/a-h/templ"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/relevance"
	"citewatch/domain/text"
	"citewatch/views/route"
	"citewatch/views/words"
)

// A Digest is the email that carries a user's pending alerts.
type Digest struct {
	BaseURL string
	User    account.User
	ID      inbox.DigestID
	delivery.Contents
}

// How much one email shows. The app has the rest.
const (
	troublesShown = 10
	quietShown    = 20
)

// How many characters of a subject line are kept, and how many profiles it names.
const (
	subjectLength       = 100
	subjectTitleLength  = 90  // which follows "New paper: "
	noticeSubjectLength = 150 // since what happened comes after the paper's title
	profilesInSubject   = 3
)

// maxHTML lies under the 102 kB at which Gmail clips a message, with room for the encoding.
const maxHTML = 80_000

// Message renders the digest. One with unusually long titles or links shows fewer papers.
func (d Digest) Message(ctx context.Context) (delivery.Message, error) {
	for {
		html, err := render(ctx, digestHTML(d))
		if err != nil || len(html) <= maxHTML || !d.shorten() {
			return delivery.Message{Recipient: d.User.Email, Subject: d.subject(), Text: d.plainText(), HTML: html, UnsubscribeURL: d.unsubscribeURL()}, err
		}
	}
}

// shorten leaves one more paper or notice to the app, from the longest list. It reports false if none can be spared.
func (d *Digest) shorten() bool {
	d.Groups = slices.Clone(d.Groups)
	var longest *delivery.Group
	most := 1
	for i := range d.Groups {
		// Of equal lists the last gives way, and the first always keeps one paper.
		if shown := len(d.Groups[i].Alerts); shown > most || (shown == most && i > 0) {
			longest, most = &d.Groups[i], shown
		}
	}
	switch {
	case len(d.Notices) > most:
		d.Notices = d.Notices[:len(d.Notices)-1]
	case longest != nil:
		longest.Alerts = longest.Alerts[:most-1]
	default:
		return false
	}
	return true
}

func render(ctx context.Context, component templ.Component) (string, error) {
	var html strings.Builder
	err := component.Render(ctx, &html)
	return html.String(), err
}

func (d Digest) unsubscribeURL() string {
	return d.BaseURL + route.Unsubscribe(d.User.UnsubscribeToken)
}

func (d Digest) wholeURL() string { return d.BaseURL + route.Digest(d.ID) }

func (d Digest) ratingURL(a inbox.Alert, rating relevance.Rating) string {
	return d.BaseURL + route.Rate(d.RatingToken, a.WorkID, rating)
}

// ratings are those that a paper can be given. One that only a colleague has sent has no profile to teach.
func ratings(a inbox.Alert) []relevance.Rating {
	if !a.Ratable() {
		return nil
	}
	return relevance.Ratings
}

func (d Digest) saveURL(a inbox.Alert) string {
	return d.BaseURL + route.SaveFromEmail(d.RatingToken, a.WorkID, true)
}

// paperURL leads to the paper itself, so that it works when the app is only on a laptop.
func (d Digest) paperURL(p library.Paper) string {
	return cmp.Or(words.Link(p.Link), d.BaseURL+route.Work(p.WorkID))
}

func (d Digest) subject() string {
	switch papers := d.Papers(); {
	case papers == 1:
		return "New paper: " + text.Shorten(d.firstTitle(), subjectTitleLength)
	case papers > 1:
		return text.Shorten(d.papersSubject(), subjectLength)
	case len(d.Notices) > 0:
		return text.Shorten(words.Notice(d.Notices[0]).String(), noticeSubjectLength)
	case len(d.Troubles) == 0:
		return text.Shorten(d.quietSubject(), subjectLength)
	case !slices.ContainsFunc(d.Troubles, mayLosePapers):
		return "citewatch cannot post to your chat"
	}
	return "citewatch may be missing papers for you"
}

func mayLosePapers(t delivery.Trouble) bool { return t.Kind != delivery.ChannelFails }

// papersSubject says how many papers come from where. It only counts the profiles if their names would make it hard to read.
func (d Digest) papersSubject() string {
	all := words.Count(d.Papers(), "new paper")
	var sent, named []string
	found := 0
	for _, group := range d.Groups {
		origin := "for " + words.GroupName(group)
		if group.FromColleagues {
			origin = "from colleagues"
		}
		if len(d.Groups) == 1 {
			return all + " " + origin
		}
		if part := words.Number(len(group.Works)) + " " + origin; group.FromColleagues {
			sent = append(sent, part)
		} else {
			named, found = append(named, part), found+len(group.Works)
		}
	}
	full := all + ": " + strings.Join(slices.Concat(sent, named), ", ")
	profiles := " in " + words.Count(len(named), "profile")
	switch {
	case len(named) <= profilesInSubject && utf8.RuneCountInString(full) <= subjectLength:
		return full
	case len(sent) == 0:
		return all + profiles
	}
	return all + ": " + sent[0] + ", " + words.Number(found) + profiles
}

// quietSubject is for a digest that only says how some profiles ran.
func (d Digest) quietSubject() string {
	outcome, names := "Ran, nothing new", make([]string, len(d.Quiet))
	for i, quiet := range d.Quiet {
		names[i] = quiet.Name
		switch {
		case quiet.Unfinished:
			outcome = "Still running"
		case quiet.FoundSome():
			outcome = "Ran, nothing left to read"
		}
	}
	return outcome + ": " + words.List(names)
}

func (d Digest) heading() string {
	switch {
	case d.Papers() > 0:
		return words.Count(d.Papers(), "new paper")
	case len(d.Notices)+len(d.Troubles) > 0:
		return "No new papers, but something to know"
	case slices.ContainsFunc(d.Quiet, delivery.QuietProfile.FoundSome):
		return "Nothing left to read"
	}
	return "No new papers"
}

// troubles returns a remark for each of the first few, and one for the rest.
func (d Digest) troubles() (remarks []remark) {
	for _, trouble := range d.Troubles[:min(len(d.Troubles), troublesShown)] {
		r := remark{text: words.Trouble(trouble)}
		if label, path := words.TroubleLink(trouble); path != "" {
			r.label, r.address = label, d.BaseURL+path
		}
		remarks = append(remarks, r)
	}
	if more := len(d.Troubles) - troublesShown; more > 0 {
		remarks = append(remarks, remark{text: "This digest's page in citewatch lists " + words.Count(more, "more problem") + "."})
	}
	return remarks
}

// quiet is like troubles, for the profiles that have no paper in the digest.
func (d Digest) quiet() (remarks []remark) {
	for _, quiet := range d.Quiet[:min(len(d.Quiet), quietShown)] {
		r := remark{text: words.Quiet(quiet, d.User.Location())}
		if quiet.FoundSome() {
			r.label, r.address = "See what it found", d.BaseURL+route.ProfilePapers(quiet.ID)
		}
		remarks = append(remarks, r)
	}
	if more := len(d.Quiet) - quietShown; more > 0 {
		remarks = append(remarks, remark{text: "This digest's page in citewatch reports on " + words.Count(more, "more profile") + "."})
	}
	return remarks
}

// firstTitle is that of the best paper, if there is one.
func (d Digest) firstTitle() string {
	if len(d.Groups) == 0 || len(d.Groups[0].Alerts) == 0 {
		return ""
	}
	return words.Title(d.Groups[0].Alerts[0].Title)
}

// preview is what a mail program shows beside the subject.
func (d Digest) preview() string {
	if d.Papers() < 2 {
		return ""
	}
	return d.firstTitle()
}
