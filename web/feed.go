package web

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/feeds"
	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/route"
	"citewatch/views/words"
)

func (s *server) setFeed(c echo.Context) error {
	id := pathID[profile.ID](c)
	if err := profile.SetFeed(ctx(c), s.Pool, me(c).ID, id, field(c, "on") != ""); err != nil {
		return err
	}
	return redirect(c, route.ProfileSettings(id)+"#feed")
}

// A feed holds all of its last month, however busy that was, and no fewer than its latest hundred.
const (
	feedDays    = 31
	feedAtLeast = 100
)

func (s *server) feed(c echo.Context) error {
	p, owner, err := profile.ByFeed(ctx(c), s.Pool, pathToken(c))
	if err != nil {
		return err
	}
	user, err := account.Get(ctx(c), s.Pool, owner)
	if err != nil {
		return err
	}
	if user.Disabled {
		return echo.ErrNotFound
	}
	filter := inbox.Filter{Statuses: inbox.Shown, Profile: p.ID, From: new(time.Now().AddDate(0, 0, -feedDays))}
	works, _, err := inbox.Works(ctx(c), s.Pool, user, filter, library.Page{})
	if filter.From = nil; err == nil && len(works) < feedAtLeast {
		works, _, err = inbox.Works(ctx(c), s.Pool, user, filter, library.Page{Size: feedAtLeast})
	}
	if err != nil {
		return err
	}
	name, err := profile.SharedName(ctx(c), s.Pool, owner, p.ID)
	if err != nil {
		return err
	}
	return s.sendFeed(c, name, route.Profile(p.ID), route.ProfilePapers(p.ID), func(encoder *xml.Encoder) error {
		return s.sendEntries(c, encoder, owner, p.ID, works)
	})
}

// sendFeed sends a feed as its entries are read. It is whole, since a feed reader follows no link to a next page. id and page are paths.
func (s *server) sendFeed(c echo.Context, name, id, page string, entries func(*xml.Encoder) error) error {
	base := s.BaseURL.String()
	feed := feeds.AtomFeed{Xmlns: "http://www.w3.org/2005/Atom", Title: name + " · citewatch", Id: base + id,
		Link: &feeds.AtomLink{Href: base + page}, Updated: time.Now().UTC().Format(time.RFC3339),
		Author: &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: "citewatch"}}}
	head, err := feeds.ToXML(&feed)
	if err != nil {
		return err
	}
	const end = "</feed>"
	if err := c.Blob(http.StatusOK, "application/atom+xml; charset=utf-8", []byte(strings.TrimSuffix(head, end))); err != nil {
		return err
	}
	encoder := xml.NewEncoder(c.Response())
	encoder.Indent("  ", "  ")
	if err := entries(encoder); err != nil {
		return err
	}
	_, err = io.WriteString(c.Response(), "\n"+end)
	return err
}

func (s *server) listFeed(c echo.Context) error {
	list, err := lab.ListByFeed(ctx(c), s.Pool, pathToken(c))
	if err != nil {
		return err
	}
	entries, err := list.Entries(ctx(c), s.Pool, library.Public, library.Page{})
	if err != nil {
		return err
	}
	since := time.Now().AddDate(0, 0, -feedDays)
	return s.sendFeed(c, list.Name+" · "+list.Lab, route.List(list.ID), route.List(list.ID), func(encoder *xml.Encoder) error {
		for i, e := range entries {
			if tooOld := i >= feedAtLeast && !e.AddedAt.After(since); tooOld {
				break
			}
			if err := encoder.Encode(s.feedEntry(e.Paper, e.AddedAt, words.Title(e.Title), views.ListFeedSummary(e))); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *server) sendEntries(c echo.Context, encoder *xml.Encoder, owner account.UserID, id profile.ID, works []library.WorkID) error {
	for alerts, err := range inbox.Batches(ctx(c), s.Pool, owner, works) {
		if err != nil {
			return err
		}
		shared, err := inbox.ForFeed(ctx(c), s.Pool, alerts, owner, id)
		if err != nil {
			return err
		}
		for _, a := range shared {
			title, summary := views.FeedText(a)
			if err := encoder.Encode(s.feedEntry(a.Paper, a.FoundAt, title, summary)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) feedEntry(p library.Paper, at time.Time, title, summary string) *feeds.AtomEntry {
	page := s.BaseURL.String() + route.Work(p.WorkID)
	entry := &feeds.AtomEntry{Id: page, Title: title, Updated: at.UTC().Format(time.RFC3339),
		Links:   []feeds.AtomLink{{Rel: "alternate", Href: cmp.Or(words.Link(p.Link), page)}},
		Summary: &feeds.AtomSummary{Type: "text", Content: summary}}
	if len(p.Authors) > 0 {
		entry.Author = &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: words.Authors(p.Authors)}}
	}
	return entry
}
