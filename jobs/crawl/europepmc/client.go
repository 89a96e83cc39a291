// Package europepmc harvests searches from Europe PMC, and fetches its open full texts.
package europepmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"citewatch/domain/format/europepmc"
	"citewatch/domain/format/reply"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

var service = fetch.Service{Name: "europepmc", BaseURL: "https://www.ebi.ac.uk/europepmc/webservices/rest", Interval: time.Second}

const (
	pageSize    = "100"
	firstMark   = "*"
	maxAttempts = 3
)

// A Client is a harvest.Harvester for searches.
type Client struct {
	client *fetch.Client
}

// New returns a client that fetches through client.
func New(client *fetch.Client) *Client { return &Client{client: client} }

// Divisible implements harvest.Divisible.
func (*Client) Divisible() {}

// Page implements harvest.Harvester. It serves the matches that were first indexed in the window.
func (c *Client) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	at, err := listing.State[listing.Position](request.Cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	query := fmt.Sprintf("(%s) AND FIRST_IDATE:[%s TO %s]", request.Target, request.From.Format(time.DateOnly), request.Until.Format(time.DateOnly))
	list, err := c.search(ctx, query, cmp.Or(at.Token, firstMark))
	if at.Token != "" && errors.Is(err, europepmc.ErrNoCount) {
		return harvest.Page{}, harvest.ErrCursorExpired
	}
	if err != nil {
		return harvest.Page{}, err
	}
	page := listing.Page(list)
	at, more, err := at.After(list)
	if more {
		page.Next, err = listing.Cursor(at)
	}
	return page, err
}

// search asks again after a reply without a count, which Europe PMC sends now and then for no reason.
func (c *Client) search(ctx context.Context, query, mark string) (reply.List, error) {
	request := fetch.Request{Path: "search", Query: url.Values{
		"query": {query}, "format": {"json"}, "resultType": {"core"}, "pageSize": {pageSize}, "cursorMark": {mark},
	}}
	for range maxAttempts {
		response, err := c.client.Call(ctx, service, request)
		if err != nil {
			return reply.List{}, err
		}
		list, err := listing.Parse(response, europepmc.Read)
		if errors.Is(err, europepmc.ErrNoCount) {
			continue
		}
		if list.Next == mark {
			list.Next = ""
		}
		return list, err
	}
	return reply.List{}, europepmc.ErrNoCount
}
