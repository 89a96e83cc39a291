// Package biorxiv harvests bioRxiv and medRxiv, and looks their preprints up.
package biorxiv

import (
	"context"
	"net/url"
	"slices"
	"time"

	"citewatch/domain/format/biorxiv"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/listing"
)

// A Server is one of the two preprint servers, as their API names it.
type Server string

// The servers.
const (
	BioRxiv Server = "biorxiv"
	MedRxiv Server = "medrxiv"
)

func (s Server) label() string { return string(s[:3]) + "Rxiv" }

// service is one for both servers, so that they share a rate.
var service = fetch.Service{Name: "biorxiv", BaseURL: "https://api.biorxiv.org", Interval: time.Second}

// A Client is a harvest.Harvester for one server.
type Client struct {
	client *fetch.Client
	server Server
}

// New returns a client for server that fetches through client.
func New(client *fetch.Client, server Server) *Client { return &Client{client: client, server: server} }

// Lookup returns the latest version of a preprint, with the date of the first.
// The two servers share their DOI prefixes, so it asks the other one too.
func (c *Client) Lookup(ctx context.Context, id paper.ID) (paper.Record, error) {
	var list reply.List
	var err error
	if id.Scheme() == paper.DOI && biorxiv.IsDOI(id.Value()) {
		for _, server := range []Server{BioRxiv, MedRxiv} {
			if list, err = c.get(ctx, "details/"+string(server)+"/"+id.Value()+"/na/json", nil); err != nil || list.Received > 0 {
				break
			}
		}
	}
	// The latest version comes first.
	slices.Reverse(list.Entries) // of two versions posted on one day, the later is listed last
	slices.SortStableFunc(list.Entries, func(a, b reply.Entry) int { return b.Served.Compare(a.Served) })
	return listing.Found("bioRxiv and medRxiv", list, err)
}

func (c *Client) get(ctx context.Context, path string, query url.Values) (reply.List, error) {
	response, err := c.client.Call(ctx, service, fetch.Request{Path: path, Query: query})
	if err != nil {
		return reply.List{}, err
	}
	return listing.Parse(response, biorxiv.Read)
}
