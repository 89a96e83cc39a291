package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/decode"
	"citewatch/domain/format/feed"
	"citewatch/domain/format/webpage"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/arxiv"
	"citewatch/jobs/crawl/fetch"
)

// maxFollowedLinks bounds the pages that one watched page can send the crawler to at once. Identifiers are not limited.
const maxFollowedLinks = 1000

// pollPage reads a watched page or feed, and notes the links that are new to it.
func (c *Crawler) pollPage(ctx context.Context, w watch) (pollResult, error) {
	unchanged := pollResult{Answer: w.poll.Answer, next: pageInterval}
	if w.poll.Hurried() {
		unchanged.next = hurriedInterval
	}
	response, err := c.client.Page(ctx, arxiv.WholeListing(w.Value, 0), fetch.Validators{ETag: w.poll.ETag, LastModified: w.poll.LastModified})
	switch {
	case err != nil || response.Status == http.StatusNotModified:
		return unchanged, err
	case len(response.Body) == 0:
		return pollResult{}, errors.New("the address leads to a file or an empty page, not to a page with links")
	}
	version := response.Validators()
	found := pollResult{Answer: poll.Answer{ETag: version.ETag, LastModified: version.LastModified}, next: pageInterval}

	parsed, err := feed.Parse(decode.XML(response.Body))
	if errors.Is(err, feed.ErrNotFeed) {
		return c.takeWebPage(ctx, w, response, found)
	}
	if err != nil {
		return found, err
	}
	found.label = parsed.Title
	found.Note = fmt.Sprintf("This is a feed, with %d items at present. Each new item is a hit.", len(parsed.Items))
	return found.withTurnover(w.poll.After(titlesOf(parsed))), c.takeItems(ctx, w, parsed.Items, w.poll.FindsNews())
}

// takeWebPage is the rest of pollPage for a reply that is not a feed.
func (c *Crawler) takeWebPage(ctx context.Context, w watch, response fetch.Response, found pollResult) (pollResult, error) {
	page, err := webpage.Parse(response.Body, response.Header.Get("Content-Type"), response.URL)
	if err != nil {
		return found, err
	}
	if page.Paper != nil {
		return found, errors.New("this is the page of one paper, not a list of papers; track its citations or make it a seed instead")
	}
	if page.Links, err = c.withRestOfListing(ctx, w.Value, page.Links); err != nil {
		return found, err
	}
	found.label, found.Note = page.Title, "Each paper that this page newly links to is a hit."
	if len(page.Links) == 0 {
		found.Note = "This page has no links that could lead to papers. If it shows its list with JavaScript, watch a feed or an ORCID instead."
	}
	if err := c.addLinks(ctx, w, page.Links, w.poll.FindsNews()); err != nil {
		return found, err
	}
	// On a page that lists papers by itself, the feed is usually that of a blog.
	if len(page.Feeds) == 0 || slices.ContainsFunc(page.Links, func(link webpage.Link) bool { return link.ID != "" }) {
		return found, nil
	}
	// This drops the page's ETag, since its feed can change while the page does not.
	found.Answer = poll.Answer{Note: "Each paper that this page, or the feed that it advertises, newly links to is a hit."}
	turnover, err := c.pollAdvertisedFeed(ctx, w, page.Feeds[0])
	return found.withTurnover(turnover), err
}

func titlesOf(f feed.Feed) []string {
	titles := make([]string, len(f.Items))
	for i, item := range f.Items {
		titles[i] = item.Record.Title
	}
	return titles
}

// withTurnover tells the watcher of a feed that has turned over lately, and has it read more often.
func (f pollResult) withTurnover(t poll.Turnover) pollResult {
	f.Turnover = t
	if t.Hurried() {
		f.next = hurriedInterval
		f.Note += fmt.Sprintf(" On %s the feed had none of the items of the check before, so some may have come and gone between. "+
			"It is checked every hour for a week from then.", paper.DateOf(t.TurnedOverAt.UTC()).Label())
	}
	return f
}

