package biorxiv

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// spanDays is how much of a window is asked for at once. The API is slow and unsteady on long ones.
const spanDays = 4

// A state is the cursor of a run.
type state struct {
	listing.Position
	// DaysDone counts the days of the window before the span that is being read.
	DaysDone int `json:"days,omitempty"`
}

// Page implements harvest.Harvester. It serves every version that was posted in the window.
// The last one stored stands for the paper, so its days must be read in their order: it is not harvest.Divisible.
func (c *Client) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	const route = "details/%s/%s/%s/%d/json"
	if request.Target == allSubjects {
		return c.walk(ctx, route, nil, request)
	}
	page, err := c.walk(ctx, route, url.Values{"category": {strings.ReplaceAll(request.Target, " ", "_")}}, request)
	// A server that does not know the parameter sends every subject.
	page.Items = slices.DeleteFunc(page.Items, func(item harvest.Item) bool {
		return !slices.Contains(item.Record.Categories, request.Target)
	})
	return page, err
}

// Published serves the preprints, of any subject, whose journal version is dated in the window.
// Each has that version's DOI in Versions. The servers can take weeks to make the link.
func (c *Client) Published(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	return c.walk(ctx, "pubs/%s/%s/%s/%d", nil, request)
}

// walk reads one page of a route that takes a server, two dates and an offset.
func (c *Client) walk(ctx context.Context, route string, query url.Values, request harvest.Request) (harvest.Page, error) {
	at, err := listing.State[state](request.Cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	from := request.From.AddDate(0, 0, at.DaysDone)
	until := from.AddDate(0, 0, spanDays-1)
	isLastSpan := !until.Before(request.Until)
	if isLastSpan {
		until = request.Until
	}
	list, err := c.get(ctx, fmt.Sprintf(route, c.server, from.Format(time.DateOnly), until.Format(time.DateOnly), at.Seen), query)
	if err != nil {
		return harvest.Page{}, err
	}
	// The size of a page has changed before, so the offset advances by what came.
	if offset := at.Seen + list.Received; offset < list.Total || list.Total == 0 {
		list.Next = strconv.Itoa(offset)
	}

	page := listing.Page(list)
	if at.DaysDone > 0 || !isLastSpan {
		page.Total = 0 // only the span's is known
	}
	var more bool
	at.Position, more, err = at.After(list)
	// The API sometimes announces more records than it has, and then no number of tries gets past the span.
	if errors.Is(err, listing.ErrShort) && request.TakesGaps {
		page.Gap = fmt.Sprintf("For %s to %s, %v.", from.Format(time.DateOnly), until.Format(time.DateOnly), err)
		err = nil
	}
	switch {
	case more:
		page.Next, err = listing.Cursor(at)
	case err == nil && !isLastSpan:
		page.Next, err = listing.Cursor(state{DaysDone: at.DaysDone + spanDays})
	}
	return page, err
}
