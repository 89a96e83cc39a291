// Package pubmed harvests searches from PubMed, and looks PMIDs up there.
package pubmed

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"citewatch/domain/format/pubmed"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/listing"
)

const serviceName = "pubmed"

// overloadRest follows a 429, which means that another program shares the address or the key.
const overloadRest = 5 * time.Second

// longestAddress is safely under the length at which PubMed answers 414. A longer request is posted.
const longestAddress = 2000

// A Client is a harvest.Harvester for searches.
type Client struct {
	client  *fetch.Client
	service fetch.Service
	apiKey  string
}

// New returns a client that fetches through client. The key is optional, and raises the rate.
func New(client *fetch.Client, apiKey string) *Client {
	service := fetch.Service{Name: serviceName, BaseURL: "https://eutils.ncbi.nlm.nih.gov/entrez/eutils", Interval: time.Second / 3}
	if apiKey != "" {
		service.Interval = time.Second / 10
	}
	return &Client{client: client, service: service, apiKey: apiKey}
}

// Describe returns how many papers of all time match a query or a results page's address, and how PubMed reads it.
func (c *Client) Describe(ctx context.Context, query string) (count int, translation string, err error) {
	if query, err = pubmed.QueryOf(query); err != nil {
		return 0, "", err
	}
	found, err := c.search(ctx, query, 0)
	return found.Count, translationOf(found), err
}

// translationOf returns how PubMed understood a search, with the phrases that it does not know.
func translationOf(found pubmed.Search) string {
	if len(found.Unknown) == 0 {
		return found.Translation
	}
	return found.Translation + " (not found: " + strings.Join(found.Unknown, ", ") + ")"
}

// Lookup returns the paper with a PMID. Other ids are harvest.ErrUnknownPaper.
func (c *Client) Lookup(ctx context.Context, id paper.ID) (paper.Record, error) {
	var list reply.List
	var err error
	if id.Scheme() == paper.PMID {
		list, err = c.articles(ctx, []string{id.Value()})
	}
	return listing.Found("PubMed", list, err)
}

func (c *Client) search(ctx context.Context, term string, limit int) (pubmed.Search, error) {
	response, err := c.call(ctx, "esearch.fcgi", url.Values{"retmode": {"json"}, "retmax": {strconv.Itoa(limit)}, "term": {term}})
	if err != nil {
		return pubmed.Search{}, err
	}
	return listing.Parse(response, pubmed.ReadSearch)
}

func (c *Client) articles(ctx context.Context, pmids []string) (reply.List, error) {
	response, err := c.call(ctx, "efetch.fcgi", url.Values{"retmode": {"xml"}, "id": {strings.Join(pmids, ",")}})
	if err != nil {
		return reply.List{}, err
	}
	return listing.Parse(response, pubmed.Read)
}

func (c *Client) call(ctx context.Context, utility string, query url.Values) (fetch.Response, error) {
	contact, err := c.client.Contact(ctx)
	if err != nil {
		return fetch.Response{}, err
	}
	query.Set("db", "pubmed")
	query.Set("tool", "citewatch")
	if contact != "" {
		query.Set("email", contact)
	}
	if c.apiKey != "" {
		query.Set("api_key", c.apiKey)
	}
	request := fetch.Request{Path: utility, Query: query, Rest: restAfter}
	if len(query.Encode()) > longestAddress {
		request.Query, request.Form = nil, query
	}
	response, err := c.client.Call(ctx, c.service, request)
	return listing.WithoutKey(response, c.apiKey), err
}

func restAfter(response fetch.Response) time.Duration {
	if response.Status == http.StatusTooManyRequests {
		return overloadRest
	}
	return 0
}
