// Package crossref harvests journals and retractions from Crossref, and looks DOIs up there.
package crossref

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"citewatch/domain/format/crossref"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/listing"
)

const serviceName = "crossref"

// A rate is the number of requests a second that Crossref allows without and with a contact address.
type rate struct{ public, polite time.Duration }

var (
	listRate   = rate{public: 1, polite: 3}
	singleRate = rate{public: 5, polite: 10}
)

// overloadRest follows a 429, for which Crossref names no wait.
const overloadRest = 10 * time.Second

// A Client is a harvest.Harvester for journals.
type Client struct {
	client *fetch.Client
}

// New returns a client that fetches through client.
func New(client *fetch.Client) *Client { return &Client{client: client} }

// Lookup returns the work with a DOI. Other agencies' DOIs, and other ids, are harvest.ErrUnknownPaper.
func (c *Client) Lookup(ctx context.Context, id paper.ID) (paper.Record, error) {
	var list reply.List
	var err error
	if id.Scheme() == paper.DOI {
		list, err = get(ctx, c.client, singleRate, "works/"+url.PathEscape(id.Value()), url.Values{}, crossref.Read)
	}
	if listing.HasStatus(err, http.StatusNotFound) {
		err = nil
	}
	return listing.Found("Crossref", list, err)
}

// get makes one request at the rate that applies, and parses the reply with read.
func get[T any](
	ctx context.Context, client *fetch.Client, limit rate, path string, query url.Values, read func([]byte) (T, error),
) (none T, _ error) {
	contact, err := client.Contact(ctx)
	if err != nil {
		return none, err
	}
	service := fetch.Service{Name: serviceName, BaseURL: "https://api.crossref.org", Interval: time.Second / limit.public}
	if contact != "" {
		query.Set("mailto", contact)
		service.Interval = time.Second / limit.polite
	}
	response, err := client.Call(ctx, service, fetch.Request{Path: path, Query: query, Rest: announcedRest})
	if err != nil {
		return none, err
	}
	return listing.Parse(response, read)
}

// announcedRest obeys the limit that comes with each reply, which Crossref has lowered before.
func announcedRest(response fetch.Response) time.Duration {
	if response.Status == http.StatusTooManyRequests {
		return overloadRest
	}
	limit, _ := strconv.Atoi(response.Header.Get("X-Rate-Limit-Limit"))
	interval, _ := time.ParseDuration(response.Header.Get("X-Rate-Limit-Interval"))
	return interval / time.Duration(max(limit, 1))
}
