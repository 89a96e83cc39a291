package chat

import (
	"time"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/views/words"
)

const (
	// jsonBytes is the size that Standard Webhooks recommends staying under.
	jsonBytes = 20_000
	// jsonAuthors keeps the paper of a large collaboration within that.
	jsonAuthors = 20
	// identifierLength is longer than any real one.
	identifierLength = 200
)

type jsonMessage struct {
	Type      string   `json:"type"`
	Timestamp string   `json:"timestamp"`
	Data      jsonData `json:"data"`
}

type jsonData struct {
	Profile jsonProfile `json:"profile"`
	Papers  []jsonPaper `json:"papers"`
}

type jsonProfile struct {
	ID   profile.ID `json:"id"`
	Name string     `json:"name"`
}

type jsonPaper struct {
	ID          library.WorkID `json:"id"`
	Title       string         `json:"title"`
	URL         string         `json:"url"`
	Authors     []string       `json:"authors"`
	AuthorCount int            `json:"author_count"`
	Venue       string         `json:"venue,omitempty"`
	Date        string         `json:"date,omitempty"`
	DOI         string         `json:"doi,omitempty"`
	ArXiv       string         `json:"arxiv,omitempty"`
	PMID        string         `json:"pmid,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Adds        string         `json:"adds,omitempty"`
	Reason      string         `json:"reason"`
	FoundAt     string         `json:"found_at"`
}

// signedJSON writes an event as Standard Webhooks lays it out. It is signed at each attempt.
func signedJSON(m message) (string, bool) {
	event := jsonMessage{Type: "papers.found", Timestamp: m.at.UTC().Format(time.RFC3339),
		Data: jsonData{jsonProfile{m.profileID, m.profile}, []jsonPaper{}}}
	if m.isTest {
		event.Type = "channel.tested"
	}
	for _, it := range m.items {
		a := it.alert
		authors := []string{}
		for _, name := range a.Authors[:min(len(a.Authors), jsonAuthors)] {
			authors = append(authors, line(name, nameLength))
		}
		event.Data.Papers = append(event.Data.Papers, jsonPaper{
			ID: a.WorkID, Title: words.Title(a.Title), URL: it.link, Authors: authors, AuthorCount: len(a.Authors),
			Venue: line(a.Venue, venueLength), Date: string(a.Date), Warnings: words.Warnings(a.Paper),
			DOI: line(a.DOI, identifierLength), ArXiv: line(a.ArXiv, identifierLength), PMID: line(a.PMID, identifierLength),
			Adds: it.adds, Reason: it.reason, FoundAt: a.FoundAt.UTC().Format(time.RFC3339),
		})
	}
	body := encode(event)
	return body, len(body) <= jsonBytes
}
