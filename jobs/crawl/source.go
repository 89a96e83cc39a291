package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/source/fulltext"
	"citewatch/domain/source/lookup"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/harvest"
)

// Harvest reads a source up to today. The cursor moves once a page is stored, and storing a page again changes nothing.
func (c *Crawler) Harvest(ctx context.Context, id source.ID) error {
	return postgres.AloneOrSkip(ctx, c.pool, fmt.Sprint("source ", id), func() error {
		for {
			if again, err := c.runSource(ctx, id); err != nil || !again {
				return err
			}
		}
	})
}

// runSource makes one run of a source, and reports whether another should follow at once.
func (c *Crawler) runSource(ctx context.Context, id source.ID) (again bool, err error) {
	s, err := source.Get(ctx, c.pool, id)
	if errors.Is(err, postgres.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("read source %d: %w", id, err)
	}
	run, cursor, err := source.Begin(ctx, c.pool, s)
	if err != nil {
		return false, err
	}
	failure := c.readWindow(ctx, s, run, cursor)
	if failure == nil {
		// A window that was resumed may have ended days ago, and then the days since are still to be read.
		return run.WindowUntil.Before(source.Today()), nil
	}
	if now, err := source.Get(ctx, c.pool, id); err == nil && now.Target != s.Target {
		return true, source.Fail(ctx, c.pool, run, source.ErrChanged, time.Now(), false)
	}
	return false, recordFailure(ctx, failure, func() error {
		c.log.Warn("a source could not be read", "source", s.Name, "error", failure)
		return source.Fail(ctx, c.pool, run, failure, retryAfter(failure, s.Health), mustWait(failure))
	})
}

func (c *Crawler) readWindow(ctx context.Context, s source.Source, run source.Run, cursor string) error {
	request := harvest.Request{Target: s.Target, From: run.WindowFrom, Until: run.WindowUntil, Cursor: cursor, TakesGaps: s.HasBeenRetried()}
	read := c.pagerOf(s.Kind)
	if s.Watermark != nil {
		request.Past = &harvest.Past{Added: s.DayAdded(), First: s.FirstDay(), Last: *s.Watermark}
	} else if _, ok := c.harvesterOf(s.Kind).(harvest.Divisible); ok {
		read = newestFirst(read)
	}
	for page, err := range pages(ctx, read, request) {
		if err != nil {
			return err
		}
		if err := c.storePage(ctx, s, run, page); err != nil {
			return err
		}
		if err := library.RefreshStatistics(ctx, c.pool); err != nil {
			return err
		}
	}
	return nil
}

// storePage stores a page's papers, and then moves the source's cursor past it.
func (c *Crawler) storePage(ctx context.Context, s source.Source, run source.Run, page harvest.Page) error {
	delivery := library.Batch{Origin: s.Origin()}
	for _, item := range page.Items {
		delivery.Items = append(delivery.Items, library.Item{Record: item.Record, News: comesAsNews(s, run, page, item)})
	}
	outcomes, err := library.Store(ctx, c.pool, delivery, func(tx pgx.Tx, first int, outcomes []library.Outcome) error {
		return requestMissing(ctx, tx, s, page.Items[first:], outcomes)
	})
	if err != nil {
		return err
	}
	progress := progressOf(s, page, outcomes)
	return postgres.InTx(ctx, c.pool, func(tx pgx.Tx) error { return source.Advance(ctx, tx, s, run, progress) })
}

func comesAsNews(s source.Source, run source.Run, page harvest.Page, item harvest.Item) bool {
	if item.Revised {
		return s.IsNews(run, item.Served, new(item.Record.Date.Time()))
	}
	// A snapshot, such as a feed, does not say when it added an item. Only the date of publication can tell.
	return s.IsNews(run, item.Served, nil) || page.Snapshot && s.CameWhileFailing(item.Record.Date, s.CreatedAt)
}

// progressOf sums up a stored page for the source's log of runs.
func progressOf(s source.Source, page harvest.Page, outcomes []library.Outcome) source.Progress {
	progress := source.Progress{
		Total: page.Total, Found: len(page.Items), Note: text.Tidy(page.Note), Name: text.Tidy(page.Name), Next: page.Next, Gap: page.Gap,
	}
	for _, problem := range page.Problems {
		progress.Problems = append(progress.Problems, text.Tidy(problem))
	}
	for i, outcome := range outcomes {
		if outcome.Err != nil {
			progress.Problems = append(progress.Problems, fmt.Sprintf("%s: %v", text.Tidy(page.Items[i].Record.ID), outcome.Err))
		}
		if isNew(outcome) {
			progress.New++
		}
	}
	if page.Snapshot && hasTurnedOver(s, outcomes) {
		progress.TurnedOver = true
		progress.Gap = "None of its items was there at the last run, so some may have come and gone between. It is read every hour for a week."
	}
	return progress
}

// hasTurnedOver reports whether a source that had items before now has only others.
func hasTurnedOver(s source.Source, outcomes []library.Outcome) bool {
	wasThereBefore := func(o library.Outcome) bool { return !isNew(o) && o.Err == nil }
	return s.LastNewAt != nil && len(outcomes) >= source.FewestToTurnOver && !slices.ContainsFunc(outcomes, wasThereBefore)
}

func isNew(outcome library.Outcome) bool { return outcome.News || outcome.Change == library.Added }

// requestMissing queues the open copies of the new papers, and a look-up for each piece of news that lacks an abstract or references.
func requestMissing(ctx context.Context, tx pgx.Tx, s source.Source, items []harvest.Item, outcomes []library.Outcome) error {
	var news []paper.Record
	var copies []fulltext.Copy
	for i, outcome := range outcomes {
		if !isNew(outcome) {
			continue
		}
		record := items[i].Record.Clean()
		if outcome.News {
			news = append(news, record)
		}
		if s.FullText {
			copies = append(copies, fulltext.Copy{Head: record, Source: s.ID, Work: outcome.Work, Backfill: !outcome.News})
		}
	}
	if err := fulltext.Want(ctx, tx, copies...); err != nil {
		return err
	}
	return lookup.FillGaps(ctx, tx, news)
}
