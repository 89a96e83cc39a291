package pubmed

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"citewatch/domain/format/pubmed"
	"citewatch/domain/format/reply"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// batchSize is the most ids that efetch takes in a GET.
const batchSize = 200

// A state is the cursor of a run. It holds no list of ids: each page searches again and goes on after the last PMID
// served, which keeps the cursor small and is right even if the matches change meanwhile.
type state struct {
	Parts []part `json:"parts"` // still to be read, the current one first
	After int    `json:"after,omitempty"`
	Total int    `json:"total"`
}

// Divisible implements harvest.Divisible.
func (*Client) Divisible() {}

// Page implements harvest.Harvester. It serves the matches that were added to PubMed, or indexed, in the
// window. The target may also be the address of a results page.
func (c *Client) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	query, err := pubmed.QueryOf(request.Target)
	if err != nil {
		return harvest.Page{}, err
	}
	at, err := listing.State[state](request.Cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	isFirst := len(at.Parts) == 0
	if isFirst {
		at.Parts = []part{{From: request.From, Until: request.Until}}
	}
	found, err := c.search(ctx, at.Parts[0].term(query), searchCap)
	if err != nil {
		return harvest.Page{}, err
	}
	var note string
	if isFirst {
		at.Total, note = found.Count, translationOf(found)
	}
	if found.Count > searchCap {
		at.After = 0
		if at.Parts, found, err = c.narrow(ctx, query, at.Parts, found); err != nil {
			return harvest.Page{}, err
		}
	}
	if len(found.PMIDs) < found.Count {
		return harvest.Page{}, listing.ShortError(len(found.PMIDs), found.Count)
	}
	if found.Count == 0 && at.Parts[0].Count > 0 {
		return harvest.Page{}, listing.ShortError(0, at.Parts[0].Count)
	}
	at.Parts[0].Count = found.Count

	waiting := slices.DeleteFunc(slices.Sorted(slices.Values(found.PMIDs)), func(pmid int) bool { return pmid <= at.After })
	list, err := c.fetchBatch(ctx, waiting[:min(len(waiting), batchSize)])
	if err != nil {
		return harvest.Page{}, err
	}
	page := listing.Page(list)
	page.Total, page.Note = at.Total, note
	if len(waiting) > batchSize {
		at.After = waiting[batchSize-1]
	} else {
		at.Parts, at.After = at.Parts[1:], 0
	}
	if len(at.Parts) > 0 {
		page.Next, err = listing.Cursor(at)
	}
	return page, err
}

// fetchBatch fetches records, and reports as problems those that efetch silently leaves out.
func (c *Client) fetchBatch(ctx context.Context, pmids []int) (reply.List, error) {
	if len(pmids) == 0 {
		return reply.List{}, nil
	}
	var ids []string
	for _, pmid := range pmids {
		ids = append(ids, strconv.Itoa(pmid))
	}
	list, err := c.articles(ctx, ids)
	if err != nil {
		return reply.List{}, err
	}
	if list.Received == 0 {
		return reply.List{}, fmt.Errorf("the service sent none of the %d records that its search had listed", len(ids))
	}
	sent := map[string]bool{}
	for _, entry := range list.Entries {
		sent[entry.Record.PMID] = true
	}
	for _, problem := range list.Problems {
		pmid, _, _ := strings.Cut(problem.Reason, ":")
		sent[pmid] = true
	}
	for _, id := range ids {
		if !sent[id] {
			list.Skip(id, "PubMed lists it but did not send its record")
		}
	}
	return list, nil
}
