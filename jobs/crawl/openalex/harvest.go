package openalex

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/format/openalex"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/listing"
)

// Asking what OpenAlex has added lately needs a paid plan, so a source is asked by date of publication. Works come up to
// a year after that, and many are dated 1 January. Each run therefore reads the latest days, and its share of the year before.
const (
	// blockDays is the length of the blocks that the year is divided into. At least as many of the latest days are always read.
	blockDays = 14
	blocks    = 27
	// sweptPerRun is how many older works a run should read. If the year has more, its blocks take turns on different days.
	sweptPerRun = 2000
	// indexingDays may pass between OpenAlex's making a record and its showing it.
	indexingDays = 3
)

// A sweep is the cursor of a run: the spans of days that are left, and the place in the first.
type sweep struct {
	Spans []days `json:"spans"`
	Walk  walk   `json:"walk"`
}

// Page returns a page of the works of a subfield, a topic or an institution.
func (c *Client) Page(ctx context.Context, request harvest.Request) (harvest.Page, error) {
	page, err := c.sweepPage(ctx, request)
	return page, withServiceName(err)
}

func (c *Client) sweepPage(ctx context.Context, request harvest.Request) (page harvest.Page, err error) {
	target, err := parseScope(request.Target)
	if err != nil {
		return page, err
	}
	s, err := listing.State[sweep](request.Cursor)
	if err != nil {
		return page, err
	}
	var name string
	if len(s.Spans) == 0 {
		if name, err = c.nameOf(ctx, target); err != nil {
			return page, err
		}
		if s.Spans, err = c.spansToRead(ctx, target, request); err != nil {
			return page, err
		}
	}
	list, more, err := s.Walk.next(ctx, c, target.filter(), s.Spans[0])
	page = listing.Page(list)
	if errors.Is(err, errNeedsKey) {
		page.Gap = fmt.Sprintf("The works dated %s were passed over: %v.", s.Walk.Until.Label(), err)
		more, err = s.Walk.leaveDay(s.Spans[0]), nil
	}
	if err != nil {
		return page, err
	}
	page.Name = name
	if past := request.Past; past != nil {
		page.Total = 0
		page.Items = slices.DeleteFunc(page.Items, func(item harvest.Item) bool { return isOldHistory(item, *past) })
	}
	if !more {
		s = sweep{Spans: s.Spans[1:]}
	}
	if len(s.Spans) > 0 {
		page.Next, err = listing.Cursor(s)
	}
	return page, err
}

// isOldHistory reports whether a work is from before the backfill, and was in OpenAlex before the source was added.
func isOldHistory(item harvest.Item, past harvest.Past) bool {
	return item.Record.Date < paper.DateOf(past.First) && item.Served.Before(past.Added.AddDate(0, 0, -indexingDays))
}

// spansToRead returns the days of a run, the newest first. The first has no end, since works are often dated ahead.
func (c *Client) spansToRead(ctx context.Context, target scope, request harvest.Request) ([]days, error) {
	if request.Past == nil {
		return []days{{From: dayOf(request.From)}}, nil
	}
	latest := min(dayNumber(request.From), dayNumber(request.Until)-blockDays) / blockDays
	query := days{blockStart(latest - blocks), blockEnd(latest - 1)}.query(target.filter())
	query.Set("per_page", "1")
	older, err := get(ctx, c, listPrice, "works", query, openalex.Read)
	if err != nil {
		return nil, err
	}
	period := min(blocks, 1+older.Total/sweptPerRun)
	spans := []days{{From: blockStart(latest)}}
	for block := latest - 1; block >= latest-blocks; block-- {
		switch last := &spans[len(spans)-1]; {
		case !hasTurn(block, period, request.Past.Last, request.Until):
		case last.From == blockStart(block+1):
			last.From = blockStart(block)
		default:
			spans = append(spans, days{blockStart(block), blockEnd(block)})
		}
	}
	return spans, nil
}

// hasTurn reports whether a block's turn, which comes once in period days, is today or has come since the last run.
func hasTurn(block, period int, lastRun, today time.Time) bool {
	daysSinceTurn := (dayNumber(today) - block) % period
	return daysSinceTurn == 0 || daysSinceTurn < dayNumber(today)-dayNumber(lastRun)
}

const secondsPerDay = 24 * 60 * 60

func dayNumber(day time.Time) int { return int(day.Unix() / secondsPerDay) }

func numberedDay(number int) paper.Date {
	return paper.DateOf(time.Unix(int64(number)*secondsPerDay, 0).UTC())
}
func blockStart(block int) paper.Date { return numberedDay(block * blockDays) }
func blockEnd(block int) paper.Date   { return numberedDay((block+1)*blockDays - 1) }
