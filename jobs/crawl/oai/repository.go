package oai

import (
	"context"
	"errors"
	"net/url"

	"citewatch/domain/format/oai"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// A Repository is one OAI-PMH endpoint.
type Repository struct {
	Client  *fetch.Client
	Service fetch.Service
}

// Ask sends one request. What the repository refuses comes back as an oai.Error.
func (r Repository) Ask(ctx context.Context, query url.Values) (oai.Reply, error) {
	response, err := r.Client.Call(ctx, r.Service, fetch.Request{Query: query})
	if err != nil {
		return oai.Reply{}, err
	}
	reply, err := oai.Parse(response.Body)
	// Zenodo sends its refusals with 422, so they count before the status does.
	if _, refused := errors.AsType[oai.Error](err); !refused && response.Err() != nil {
		return oai.Reply{}, response.Err()
	}
	return reply, err
}

// List returns the page at cursor of the list that selection, the arguments of ListRecords, asks for.
func (r Repository) List(ctx context.Context, selection url.Values, cursor string) (harvest.Page, error) {
	at, err := listing.State[position](cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	query := url.Values{"resumptionToken": {at.Token}}
	if cursor == "" {
		query = selection
	}
	query.Set("verb", "ListRecords")

	reply, err := r.Ask(ctx, query)
	switch {
	case errors.Is(err, oai.ErrNoRecords): // some repositories end a chain of tokens so
		return harvest.Page{}, nil
	case errors.Is(err, oai.ErrBadToken) && cursor != "":
		return harvest.Page{}, harvest.ErrCursorExpired
	case err != nil:
		return harvest.Page{}, err
	}

	page := harvest.Page{Total: reply.Total}
	if page.Next, err = at.after(reply); err != nil {
		return harvest.Page{}, err
	}
	for _, entry := range reply.Entries {
		if entry.Problem != nil {
			page.Problems = append(page.Problems, entry.Problem.Error())
		} else if !entry.Deleted {
			page.Items = append(page.Items, harvest.Item{Record: entry.Record, Served: entry.Datestamp, Revised: entry.Versions > 1})
		}
	}
	return page, nil
}
