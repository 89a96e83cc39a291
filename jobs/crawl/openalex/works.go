package openalex

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"citewatch/domain/format/openalex"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// MaxWorks is the most works that one request can name.
const MaxWorks = 100

// anyOf spells the value of a filter that names some works.
func anyOf(works []paper.ID) string {
	values := make([]string, len(works))
	for i, id := range works {
		values[i] = id.Value()
	}
	return strings.Join(values, "|")
}

// Citing returns a page of the works published since from that cite any of up to MaxWorks others, given by their OpenAlex ids.
// A record's References show which it cites. A zero from stands for all time, and an empty cursor for the first page.
func (c *Client) Citing(ctx context.Context, works []paper.ID, from time.Time, cursor string) (harvest.Page, error) {
	return c.page(ctx, "cites:"+anyOf(works), days{From: dayOf(from)}, cursor)
}

// ByAuthor returns a page of the works of the ORCID or OpenAlex author that is the request's target.
func (c *Client) ByAuthor(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	author := paper.ID(request.Target)
	filter := "authorships.author.id:" + author.Value()
	if author.Scheme() == paper.ORCID {
		filter = "authorships.author.orcid:" + author.URL()
	}
	return c.page(ctx, filter, days{From: dayOf(request.From)}, request.Cursor)
}

func (c *Client) page(ctx context.Context, filter string, span days, cursor string) (page harvest.Page, err error) {
	w, err := listing.State[walk](cursor)
	if err != nil {
		return page, err
	}
	list, more, err := w.next(ctx, c, filter, span)
	if err != nil {
		return page, withServiceName(err)
	}
	page = listing.Page(list)
	if more {
		page.Next, err = listing.Cursor(w)
	}
	return page, err
}

// Counts returns how often each of up to MaxWorks works is cited, or nil where OpenAlex does not say.
// A work that OpenAlex has merged into another, or removed, is left out.
func (c *Client) Counts(ctx context.Context, works []paper.ID) (map[paper.ID]*int, error) {
	query := url.Values{"filter": {"openalex:" + anyOf(works)}, "per_page": {strconv.Itoa(perPage)}, "select": {openalex.OutlineFields}}
	page, err := get(ctx, c, listPrice, "works", query, openalex.ReadPage)
	if err != nil {
		return nil, withServiceName(err)
	}
	counts := map[paper.ID]*int{}
	for _, work := range works {
		outlines := page.Outlines
		if indexOf(outlines, work) < 0 {
			// Only the answer for the work by itself is definite.
			single, err := get(ctx, c, free, "works/"+work.Value(), url.Values{"select": {openalex.OutlineFields}}, openalex.ReadPage)
			if err != nil && !listing.HasStatus(err, http.StatusNotFound) {
				return nil, withServiceName(err)
			}
			outlines = single.Outlines
		}
		if at := indexOf(outlines, work); at >= 0 {
			counts[work] = outlines[at].Citations
		}
	}
	return counts, nil
}

func indexOf(outlines []openalex.Outline, work paper.ID) int {
	return slices.IndexFunc(outlines, func(o openalex.Outline) bool { return o.ID == work })
}
