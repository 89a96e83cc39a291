package crossref

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"citewatch/domain/format/crossref"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

const (
	// rows keeps a page with full reference lists to a few megabytes.
	rows = "200"
	// paperTypes leaves out the records of whole issues and volumes, of figures and of peer reviews.
	paperTypes = "type:journal-article,type:proceedings-article,type:posted-content,type:book-chapter," +
		"type:book,type:monograph,type:edited-book,type:report,type:other"
)

// A state is the cursor of a run. It keeps the journal's ISSNs, so that they are looked up only once.
type state struct {
	listing.Position
	ISSNs []string `json:"issns,omitempty"`
}

// Divisible implements harvest.Divisible.
func (*Client) Divisible() {}

// Page implements harvest.Harvester. It serves the works whose DOI was registered in the window.
func (c *Client) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	at, err := listing.State[state](request.Cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	var name string
	if len(at.ISSNs) == 0 {
		journal, err := c.findJournal(ctx, request.Target)
		if err != nil {
			return harvest.Page{}, err
		}
		at.ISSNs, name = journal.ISSNs, journal.Title
	}
	page, err := c.works(ctx, "issn:"+strings.Join(at.ISSNs, ",issn:")+","+paperTypes+window("created", request), at)
	page.Name = name
	return page, err
}

// Retractions serves the notices of retraction or withdrawal that changed in the window, whatever their journal.
// A notice's Updates name the paper that it retracts. It asks by index date, since that is the only date
// that moves when someone other than the publisher, such as Retraction Watch, adds a notice.
func (c *Client) Retractions(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	at, err := listing.State[state](request.Cursor)
	if err != nil {
		return harvest.Page{}, err
	}
	return c.works(ctx, "update-type:retraction,update-type:withdrawal,update-type:removal"+window("index", request), at)
}

func window(event string, request harvest.Request) string {
	return ",from-" + event + "-date:" + request.From.Format(time.DateOnly) +
		",until-" + event + "-date:" + request.Until.Format(time.DateOnly)
}

// works sends the filter with every cursor, as Crossref requires.
func (c *Client) works(ctx context.Context, filter string, at state) (harvest.Page, error) {
	query := url.Values{"filter": {filter}, "rows": {rows}, "cursor": {cmp.Or(at.Token, "*")}}
	list, err := get(ctx, c.client, listRate, "works", query, crossref.Read)
	if at.Token != "" && listing.HasCode(err, crossref.CursorInvalid) {
		return harvest.Page{}, harvest.ErrCursorExpired
	}
	if err != nil {
		return harvest.Page{}, err
	}
	page := listing.Page(list)
	var more bool
	if at.Position, more, err = at.After(list); more {
		page.Next, err = listing.Cursor(at)
	}
	return page, err
}
