// Package openalex asks OpenAlex for papers, for what cites them, for authors, and for the papers of a field or an institution.
package openalex

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"citewatch/domain/format/openalex"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/listing"
)

const (
	serviceName = "openalex"
	label       = "OpenAlex"
)

// A Client is safe for concurrent use. Share one, so that it knows what is left of the day's budget.
type Client struct {
	client  *fetch.Client
	service fetch.Service
	apiKey  string
	budget  budget
}

// New returns a client that fetches through client. The key is optional, and raises the rate and the budget.
func New(client *fetch.Client, apiKey string) *Client {
	service := fetch.Service{Name: serviceName, BaseURL: "https://api.openalex.org", Interval: time.Second / 10}
	if apiKey != "" {
		service.Interval = time.Second / 30
	}
	return &Client{client: client, service: service, apiKey: apiKey, budget: budget{hasKey: apiKey != ""}}
}

// Lookup returns the work with any kind of id, and costs nothing. Works get merged,
// so the record's OpenAlex id may differ from the one asked for.
func (c *Client) Lookup(ctx context.Context, id paper.ID) (paper.Record, error) {
	var list reply.List
	var err error
	if key := workKey(id); key != "" {
		list, err = get(ctx, c, free, "works/"+key, url.Values{"select": {openalex.WorkFields}}, openalex.Read)
	}
	if listing.HasStatus(err, http.StatusNotFound) {
		err = nil
	}
	return listing.Found(label, list, err)
}

// workKey spells an id in the short form, as a DOI given as an address is charged for.
func workKey(id paper.ID) string {
	switch id.Scheme() {
	case paper.DOI:
		prefix, suffix, _ := strings.Cut(id.Value(), "/")
		return "doi:" + prefix + "/" + url.PathEscape(suffix)
	case paper.ArXiv:
		return "doi:10.48550/arxiv." + id.Value()
	case paper.PMID:
		return "pmid:" + id.Value()
	case paper.OpenAlex:
		return id.Value()
	}
	return ""
}

// get makes one request if the day's budget allows it, and parses the reply with read.
func get[T any](
	ctx context.Context, c *Client, price credits, path string, query url.Values, read func([]byte) (T, error),
) (none T, _ error) {
	if err := c.budget.checkAffordable(price); err != nil {
		return none, err
	}
	// In a header, the key stays out of the logs of proxies.
	header := http.Header{}
	if c.apiKey != "" {
		header.Set("Authorization", "Bearer "+c.apiKey)
	}
	response, err := c.client.Call(ctx, c.service, fetch.Request{Path: path, Query: query, Header: header, IsOutOfQuota: isSpent})
	if err != nil {
		return none, err
	}
	c.budget.note(response.Header)

	result, err := listing.Parse(listing.WithoutKey(response, c.apiKey), read)
	switch {
	case isSpent(response):
		return none, c.budget.exhaust()
	case listing.HasCode(err, openalex.PaidFeature):
		return none, fmt.Errorf("%w: %w", ErrPaidPlan, err)
	case response.Status == http.StatusTooManyRequests:
		return none, &fetch.BusyError{Name: label, Until: time.Now().Add(overloadRest)}
	case c.apiKey != "" && (response.Status == http.StatusUnauthorized || response.Status == http.StatusForbidden):
		return none, fmt.Errorf("check that the OpenAlex key is right and activated: %w", err)
	}
	return result, err
}

// withServiceName puts OpenAlex's name before an error. A BusyError has the name already.
func withServiceName(err error) error {
	if err == nil || errors.As(err, new(*fetch.BusyError)) {
		return err
	}
	return fmt.Errorf("%s: %w", label, err)
}
