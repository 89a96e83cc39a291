package crawl

import (
	"context"
	"errors"
	"fmt"

	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/harvest"
)

// Test reads the first page of the last week from a would-be source. For a name it finds what that might mean.
func (c *Crawler) Test(ctx context.Context, id int64) error {
	const titlesShown = 5
	test, err := source.GetTest(ctx, c.pool, id)
	if err != nil {
		return err
	}
	harvester := c.harvesterOf(test.Kind)
	if finder, ok := harvester.(harvest.Finder); ok {
		if _, err := harvester.Kind().Parse(test.Target); errors.Is(err, source.ErrOnlyAName) {
			return c.findTargets(ctx, finder, test)
		}
	}
	page, failure := c.pagerOf(test.Kind)(ctx, lastWeek(test.Target))
	test.Found = max(page.Total, len(page.Items))
	test.Note = text.Tidy(page.Name + " " + page.Note)
	test.Error = postgres.Storable(failure)
	for _, item := range page.Items[:min(len(page.Items), titlesShown)] {
		test.Titles = append(test.Titles, text.Tidy(item.Record.Title))
	}
	return test.Finish(ctx, c.pool)
}

func lastWeek(target string) harvest.Request {
	return harvest.Request{Target: target, From: source.Today().AddDate(0, 0, -7), Until: source.Today()}
}

// findTargets ends a test with the targets that its name might mean.
func (c *Crawler) findTargets(ctx context.Context, finder harvest.Finder, test source.Test) error {
	var failure error
	if test.Choices, failure = finder.Find(ctx, test.Target); failure == nil && len(test.Choices) == 0 {
		failure = fmt.Errorf("nothing is named “%s”; try fewer or more general words", test.Target)
	}
	test.Error = postgres.Storable(failure)
	return test.Finish(ctx, c.pool)
}
