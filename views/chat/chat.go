// Package chat writes posts as the requests that each service's webhook takes, one file for each.
// All text comes from outside, and each service has its own way of keeping it from becoming markup or a mention.
package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"citewatch/domain/delivery"
	"citewatch/domain/profile"
	"citewatch/views/route"
	"citewatch/views/words"
)

// A message is as much of a post as one request carries.
type message struct {
	heading string
	items   []item
	// footer ends the last message of a post that leaves papers out, and leads to footerLink.
	footer, footerLink string

	// The rest is for programs.
	isTest    bool
	profileID profile.ID
	profile   string
	at        time.Time
}

// A format returns the body of a message, and whether that is within its service's limits. A message of one item must always fit.
type format func(message) (body string, fits bool)

var formats = map[delivery.Service]format{
	delivery.Slack: slack, delivery.Mattermost: mattermost, delivery.Discord: discord, delivery.Teams: teams, delivery.SignedJSON: signedJSON,
}

// emptyMessage returns the format of a post's service, and a message that has no papers yet.
func emptyMessage(p delivery.Post) (format, message, error) {
	write, ok := formats[p.Service]
	if !ok {
		return nil, message{}, fmt.Errorf("there is no service called %q", p.Service)
	}
	return write, message{profileID: p.ProfileID, profile: line(p.Profile, nameLength), at: p.At}, nil
}

// Parts splits a post, between papers, into as few messages as its service allows.
func Parts(p delivery.Post, baseURL string) ([]delivery.Part, error) {
	write, empty, err := emptyMessage(p)
	if err != nil {
		return nil, err
	}
	var parts []delivery.Part
	m := empty
	m.heading = words.Count(len(p.Papers)+p.More, "new paper") + " for " + quoted(p.Profile)
	for i, a := range p.Papers {
		next, counted := itemOf(a, baseURL), 1
		if i == len(p.Papers)-1 && p.More > 0 {
			m.footer, m.footerLink = "and "+words.Number(p.More)+" more", webLink(baseURL+wholeList(p))
			counted += p.More
		}
		m.items = append(m.items, next)
		body, fits := write(m)
		if !fits && i > 0 {
			m.heading, m.items = quoted(p.Profile)+", continued", []item{next}
			body, _ = write(m)
		}
		if len(m.items) == 1 {
			parts = append(parts, delivery.Part{})
		}
		last := &parts[len(parts)-1]
		last.Body, last.Papers = body, last.Papers+counted
	}
	return parts, nil
}

// wholeList returns the page that has all the profile's papers. A lab's members cannot open the owner's.
func wholeList(p delivery.Post) string {
	if p.SharedID != 0 {
		return route.Shared(p.SharedID)
	}
	return route.ProfilePapers(p.ProfileID)
}

// Test returns the message of the test button.
func Test(p delivery.Post) (delivery.Part, error) {
	write, m, err := emptyMessage(p)
	if err != nil {
		return delivery.Part{}, err
	}
	m.isTest, m.heading = true, "This is a test from citewatch. New papers for "+quoted(p.Profile)+" will be posted here."
	body, _ := write(m)
	return delivery.Part{Body: body}, nil
}

// encode leaves <, > and & as they are, which keeps a body small and readable.
func encode[T slackMessage | mattermostMessage | discordMessage | teamsMessage | jsonMessage](body T) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // these types hold only text, numbers and flags
	return strings.TrimSuffix(out.String(), "\n")
}

// zeroWidthSpace, put after a sign, keeps the sign and the next word from being read as one.
const zeroWidthSpace = "\u200b"

// breakAfter puts a zeroWidthSpace after each of the signs that something follows directly.
func breakAfter(s, signs string) string {
	var out strings.Builder
	for i, r := range s {
		out.WriteRune(r)
		if strings.ContainsRune(signs, r) && i+1 < len(s) && s[i+1] != ' ' {
			out.WriteString(zeroWidthSpace)
		}
	}
	return out.String()
}

// backslashed puts a backslash before each of the signs.
func backslashed(s, signs string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune(signs, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

const maxLinkLength = 1000

// webLink returns an address with no character that could end a link in any markup, or nothing if it is not fit to be one.
func webLink(address string) string {
	parsed, err := url.Parse(address)
	isWebAddress := err == nil && parsed.Hostname() != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
	if !isWebAddress || parsed.User != nil {
		return ""
	}
	origin := parsed.Scheme + "://" + parsed.Host
	if strings.ContainsFunc(parsed.Host, func(r rune) bool { return r > '~' || strings.ContainsRune(`"'<>()!*$&,;=%`, r) }) {
		return ""
	}
	link := []byte(origin)
	for _, b := range []byte(strings.TrimPrefix(parsed.String(), origin)) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"'<>()[]{}|\\^`*@$", b) >= 0 {
			link = fmt.Appendf(link, "%%%02X", b)
		} else {
			link = append(link, b)
		}
	}
	if len(link) > maxLinkLength {
		return ""
	}
	return string(link)
}
