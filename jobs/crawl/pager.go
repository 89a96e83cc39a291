package crawl

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"citewatch/domain/paper"
	"citewatch/jobs/crawl/harvest"
)

// A pager serves one page of a window.
type pager func(context.Context, harvest.Request) (harvest.Page, error)

// pages yields the pages of a window from the request's cursor on, and ends after an error.
// If the cursor has expired it starts the window again, once.
func pages(ctx context.Context, page pager, request harvest.Request) iter.Seq2[harvest.Page, error] {
	return func(yield func(harvest.Page, error) bool) {
		restarted := false
		for {
			p, err := page(ctx, request)
			if errors.Is(err, harvest.ErrCursorExpired) && !restarted {
				request.Cursor, restarted = "", true
				continue
			}
			if !yield(p, err) || err != nil || p.Next == "" {
				return
			}
			request.Cursor = p.Next
		}
	}
}

// harvesterOf returns nil for a kind that this release does not have.
func (c *Crawler) harvesterOf(kind string) harvest.Harvester {
	for _, h := range c.harvesters {
		if h.Kind().Name == kind {
			return h
		}
	}
	return nil
}

func (c *Crawler) pagerOf(kind string) pager {
	if h := c.harvesterOf(kind); h != nil {
		return h.Page
	}
	return func(context.Context, harvest.Request) (harvest.Page, error) {
		return harvest.Page{}, fmt.Errorf("this release has no kind of source called %q", kind)
	}
}

// readAll stores each page of a window as it comes.
func readAll(ctx context.Context, page pager, request harvest.Request, store func(context.Context, []paper.Record) error) error {
	for p, err := range pages(ctx, page, request) {
		if err != nil {
			return err
		}
		if err := store(ctx, p.Records()); err != nil {
			return err
		}
	}
	return nil
}