// withRestOfListing adds the links of an arXiv listing's further pages to those of its first.
func (c *Crawler) withRestOfListing(ctx context.Context, address string, links []webpage.Link) ([]webpage.Link, error) {
	const mostPages = 10
	for number, last := 1, links; arxiv.IsFullListing(address, last); number++ {
		if number == mostPages {
			return nil, fmt.Errorf("the listing has more than %d papers; watch that of one category", mostPages*arxiv.ListingSize)
		}
		response, err := c.client.Page(ctx, arxiv.WholeListing(address, number), fetch.Validators{})
		if err != nil {
			return nil, err
		}
		page, err := webpage.Parse(response.Body, response.Header.Get("Content-Type"), response.URL)
		if err != nil {
			return nil, err
		}
		links = append(links, page.Links...)
		last = page.Links
	}
	return links, nil
}

func (c *Crawler) addLinks(ctx context.Context, w watch, links []webpage.Link, news bool) error {
	var rows []poll.Link
	followed := 0
	for _, link := range links {
		row := poll.Link{Key: string(link.ID), URL: link.URL, Title: text.Tidy(link.Text), PDF: link.PDF, News: news}
		if link.ID == "" {
			row.Key, followed = link.URL, followed+1
			if followed > maxFollowedLinks {
				return fmt.Errorf("the page has more than %d links to follow; watch one that lists only papers", maxFollowedLinks)
			}
		}
		rows = append(rows, row)
	}
	return poll.AddLinks(ctx, c.pool, w.Interest, rows)
}

// pollAdvertisedFeed takes the items that name a paper, and follows the links of the others.
// A feed that cannot be read does not fail its page, since many a site advertises one that is gone.
func (c *Crawler) pollAdvertisedFeed(ctx context.Context, w watch, address string) (poll.Turnover, error) {
	response, err := c.client.Page(ctx, address, fetch.Validators{})
	var advertised feed.Feed
	if err == nil {
		advertised, err = feed.Parse(decode.XML(response.Body))
	}
	if err != nil {
		return w.poll.Turnover, ctx.Err()
	}
	marker := "feed:" + address
	known, err := poll.HasLink(ctx, c.pool, w.ID, marker)
	if err != nil {
		return w.poll.Turnover, err
	}
	var papers []feed.Item
	var others []webpage.Link
	for _, item := range advertised.Items {
		if len(item.Record.IDs()) > 0 {
			papers = append(papers, item)
		} else if item.Record.URL != "" {
			others = append(others, webpage.Link{URL: item.Record.URL, Text: item.Record.Title})
		}
	}
	// What a feed has when the page first advertises it is history.
	news := known && w.poll.FindsNews()
	if err := errors.Join(c.takeItems(ctx, w, papers, news), c.addLinks(ctx, w, others, news)); err != nil {
		return w.poll.Turnover, err
	}
	return w.poll.After(titlesOf(advertised)), poll.AddMarker(ctx, c.pool, w.Interest, marker)
}

// takeItems stores a feed's items as the watcher's own records. Revisions of papers are never news.
func (c *Crawler) takeItems(ctx context.Context, w watch, items []feed.Item, news bool) error {
	seen, err := poll.SeenBeforeCopy(ctx, c.pool, w.ID)
	if err != nil {
		return err
	}
	var fresh, history []paper.Record
	for _, item := range items {
		isOld := item.Revised || seen[text.Tidy(item.Record.ID)]
		item.Record.ID = fmt.Sprint(w.ID, " ", item.Record.ID) // guids are unique within a feed only
		if !isOld && (news || w.poll.CameWhileFailing(item.Record.Date, w.Since)) {
			fresh = append(fresh, item.Record)
		} else {
			history = append(history, item.Record)
		}
	}
	if err := c.storeSightings(ctx, w.Interest, poll.PageOrigin, fresh, true); err != nil {
		return err
	}
	if err := c.storeSightings(ctx, w.Interest, poll.PageOrigin, history, false); err != nil || len(fresh) == 0 {
		return err
	}
	return postgres.InTx(ctx, c.pool, func(tx pgx.Tx) error { return lookup.FillGaps(ctx, tx, fresh) })
}
