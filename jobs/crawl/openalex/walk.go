package openalex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"citewatch/domain/format/openalex"
	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/listing"
)

const (
	perPage = 100
	// mostNumbered is as far as numbered pages go.
	mostNumbered = 10_000
	// idlePasses is how many passes over a crowded day may find nothing new before its list counts as short.
	idlePasses = 3
)

var errNeedsKey = errors.New("reading more than 10,000 works of one day needs an OpenAlex key")

// days is a span of publication dates, both included. An empty end is open.
type days struct {
	From  paper.Date `json:"from,omitempty"`
	Until paper.Date `json:"until,omitempty"`
}

func dayOf(t time.Time) paper.Date {
	if t.IsZero() {
		return ""
	}
	return paper.DateOf(t)
}

func (d days) query(filter string) url.Values {
	if d.From != "" {
		filter += ",from_publication_date:" + string(d.From)
	}
	if d.Until != "" {
		filter += ",to_publication_date:" + string(d.Until)
	}
	return url.Values{"filter": {filter}, "per_page": {strconv.Itoa(perPage)}, "select": {openalex.WorkFields}}
}

// A walk is a place in a list of works, which is read from the newest back.
//
// Works of one date come in no fixed order, so a second page may repeat some and leave out others.
// A walk therefore asks only for first pages, each ending on the oldest day of the one before.
// That also lets it go on another day, and past the 10,000 works at which numbered pages end.
type walk struct {
	// Until is the newest day that has not been read whole.
	Until paper.Date `json:"until,omitempty"`
	// Crowd is set while that day has more works than fit on a page.
	CrowdedDay *crowdedDay `json:"crowd,omitempty"`
}

// A crowdedDay is the place within a day that has more works than fit on a page. Its pages are read in turn, in several
// passes if need be, until they have shown as many different works as OpenAlex counts.
type crowdedDay struct {
	Page   int        `json:"page"`
	Cursor string     `json:"cursor,omitempty"`
	Seen   []paper.ID `json:"seen,omitempty"`
	// Idle counts the passes that have ended since a work was last added.
	Idle int `json:"idle,omitempty"`
}

// next reads a page, and moves on.
func (w *walk) next(ctx context.Context, c *Client, filter string, span days) (list reply.List, more bool, err error) {
	if w.CrowdedDay != nil {
		list, whole, err := w.CrowdedDay.next(ctx, c, days{w.Until, w.Until}.query(filter))
		if whole {
			return list, w.leaveDay(span), nil
		}
		return list, true, err
	}
	query := days{span.From, cmp.Or(w.Until, span.Until)}.query(filter)
	query.Set("sort", "publication_date:desc")
	page, err := get(ctx, c, listPrice, "works", query, openalex.ReadPage)
	switch {
	case err != nil || page.Received >= page.Total:
		return page.List, false, err
	case page.Received < perPage:
		return page.List, false, listing.ShortError(page.Received, page.Total)
	}
	newest, oldest := page.Outlines[0].Published, page.Outlines[page.Received-1].Published
	if w.Until != "" && oldest > w.Until {
		return page.List, false, fmt.Errorf("%w: it has works of other days than were asked for", reply.ErrUnexpected)
	}
	w.Until = oldest
	if newest == oldest {
		w.CrowdedDay = &crowdedDay{Page: 1}
	}
	return page.List, oldest != "", nil // works without a date come last, and cannot be asked for by day
}

// leaveDay moves to the day before, and reports whether that is still within the span.
func (w *walk) leaveDay(span days) bool {
	*w = walk{Until: dayOf(w.Until.Time().AddDate(0, 0, -1))}
	return w.Until >= span.From
}

func (d *crowdedDay) next(ctx context.Context, c *Client, query url.Values) (list reply.List, whole bool, err error) {
	// Without a sort, OpenAlex orders by id in the end, so that one pass is usually enough.
	numbered := c.apiKey == ""
	if numbered {
		query.Set("page", strconv.Itoa(d.Page))
	} else {
		query.Set("cursor", cmp.Or(d.Cursor, "*"))
	}
	page, err := get(ctx, c, listPrice, "works", query, openalex.ReadPage)
	if err != nil {
		return list, false, err
	}
	if numbered && page.Total > mostNumbered {
		return list, false, errNeedsKey
	}
	for _, work := range page.Outlines {
		if !slices.Contains(d.Seen, work.ID) {
			d.Seen = append(d.Seen, work.ID)
			d.Idle = 0
		}
	}
	passEnded := d.Page*perPage >= page.Total || !numbered && page.Next == ""
	switch {
	case !passEnded:
		d.Page, d.Cursor = d.Page+1, page.Next
	case len(d.Seen) >= page.Total:
		return page.List, true, nil
	case d.Idle >= idlePasses:
		return list, false, listing.ShortError(len(d.Seen), page.Total)
	default:
		d.Page, d.Cursor, d.Idle = 1, "", d.Idle+1
	}
	return page.List, false, nil
}
