// Package arxiv harvests arXiv's categories, and looks papers up, through OAI-PMH.
package arxiv

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"citewatch/domain/format/arxiv"
	oaiformat "citewatch/domain/format/oai"
	"citewatch/domain/paper"
	"citewatch/domain/source"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/oai"
)

// metadataFormat is the only one that dates a paper's first version.
const metadataFormat = "arXivRaw"

// A Client is a harvest.Harvester for arXiv.
type Client struct {
	repository oai.Repository
}

// New returns a client that fetches through client.
func New(client *fetch.Client) *Client {
	return &Client{repository: oai.Repository{Client: client, Service: fetch.ArXiv}}
}

// Kind implements harvest.Harvester.
func (*Client) Kind() source.Kind {
	kind := source.Kind{
		Name:    "arxiv",
		Service: fetch.ArXiv.Name,
		Label:   "arXiv category",
		Covers:  "New and revised preprints in a category, cross-lists included, with abstracts and without references.",
		Prompt:  "Category",
		Example: "cs.AI",
		// The day's papers reach OAI-PMH at about 22:30 in New York, which is 03:30 UTC in winter.
		Schedule: "30 4 * * *",
		Parse: func(input string) (source.Target, error) {
			c, err := findCategory(input)
			if err != nil {
				return source.Target{}, err
			}
			return source.Target{Value: c.code, Name: "arXiv " + c.label()}, nil
		},
	}
	for _, c := range categories() {
		kind.Choices = append(kind.Choices, source.Choice{Group: c.group, Value: c.code, Label: c.label()})
	}
	return kind
}

// Divisible implements harvest.Divisible.
func (*Client) Divisible() {}

// Page implements harvest.Harvester.
func (c *Client) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	category, err := findCategory(request.Target)
	if err != nil {
		return harvest.Page{}, err
	}
	// arXiv caches "no records" until midnight, so asking for today alone could hide today's papers.
	from := request.From
	if !from.Before(request.Until) {
		from = from.AddDate(0, 0, -1)
	}
	// Without an end, a paper that changes again during the run stays in the list.
	selection := url.Values{"metadataPrefix": {metadataFormat}, "set": {category.set}, "from": {from.Format(time.DateOnly)}}
	if request.EndsEarly {
		selection.Set("until", request.Until.Format(time.DateOnly))
	}
	page, err := c.repository.List(ctx, selection, request.Cursor)
	for i, item := range page.Items {
		// A small change to an old paper's record brings it into the list again, still at its first version.
		page.Items[i].Revised = item.Revised || arxiv.IsOldAt(paper.ParseAs(paper.ArXiv, item.Record.ArXiv), item.Served)
	}
	return page, err
}

// Lookup returns the record of an arXiv id, or harvest.ErrUnknownPaper.
func (c *Client) Lookup(ctx context.Context, id paper.ID) (paper.Record, error) {
	if id.Scheme() != paper.ArXiv {
		return paper.Record{}, harvest.ErrUnknownPaper
	}
	reply, err := c.repository.Ask(ctx, url.Values{
		"verb": {"GetRecord"}, "metadataPrefix": {metadataFormat}, "identifier": {"oai:arXiv.org:" + id.Value()},
	})
	switch {
	case errors.Is(err, oaiformat.ErrUnknownID), len(reply.Entries) > 0 && reply.Entries[0].Deleted:
		return paper.Record{}, harvest.ErrUnknownPaper
	case err != nil:
		return paper.Record{}, fmt.Errorf("looking up %s: %w", id.Label(), err)
	case len(reply.Entries) == 0 || reply.Entries[0].Record.ArXiv != id.Value():
		return paper.Record{}, fmt.Errorf("looking up %s: arXiv's reply holds no readable record of it", id.Label())
	}
	return reply.Entries[0].Record, nil
}
