// Package webpage reads a web page as a paper's landing page, and as a list of links to papers.
package webpage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/format/decode"
	"citewatch/domain/format/link"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A Page is what a web page says about papers.
type Page struct {
	Title string
	// Paper is set if the page is the landing page of one.
	Paper *paper.Record
	// Links lead to what may be papers, each once, in the order of the page.
	Links []Link
	// Feeds are the addresses of the feeds that the page advertises.
	Feeds []string
}

// A Link is a page's pointer to what may be a paper.
type Link struct {
	// URL is absolute, and has no fragment or tracking parameters.
	URL string
	// ID is set if the address or the page's text names the paper.
	ID paper.ID
	// Text is the best guess at the paper's title, or empty. The links of one entry in a list share it.
	Text string
	PDF  bool
}

// Parse reads the page that was served from address, which is nil for a saved page.
// A challenge page in its place gives ErrBotWall.
func Parse(body []byte, contentType string, address *url.URL) (Page, error) {
	if IsBotWall(body) {
		return Page{}, ErrBotWall
	}
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(decode.Bytes(body, contentType)))
	if err != nil {
		return Page{}, fmt.Errorf("the page cannot be read as HTML: %w", err)
	}
	href := func(selector string) string { return document.Find(selector).AttrOr("href", "") }
	address = cmp.Or(address, link.Resolve(nil, href(`link[rel="canonical"]`)))
	base := link.Resolve(address, href("base"))

	page := Page{Title: text.Tidy(document.Find("title").First().Text()), Links: findLinks(document.Get(0), base)}
	page.Paper = readTags(document).paper(page.Title, address)
	for _, advert := range document.Find(`link[rel~="alternate"][href]`).Filter(`[type*="rss+xml"], [type*="atom+xml"]`).EachIter() {
		if feed := link.Resolve(base, advert.AttrOr("href", "")); feed != nil && !slices.Contains(page.Feeds, feed.String()) {
			page.Feeds = append(page.Feeds, feed.String())
		}
	}
	return page, nil
}

// Records returns the paper of a saved landing page, or else one record for each
// identifier that the page links to. Those have a title only where one could be guessed.
func Records(data []byte) ([]paper.Record, []paper.Problem, error) {
	page, err := Parse(data, decode.UTF8, nil)
	if err != nil {
		return nil, nil, err
	}
	if page.Paper != nil {
		return []paper.Record{*page.Paper}, nil, nil
	}
	var records []paper.Record
	for _, l := range page.Links {
		if l.ID != "" {
			records = append(records, paper.Record{ID: string(l.ID), Title: l.Text, URL: l.URL}.WithID(l.ID))
		}
	}
	if len(records) > 0 {
		return records, nil, nil
	}
	const noPapers = "has no citation tags and links to no DOI or arXiv id"
	if page.Title == "" {
		return nil, nil, errors.New("the web page " + noPapers)
	}
	return nil, nil, fmt.Errorf("the web page %q %s", text.Shorten(page.Title, 80), noPapers)
}
